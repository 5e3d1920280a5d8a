// A concept that has only a broader match is a gap in the target. It is proposed there, and mapped to what it becomes.
import { groupBy } from "../../common/collections.js";
import { bestText } from "../../common/concept-texts.js";
import { creditOf } from "../../common/credit.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { counted, isStorable } from "../../common/text.js";
import { type Change, type Database, type Graph, type Job, type Queryable } from "../../db/database.js";
import { conceptsById } from "../../graph/concepts.js";
import { Ancestry } from "../../graph/edges.js";
import { findGraph, requireGraph } from "../../graph/graphs.js";
import { crosswalkOf, type ResolvedMapping } from "../../graph/mappings/crosswalk.js";
import { addMappings } from "../../graph/mappings/save-mappings.js";
import { writeGraph } from "../../graph/write.js";
import type { BulkPlan } from "../bulk-plan.js";
import { type BulkInput, enqueueBulk, refuseEmpty } from "../bulk-requests.js";
import type { TermAbove } from "../nesting/terms-above.js";
import { identityOf, type ParentProposal, type Suggestion } from "../proposal.js";
import type { Caller } from "../services.js";

/** Of the gaps above a gap, only the nearest are kept with it. */
const MAX_ABOVE = 20;

/** Starts a job of the target, whose queue it fills. Whoever calls has checked the right to edit that. */
export async function proposeGaps(
  caller: Caller,
  target: Graph,
  { graph, conceptKeys }: { graph: string; conceptKeys?: string[] | null },
): Promise<{ job: Job }> {
  const { db } = caller;
  const source = await requireGraph(db, graph);
  if (conceptKeys) refuseEmpty(conceptKeys, "conceptKeys");
  const input = { method: "GAPS", source: source.key, conceptKeys: conceptKeys ?? undefined } as const;
  if ((await gapsOf(db, source, target, input.conceptKeys)).size === 0)
    throw new Refusal("INVALID", `No concept of ${quoted(graph)} has only a broader match in ${quoted(target.key)}.`);
  return { job: await db.$transaction((tx) => enqueueBulk(caller, { tx, graph: target, ...creditOf(caller) }, input)) };
}

async function idsByKey(db: Queryable, graph: Graph, keys: readonly string[]): Promise<Map<string, number>> {
  const where = { graphId: graph.id, key: { in: keys.filter(isStorable) }, deprecated: false };
  const concepts = await db.concept.findMany({ where, select: { id: true, key: true } });
  return new Map(concepts.map(({ id, key }) => [key, id]));
}

export function isGap(mappings: readonly ResolvedMapping[]): boolean {
  const standing = mappings.filter(({ isBroken, relation }) => !isBroken && relation !== "RELATED");
  return standing.length > 0 && standing.every(({ relation }) => relation === "BROAD");
}

/** By the id of each gap: its broader matches. A key that names no gap is refused. */
async function gapsOf(
  db: Queryable,
  source: Graph,
  target: Graph,
  keys?: string[],
): Promise<Map<number, ResolvedMapping[]>> {
  const ids = await idsByKey(db, source, keys ?? []);
  const crosswalk = await crosswalkOf(db, source, target, { conceptIds: keys && [...ids.values()] });
  const gaps = new Map([...crosswalk].filter(([, mappings]) => isGap(mappings)));
  for (const [index, key] of (keys ?? []).entries()) {
    const id = ids.get(key);
    if (id && gaps.has(id)) continue;
    const refusal = id
      ? new Refusal("INVALID", `${quoted(key)} is no gap: that is a concept with only a broader match.`)
      : new Refusal("NOT_FOUND", `The graph ${quoted(source.key)} has no concept in use with the key ${quoted(key)}.`);
    throw refusal.at("conceptKeys", index);
  }
  return gaps;
}

export function gapPlan({ db }: Caller, target: Graph, input: BulkInput & { method: "GAPS" }): BulkPlan<Suggestion> {
  return {
    steps: [async () => gapSuggestions(db, await requireGraph(db, input.source), target, input.conceptKeys)],
    conclude: (suggestions) => suggestions,
  };
}

/** A gap goes under its broader match, or under its own parent if that is a gap with the same match. */
async function gapSuggestions(db: Queryable, source: Graph, target: Graph, keys?: string[]): Promise<Suggestion[]> {
  const gaps = await gapsOf(db, source, target, keys);
  const ancestry = await Ancestry.above(db, [...gaps.keys()]);
  const terms = new Map<number, ParentProposal>();
  for (const { id, key, label, texts } of (await conceptsById(db, [...gaps.keys()])).values()) {
    const languages = [target.language, source.language];
    terms.set(id, {
      kind: "PARENT",
      label: bestText(texts, "PREFERRED_LABEL", languages)?.value ?? label,
      definition: bestText(texts, "DEFINITION", languages)?.value,
      gapOf: { graph: source.key, key },
    });
  }

  function termsAbove(id: number, parentId: number, most = MAX_ABOVE): TermAbove[] {
    const isAlike = (other: number): boolean | undefined => gaps.get(other)?.some((own) => own.target?.id === parentId);
    const aboveId = ancestry.parentsOf(id).find(isAlike) ?? 0;
    const term = terms.get(aboveId);
    if (!term || most === 0) return [];
    return [{ subject: identityOf(term).subject, label: term.label }, ...termsAbove(aboveId, parentId, most - 1)];
  }
  return [...terms].flatMap(([id, term]) =>
    (gaps.get(id) ?? []).flatMap(({ relation, target: broader, confidence = 1 }) => {
      if (relation !== "BROAD" || !broader) return [];
      const above = termsAbove(id, broader.id);
      const proposal = { ...term, parentId: broader.id, above: above.length > 0 ? above : undefined };
      // That the match is right does not say that the target wants the concept.
      return { graphId: target.id, modelId: null, proposal, confidence, calibrated: false };
    }),
  );
}

export interface FilledGap {
  gap: { graph: string; key: string };
  /** Of the concept that it has become, or was found to be. */
  key: string;
  decidedBy: string | null;
}

/** Maps each gap to its new concept, unless somebody has given it another match meanwhile. Returns the changes. */
export async function closeGaps(db: Database, target: Graph, filled: readonly FilledGap[]): Promise<Change[]> {
  const changes: Change[] = [];
  for (const alike of groupBy(filled, ({ gap, decidedBy }) => `${gap.graph} ${decidedBy}`).values()) {
    const source = await findGraph(db, alike[0].gap.graph);
    if (!source) continue;
    const author = { db, actor: alike[0].decidedBy, apiKey: null };
    const { change } = await writeGraph(author, source.id, "EDIT", async (writer) => {
      const keys = alike.map(({ gap }) => gap.key);
      const ids = await idsByKey(writer.tx, source, keys);
      const crosswalk = await crosswalkOf(writer.tx, source, target, { conceptIds: [...ids.values()] });
      const additions = alike.flatMap(({ gap, key }) => {
        const conceptId = ids.get(gap.key) ?? 0;
        const mappings = crosswalk.get(conceptId);
        const isOpen = mappings && (isGap(mappings) || mappings.every(({ isBroken }) => isBroken));
        return isOpen ? { conceptId, mapping: { relation: "EXACT" as const, graph: target.key, key } } : [];
      });
      await addMappings(writer, additions, { replace: true });
      writer.summarise(`Mapped ${counted(additions.length, "concept")} to what another graph has added`);
      return {};
    });
    if (change) changes.push(change);
  }
  return changes;
}
