// A table with named columns, as people save it: perhaps under a title, with blank rows and stray spaces.
import { quoted, Refusal } from "../common/refusal.js";
import { unguarded } from "./csv-output.js";
import { bestDelimiter, delimiterOf, readDelimited, type Row, withoutStrayQuotes } from "./delimited.js";
import { refusalAt, type Warnings } from "./records.js";
import type { SourceFile } from "./source-file.js";
import { readWorkbook } from "./workbook.js";

const HEADER_WITHIN_ROWS = 30;
const SAMPLE_ROWS = 5000;
/** Around a table that was copied out of Markdown, or above one to tell Excel its separator. */
const MARKUP = /^(```\w*|sep=.?)$/;

/** As they stand apart from their letters once a text is decomposed. */
const ACCENTS = /[\u0300-\u036f]/g;

/** By what it holds: the place of a column, which is its index from 0. */
export type Columns = Map<string, number>;

/** What the user says, where a file would be misread. */
export interface SheetChoices {
  /** Of a workbook. */
  sheet?: string;
  /** From 1. With 0, there is no header. */
  headerRow?: number;
}

export interface SheetLayout extends SheetChoices {
  /** Empty unless the cells are a header with all that is needed. */
  findColumns(cells: string[]): Columns;
  /** What a header needs, for the message when there is none. */
  needs: string;
  /** Whether each space before a cell counts. */
  keepsIndents?: boolean;
  /** Whether a row with too many cells or a stray quote is a flaw, rather than the end of the import. */
  losesBadRows?: boolean;
}

export interface Table {
  /** Of a workbook: the sheet that is read, and all that it has. */
  sheet?: string;
  sheets?: string[];
  /** Of a text file. */
  delimiter?: string;
  /** The first rows that are not blank. */
  start: Row[];
  /** The rows that are not blank, below `header` if there is one. Only the columns at `places` are checked for errors. */
  rows(header: Row | undefined, places: ReadonlySet<number>): AsyncIterable<Row>;
  /** Stops reading the file. */
  close(): Promise<unknown>;
}

/** In lower case, with only the letters and digits, and without accents. */
export function headerKey(header: string): string {
  return header
    .toLowerCase()
    .normalize("NFD")
    .replaceAll(ACCENTS, "")
    .normalize()
    .replaceAll(/[^\p{L}\p{N}]/gu, "");
}

/** Trimmed. Empty where the row or the sheet lacks the column. */
export function cellAt({ cells }: Row, place: number | undefined): string {
  return place === undefined ? "" : unguarded(cells.at(place)?.trim() ?? "");
}

export const widthOf = ({ cells }: Row): number => cells.findLastIndex((cell) => cell.trim() !== "") + 1;
const filledCells = ({ cells }: Row): number => cells.filter((cell) => cell.trim()).length;

function isBlank(row: Row): boolean {
  const width = widthOf(row);
  return !row.errors && (width === 0 || (width === 1 && MARKUP.test(row.cells[0])));
}

/** Gives each column the first free cell that its headers match, as `headerKey` spells them. The best header comes first. */
export function matchColumns(
  cells: string[],
  headers: Record<string, readonly (string | RegExp)[]>,
  columns: Columns = new Map(),
): Columns {
  const keys = cells.map(headerKey);
  for (const [column, names] of Object.entries(headers)) {
    const taken = new Set(columns.values());
    const places = names.map((name) =>
      keys.findIndex((key, place) => !taken.has(place) && (typeof name === "string" ? key === name : name.test(key))),
    );
    const place = places.find((found) => found >= 0);
    if (place !== undefined && !columns.has(column)) columns.set(column, place);
  }
  return columns;
}

/** Whether a text file has the layout's header in its first `rows` rows. */
export function hasHeader(file: SourceFile, layout: SheetLayout, rows = HEADER_WITHIN_ROWS): boolean {
  return bestDelimiter(file.head.trimStart(), (cells) => layout.findColumns(cells).size, rows).score > 0;
}

/** The delimiter under which the header is recognised best, if the file has one. */
function delimiterFor(file: SourceFile, layout: SheetLayout): string {
  if (layout.headerRow === 0) return delimiterOf(file, () => 0);
  return delimiterOf(file, (cells) => layout.findColumns(cells).size, layout.headerRow ?? HEADER_WITHIN_ROWS);
}

export async function openTable(file: SourceFile, layout: SheetLayout, warnings: Warnings): Promise<Table> {
  const delimiter = file.isZip ? undefined : delimiterFor(file, layout);
  const workbook = delimiter ? undefined : await chooseSheet(file, layout, warnings);
  const text = delimiter && layout.losesBadRows ? withoutStrayQuotes(file, delimiter, warnings) : file;
  const source = delimiter ? readDelimited(text, delimiter, layout.keepsIndents) : undefined;
  const start = workbook?.rows.filter((row) => !isBlank(row)) ?? [];
  while (source && start.length < SAMPLE_ROWS) {
    const next = await source.next();
    if (next.done) break;
    if (!isBlank(next.value)) start.push(next.value);
  }

  async function* rows(header: Row | undefined, places: ReadonlySet<number>): AsyncGenerator<Row> {
    const isSound = (row: Row): boolean => {
      if (header && widthOf(row) > header.cells.length) {
        const counts = `The row has ${widthOf(row)} cells, and the header ${header.cells.length}.`;
        const problem = `${counts} Put quotes around text that contains the separator.`;
        if (!layout.losesBadRows) throw refusalAt(row.line, problem);
        warnings.loseRow(row.line, problem);
        return false;
      }
      checkErrors(row, header, places, warnings);
      return true;
    };
    for (const row of rowsBelow(header, start)) if (isSound(row)) yield row;
    for await (const row of source ?? []) if (isData(row, header) && isSound(row)) yield row;
  }
  const close = async (): Promise<unknown> => source?.return(undefined);
  return { sheet: workbook?.sheet, sheets: workbook?.sheets, delimiter, start, rows, close };
}

export function rowsBelow(header: Row | undefined, rows: Row[]): Row[] {
  return rows.filter((row) => isData(row, header));
}

/** A header comes again where it is merged over two rows, or repeated for each printed page. */
function isData(row: Row, header: Row | undefined): boolean {
  if (!header) return !isBlank(row);
  const isHeaderAgain = header.cells.length > 1 && header.cells.every((cell, place) => cell === row.cells[place]);
  return row.line > header.line && !isHeaderAgain && !isBlank(row);
}

export function checkErrors(row: Row, header: Row | undefined, places: ReadonlySet<number>, warnings: Warnings): void {
  for (const { place, error } of row.errors ?? []) {
    const column = header ? quoted(header.cells[place]) : place + 1;
    if (places.has(place))
      warnings.flaw(row.line, `The column ${column} has the error ${error}.`, "It counts as blank.");
  }
}

/** The sheet named, or else the first of those with the fullest header. */
async function chooseSheet(
  file: SourceFile,
  layout: SheetLayout,
  warnings: Warnings,
): Promise<{ sheet: string; sheets: string[]; rows: Row[] }> {
  const all = await readWorkbook(file, warnings);
  const scores = all.map(({ rows, isHidden }) =>
    isHidden
      ? -1
      : Math.max(-1, ...rows.slice(0, HEADER_WITHIN_ROWS).map(({ cells }) => layout.findColumns(cells).size)),
  );
  const chosen = layout.sheet
    ? all.find(({ name }) => name === layout.sheet)
    : all.at(scores.indexOf(Math.max(...scores)));
  const others = all
    .filter((sheet) => sheet !== chosen && sheet.rows.length > 0)
    .map(({ name }) => quoted(name))
    .join(", ");
  if (!chosen)
    throw new Refusal("INVALID", `The workbook has no sheet ${quoted(layout.sheet ?? "")}. It has: ${others}.`);
  if (others && !layout.sheet)
    warnings.note(
      undefined,
      `The sheet ${quoted(chosen.name)} is read. These are not kept: ${others}. The sheet option picks another.`,
    );
  return { sheet: chosen.name, sheets: all.map(({ name }) => name), rows: chosen.rows };
}

/** The row chosen, or else the first that the layout recognises and that is no title. */
export function findHeader({ start }: Table, layout: SheetLayout): Row | undefined {
  if (layout.headerRow === 0) return undefined;
  if (layout.headerRow) {
    const chosen = start.find(({ line }) => line === layout.headerRow);
    if (!chosen) throw new Refusal("INVALID", `headerRow is ${layout.headerRow}, but that row is blank or missing.`);
    return chosen;
  }
  const rows = start.filter(({ line }) => line <= HEADER_WITHIN_ROWS);
  const scores = rows.map(({ cells }) => layout.findColumns(cells).size);
  const first = scores.findIndex((score) => score > 0);
  if (first < 0) return undefined;
  if (scores[first] > 1) return rows[first];
  // A title such as "Categories" passes for a header, until a fuller one follows it.
  const fuller = rows.find((row, index) => {
    if (index <= first || scores[index] === 0) return false;
    const widest = Math.max(...rows.slice(first, index).map(filledCells));
    if (scores[index] === 1) return widest === 1 && filledCells(row) > 1;
    return index === first + 1 || widest <= 2;
  });
  return fuller ?? rows[first];
}

/** Where no header is recognised: the first of the early rows with the most cells. */
export function likeliestHeader({ start }: Table): Row | undefined {
  const rows = start.slice(0, HEADER_WITHIN_ROWS);
  const most = Math.max(...rows.map(filledCells));
  return rows.find((row) => filledCells(row) === most);
}

export function noHeader({ needs, headerRow }: SheetLayout): Refusal {
  return headerRow
    ? refusalAt(headerRow, `This is no header row with ${needs}.`)
    : new Refusal("INVALID", `The file has no header row with ${needs}.`);
}

/** Names the columns that are not at `places`, and refuses one that is called the same as one that is. */
export function checkHeader({ line, cells }: Row, places: ReadonlySet<number>, warnings: Warnings): void {
  const ignored = cells.filter((cell, place) => cell.trim() && !places.has(place));
  const read = new Set([...places].map((place) => cells.at(place)?.trim().toLowerCase()));
  const twin = ignored.find((cell) => read.has(cell.trim().toLowerCase()));
  if (twin) throw refusalAt(line, `Two columns are called ${quoted(twin)}. Rename or remove one.`);
  if (ignored.length > 0) warnings.note(line, `These columns are not kept: ${ignored.map(quoted).join(", ")}.`);
}
