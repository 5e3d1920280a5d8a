// One graph's mappings to another, with their targets as they are now. Nothing is written when a target is merged or
// deleted, so no edit reaches into another graph, and undoing the edit mends the mappings too.
import { append, chunks, unique } from "../../common/collections.js";
import {
  type ConceptMapping,
  keysIn,
  type Mapped,
  mappingsOf,
  type MappingTarget,
} from "../../common/concept-mappings.js";
import { compareCodes } from "../../common/paging.js";
import { isStorable } from "../../common/text.js";
import { empty, type Queryable, queryRows, ROWS_PER_STATEMENT, type Sql, sql } from "../../db/database.js";
import type { Concept } from "../concepts.js";
import type { Link } from "../edges.js";
import { inState } from "../reading/as-of.js";
import type { GraphState } from "../reading/graph-state.js";

/** A graph's draft, or with `release` that release. */
export type MappedGraph = Pick<GraphState, "id" | "key" | "baseIri" | "release">;

/** No row has this id. */
const NO_GRAPH = 0;

/** Stands for a graph that has been deleted. Every mapping to it is broken. */
export function deletedGraph(key: string): MappedGraph {
  return { id: NO_GRAPH, key, baseIri: null };
}

export type TargetConcept = Pick<Concept, "id" | "graphId" | "key" | "label">;

export interface ResolvedMapping extends ConceptMapping {
  /** The concept that it names, or the one that has taken its place. Null for `NONE`, and when it is broken. */
  target: TargetConcept | null;
  /** Its concept has been deleted, or deprecated with no replacement. */
  isBroken: boolean;
}

export interface CrosswalkScope {
  conceptIds?: readonly number[];
  includeDeprecated?: boolean;
}

function read<Row>(db: Queryable, graph: MappedGraph, query: Sql): Promise<Row[]> {
  return queryRows<Row>(db, inState(graph, query));
}

/** By the id of each concept that has any: its mappings to `target`. IRIs under the target's base count too. */
export async function crosswalkOf(
  db: Queryable,
  graph: MappedGraph,
  target: MappedGraph,
  { conceptIds, includeDeprecated = false }: CrosswalkScope = {},
): Promise<Map<number, ResolvedMapping[]>> {
  const namingTexts = target.baseIri === null ? sql`'[]'::jsonb` : textsUnder(target.baseIri);
  const concepts = await read<Mapped & { id: number }>(
    db,
    graph,
    sql`
      SELECT id, mappings, ${namingTexts} AS texts FROM concepts
      WHERE graph_id = ${graph.id} AND (${includeDeprecated} OR NOT deprecated)
        AND (mappings @> ${JSON.stringify([{ graph: target.key }])}::jsonb OR ${namingTexts} <> '[]')
        ${conceptIds ? sql`AND id = ANY(${conceptIds}::int[])` : empty}
      ORDER BY id`,
  );
  const resolve = await resolverOf(db, target, concepts.flatMap(mappingsOf));
  return new Map(
    concepts.map((concept) => [
      concept.id,
      withoutRepeats(mappingsOf(concept).flatMap((mapping) => resolve(mapping) ?? [])),
    ]),
  );
}

/** SQL for those texts of a row of `concepts` that map it to an IRI under a base. */
export function textsUnder(baseIri: string | Sql): Sql {
  return sql`jsonb_path_query_array(
    texts, '$[*] ? (@.value starts with $base && @.kind like_regex "_MATCH$")', jsonb_build_object('base', ${baseIri}::text))`;
}

/** A merge can make two mappings lead to one concept. The one that names it counts, or else the first. */
export function withoutRepeats<T extends Pick<ResolvedMapping, "key" | "target">>(mappings: readonly T[]): T[] {
  const byTarget = new Map<number, T>();
  for (const mapping of mappings) {
    const { target, key } = mapping;
    const rival = target && byTarget.get(target.id);
    if (target && (!rival || (key === target.key && rival.key !== target.key))) byTarget.set(target.id, mapping);
  }
  return mappings.filter((mapping) => !mapping.target || byTarget.get(mapping.target.id) === mapping);
}

type TargetRow = TargetConcept & Pick<Concept, "deprecated" | "replacedById">;

/** Reads what the mappings name in `target`. The function that it returns gives undefined for one that leads elsewhere. */
export async function resolverOf(
  db: Queryable,
  target: MappedGraph,
  mappings: readonly MappingTarget[],
): Promise<(mapping: ConceptMapping) => ResolvedMapping | undefined> {
  const byId = new Map<number, TargetRow>();
  const byKey = new Map<string, TargetRow>();
  const load = async (condition: Sql): Promise<void> => {
    const query = sql`SELECT id, graph_id, key, label, deprecated, replaced_by_id FROM concepts WHERE graph_id = ${target.id} AND ${condition}`;
    for (const row of await read<TargetRow>(db, target, query)) {
      byId.set(row.id, row);
      byKey.set(row.key, row);
    }
  };
  const keys = unique(mappings.flatMap((mapping) => keysIn(target, mapping) ?? [])).filter(isStorable);
  for (const batch of chunks(keys, ROWS_PER_STATEMENT)) await load(sql`key = ANY(${batch}::text[])`);
  for (let known = 0; known < byId.size;) {
    const heirIds = [...byId.values()].slice(known).flatMap(({ replacedById }) => replacedById ?? []);
    known = byId.size;
    if (heirIds.length > 0) await load(sql`id = ANY(${heirIds}::int[])`);
  }

  const successorOf = (named: TargetRow | undefined): TargetRow | null => {
    // A file can make two concepts replace each other.
    const passed = new Set<TargetRow>();
    let row = named;
    while (row?.deprecated && !passed.has(row)) {
      passed.add(row);
      row = row.replacedById === null ? undefined : byId.get(row.replacedById);
    }
    return row && !row.deprecated ? row : null;
  };
  return (mapping) => {
    const candidates = keysIn(target, mapping);
    if (!candidates) return undefined;
    const key = candidates.find((candidate) => byKey.has(candidate)) ?? candidates.at(-1);
    const concept = key === undefined ? null : successorOf(byKey.get(key));
    const isBroken = target.id === NO_GRAPH || (key !== undefined && !concept);
    return { ...mapping, graph: target.key, key, target: concept, isBroken };
  };
}

/** Those by which whatever is in a concept is in the target too, best first. */
const CONTAINING = ["EXACT", "CLOSE", "BROAD"] as const;

export interface MappedTarget {
  target: TargetConcept;
  /** `BROAD` where it is inherited. */
  relation: (typeof CONTAINING)[number];
  /** The concept whose mapping it is: the concept itself, or an ancestor. */
  holderId: number;
}

/**
 * By the id of each concept that has one: its equivalent or broader concept in `target`, or else that of its nearest
 * mapped ancestor. `NONE` stops the inheritance. Among ancestors equally near, the lowest key of a target wins.
 */
export async function mappedTargets(
  db: Queryable,
  graph: MappedGraph,
  target: MappedGraph,
): Promise<Map<number, MappedTarget>> {
  /** Null for `NONE`. */
  const found = new Map<number, MappedTarget | null>();
  for (const [holderId, mappings] of await crosswalkOf(db, graph, target, { includeDeprecated: true })) {
    const best = CONTAINING.flatMap((relation) =>
      mappings.flatMap((own) => (own.relation === relation && own.target ? { relation, target: own.target } : [])),
    ).at(0);
    if (best) found.set(holderId, { ...best, holderId });
    else if (mappings.some(({ relation }) => relation === "NONE")) found.set(holderId, null);
  }

  const childIds = new Map<number, number[]>();
  const links = sql`
    SELECT parent_id, child_id FROM edges WHERE graph_id = ${graph.id}
      AND parent_id NOT IN (SELECT id FROM concepts WHERE graph_id = ${graph.id} AND deprecated)`;
  for (const { parentId, childId } of await read<Link>(db, graph, links)) append(childIds, parentId, childId);

  for (let generation = new Map(found); generation.size > 0;) {
    const next = new Map<number, MappedTarget | null>();
    for (const [parentId, inherited] of generation) {
      for (const childId of (childIds.get(parentId) ?? []).filter((id) => !found.has(id))) {
        const rival = next.get(childId);
        if (rival && (!inherited || compareCodes(rival.target.key, inherited.target.key) <= 0)) continue;
        next.set(childId, inherited && { ...inherited, relation: "BROAD" });
      }
    }
    for (const [id, inherited] of next) found.set(id, inherited);
    generation = next;
  }
  return new Map([...found].flatMap(([id, mapped]) => (mapped ? [[id, mapped] as const] : [])));
}
