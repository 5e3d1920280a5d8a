// What the changes since a revision mean for marking: which things to read again, and which documents to mark again.
import { unique } from "../../common/collections.js";
import type { Linkable } from "../../common/linkable.js";
import { empty, type Graph, type Queryable, queryRows, raw, type Sql, sql } from "../../db/database.js";
import { laterEffects, type Moment } from "../reading/as-of.js";
import { idsOf, loadLinkables, type Names, namesOf } from "./linkables.js";

/** The size of a batch, which is stored under the graph's lock. A document counts for more than its text. */
const BATCH_BYTES = 400_000;
const BYTES_PER_DOCUMENT = 100;

type Ids = Record<Linkable["kind"], number[]>;

/** Each write of a row, as its `id` and its `image` before. */
function writes(since: Moment, table: string): Sql {
  return sql`${laterEffects(since, table)}, ROWS FROM (unnest(row_ids), jsonb_array_elements(before)) AS row(id, image)`;
}

/** The writes that made or removed a row, or changed one of some columns. */
function writesTo(since: Moment, table: string, columns: string[]): Sql {
  const values = (row: string): Sql => raw(columns.map((column) => `coalesce(${row} -> '${column}', 'null')`).join());
  return sql`${writes(since, table)} WHERE image IS NULL OR NOT EXISTS (
    SELECT FROM ${raw(table)} AS present, to_jsonb(present) AS now WHERE present.id = row.id AND (${values("now")}) = (${values("image")})
  )`;
}

/** What the written rows of a table have, or had, in a column of ids. */
function referredBy(since: Moment, table: string, column: string): Sql {
  return sql`
    SELECT coalesce((image ->> ${column})::int, (SELECT ${raw(column)} FROM ${raw(table)} WHERE id = row.id))
    FROM ${writes(since, table)}`;
}

const conceptWrites = (since: Moment): Sql => writesTo(since, "concepts", ["label", "texts", "deprecated"]);
const entityWrites = (since: Moment): Sql => writesTo(since, "entities", ["name", "aliases", "description"]);

/** Those that were made, removed, moved, or given other texts. */
export async function thingsEdited(db: Queryable, since: Moment): Promise<Ids> {
  return {
    concept: await idsOf(
      db,
      sql`SELECT row.id FROM ${conceptWrites(since)} UNION ${referredBy(since, "edges", "child_id")}`,
    ),
    entity: await idsOf(
      db,
      sql`SELECT row.id FROM ${entityWrites(since)} UNION ${referredBy(since, "memberships", "entity_id")}`,
    ),
  };
}

/** The things that were edited, and those that have one of them in their context. One that has gone has no names. */
export async function linkablesSince(db: Queryable, graph: Graph, revision: number): Promise<Linkable[]> {
  const since = { graphId: graph.id, revision };
  const edited = await thingsEdited(db, since);
  const own = sql`SELECT unnest(${edited.concept}::int[])`;
  const withChildren = (ids: Sql): Sql =>
    sql`${ids} UNION SELECT child_id FROM edges WHERE parent_id = ANY(ARRAY(${ids}))`;
  const ids = {
    concept: await idsOf(
      db,
      sql`${withChildren(withChildren(own))} UNION ${referredBy(since, "edges", "parent_id")}
        UNION SELECT parent_id FROM edges WHERE child_id = ANY(${edited.concept}::int[])`,
    ),
    entity: await idsOf(
      db,
      sql`SELECT unnest(${edited.entity}::int[])
        UNION SELECT entity_id FROM memberships WHERE concept_id = ANY(ARRAY(${withChildren(own)}))`,
    ),
  };
  const emptied = (["concept", "entity"] as const).flatMap((kind) =>
    edited[kind].map((id) => ({ kind, id, names: [], context: "" })),
  );
  return [...emptied, ...(await loadLinkables(db, graph, ids))];
}

/** The names that the edited things have, and those that they had: a name that goes may leave its words to another. */
export async function namesEdited(db: Queryable, graph: Graph, since: Moment, edited: Ids): Promise<string[]> {
  const former = await queryRows<Names>(
    db,
    sql`
      SELECT image ->> 'label' AS name, image -> 'texts' AS texts, '[]'::jsonb AS aliases FROM ${conceptWrites(since)}
      UNION SELECT image ->> 'name', '[]', image -> 'aliases' FROM ${entityWrites(since)}`,
  );
  const present = await loadLinkables(db, graph, edited);
  return unique([
    ...former.filter(({ name }) => name).flatMap((row) => namesOf(row, graph.language)),
    ...present.flatMap(({ names }) => names),
  ]);
}

/** A condition on `documents`: those that were written or corrected, mention an edited thing, or match a pattern. */
export async function isTouched(db: Queryable, since: Moment, edited: Ids, pattern?: string): Promise<Sql> {
  const linking = (table: string): Sql => sql`
    SELECT document_id FROM ${raw(table)} WHERE concept_id = ANY(${edited.concept}::int[])
    UNION SELECT document_id FROM ${raw(table)} WHERE entity_id = ANY(${edited.entity}::int[])`;
  const ids = await idsOf(
    db,
    sql`${documentsWritten(since)} UNION ${referredBy(since, "mention_corrections", "document_id")}
      UNION ${linking("marks")} UNION ${linking("mention_corrections")}
      ${pattern ? sql`UNION SELECT id FROM documents WHERE graph_id = ${since.graphId} AND text ~ ${pattern}` : empty}`,
  );
  return sql`id = ANY(${`{${ids.join()}}`}::text::int[])`;
}

export function documentsWritten(since: Moment): Sql {
  return sql`SELECT unnest(row_ids) FROM ${laterEffects(since, "documents")}`;
}

/** The ids of a graph's documents, or of those that meet a condition, in batches. */
export async function documentBatches(db: Queryable, graphId: number, condition = sql`true`): Promise<number[][]> {
  const batches = await db.$queryRaw<{ ids: number[] }[]>`
    SELECT array_agg(id) AS ids FROM (
      SELECT id, sum(octet_length(text) + ${BYTES_PER_DOCUMENT}::int) OVER (ORDER BY id) / ${BATCH_BYTES}::int AS batch
      FROM documents WHERE graph_id = ${graphId} AND ${condition}
    ) AS sized GROUP BY batch ORDER BY batch`;
  return batches.map(({ ids }) => ids);
}
