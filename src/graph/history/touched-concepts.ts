import { type Queryable, type Sql, ROW_BY_ROW, sql } from "../../db/database.js";

/** A query for the ids of the concepts whose own row, edges or parents' rows were written after a revision. */
export function conceptsTouched(graphId: number, revision: number): Sql {
  return sql`
    WITH effects AS (
      SELECT concept_ids, table_name = 'concepts' AND before IS NOT NULL AS rewritten
      FROM changes JOIN change_effects ON change_id = changes.id
      WHERE graph_id = ${graphId} AND revision > ${revision} AND table_name IN ('concepts', 'edges')
    )
    SELECT unnest(concept_ids) AS id FROM effects
    UNION
    SELECT child_id FROM edges WHERE parent_id = ANY(ARRAY(SELECT unnest(concept_ids) FROM effects WHERE rewritten))`;
}

/** Decides again which of some concepts are roots. One whose parents are all deprecated is, or it would be hidden too. */
export async function refreshRoots(tx: Queryable, graphId: number, conceptIds: Sql): Promise<void> {
  await tx.$executeRaw`
    WITH judged AS MATERIALIZED (
      SELECT id, NOT EXISTS (
        SELECT FROM edges WHERE child_id = given.id AND NOT (SELECT deprecated FROM concepts WHERE id = parent_id) ${ROW_BY_ROW}
      ) AND EXISTS (SELECT FROM concepts WHERE id = given.id ${ROW_BY_ROW}) AS is_root
      FROM (${conceptIds}) AS given
    ),
    dropped AS (DELETE FROM roots WHERE concept_id = ANY(ARRAY(SELECT id FROM judged WHERE NOT is_root)))
    INSERT INTO roots (concept_id, graph_id) SELECT id, ${graphId} FROM judged WHERE is_root ON CONFLICT DO NOTHING`;
}

/** Gives a suffix to those of the concepts whose slug a sibling has. The roots must be up to date. */
export async function separateSlugs(tx: Queryable, graphId: number, conceptIds: Sql): Promise<void> {
  await tx.$executeRaw`SELECT separate_slugs(${graphId}, ARRAY(${conceptIds}))`;
}
