// A graph's mappings as they go out: each end has an IRI, and a target is what it has become.
import { readableGraphs, requireOtherGraph } from "../../access/other-graphs.js";
import type { Principal } from "../../access/permissions.js";
import { append, groupBy, unique } from "../../common/collections.js";
import {
  type ConceptMapping,
  keysIn,
  type Mapped,
  mappingsOf,
  type MappingTarget,
  withMappings,
} from "../../common/concept-mappings.js";
import { compareCodes } from "../../common/paging.js";
import { Refusal } from "../../common/refusal.js";
import { type Graph, type Queryable, queryRows, readAll, type Release, sql } from "../../db/database.js";
import type { ExportedTaxonomy } from "../../formats/records.js";
import type { ExportedMapping, ExportedMappingSet } from "../../formats/sssom/write-sssom.js";
import { baseOf, iriOf, mappingIriOf } from "../../formats/taxonomy/vocabulary.js";
import { seenFrom } from "../../graph/export-taxonomy.js";
import { requireGraph } from "../../graph/graphs.js";
import { type MappedGraph, resolverOf, withoutRepeats } from "../../graph/mappings/crosswalk.js";
import { stateOf } from "../../graph/reading/graph-state.js";
import { giveWay } from "../../processes/turns.js";
import { PUBLISHED, releaseNamed } from "../../publishing/releases.js";

/** A graph, and who reads it. With no revision, it is the present. */
interface Reading {
  principal: Principal;
  graph: Graph;
  revision?: number;
}

type MappingAsIri = Pick<ConceptMapping, "relation"> & { iri: string; target: MappingTarget };
type MappedRow = Mapped & { key: string; label: string };

/** The graphs that an export is asked to lead to. */
export async function requireTargets(tx: Queryable, { principal, graph }: Reading, keys: string[]): Promise<Graph[]> {
  const isPublished = principal?.role === "VIEWER" ? await readableGraphs(tx, principal) : undefined;
  const targets: Graph[] = [];
  for (const key of keys) {
    if (key === graph.key)
      throw new Refusal("INVALID", "target must name another graph than the one that is exported.");
    targets.push(await (isPublished?.(key) ? requireGraph(tx, key) : requireOtherGraph(tx, principal, key)));
  }
  return targets;
}

/** The graphs at the other ends, the longest base first. A viewer gets their published releases. */
async function readableTargets(tx: Queryable, { principal, graph }: Reading, keys: string[]): Promise<MappedGraph[]> {
  const isReadable = await readableGraphs(tx, principal);
  const graphs = await otherGraphs(tx, graph, keys);
  const targets: MappedGraph[] = [];
  for (const other of graphs.filter(({ key }) => isReadable(key))) {
    const releases =
      principal?.role === "VIEWER" ? await queryRows<Release>(tx, releaseNamed(other.id, PUBLISHED)) : [];
    targets.push(releases.length > 0 ? stateOf(other, releases[0]) : other);
  }
  return targets;
}

/** Those with the keys, and those that an IRI can lead to. The longest base comes first, and then the oldest. */
export async function otherGraphs(tx: Queryable, graph: Graph, keys: string[]): Promise<Graph[]> {
  const where = { id: { not: graph.id }, OR: [{ key: { in: keys } }, { baseIri: { not: null } }] };
  const graphs = await tx.graph.findMany({ where, orderBy: { id: "asc" } });
  return graphs.sort((a, b) => (b.baseIri?.length ?? 0) - (a.baseIri?.length ?? 0));
}

/** Leaves out the broken ones, and those to graphs that cannot be read. */
async function followMappings(
  tx: Queryable,
  rows: readonly MappedRow[],
  graph: Graph,
  targets: readonly MappedGraph[],
): Promise<ExportedMapping[]> {
  const stated = rows.flatMap((row) => mappingsOf(row).map((mapping) => ({ row, mapping })));
  const byTarget = groupBy(stated, ({ mapping }) => targets.find((target) => keysIn(target, mapping)));
  const subjectOf = ({ key, label }: MappedRow): ExportedMapping["subject"] => ({
    key,
    label,
    iri: iriOf(key, baseOf(graph)),
  });
  const followed = (byTarget.get(undefined) ?? []).flatMap(({ row, mapping }): ExportedMapping | [] =>
    mapping.iri === undefined
      ? []
      : { ...mapping, subject: subjectOf(row), object: { iri: mappingIriOf(mapping.iri) } },
  );
  for (const [target, own] of byTarget) {
    if (!target) continue;
    const resolve = await resolverOf(
      tx,
      target,
      own.map(({ mapping }) => mapping),
    );
    for (const [row, ofRow] of groupBy(own, (entry) => entry.row)) {
      await giveWay();
      for (const resolved of withoutRepeats(ofRow.flatMap(({ mapping }) => resolve(mapping) ?? []))) {
        const { target: concept, isBroken, ...mapping } = resolved;
        const object = concept
          ? { iri: iriOf(concept.key, baseOf(target)), key: concept.key, label: concept.label }
          : undefined;
        if (!isBroken) followed.push({ ...mapping, subject: subjectOf(row), object });
      }
    }
  }
  return followed;
}

const graphKeysIn = (rows: readonly MappedRow[]): string[] =>
  unique(rows.flatMap(({ mappings }) => mappings?.flatMap(({ graph }) => graph ?? []) ?? []));

/** Those of the concepts in use. With `target`, only those that lead to that graph. */
export async function exportedMappingSet(
  tx: Queryable,
  reading: Reading & { release?: string; target?: string },
): Promise<ExportedMappingSet> {
  const { principal, graph, revision, release, target } = reading;
  const mappingTexts = sql`jsonb_path_query_array(texts, '$[*] ? (@.kind like_regex "_MATCH$")')`;
  const query = sql`
    SELECT key, label, mappings, ${mappingTexts} AS texts FROM concepts
    WHERE graph_id = ${graph.id} AND NOT deprecated AND (mappings IS NOT NULL OR ${mappingTexts} <> '[]')`;
  const rows = await readAll<MappedRow>(tx, seenFrom({ graphId: graph.id, revision }, query));
  const readable = await readableTargets(tx, reading, graphKeysIn(rows));
  const targets = readable.filter(({ key }) => key === (target ?? key));
  const mappings = (await followMappings(tx, rows, graph, targets))
    .filter((mapping) => mapping.graph === (target ?? mapping.graph))
    .map((mapping) => (principal?.role === "VIEWER" ? { ...mapping, madeBy: undefined } : mapping))
    .sort(
      (a, b) =>
        compareCodes(a.subject.key, b.subject.key) ||
        compareCodes(a.object?.iri ?? a.graph ?? "", b.object?.iri ?? b.graph ?? "") ||
        compareCodes(a.relation, b.relation),
    );
  const bases = new Map([graph, ...targets].map((own) => [own.key, baseOf(own)]));
  return { graph: graph.key, target, release, bases, mappings };
}

/** By a concept's key: its mappings to other graphs, as SKOS states them. Those to IRIs are among its texts already. */
export async function mappingsAsIris(tx: Queryable, reading: Reading): Promise<Map<string, MappingAsIri[]>> {
  const { graph, revision } = reading;
  const query = sql`
    SELECT key, label, mappings, '[]'::jsonb AS texts FROM concepts WHERE graph_id = ${graph.id} AND mappings IS NOT NULL`;
  const rows = await readAll<MappedRow>(tx, seenFrom({ graphId: graph.id, revision }, query));
  const targets = await readableTargets(tx, reading, graphKeysIn(rows));
  const byKey = new Map<string, MappingAsIri[]>();
  for (const { subject, relation, object, graph: targetKey } of await followMappings(tx, rows, graph, targets))
    if (object)
      append(byKey, subject.key, { relation, iri: object.iri, target: { graph: targetKey, key: object.key } });
  return byKey;
}

/** The taxonomy with its base IRI, and with a text for each mapping to another graph. */
export async function asLinkedData(
  tx: Queryable,
  reading: Reading,
  taxonomy: ExportedTaxonomy,
): Promise<ExportedTaxonomy> {
  const mappings = await mappingsAsIris(tx, reading);
  return {
    ...taxonomy,
    baseIri: reading.graph.baseIri ?? undefined,
    async *concepts() {
      for await (const batch of taxonomy.concepts())
        yield batch.map((concept) => {
          const added = mappings.get(concept.key)?.sort((a, b) => compareCodes(a.iri, b.iri));
          const own = { texts: concept.texts, mappings: null };
          return added ? { ...concept, texts: withMappings(own, [...mappingsOf(own), ...added]).texts } : concept;
        });
    },
  };
}
