import { pipeline, Readable } from "node:stream";
import { CsvError, parse } from "csv-parse";
import { parse as parseSync } from "csv-parse/sync";
import { refusalAt } from "./records.js";
import type { SourceFile } from "./source-file.js";

const DELIMITERS = [",", "\t", ";", "|"];
const MAX_ROW_CHARACTERS = 2_000_000;
const SAMPLE_ROWS = 30;

export interface Row {
  /** Where the row starts. */
  line: number;
  cells: string[];
}

const DIALECT = { relax_column_count: true, relax_quotes: true, record_delimiter: ["\r\n", "\n", "\r"] };

type Score = (cells: string[]) => number;

/** The delimiter under which `score` likes some early row best. Of equals, the one that splits that row most. */
export function bestDelimiter(head: string, score: Score, rows = SAMPLE_ROWS): { delimiter: string; score: number } {
  const trials = DELIMITERS.flatMap((delimiter) =>
    parseSync(head, { ...DIALECT, delimiter, to: rows, skip_records_with_error: true }).map((cells) => ({
      delimiter,
      score: score(cells),
      width: cells.length,
    })),
  );
  return trials.sort((a, b) => b.score - a.score || b.width - a.width).at(0) ?? { delimiter: ",", score: 0 };
}

/** The rows of CSV or its kin. */
export async function* readDelimited(file: SourceFile, score: Score): AsyncGenerator<Row> {
  const { delimiter } = bestDelimiter(file.head, score);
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
    yield* pipeline(Readable.from(file.text()), parser, () => undefined) as AsyncIterable<Row>;
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw refusalAt(nextLine, PROBLEMS[error.code] ?? `${error.message}.`);
  }
}

const PROBLEMS: Record<string, string | undefined> = {
  CSV_QUOTE_NOT_CLOSED: "A quote opens here and is never closed.",
  CSV_MAX_RECORD_SIZE: `The row is longer than ${MAX_ROW_CHARACTERS} characters. Is a quote left open?`,
};
