// A concept that goes out of use can break other graphs' mappings to it.
import { type Graph, type Queryable, queryRows, type Sql, sql } from "../../db/database.js";
import { textsUnder } from "./crosswalk.js";

/** SQL for whether the change that made `revision`, or a later one, has written a concept that is no longer in use. */
function hasLostConcepts(graphId: number, revision: number): Sql {
  return sql`EXISTS (
    SELECT FROM changes JOIN change_effects ON change_id = changes.id, unnest(row_ids) AS written
    WHERE graph_id = ${graphId} AND revision >= ${revision} AND table_name = 'concepts' AND before IS NOT NULL
      AND NOT EXISTS (SELECT FROM concepts WHERE id = written AND NOT deprecated)
  )`;
}

function isMappedTo({ key }: Graph): Sql {
  return sql`mappings IS NOT NULL AND mappings @> ${JSON.stringify([{ graph: key }])}::jsonb`;
}

/** Whether the change under way may have broken any. It is quick, since every write of a concept asks. */
export async function mayBreakMappings(tx: Queryable, graph: Graph): Promise<boolean> {
  const [{ mayBreak }] = await queryRows<{ mayBreak: boolean }>(
    tx,
    sql`
      SELECT CASE WHEN ${hasLostConcepts(graph.id, graph.revision)}
        THEN ${graph.baseIri !== null} OR EXISTS (SELECT FROM concepts WHERE ${isMappedTo(graph)}) ELSE false END AS may_break`,
  );
  return mayBreak;
}

/** The graphs that are mapped to `target`, if that has lost a concept since `revision`. */
export function graphsAtRisk(db: Queryable, target: Graph, revision: number): Promise<Graph[]> {
  const byIri = target.baseIri === null ? sql`false` : sql`${textsUnder(target.baseIri)} <> '[]'`;
  return queryRows<Graph>(
    db,
    sql`
      SELECT * FROM graphs WHERE ${hasLostConcepts(target.id, revision)} AND id <> ${target.id}
        AND EXISTS (SELECT FROM concepts WHERE graph_id = graphs.id AND (${isMappedTo(target)} OR ${byIri}))`,
  );
}
