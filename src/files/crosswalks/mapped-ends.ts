// Which concept of a graph the subject or the object of a row of SSSOM is.
import { unescape } from "node:querystring";
import { groupBy } from "../../common/collections.js";
import { keysIn } from "../../common/concept-mappings.js";
import { isSameName } from "../../common/same-name.js";
import type { Graph, Queryable } from "../../db/database.js";
import type { MappingEnd } from "../../formats/sssom/read-sssom.js";
import { GRAPH_PREFIX, keyOf, placeOfUrn } from "../../formats/taxonomy/vocabulary.js";
import { resolverOf, type TargetConcept } from "../../graph/mappings/crosswalk.js";
import { mapInTurns } from "../../processes/turns.js";

const prefixOf = ({ id }: MappingEnd): string => id.slice(0, Math.max(0, id.indexOf(":")));

/** The key of the graph that the file itself says an end is in. */
export function statedGraphKey({ iri, source }: MappingEnd): string | undefined {
  return (placeOfUrn(iri) ?? placeOfUrn(source ?? ""))?.graph;
}

/** Whether the file says that an end is in the graph, be there such a concept or not. */
export function isSaidToBeIn(graph: Graph, end: MappingEnd): boolean {
  const { baseIri } = graph;
  if (statedGraphKey(end) === graph.key) return true;
  if (!baseIri) return false;
  return end.iri.startsWith(baseIri) || end.source === baseIri || end.source === baseIri.slice(0, -1);
}

/** The keys that leave no doubt. */
function wholeKeys(graph: Graph, end: MappingEnd): string[] {
  const { id, iri } = end;
  const isElsewhere = iri.startsWith(GRAPH_PREFIX) && placeOfUrn(iri)?.graph !== graph.key;
  const own = isElsewhere ? undefined : placeOfUrn(iri)?.key;
  return [...(own === undefined ? [] : [own]), ...(keysIn(graph, { iri }) ?? []), keyOf(iri), id];
}

/** What follows the prefix. Many vocabularies count from 1, so that it is a key shows little. */
function localKeys(end: MappingEnd): string[] {
  const local = end.id.slice(end.id.indexOf(":") + 1);
  return [unescape(local), local];
}

/**
 * Finds the ends that are concepts of the graph. A prefix stands for the graph if the file says so, or if most of its
 * labels are the concepts' own. `isNamed` says that the user has named the graph, which does for
 * the prefix that fits best, where there are no labels.
 */
export async function conceptsAtEnds(
  tx: Queryable,
  graph: Graph,
  ends: readonly MappingEnd[],
  { isNamed = false } = {},
): Promise<Map<MappingEnd, TargetConcept>> {
  const candidates = await mapInTurns(ends, (end) => ({ end, whole: wholeKeys(graph, end), local: localKeys(end) }));
  const targets = candidates.flatMap(({ whole, local }) =>
    [...whole, ...local].map((key) => ({ graph: graph.key, key })),
  );
  const resolve = await resolverOf(tx, graph, targets);
  const firstOf = (keys: string[]): TargetConcept | undefined =>
    keys.flatMap((key) => resolve({ relation: "EXACT", graph: graph.key, key })?.target ?? []).at(0);
  const tried = await mapInTurns(candidates, ({ end, whole, local }) => ({
    end,
    sure: firstOf(whole),
    likely: firstOf(local),
  }));

  const found = new Map<MappingEnd, TargetConcept>();
  const fitOf = (own: typeof tried): number => own.filter(({ likely }) => likely).length;
  const byPrefix = Array.from(
    groupBy(tried, ({ end }) => prefixOf(end)),
    ([prefix, own]) => ({ prefix, own, fit: fitOf(own) }),
  );
  for (const [rank, { prefix, own }] of byPrefix.sort((a, b) => b.fit - a.fit).entries()) {
    const agreements = own.flatMap(({ end, likely }) =>
      likely && end.label ? isSameName(end.label, likely.label) : [],
    );
    const isOurs =
      prefix.toLowerCase() === graph.key.toLowerCase() ||
      (agreements.length > 0 ? agreements.filter(Boolean).length * 2 > agreements.length : isNamed && rank === 0);
    for (const { end, sure, likely } of own) {
      const concept = sure ?? (isOurs || isSaidToBeIn(graph, end) ? likely : undefined);
      if (concept) found.set(end, concept);
    }
  }
  return found;
}
