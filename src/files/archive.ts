// An archive is gzipped JSON Lines: a header, the ids that each table has ever used in the graph, the tables' rows,
// and a last line that counts those before it.
import { type Graph, type Queryable, raw, readBatches, type Sql, sql } from "../db/database.js";
import { isGzip } from "../formats/source-file.js";
import { HISTORY_TABLES } from "../graph/history/history-tables.js";

export const ARCHIVE_FORMAT = "taxograft-archive";
/**
 * Rows are in the database's own columns, so a migration that changes those must raise this, and upgrade older archives.
 * Earlier versions lack nullable columns, which restore as null. Before version 4, `related` had only one end.
 */
export const ARCHIVE_VERSION = 6;

const UNPACKED_START = new RegExp(`^\\{\\s*"format":\\s*"${ARCHIVE_FORMAT}"`);

const IDS_PER_LINE = 10_000;
const ROWS_PER_LINE = 500;
const DOCUMENTS_PER_LINE = 20;

export interface ArchivedTable {
  name: string;
  /** By column: the table whose ids it holds. */
  ids: Record<string, string>;
  /** What leads from a row to its graph, if it has no `graph_id`. */
  owner?: { column: string; table: string };
  /** SQL for the order of its rows, where that is not by id. */
  order?: string;
  /** For tables with large rows. */
  rowsPerLine?: number;
}

const contentTables = HISTORY_TABLES.map(({ name, references }): ArchivedTable => ({
  name,
  ids: { id: name, ...references, model_id: "models", change_id: "changes" },
  rowsPerLine: name === "documents" ? DOCUMENTS_PER_LINE : undefined,
}));

/** Each comes after those that its foreign keys refer to. */
export const ARCHIVED_TABLES: ArchivedTable[] = [
  { name: "models", ids: { id: "models" } },
  {
    name: "model_chunks",
    ids: { model_id: "models" },
    owner: { column: "model_id", table: "models" },
    order: "model_id, part, position",
    rowsPerLine: 1,
  },
  { name: "changes", ids: { id: "changes", undoes_id: "changes" } },
  ...contentTables,
  { name: "mentions", ids: { document_id: "documents" } },
  {
    name: "change_effects",
    ids: { id: "change_effects", change_id: "changes" },
    owner: { column: "change_id", table: "changes" },
    rowsPerLine: 1,
  },
];

export interface ArchiveHeader {
  format: string;
  version: number;
  graph: Pick<Graph, "key" | "language" | "revision" | "usesLanguageModel" | "baseIri">;
}

/** Whether a file starts as an archive does, packed or not. */
export function isArchive(start: Uint8Array): boolean {
  return isGzip(start) || UNPACKED_START.test(new TextDecoder().decode(start));
}

export async function* writeArchive(tx: Queryable, graph: Graph): AsyncGenerator<string> {
  let lines = 0;
  for await (const line of contentLines(tx, graph)) {
    lines++;
    yield line;
  }
  yield `${JSON.stringify({ end: { lines } })}\n`;
}

async function* contentLines(tx: Queryable, graph: Graph): AsyncGenerator<string> {
  const { id: graphId, key, language, revision, usesLanguageModel, baseIri } = graph;
  const header: ArchiveHeader = {
    format: ARCHIVE_FORMAT,
    version: ARCHIVE_VERSION,
    graph: { key, language, revision, usesLanguageModel, baseIri },
  };
  yield `${JSON.stringify(header)}\n`;
  const rowsOf = ({ name, owner }: ArchivedTable): Sql =>
    owner
      ? sql`${raw(name)} AS row WHERE ${raw(owner.column)} IN (SELECT id FROM ${raw(owner.table)} WHERE graph_id = ${graphId})`
      : sql`${raw(name)} AS row WHERE graph_id = ${graphId}`;

  for (const table of ARCHIVED_TABLES.filter(({ ids }) => "id" in ids)) {
    const everUsed = sql`
      SELECT id FROM ${rowsOf(table)}
      UNION SELECT unnest(row_ids) FROM changes JOIN change_effects ON change_id = changes.id WHERE graph_id = ${graphId} AND table_name = ${table.name}
      ORDER BY id`;
    for await (const rows of readBatches<{ id: number }>(tx, everUsed, IDS_PER_LINE)) {
      yield `${JSON.stringify({ table: table.name, ids: rows.map(({ id }) => id) })}\n`;
    }
  }
  for (const table of ARCHIVED_TABLES) {
    const query = sql`SELECT (to_jsonb(row) - 'graph_id')::text AS json FROM ${rowsOf(table)} ORDER BY ${raw(table.order ?? "id")}`;
    for await (const rows of readBatches<{ json: string }>(tx, query, table.rowsPerLine ?? ROWS_PER_LINE)) {
      yield `{"table":"${table.name}","rows":[${rows.map(({ json }) => json).join()}]}\n`;
    }
  }
}
