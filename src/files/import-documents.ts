// Creates and updates documents by key, a batch at a time, so that a corpus is never in memory whole.
import { quoted } from "../common/refusal.js";
import { counted } from "../common/text.js";
import {
  BATCH,
  documentsByKey,
  insertDocuments,
  isRewritten,
  type NewDocument,
  refuseLargeCorpus,
  rewriteDocuments,
  type StoredDocument,
} from "../graph/documents/documents.js";
import type { DocumentRecord, ImportCounts, Warnings } from "../formats/records.js";
import { digestOf, digestsOf, fieldOf, type LastRow, lastRowOf } from "../graph/documents/last-row.js";
import { withValue } from "../graph/properties/attribute-values.js";
import { valueIn } from "../graph/properties/entity-values.js";
import type { Writer } from "../graph/write.js";
import { mapInTurns } from "../processes/turns.js";
import { declareColumns } from "./feed-columns.js";
import { withValues } from "./feed-values.js";
import type { Upload } from "./parsing/parsers.js";
import { RowTagger } from "./row-tagger.js";

export async function importDocuments(
  writer: Writer,
  records: AsyncIterable<DocumentRecord>,
  { options, warnings }: Pick<Upload, "options" | "warnings">,
): Promise<ImportCounts> {
  const counts = { created: 0, updated: 0, unchanged: 0 };
  const tagger = new RowTagger(writer, options.links, warnings);
  let upheldCount = 0;
  for await (const batch of inBatches(records, warnings)) {
    const columns = await declareColumns(writer, batch, "", warnings, "DOCUMENT");
    const stored = await documentsByKey(
      writer,
      batch.map(({ key }) => key),
    );
    const rows = await mapInTurns(await withValues(batch, columns, warnings), (row) => {
      const before = stored.get(row.key);
      return { row, before, ...merged(before, row) };
    });
    const fresh = rows.filter(({ before }) => !before);
    const freshIds = await insertDocuments(
      writer,
      fresh.map(({ after }) => after),
    );
    const old = rows.flatMap(({ before, ...rest }) => (before ? { before, ...rest } : []));
    await rewriteDocuments(
      writer,
      old
        .filter(({ before, after }) => isRewritten(before, after) || !isSameRow(lastRowOf(before), after.lastRow))
        .map(({ before, after }) => ({ ...after, id: before.id })),
    );
    const retagged = await tagger.tag([
      ...fresh.map(({ row }, index) => ({ ...row, documentId: freshIds[index], isNew: true, isRepeated: false })),
      ...old.map(({ row, before, after }) => {
        const isRepeated = !row.isFromExport && lastRowOf(before).concepts === after.lastRow.concepts;
        return { ...row, documentId: before.id, isNew: false, isRepeated };
      }),
    ]);
    const updated = old.filter(({ before, after }) => isRewritten(before, after) || retagged.has(before.id));
    counts.created += fresh.length;
    counts.updated += updated.length;
    counts.unchanged += old.length - updated.length;
    upheldCount += old.filter(({ keepsEdit }) => keepsEdit).length;
    if (fresh.length + updated.length > 0) await refuseLargeCorpus(writer);
  }
  tagger.finish();
  if (upheldCount > 0) {
    const documents = counted(upheldCount, "document keeps its", "documents keep their");
    warnings.note(undefined, `${documents} edits, where the file says the same as before.`);
  }
  return counts;
}

function isSameRow(some: LastRow, other: LastRow): boolean {
  return Object.keys({ ...some, ...other }).every((field) => some[field] === other[field]);
}

/** The row's fields, except those that it only repeats. A row of an export is itself an edit, so it is not remembered. */
function merged(
  before: StoredDocument | undefined,
  { key, title, text, attributes = [], concepts, isFromExport }: DocumentRecord,
): { after: NewDocument & { lastRow: LastRow }; keepsEdit: boolean } {
  const given = { key, title: title ?? null, text, attributes };
  const said: LastRow = { ...digestsOf(given), ...(concepts && { concepts: digestOf(concepts.toSorted()) }) };
  if (!before) return { after: { ...given, lastRow: said }, keepsEdit: false };

  const lastRow = lastRowOf(before);
  const isNews = (field: string): boolean => isFromExport === true || said[field] !== lastRow[field];
  const after = {
    key,
    title: isNews("title") ? given.title : before.title,
    text: isNews("text") ? text : before.text,
    attributes: attributes.filter((value) => isNews(fieldOf(value))).reduce(withValue, before.attributes ?? []),
    lastRow: isFromExport ? lastRow : { ...lastRow, ...said },
  };
  const keepsValue = attributes.some(({ name, value }) => valueIn(after.attributes, name) !== value);
  return { after, keepsEdit: keepsValue || after.title !== given.title || after.text !== text };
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
