// How far each of a graph's crosswalks has come.
import { type Graph, type Queryable, queryRows, sql } from "../db/database.js";
import { crosswalkOf, deletedGraph, textsUnder } from "../graph/mappings/crosswalk.js";
import { IS_LIVE } from "./live-suggestions.js";

/** Of the concepts in use. Each is mapped, broken or unmapped, and can be waiting as well. */
export interface CrosswalkCounts {
  targetGraph: string;
  /** Null if it has been deleted. */
  target: Graph | null;
  mapped: number;
  unmapped: number;
  broken: number;
  waiting: number;
}

/** One for each graph that is readable, and that a mapping or a pending suggestion leads to. By key. */
export async function crosswalksOf(
  db: Queryable,
  graph: Graph,
  isReadable: (key: string) => boolean,
): Promise<CrosswalkCounts[]> {
  const targets = await queryRows<{ key: string; waiting: number }>(
    db,
    sql`
      SELECT key, count(DISTINCT subject)::int AS waiting FROM (
        SELECT proposal ->> 'targetGraph' AS key, subject FROM suggestions AS item
        WHERE graph_id = ${graph.id} AND kind = 'MAPPING' AND status = 'PENDING' AND ${IS_LIVE}
        UNION
        SELECT mapping ->> 'graph', NULL FROM concepts, jsonb_array_elements(mappings) AS mapping
        WHERE graph_id = ${graph.id} AND mappings IS NOT NULL AND NOT deprecated
        UNION
        SELECT key, NULL FROM graphs AS other WHERE base_iri IS NOT NULL AND EXISTS (
          SELECT FROM concepts WHERE graph_id = ${graph.id} AND NOT deprecated AND ${textsUnder(sql`other.base_iri`)} <> '[]'
        )
      ) AS named
      WHERE key <> ${graph.key} GROUP BY key ORDER BY key`,
  );
  const inUse = await db.concept.count({ where: { graphId: graph.id, deprecated: false } });
  const crosswalks: CrosswalkCounts[] = [];
  for (const { key, waiting } of targets.filter((target) => isReadable(target.key))) {
    const target = await db.graph.findUnique({ where: { key } });
    const answered = [...(await crosswalkOf(db, graph, target ?? deletedGraph(key))).values()];
    const broken = answered.filter((mappings) => mappings.some(({ isBroken }) => isBroken)).length;
    const [mapped, unmapped] = [answered.length - broken, inUse - answered.length];
    crosswalks.push({ targetGraph: key, target, mapped, unmapped, broken, waiting });
  }
  return crosswalks;
}
