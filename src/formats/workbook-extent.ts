// The XLSX library fills a grid up to the last cell of each sheet, so one far cell can cost gigabytes. This bounds the grids.
import { colToLetter, parseCellRef } from "hucre/xlsx";
import { sum } from "../common/collections.js";
import { Refusal } from "../common/refusal.js";
import { counted } from "../common/text.js";
import type { Warnings } from "./records.js";

/** A cell past so many blank rows or columns is no part of the table. */
const MAX_GAP = { rows: 10_000, columns: 200 };
/** The grids may have this many cells, and one more for each byte of the sheets. */
const FREE_CELLS = 1_000_000;
/** The opening tag of a `<row>` or a `<c>`, which is a cell. */
const ROW_OR_CELL = /<(?:\w+:)?(row|c)(\s[^<>]*|\/)?>/g;
/** The attribute that says where it is, as in `r="7"` or `r="B7"`. */
const REFERENCE = /\sr\s*=\s*["'](\w+)/;

interface Extent {
  rows: number;
  columns: number;
}

interface Survey {
  /** With the cells that are only formatted. */
  whole: Extent;
  /** Of the cells with values, but for the strays. */
  table: Extent;
  /** The cells with values that lie past `MAX_GAP`. */
  strays: Extent[];
}

const nameOf = ({ rows, columns }: Extent): string => `${colToLetter(columns - 1)}${rows}`;

function grow(extent: Extent, { rows, columns }: Extent): Extent {
  extent.rows = Math.max(extent.rows, rows);
  extent.columns = Math.max(extent.columns, columns);
  return extent;
}

/** The range of cells to read, such as "A1:D20". `parts` are the XML files of the workbook. */
export function rangeToRead(parts: Uint8Array[], warnings: Warnings): string {
  const surveys = parts.map((part) => survey(new TextDecoder().decode(part)));
  const range = surveys.map(({ table }) => table).reduce(grow, { rows: 1, columns: 1 });
  const cells = surveys.map(({ whole }) => Math.min(whole.rows, range.rows) * Math.min(whole.columns, range.columns));
  if (sum(cells) > FREE_CELLS + sum(parts.map(({ length }) => length)))
    throw new Refusal(
      "TOO_LARGE",
      `The workbook's cells are spread thinly as far as ${nameOf(range)}. Delete those outside the table, or save it as CSV.`,
    );
  const lost = surveys
    .flatMap(({ strays }) => strays)
    .filter(({ rows, columns }) => rows > range.rows || columns > range.columns);
  if (lost.length > 0)
    warnings.flaw(
      undefined,
      `The workbook has ${counted(lost.length, "cell")} far outside its tables, starting at ${nameOf(lost[0])}.`,
      "Such cells are not read.",
    );
  return `A1:${nameOf(range)}`;
}

function survey(xml: string): Survey {
  const found: Survey = { whole: { rows: 0, columns: 0 }, table: { rows: 0, columns: 0 }, strays: [] };
  if (!xml.includes("sheetData")) return found;
  let row = 0;
  let column = 0;
  for (const [tag, element] of xml.matchAll(ROW_OR_CELL)) {
    // A row or cell without a reference follows the one before it.
    const reference = REFERENCE.exec(tag)?.[1];
    if (element === "row") {
      row = Number(reference) || row + 1;
      column = 0;
      continue;
    }
    const place = reference ? parseCellRef(reference) : { row: row - 1, col: column };
    column = place.col + 1;
    const cell = { rows: place.row + 1, columns: column };
    grow(found.whole, cell);
    if (tag.endsWith("/>")) continue;
    if (cell.rows > found.table.rows + MAX_GAP.rows || column > found.table.columns + MAX_GAP.columns)
      found.strays.push(cell);
    else grow(found.table, cell);
  }
  return found;
}
