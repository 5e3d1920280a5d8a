// Documents as JSON Lines, since a spreadsheet's cell is too small for an article.
import { DOCUMENT_ATTRIBUTES } from "../common/concept-properties.js";
import { type Graph, type Queryable, readBatches, sql } from "../db/database.js";
import { documentHeader } from "../formats/documents.js";
import type { StoredDocument } from "../graph/documents/documents.js";
import { readAttributes } from "../graph/properties/declarations.js";

const DOCUMENTS_PER_READ = 50;

type Row = Pick<StoredDocument, "key" | "title" | "text" | "attributes"> & { keys: string[]; labels: string[] };

/** An import reads `concepts`, which holds keys. The labels are there for people. */
export async function* writeDocumentLines(tx: Queryable, graph: Graph): AsyncGenerator<string> {
  const declared = await readAttributes({ tx, graph }, "DOCUMENT");
  const headers = new Map(
    declared.map(({ name, type }) => [
      name,
      DOCUMENT_ATTRIBUTES.get(name) === type ? name : documentHeader(name, type),
    ]),
  );
  const tagged = sql`FROM taggings JOIN concepts ON concepts.id = concept_id WHERE document_id = documents.id ORDER BY key COLLATE "C"`;
  const query = sql`
    SELECT key, title, text, attributes, ARRAY(SELECT key ${tagged}) AS keys, ARRAY(SELECT label ${tagged}) AS labels
    FROM documents WHERE graph_id = ${graph.id} ORDER BY id`;
  const lineOf = ({ key, title, text, attributes, keys, labels }: Row): string => {
    const values = Object.fromEntries((attributes ?? []).map(({ name, value }) => [headers.get(name) ?? name, value]));
    return `${JSON.stringify({ id: key, title, concepts: keys, conceptLabels: labels, ...values, text })}\n`;
  };
  yield "";
  for await (const rows of readBatches<Row>(tx, query, DOCUMENTS_PER_READ)) yield rows.map(lineOf).join("");
}
