// Documents' values of attributes, as they are stored.
import { chunks } from "../../common/collections.js";
import { jsonRows, readAll, ROWS_PER_STATEMENT, sql } from "../../db/database.js";
import type { StoredDocument } from "../documents/documents.js";
import { fieldOf } from "../documents/last-row.js";
import type { Writer } from "../write.js";

type Values = Pick<StoredDocument, "id" | "key" | "attributes">;

/** Rewrites the values of the documents that have the attribute. What imports said of a removed one is forgotten. */
export async function rewriteDocumentValues(
  { tx, graph }: Writer,
  name: string,
  rewritten: (values: Values["attributes"], key: string) => Values["attributes"],
): Promise<void> {
  const hasIt = JSON.stringify([{ name }]);
  const documents = await readAll<Values>(
    tx,
    sql`SELECT id, key, attributes FROM documents WHERE graph_id = ${graph.id} AND attributes @> ${hasIt}::jsonb`,
  );
  for (const batch of chunks(documents, ROWS_PER_STATEMENT)) {
    const rows = batch.map(({ id, key, attributes }) => ({ id, attributes: rewritten(attributes, key) }));
    await tx.$executeRaw`
      UPDATE documents SET attributes = nullif(given.attributes, '[]'),
        last_row = CASE WHEN given.attributes @> ${hasIt}::jsonb THEN last_row ELSE last_row - ${fieldOf({ name })}::text END
      FROM ${jsonRows(rows, "id int, attributes jsonb")}
      WHERE documents.id = given.id AND documents.attributes <> given.attributes`;
  }
}
