// A table with named columns, as people save it: perhaps under a title, with blank rows and stray spaces.
import { quoted, Refusal } from "../common/refusal.js";
import { unguarded } from "./csv-output.js";
import { bestDelimiter, readDelimited, type Row } from "./delimited.js";
import { refusalAt, type Warnings } from "./records.js";
import type { SourceFile } from "./source-file.js";
import { readWorkbookRows } from "./workbook.js";

const HEADER_WITHIN_ROWS = 30;
/** Around a table that was copied out of Markdown. */
const CODE_FENCE = /^```\w*$/;

/** By what it holds: the place of a column. */
export type Columns = Map<string, number>;

export interface SheetLayout {
  /** Empty unless the cells are a header with all that is needed. */
  findColumns(cells: string[]): Columns;
  /** What a header needs, for the message when there is none. */
  needs: string;
  /** Of a workbook. */
  sheetName?: string;
}

export interface SheetRow {
  line: number;
  columns: Columns;
  /** Trimmed. Empty where the sheet lacks the column. */
  cell: (column: string) => string;
}

export function headerKey(header: string): string {
  return header.toLowerCase().replaceAll(/[^\p{L}\p{N}]/gu, "");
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

export async function* readSheet(file: SourceFile, layout: SheetLayout, warnings: Warnings): AsyncGenerator<SheetRow> {
  const score = (cells: string[]): number => layout.findColumns(cells).size;
  const rows = file.isZip
    ? await readWorkbookRows(file, score, layout.sheetName, warnings)
    : readDelimited(file, score);
  let header: (Row & { columns: Columns }) | undefined;
  let isFirst = true;
  for await (const row of rows) {
    const { line, cells } = row;
    const width = cells.findLastIndex((cell) => cell.trim() !== "") + 1;
    if (width === 0 || (width === 1 && CODE_FENCE.test(cells[0]))) continue;
    if (!header && line > HEADER_WITHIN_ROWS) break;
    // A title such as "Categories" passes for a header, until a fuller one follows it.
    if (!header || (isFirst && header.columns.size === 1 && score(cells) > 1)) {
      header = score(cells) > 0 ? { ...row, columns: layout.findColumns(cells) } : undefined;
      continue;
    }
    if (isFirst) checkHeader(header, warnings);
    isFirst = false;
    if (width > header.cells.length) {
      const counts = `The row has ${width} cells, and the header ${header.cells.length}.`;
      throw refusalAt(line, `${counts} Put quotes around text that contains the separator.`);
    }
    const { columns } = header;
    yield { line, columns, cell: (column) => unguarded(cells[columns.get(column) ?? -1]?.trim() ?? "") };
  }
  if (!header) throw new Refusal("INVALID", `The file has no header row with ${layout.needs}.`);
}

function checkHeader({ line, cells, columns }: Row & { columns: Columns }, warnings: Warnings): void {
  const read = new Set(columns.values());
  const ignored = cells.filter((cell, place) => cell.trim() && !read.has(place));
  const twin = ignored.find((cell) =>
    cells.some((other, place) => read.has(place) && other.trim().toLowerCase() === cell.trim().toLowerCase()),
  );
  if (twin) throw refusalAt(line, `Two columns are called ${quoted(twin)}. Rename or remove one.`);
  if (ignored.length > 0) warnings.note(line, `These columns are not kept: ${ignored.map(quoted).join(", ")}.`);
}
