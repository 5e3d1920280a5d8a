import { pipeline, Readable } from "node:stream";
import { CsvError, parse } from "csv-parse";
import { parse as parseSync } from "csv-parse/sync";
import { refusalAt } from "./records.js";
import { peek, type Text } from "./text-file.js";

const DELIMITERS = [",", "\t", ";", "|"];
const MAX_ROW_CHARACTERS = 2_000_000;
const SAMPLE_CHARACTERS = 65_536;

export interface Row {
  /** Where the row starts. */
  line: number;
  cells: string[];
}

const DIALECT = { relax_column_count: true, relax_quotes: true, record_delimiter: ["\r\n", "\n", "\r"] };

/** The rows of CSV or its kin. The delimiter is the one under which `score` likes some early row best. */
export async function* readDelimited(text: Text, score: (cells: string[]) => number): AsyncGenerator<Row> {
  const { head, whole } = await peek(text);
  const scores = DELIMITERS.map((delimiter) => Math.max(0, ...sampleRows(head, delimiter).map(score)));
  const delimiter = DELIMITERS[scores.indexOf(Math.max(...scores))];

  let nextLine = 1;
  const parser = parse({
    ...DIALECT,
    delimiter,
    max_record_size: MAX_ROW_CHARACTERS,
    // Spaces before an opening quote are common in typed files; a tab is never a stray space.
    ltrim: delimiter !== "\t",
    on_record: (cells: string[]) => {
      const row: Row = { line: nextLine, cells };
      nextLine += cells.reduce((lines, cell) => lines + (cell.match(/\r\n|\r|\n/g)?.length ?? 0), 1);
      return row as unknown as string[];
    },
  });
  try {
    // A failure anywhere in the pipeline destroys the parser, and so is thrown here.
    yield* pipeline(Readable.from(whole), parser, () => undefined) as AsyncIterable<Row>;
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw refusalAt(nextLine, PROBLEMS[error.code] ?? `${error.message}.`);
  }
}

const PROBLEMS: Record<string, string | undefined> = {
  CSV_QUOTE_NOT_CLOSED: "A quote opens here and is never closed.",
  CSV_MAX_RECORD_SIZE: `The row is longer than ${MAX_ROW_CHARACTERS} characters. Is a quote left open?`,
};

function sampleRows(head: string, delimiter: string): string[][] {
  return parseSync(head.slice(0, SAMPLE_CHARACTERS), { ...DIALECT, delimiter, to: 30, skip_records_with_error: true });
}
