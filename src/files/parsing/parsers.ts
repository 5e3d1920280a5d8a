// Files are parsed in child processes, so that no file can stall the server or use up its memory.
import { PassThrough } from "node:stream";
import { Refusal, type RefusalCode } from "../../common/refusal.js";
import type { GraphQuestions } from "../../formats/catalogue/graph-questions.js";
import type { EntityChoices } from "../../formats/entities.js";
import type { Warnings, WarningsData } from "../../formats/records.js";
import type { Bytes } from "../../formats/source-file.js";
import type { ReadingOptions } from "../../formats/taxonomy/options.js";
import { type ShownReading, ReadingRefusal, type TaxonomyFile } from "../../formats/taxonomy/reading.js";
import { BACKGROUND_NICENESS, TaskProcess } from "../../processes/task-process.js";
import type { ImportInput, ImportOptions } from "../import-options.js";

/** A preview is often followed by another, so a process is kept for this long. Ending it gives its memory back. */
const SPARE_MS = 30_000;
/** A process that has parsed more than this holds too much memory to be kept. */
const MAX_RECORDS_OF_SPARE = 20_000;

/** Beside the imports, there is the sheet of items to be classified. */
export type ParsingOptions =
  | (ImportOptions & ReadingOptions & EntityChoices)
  | (Partial<Omit<ImportOptions, "kind">> & { kind: "items"; filename: string });

export interface Upload<Options = ImportInput> {
  bytes: Bytes;
  options: Options;
  /** Gains what the parser has to say, once all the records have been taken. */
  warnings: Warnings;
  signal: AbortSignal;
  /** For a file of entities. */
  graph?: GraphQuestions;
}

export interface ParsingCalls extends GraphQuestions {
  nextBytes(): Promise<Uint8Array | undefined>;
  take(records: readonly object[]): Promise<void>;
}

/** What a file says beside its records. */
export interface FileDetails {
  taxonomy?: Omit<TaxonomyFile, "records">;
  /** Of mappings: what was wrong with the first row that was left out. */
  lostRow?: string;
  /** Of a sheet of items. */
  headers?: string[];
  /** Of entities: the keys of the rows that were left out as bad. The file still has those products. */
  skippedKeys?: string[];
  reading?: ShownReading;
}

export interface Parsed {
  details?: FileDetails;
  warnings?: WarningsData;
  refused?: { code: RefusalCode; message: string; reading: ShownReading };
}

export class Parsers {
  #spare: { child: TaskProcess; expiry: NodeJS.Timeout } | undefined;

  constructor(private readonly heapMegabytes: number) {}

  /** `Item` is the type of record that the upload's kind of file holds. */
  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- only the caller knows the kind
  async readAll<Item>(upload: Upload<ParsingOptions>): Promise<{ records: Item[] } & FileDetails> {
    const records: Item[] = [];
    const details = await this.#parse(upload, (batch) => {
      records.push(...(batch as Item[]));
      return Promise.resolve();
    });
    return { records, ...details };
  }

  /** The parser waits while the records are being used. */
  async *stream<Item>(upload: Upload): AsyncGenerator<Item> {
    const batches = new PassThrough({ objectMode: true, highWaterMark: 1 });
    const abandoned = new AbortController();
    const parsing = this.#parse(
      { ...upload, signal: AbortSignal.any([upload.signal, abandoned.signal]) },
      (batch) => new Promise((taken) => batches.write(batch, () => taken())),
    ).then(
      () => batches.end(),
      (error: unknown) => batches.destroy(error as Error),
    );
    try {
      for await (const batch of batches) yield* batch as Item[];
    } finally {
      abandoned.abort();
      await parsing;
    }
  }

  stop(): void {
    this.#takeSpare()?.stop();
  }

  async #parse(
    { bytes, options, warnings, signal, graph }: Upload<ParsingOptions>,
    take: ParsingCalls["take"],
  ): Promise<FileDetails | undefined> {
    const child = this.#takeSpare() ?? this.#newProcess();
    const pieces = bytes[Symbol.asyncIterator]();
    let recordCount = 0;
    const calls: Omit<ParsingCalls, keyof GraphQuestions> = {
      ...graph,
      nextBytes: async () => (await pieces.next()).value as Uint8Array | undefined,
      take(records) {
        recordCount += records.length;
        return take(records);
      },
    };
    const stop = (): void => child.stop();
    signal.addEventListener("abort", stop);
    try {
      const parsed = (await child.run(options, calls, signal)) as Parsed;
      const { refused } = parsed;
      if (refused) throw new ReadingRefusal(new Refusal(refused.code, refused.message), refused.reading);
      if (parsed.warnings) warnings.add(parsed.warnings);
      return parsed.details;
    } finally {
      signal.removeEventListener("abort", stop);
      if (this.#spare || signal.aborted || recordCount > MAX_RECORDS_OF_SPARE) stop();
      else this.#spare = { child, expiry: setTimeout(() => this.stop(), SPARE_MS).unref() };
    }
  }

  #takeSpare(): TaskProcess | undefined {
    const spare = this.#spare;
    this.#spare = undefined;
    clearTimeout(spare?.expiry);
    return spare?.child;
  }

  #newProcess(): TaskProcess {
    const { heapMegabytes } = this;
    const advice = "Split the file, save it as CSV or Turtle, or raise TAXOGRAFT_MAX_PARSER_MB";
    return new TaskProcess({
      entry: "files/parsing/child.js",
      niceness: BACKGROUND_NICENESS,
      heapMegabytes,
      onLost: (cause) =>
        new Refusal(
          "TOO_LARGE",
          `The process that read the file ended (${cause}), most likely at its limit of ${heapMegabytes} MB of memory. ${advice}.`,
        ),
    });
  }
}
