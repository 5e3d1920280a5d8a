import { isDeepStrictEqual } from "node:util";
import type { AttributeValue } from "../../common/concept-properties.js";
import { Refusal } from "../../common/refusal.js";
import { type Document, jsonRows, type Queryable, queryRows, replanAfter, ROW_BY_ROW, sql } from "../../db/database.js";
import type { Writer } from "../write.js";
import type { LastRow } from "./last-row.js";

const MAX_CORPUS_MB = 200;
export const BATCH = { documents: 5000, characters: 2_000_000 };
const GIVEN_COLUMNS = 'key text, title text, text text, attributes jsonb, "lastRow" jsonb';

export interface StoredDocument extends Omit<Document, "attributes" | "lastRow"> {
  attributes: AttributeValue[] | null;
  lastRow: LastRow | null;
}

export type NewDocument = Omit<StoredDocument, "id" | "graphId">;

/** A text can be a megabyte long, so it is read only for those who ask for it. */
export type DocumentHeading = Omit<StoredDocument, "text" | "lastRow">;
export const DOCUMENT_HEADINGS = "(SELECT id, graph_id, key, title, attributes FROM documents)";

export async function corpusSize(db: Queryable, graphId: number): Promise<{ documents: number; bytes: number }> {
  const [size] = await db.$queryRaw<{ documents: number; bytes: number }[]>`
    SELECT count(*)::int AS documents, coalesce(sum(octet_length(text)), 0)::float8 AS bytes
    FROM documents WHERE graph_id = ${graphId}`;
  return size;
}

/** The next page of a corpus, of bounded size however long its documents are. Empty at the end. */
export function documentsAfter(db: Queryable, graphId: number, id: number): Promise<Pick<Document, "id" | "text">[]> {
  return db.$queryRaw`
    SELECT id, text FROM (
      SELECT id, text, sum(octet_length(text)) OVER (ORDER BY id) - octet_length(text) AS offset_bytes
      FROM documents WHERE graph_id = ${graphId} AND id > ${id} ORDER BY id LIMIT ${BATCH.documents}
    ) AS page WHERE offset_bytes < ${BATCH.characters}`;
}

export async function refuseLargeCorpus({ tx, graph }: Writer): Promise<void> {
  if ((await corpusSize(tx, graph.id)).bytes > MAX_CORPUS_MB * 2 ** 20)
    throw new Refusal("TOO_LARGE", `The graph's documents would pass the limit of ${MAX_CORPUS_MB} MB.`);
}

export async function documentsByKey(
  { tx, graph }: Writer,
  keys: readonly string[],
): Promise<Map<string, StoredDocument>> {
  // Told the id of a graph that its statistics lack, Postgres would scan that graph's documents for each key.
  const documents = await queryRows<StoredDocument>(
    tx,
    sql`
      SELECT found.* FROM unnest(${keys}::text[]) AS wanted,
        LATERAL (SELECT * FROM documents WHERE graph_id = (SELECT ${graph.id}::int) AND key = wanted ${ROW_BY_ROW}) AS found`,
  );
  return new Map(documents.map((document) => [document.key, document]));
}

/** Returns their ids, in order. */
export async function insertDocuments({ tx, graph }: Writer, documents: readonly NewDocument[]): Promise<number[]> {
  const rows = await tx.$queryRaw<{ id: number }[]>`
    INSERT INTO documents (graph_id, key, title, text, attributes, last_row)
    SELECT ${graph.id}, key, title, text, nullif(attributes, '[]'), "lastRow" FROM ${jsonRows(documents, GIVEN_COLUMNS)}
    RETURNING id`;
  await replanAfter(tx, rows.length);
  return rows.map(({ id }) => id);
}

export function isRewritten(before: NewDocument, after: NewDocument): boolean {
  const content = ({ key, title, text, attributes }: NewDocument): unknown => [key, title, text, attributes ?? []];
  return !isDeepStrictEqual(content(before), content(after));
}

export async function rewriteDocuments(
  { tx }: Writer,
  documents: readonly (NewDocument & { id: number })[],
): Promise<void> {
  if (documents.length === 0) return;
  await tx.$executeRaw`
    UPDATE documents SET (key, title, text, attributes, last_row) =
      (given.key, given.title, given.text, nullif(given.attributes, '[]'), "lastRow")
    FROM ${jsonRows(documents, `id int, ${GIVEN_COLUMNS}`)} WHERE documents.id = given.id`;
}
