// Reading a graph as it was. The history keeps what each row was before each write. So a row at a revision is what the
// first later write found, or the present row if there was none.
import { join, raw, type Release, type Sql, ROW_BY_ROW, sql } from "../../db/database.js";
import type { RowSource } from "../../db/read-pool.js";
import { RELABELLED } from "../history/history-tables.js";

/** A graph at one revision. */
export interface Moment {
  graphId: number;
  revision: number;
}

const TABLES = [
  "concepts",
  "edges",
  "entities",
  "memberships",
  "entity_relations",
  "attributes",
  "relation_types",
  "sibling_orders",
  "documents",
  "taggings",
];

/** A FROM clause for the effects on a table after the moment. `revision` and `change_effects.id` give their order. */
export function laterEffects({ graphId, revision }: Moment, table: string): Sql {
  const names = table === "concepts" ? [table, RELABELLED] : [table];
  return sql`
    changes JOIN change_effects ON change_id = changes.id
      AND graph_id = ${graphId} AND revision > ${revision} AND table_name = ANY(${names}::text[])`;
}

/** Runs any query of the taxonomy and its entities against the past, by shadowing their tables with views of it. */
export function asOf(moment: Moment, query: Sql): Sql {
  const isQueried = (table: string): boolean => new RegExp(`\\b${table}\\b`).test(query.text);
  const needsRoots = isQueried("roots");
  const tables = TABLES.filter((table) => isQueried(table) || (needsRoots && ["concepts", "edges"].includes(table)));
  const views = [...tables.map((table) => pastTable(moment, table)), ...(needsRoots ? [pastRoots(moment)] : [])];
  return sql`WITH ${join(views)} SELECT * FROM (${withIndexedSteps(query)}) AS rows`;
}

/** The query as it reads a graph's draft, or with `release` that release. */
export function inState({ release }: { release?: Release }, query: Sql): Sql {
  return release ? asOf(release, query) : query;
}

/**
 * One step of a walk through the graph, which a query takes for each concept that it reaches. It is found by its very
 * text, so the walks in `edges.ts` and `entity-lists.ts` must keep to this wording.
 */
const STEP = new RegExp(
  String.raw`SELECT (\w+_id) FROM (edges|memberships) WHERE (\w+_id) = (\w+\.id) ${ROW_BY_ROW.text}`,
  "g",
);

/**
 * The former rows have no index, so each step would go through all of them: minutes, once an import has moved many
 * concepts. A JSON object stands in for one. Postgres builds it once for the query, and finds its keys by bisection.
 */
function withIndexedSteps({ strings, values }: Sql): Sql {
  const indexed = (_step: string, to: string, table: string, from: string, id: string): string => `
    SELECT ${to} FROM unchanged_${table} WHERE ${from} = ${id}
    UNION ALL
    SELECT jsonb_array_elements((
      SELECT jsonb_object_agg(${from}, ids)
      FROM (SELECT ${from}, jsonb_agg(${to}) AS ids FROM former_${table} GROUP BY ${from}) AS grouped
    ) -> ${id}::text)::int
    ${ROW_BY_ROW.text}`;
  return sql(
    strings.map((text) => text.replaceAll(STEP, indexed)),
    ...values,
  );
}

/** The view that shadows a table: its rows that have not been written since, and the former state of those that have. */
function pastTable(moment: Moment, name: string): Sql {
  const table = raw(name);
  const overwritten = raw(`overwritten_${name}`);
  const former = raw(`former_${name}`);
  const unchanged = raw(`unchanged_${name}`);
  return sql`
    ${overwritten} AS MATERIALIZED (
      SELECT DISTINCT ON (row.id) row.id, row.image
      FROM ${laterEffects(moment, name)}, ROWS FROM (unnest(row_ids), jsonb_array_elements(before)) AS row(id, image)
      ORDER BY row.id, revision, change_effects.id
    ),
    ${former} AS MATERIALIZED (
      SELECT row.* FROM ${overwritten}, jsonb_populate_record(NULL::${table}, image) AS row WHERE image IS NOT NULL
    ),
    ${unchanged} AS NOT MATERIALIZED (SELECT * FROM ${table} WHERE id NOT IN (SELECT id FROM ${overwritten})),
    ${table} AS NOT MATERIALIZED (TABLE ${unchanged} UNION ALL TABLE ${former})`;
}

/** The table of roots has no history, so they are worked out. */
function pastRoots({ graphId }: Moment): Sql {
  return sql`
    roots AS (
      SELECT id AS concept_id, graph_id FROM concepts WHERE graph_id = ${graphId}
      EXCEPT
      SELECT child_id, graph_id FROM edges
      WHERE graph_id = ${graphId} AND parent_id NOT IN (SELECT id FROM concepts WHERE graph_id = ${graphId} AND deprecated)
    )`;
}

/** Reads a release, and marks each row as being of it. */
export function releaseSource(source: RowSource, release: Release): RowSource {
  return {
    rows: async <Row>(query: Sql) => (await source.rows<Row>(asOf(release, query))).map((row) => ({ ...row, release })),
  };
}
