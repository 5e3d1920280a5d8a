import { pipeline, Readable } from "node:stream";
import { text as textOf } from "node:stream/consumers";
import { CsvError, parse } from "csv-parse";
import { parse as parseSync } from "csv-parse/sync";
import { groupBy } from "../common/collections.js";
import { refusalAt, type Warnings } from "./records.js";
import type { SourceFile } from "./source-file.js";

const DELIMITERS = [",", "\t", ";", "|"];
const MAX_ROW_CHARACTERS = 2_000_000;
const SAMPLE_ROWS = 30;
const INDENTED_CELL = /(^|[,;|]) {2,}[^\s"]/m;
const SPACE_BEFORE_QUOTE = /(^|[,;|])[ \t]+"/m;
const LINE_BREAK = /\r\n|\r|\n/g;

export interface Row {
  /** Where the row starts. */
  line: number;
  cells: string[];
  /** The cells of a workbook that hold an error such as #N/A. They are blank in `cells`. */
  errors?: { place: number; error: string }[];
}

const DIALECT = { relax_column_count: true, relax_quotes: true, record_delimiter: ["\r\n", "\n", "\r"] };

/** How much a row looks like a header. */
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

/** For a file with no known header: the delimiter that splits the most early rows into one number of cells. */
function steadiestDelimiter(head: string): string {
  const steadyRows = DELIMITERS.map((delimiter) => {
    const rows = parseSync(head, { ...DIALECT, delimiter, to: SAMPLE_ROWS, skip_records_with_error: true });
    const byWidth = groupBy(rows, ({ length }) => length);
    return Math.max(0, ...[...byWidth].map(([width, { length }]) => (width > 1 ? length : 0)));
  });
  const most = Math.max(...steadyRows);
  // Of equals, the comma comes last, since it is the likeliest to be part of a text.
  return most === 0 ? "," : DELIMITERS[steadyRows.lastIndexOf(most)];
}

/** Whether the early rows all have the same three or more cells, of which one is a number or a code. */
export function isTable({ head }: SourceFile): boolean {
  const delimiter = steadiestDelimiter(head);
  const [first = [], ...rows] = parseSync(head, {
    ...DIALECT,
    delimiter,
    to: SAMPLE_ROWS,
    skip_empty_lines: true,
    skip_records_with_error: true,
  });
  const holdsCodes = (_: string, place: number): boolean => rows.every((cells) => /^\S*\d\S*$/.test(cells[place]));
  return (
    first.length > 2 && rows.length > 1 && rows.every(({ length }) => length === first.length) && first.some(holdsCodes)
  );
}

export function delimiterOf({ head }: SourceFile, score: Score, rows?: number): string {
  const best = bestDelimiter(head, score, rows);
  return best.score > 0 ? best.delimiter : steadiestDelimiter(head);
}

type Text = Pick<SourceFile, "head" | "text">;

/** A quote that opens a cell and closes none would swallow the rows below it, so it is taken out. */
export function withoutStrayQuotes(file: Text, delimiter: string, warnings: Warnings): Text {
  const edge = String.raw`[${delimiter}\r\n]`;
  const cellOrStray = new RegExp(
    String.raw`"(?<=(?:^|${edge}) *")(?:[^"]*(?:""[^"]*)*"(?= *(?:${edge}|$))|(?![^\r\n]*"))`,
    "g",
  );
  async function* text(): AsyncGenerator<string> {
    const whole = await textOf(file.text());
    let [line, counted] = [1, 0];
    yield whole.replaceAll(cellOrStray, (found, offset: number) => {
      if (found.length > 1) return found;
      line += whole.slice(counted, offset).match(LINE_BREAK)?.length ?? 0;
      counted = offset;
      warnings.flaw(line, "A quote opens here and is never closed.", "It is left out.");
      return "";
    });
  }
  return { head: file.head, text };
}

/** The rows of CSV or its kin. Spaces before a cell stay if they look like indentation, or with `keepsIndents`. */
export async function* readDelimited(file: Text, delimiter: string, keepsIndents = false): AsyncGenerator<Row> {
  const isIndented = keepsIndents || (INDENTED_CELL.test(file.head) && !SPACE_BEFORE_QUOTE.test(file.head));
  let nextLine = 1;
  const parser = parse({
    ...DIALECT,
    delimiter,
    max_record_size: MAX_ROW_CHARACTERS,
    // Spaces before an opening quote are common in typed files; a tab is never a stray space.
    ltrim: delimiter !== "\t" && !isIndented,
    on_record: (cells: string[]) => {
      const row: Row = { line: nextLine, cells };
      nextLine += cells.reduce((lines, cell) => lines + (cell.match(LINE_BREAK)?.length ?? 0), 1);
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
