import { quoted, Refusal } from "../../common/refusal.js";
import { counted } from "../../common/text.js";
import { type Document, jsonRows, type Queryable, raw, ROW_BY_ROW, sql } from "../../db/database.js";
import type { Listing } from "../../db/listing.js";
import type { DocumentRecord, ImportCounts, Warnings } from "../../formats/records.js";
import { requireGraph } from "../graphs.js";
import { type Author, writeGraph, type Writer, type Written } from "../write.js";

const MAX_CORPUS_MB = 200;
const BATCH = { documents: 5000, characters: 2_000_000 };

/** A text can be a megabyte long, so it is read only for those who ask for it. */
export type DocumentHeading = Omit<Document, "text" | "lastRow">;
export const DOCUMENT_HEADINGS = "(SELECT id, graph_id, key, title, attributes FROM documents)";

export const documentsOfGraph: Listing<DocumentHeading> = {
  from: sql`${raw(DOCUMENT_HEADINGS)} AS item WHERE item.graph_id = owner.id`,
  order: [],
};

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

/** Creates and updates documents by key, a batch at a time, so that a corpus is never in memory whole. */
export async function importDocuments(
  { tx, graph }: Writer,
  records: AsyncIterable<DocumentRecord>,
  warnings: Warnings,
): Promise<ImportCounts> {
  const counts = { created: 0, updated: 0, unchanged: 0 };
  let { bytes } = await corpusSize(tx, graph.id);
  for await (const batch of inBatches(records, warnings)) {
    const [{ created, updated, growth }] = await tx.$queryRaw<{ created: number; updated: number; growth: number }[]>`
      WITH incoming AS (
        SELECT given.*, old.id, octet_length(old.text) AS old_bytes
        FROM ${jsonRows(batch, "line int, key text, title text, text text")}
        LEFT JOIN LATERAL (SELECT * FROM documents WHERE graph_id = ${graph.id} AND key = given.key ${ROW_BY_ROW}) AS old ON true
        WHERE (old.title, old.text) IS DISTINCT FROM (given.title, given.text)
      ),
      updated AS (UPDATE documents SET (title, text) = (incoming.title, incoming.text) FROM incoming WHERE documents.id = incoming.id),
      created AS (
        INSERT INTO documents (graph_id, key, title, text)
        SELECT ${graph.id}, key, title, text FROM incoming WHERE id IS NULL ORDER BY line
      )
      SELECT (count(*) - count(id))::int AS created, count(id)::int AS updated,
        coalesce(sum(octet_length(text) - coalesce(old_bytes, 0)), 0)::int AS growth
      FROM incoming`;
    bytes += growth;
    if (bytes > MAX_CORPUS_MB * 2 ** 20) {
      const message = `With this file the graph's documents would pass the limit of ${MAX_CORPUS_MB} MB.`;
      throw new Refusal("TOO_LARGE", message);
    }
    counts.created += created;
    counts.updated += updated;
    counts.unchanged += batch.length - created - updated;
  }
  return counts;
}

async function* inBatches(
  records: AsyncIterable<DocumentRecord>,
  warnings: Warnings,
): AsyncGenerator<DocumentRecord[]> {
  const firstLines = new Map<string, number>();
  let batch: DocumentRecord[] = [];
  let characters = 0;
  for await (const record of records) {
    const earlier = firstLines.get(record.key);
    if (earlier !== undefined) {
      warnings.flaw(record.line, `The document ${quoted(record.key)} is on line ${earlier} too.`, "The first is kept.");
      continue;
    }
    firstLines.set(record.key, record.line);
    batch.push(record);
    characters += record.text.length;
    if (characters < BATCH.characters && batch.length < BATCH.documents) continue;
    yield batch;
    batch = [];
    characters = 0;
  }
  if (batch.length > 0) yield batch;
}

export async function deleteDocuments(
  author: Author,
  input: { graph: string; ids?: number[]; all: boolean },
): Promise<Written<{ deletedCount: number }>> {
  const { ids, all } = input;
  if (all === Boolean(ids)) throw new Refusal("INVALID", "Give either the ids of documents, or all: true.", ["ids"]);
  const { id: graphId } = await requireGraph(author.db, input.graph);
  return writeGraph(author, graphId, "EDIT", async (writer) => {
    const deletedCount = await writer.tx.$executeRaw`
      DELETE FROM documents WHERE graph_id = ${graphId} AND (${all} OR id = ANY(${ids ?? []}::int[]))`;
    writer.summarise(`Deleted ${counted(deletedCount, "document")}`);
    return { deletedCount };
  });
}
