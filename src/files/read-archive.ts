// Reads an archive's lines, and refuses one that is not whole.
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { z } from "zod";
import { Refusal } from "../common/refusal.js";
import { type SourceFile, splitLines } from "../formats/source-file.js";
import { ARCHIVE_FORMAT, ARCHIVE_VERSION, ARCHIVED_TABLES, type ArchiveHeader } from "./archive.js";

const MAX_UNPACKED_GB = 8;
const MAX_LINE_CHARACTERS = 300_000_000;
const UNPACKED_CHUNK_BYTES = 2 ** 20;
const FIRST_VERSION_WITH_END = 5;

const Header: z.ZodType<ArchiveHeader> = z.object({
  format: z.literal(ARCHIVE_FORMAT),
  version: z.int(),
  graph: z.object({
    key: z.string(),
    language: z.string(),
    revision: z.int32().min(0),
    usesLanguageModel: z.boolean().default(true),
    baseIri: z.string().nullable().default(null),
  }),
});
const Batch = z.object({
  table: z.enum(ARCHIVED_TABLES.map(({ name }) => name)),
  ids: z.array(z.int32()).optional(),
  rows: z.array(z.record(z.string(), z.unknown())).optional(),
});
const End = z.object({ end: z.object({ lines: z.int() }) });

export type Batch = z.output<typeof Batch>;

/** `batches` throws at its end if the archive was not whole, so commit nothing before that. */
export async function readArchive(
  file: SourceFile,
): Promise<{ header: ArchiveHeader; batches: AsyncGenerator<Batch> }> {
  const lines = readJsonLines(file);
  const header = await readHeader(lines);
  const batches = header.version < FIRST_VERSION_WITH_END ? checkedByIds(lines, header) : checkedByEnd(lines);
  return { header, batches };
}

async function* checkedByEnd(lines: AsyncGenerator): AsyncGenerator<Batch> {
  let count = 1; // the header
  let written: number | undefined;
  for await (const line of lines) {
    if (written !== undefined) throw new Error("it goes on after its last line");
    written = End.safeParse(line).data?.end.lines;
    if (written !== undefined) continue;
    count++;
    yield Batch.parse(line);
  }
  if (written === undefined) throw incomplete("its last line is missing");
  if (written !== count) throw incomplete(`it has ${count} of its ${written} lines`);
}

/** An older archive marks no end. But each id that it lists must have a row, unless its history has that row's last state. */
async function* checkedByIds(lines: AsyncGenerator, header: ArchiveHeader): AsyncGenerator<Batch> {
  const awaited = new Map(ARCHIVED_TABLES.map(({ name }) => [name, new Set<unknown>()]));
  let hasLastChange = header.graph.revision === 0;
  for await (const line of lines) {
    const batch = Batch.parse(line);
    const { table, ids = [], rows = [] } = batch;
    for (const id of ids) awaited.get(table)?.add(id);
    for (const row of rows) {
      awaited.get(table)?.delete(row.id);
      if (table === "changes" && row.revision === header.graph.revision) hasLastChange = true;
      if (table === "change_effects" && row.before)
        for (const id of row.row_ids as unknown[]) awaited.get(row.table_name as string)?.delete(id);
    }
    yield batch;
  }
  if (!hasLastChange) throw incomplete("its history is missing");
  for (const [table, { size }] of awaited) if (size > 0) throw incomplete(`it lacks ${size} of the rows of ${table}`);
}

function incomplete(cause: string): Refusal {
  return new Refusal("INVALID", `The archive is incomplete: ${cause}. Copy or export it again.`);
}

async function readHeader(lines: AsyncGenerator): Promise<ArchiveHeader> {
  const firstLine = await lines.next().catch((error: unknown) => {
    if (error instanceof Refusal) throw error;
  });
  const header = Header.safeParse(firstLine?.value).data;
  if (!header) {
    const message = "The file is not a Taxograft archive. If it is another compressed file, unpack it first.";
    throw new Refusal("INVALID", message);
  }
  if (header.version > ARCHIVE_VERSION) {
    const message = `The archive is of version ${header.version}, and this server reads up to ${ARCHIVE_VERSION}. Upgrade it.`;
    throw new Refusal("INVALID", message);
  }
  return header;
}

async function* readJsonLines(file: SourceFile): AsyncGenerator {
  let size = 0;
  for await (const line of splitLines(unpackedText(file), MAX_LINE_CHARACTERS)) {
    size += line.text.length + "\n".length;
    if (size > MAX_UNPACKED_GB * 2 ** 30)
      throw new Refusal("TOO_LARGE", `The archive unpacks to more than the limit of ${MAX_UNPACKED_GB} GB.`);
    if (line.text.trim()) yield JSON.parse(line.text);
  }
}

/** A browser or a person may have unpacked it already. */
async function* unpackedText(file: SourceFile): AsyncGenerator<string> {
  if (file.encoding) {
    yield* file.text();
    return;
  }
  const gunzip = createGunzip({ chunkSize: UNPACKED_CHUNK_BYTES });
  try {
    // A failure anywhere in the pipeline destroys its last stream, and so is thrown here.
    yield* pipeline(Readable.from(file.bytes()), gunzip, () => undefined).setEncoding("utf8");
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === "Z_BUF_ERROR" ? incomplete("its end is cut off") : error;
  }
}
