// How far each of a graph's crosswalks has come.
import { unique } from "../common/collections.js";
import { type Graph, type Queryable, queryRows, sql } from "../db/database.js";
import { crosswalkOf, deletedGraph, type ResolvedMapping, textsUnder } from "../graph/mappings/crosswalk.js";
import { IS_LIVE } from "./live-suggestions.js";
import { isGap } from "./mapping/gaps.js";

export type CrosswalkState = "MAPPED" | "ONLY_BROADER" | "NO_MATCH" | "BROKEN" | "UNMAPPED" | "WAITING";

/** Of the concepts in use. Each is mapped, broken or unmapped, and can be waiting as well. */
export interface CrosswalkProgress {
  targetGraph: string;
  /** Null if it has been deleted. */
  target: Graph | null;
  mapped: number;
  unmapped: number;
  broken: number;
  waiting: number;
  keysByState: Record<CrosswalkState, string[]>;
  targetKeys: string[];
}

const IS_WAITING = sql`item.kind = 'MAPPING' AND item.status = 'PENDING' AND ${IS_LIVE}`;

/** One for each graph that is readable, and that a mapping or a pending suggestion leads to. By key. */
export async function crosswalksOf(
  db: Queryable,
  graph: Graph,
  isReadable: (key: string) => boolean,
): Promise<CrosswalkProgress[]> {
  const targets = await queryRows<{ key: string }>(
    db,
    sql`
      SELECT key FROM (
        SELECT proposal ->> 'targetGraph' AS key FROM suggestions AS item WHERE graph_id = ${graph.id} AND ${IS_WAITING}
        UNION
        SELECT mapping ->> 'graph' FROM concepts, jsonb_array_elements(mappings) AS mapping
        WHERE graph_id = ${graph.id} AND mappings IS NOT NULL AND NOT deprecated
        UNION
        SELECT key FROM graphs AS other WHERE base_iri IS NOT NULL AND EXISTS (
          SELECT FROM concepts WHERE graph_id = ${graph.id} AND NOT deprecated AND ${textsUnder(sql`other.base_iri`)} <> '[]'
        )
      ) AS named
      WHERE key <> ${graph.key} ORDER BY key`,
  );
  const crosswalks: CrosswalkProgress[] = [];
  for (const { key } of targets) if (isReadable(key)) crosswalks.push(await progressOf(db, graph, key));
  return crosswalks;
}

export async function progressOf(db: Queryable, graph: Graph, targetGraph: string): Promise<CrosswalkProgress> {
  const target = await db.graph.findUnique({ where: { key: targetGraph } });
  const waiting = await queryRows<{ id: number }>(
    db,
    sql`
      SELECT DISTINCT (proposal ->> 'conceptId')::int AS id FROM suggestions AS item
      WHERE graph_id = ${graph.id} AND proposal ->> 'targetGraph' = ${targetGraph} AND ${IS_WAITING}`,
  );
  const waitingIds = new Set(waiting.map(({ id }) => id));
  const crosswalk = await crosswalkOf(db, graph, target ?? deletedGraph(targetGraph));
  const concepts = await queryRows<{ id: number; key: string }>(
    db,
    sql`SELECT id, key FROM concepts WHERE graph_id = ${graph.id} AND NOT deprecated`,
  );

  const keysWhere = (test: (mappings: ResolvedMapping[], id: number) => boolean): string[] =>
    concepts.filter(({ id }) => test(crosswalk.get(id) ?? [], id)).map(({ key }) => key);
  const hasBroken = (mappings: ResolvedMapping[]): boolean => mappings.some(({ isBroken }) => isBroken);
  const keysByState = {
    MAPPED: keysWhere((mappings) => mappings.length > 0 && !hasBroken(mappings)),
    ONLY_BROADER: keysWhere(isGap),
    NO_MATCH: keysWhere((mappings) => mappings.some(({ relation }) => relation === "NONE")),
    BROKEN: keysWhere(hasBroken),
    UNMAPPED: keysWhere((mappings) => mappings.length === 0),
    WAITING: keysWhere((_, id) => waitingIds.has(id)),
  };
  return {
    targetGraph,
    target,
    mapped: keysByState.MAPPED.length,
    unmapped: keysByState.UNMAPPED.length,
    broken: keysByState.BROKEN.length,
    waiting: keysByState.WAITING.length,
    keysByState,
    targetKeys: unique([...crosswalk.values()].flat().flatMap((mapping) => mapping.target?.key ?? [])),
  };
}
