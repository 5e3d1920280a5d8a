import { raw, sql } from "../../db/database.js";
import type { ReadPool } from "../../db/read-pool.js";

/** A row as the history keeps it, in the database's own columns. */
export type Image = Record<string, unknown>;

/** A document can have a million characters, and a page a thousand documents. */
const SHOWN_DOCUMENT_LENGTH = 2000;

/**
 * Some rows as they were at a revision, by id, without those that did not exist. The history keeps only what a row was
 * before each write. So that is what the first later write found, or the present row if there was none.
 */
export async function rowsAt(
  readPool: ReadPool,
  { graphId, revision }: { graphId: number; revision: number },
  table: string,
  ids: readonly number[],
): Promise<Map<number, Image>> {
  if (ids.length === 0) return new Map();
  const rows = await readPool.rows<{ id: number; image: Image }>(sql`
    WITH overwritten AS (
      SELECT DISTINCT ON (row.id) row.id, row.image
      FROM changes JOIN change_effects ON change_id = changes.id,
        ROWS FROM (unnest(row_ids), jsonb_array_elements(before)) AS row(id, image)
      WHERE graph_id = ${graphId} AND revision > ${revision} AND table_name = ${table}
        AND row_ids && ${ids}::int[] AND row.id = ANY(${ids}::int[])
      ORDER BY row.id, revision, change_effects.id
    ),
    images AS (
      SELECT id, image FROM overwritten WHERE image IS NOT NULL
      UNION ALL
      SELECT id, to_jsonb(present) FROM ${raw(table)} AS present
      WHERE graph_id = ${graphId} AND id = ANY(${ids}::int[]) AND id NOT IN (SELECT id FROM overwritten)
    )
    SELECT id, image || jsonb_strip_nulls(jsonb_build_object(
      'text', left(image ->> 'text', ${SHOWN_DOCUMENT_LENGTH}::int), 'text_length', length(image ->> 'text')
    )) AS image
    FROM images`);
  return new Map(rows.map(({ id, image }) => [id, image]));
}
