// The entry point of a process that parses uploaded files: bytes come from the parent, and records go back.
import { chunks } from "../../common/collections.js";
import { readDocuments } from "../../formats/documents.js";
import { readEntities } from "../../formats/entities.js";
import { readItemSheet } from "../../formats/items.js";
import { Warnings } from "../../formats/records.js";
import { SourceFile } from "../../formats/source-file.js";
import { readSssom } from "../../formats/sssom/read-sssom.js";
import { readTaxonomy } from "../../formats/taxonomy/read-taxonomy.js";
import { ReadingRefusal } from "../../formats/taxonomy/reading.js";
import { readTerms } from "../../formats/terms.js";
import { inWording } from "../../formats/wording.js";
import { type Asked, serveTasks } from "../../processes/serve-tasks.js";
import type { Parsed, ParsingCalls, ParsingOptions, FileDetails } from "./parsers.js";

/** The parent takes in one batch at a time, and answers requests between them. */
const RECORDS_PER_BATCH = 2000;
const CHARACTERS_PER_BATCH = 1_000_000;

serveTasks((options: ParsingOptions, { caller }: Asked<ParsingCalls>) =>
  inWording(options.wording, () => parse(options, caller)),
);

async function parse(options: ParsingOptions, caller: ParsingCalls): Promise<Parsed> {
  const warnings = new Warnings(options.strict ?? false);
  const file = await SourceFile.open(options.filename, bytesFrom(caller), options.encoding);
  try {
    const details = await sendRecords(file, options, warnings, caller);
    file.warnOfEncoding(warnings);
    return { details, warnings: warnings.toData() };
  } catch (error) {
    if (!(error instanceof ReadingRefusal)) throw error;
    return { refused: { code: error.code, message: error.message, reading: error.reading } };
  }
}

async function* bytesFrom(caller: ParsingCalls): AsyncGenerator<Uint8Array> {
  for (let bytes = await caller.nextBytes(); bytes; bytes = await caller.nextBytes()) yield bytes;
}

async function sendRecords(
  file: SourceFile,
  options: ParsingOptions,
  warnings: Warnings,
  caller: ParsingCalls,
): Promise<FileDetails> {
  const sendAll = async (records: readonly object[]): Promise<void> => {
    for (const batch of chunks(records, RECORDS_PER_BATCH)) await caller.take(batch);
  };
  if (options.kind === "taxonomy") {
    const { records, ...taxonomy } = await readTaxonomy(file, options, warnings);
    await sendAll(records);
    return { taxonomy };
  }
  if (options.kind === "items") {
    const { headers, rows } = await readItemSheet(file, warnings, options, caller);
    await sendAll(rows);
    return { headers };
  }
  if (options.kind === "entities") {
    const { records, ...details } = await readEntities(file, warnings, options, caller);
    await sendAll(records);
    return details;
  }
  if (options.kind === "mappings") {
    await sendAll(await readSssom(file, warnings));
    return { lostRow: warnings.lostRow };
  }
  if (options.kind === "terms") await sendAll(await readTerms(file, warnings, options));
  else await sendDocuments(readDocuments(file, warnings, options), caller);
  return {};
}

/** As they are read, so that a corpus is never in memory whole. */
async function sendDocuments(documents: AsyncIterable<{ text: string }>, caller: ParsingCalls): Promise<void> {
  const batch: object[] = [];
  let characters = 0;
  for await (const document of documents) {
    batch.push(document);
    characters += document.text.length;
    if (characters < CHARACTERS_PER_BATCH && batch.length < RECORDS_PER_BATCH) continue;
    await caller.take(batch.splice(0));
    characters = 0;
  }
  await caller.take(batch);
}
