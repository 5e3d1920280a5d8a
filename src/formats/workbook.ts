// The sheets of an XLSX file, as rows of text.
import { unzipSync, zipSync } from "fflate";
import { formatValue } from "hucre";
import { type CellStyle, type CellValue, type MergeRange, readXlsx, type Sheet } from "hucre/xlsx";
import { messageOf, Refusal } from "../common/refusal.js";
import type { Row } from "./delimited.js";
import type { Warnings } from "./records.js";
import { gather, type SourceFile } from "./source-file.js";
import { rangeToRead } from "./workbook-extent.js";

const MAX_UNPACKED_MB = 100;
const CELL_ERROR = /^#(N\/A|(REF|VALUE|DIV\/0|NULL|NUM|SPILL|CALC|FIELD|BLOCKED|UNKNOWN)!|NAME\?)$/;
/** The most that Excel allows. */
const MAX_INDENT = 250;
const MAX_FORMAT_LENGTH = 50;
/** In a number format: an escaped character, or text in quotes. */
const FIXED_TEXT = /\\.|"[^"]*"/g;
/** Fixed text, or else what only lays a number out: padding such as `_ `, a colour, and the sections for other signs. */
const FIXED_TEXT_OR_LAYOUT = /(\\.|"[^"]*")|[_*].|\[[a-z]+\d*\]|;.*/gi;
/** Digits among fixed text, as in `00.00` or `"C-"000`. Amounts, with their currencies and thousands, are no codes. */
const CODE_FORMAT = /^(?=.*0)([0#. -]|\\.|"[^"]*")+$/;

export interface Worksheet {
  name: string;
  isHidden: boolean;
  /** Without the blank ones. */
  rows: Row[];
}

export async function readWorkbook(file: SourceFile, warnings: Warnings): Promise<Worksheet[]> {
  const zip = Buffer.concat(await gather(file.bytes(), "XLSX", MAX_UNPACKED_MB));
  try {
    const parts = unpacked(zip);
    const range = rangeToRead(Object.values(parts), warnings);
    const { sheets } = await readXlsx(zipSync(parts, { level: 0 }), { range, readStyles: true });
    return sheets.map((sheet) => ({
      name: sheet.name,
      isHidden: Boolean(sheet.hidden || sheet.veryHidden),
      rows: rowsOf(sheet),
    }));
  } catch (error) {
    throw error instanceof Refusal
      ? error
      : new Refusal("INVALID", `The file is a ZIP archive, but cannot be read as XLSX: ${messageOf(error)}.`);
  }
}

function rowsOf({ rows: values, cells: details, merges = [] }: Sheet): Row[] {
  const grid = values.map((cells, row) =>
    cells.map((value, column) => (value === null ? "" : cellText(value, details?.get(`${row},${column}`)?.style))),
  );
  const rows = grid.flatMap((cells, index): Row | [] => (cells.some(Boolean) ? { line: index + 1, cells } : []));
  for (const merge of merges) fillDown(grid, merge);
  for (const row of rows) {
    for (const [place, cell] of row.cells.entries()) {
      if (!CELL_ERROR.test(cell)) continue;
      (row.errors ??= []).push({ place, error: cell });
      row.cells[place] = "";
    }
  }
  return rows;
}

/** A merged cell speaks for each of its rows. It does not for each of its columns, where it is a title or a wide label. */
function fillDown(grid: string[][], { startRow, endRow, startCol }: MergeRange): void {
  const text = grid.at(startRow)?.at(startCol);
  if (!text) return;
  for (let row = startRow + 1; row <= endRow && grid.at(row)?.[startCol] === ""; row++) grid[row][startCol] = text;
}

function cellText(value: CellValue, style: CellStyle | undefined): string {
  if (value instanceof Date) return value.toISOString().replace("T00:00:00.000Z", "");
  if (typeof value === "number") return numberText(value, style?.numFmt);
  const indent = Math.min(style?.alignment?.indent ?? 0, MAX_INDENT);
  return indent > 0 ? "\t".repeat(indent) + String(value) : String(value);
}

/** As the cell shows it, unless that rounds it: two codes must not become one. */
function numberText(value: number, wholeFormat = ""): string {
  // Excel shows 15 digits, and stores 0.3 as 0.30000000000000004 after a sum.
  const plain = String(Number.isInteger(value) ? value : Number(value.toPrecision(15)));
  if (wholeFormat.length > MAX_FORMAT_LENGTH) return plain;
  const format = wholeFormat.replaceAll(FIXED_TEXT_OR_LAYOUT, "$1");
  if (!CODE_FORMAT.test(format) || (value < 0 && format !== wholeFormat)) return plain;
  // The library would take a fixed dot, as in 00\.00\.00, for the decimal point.
  const masked = format.replaceAll(FIXED_TEXT, (fixed) => fixed.replaceAll(".", "·"));
  const decimals = /\.([0#]*)/.exec(masked)?.[1].length ?? 0;
  return Number(value.toFixed(decimals)) === Number(plain) ? formatValue(value, masked).replaceAll("·", ".") : plain;
}

/** Unpacks no more than the sizes that the archive declares, and no more than the limit, whatever it really holds. */
function unpacked(zip: Buffer): Record<string, Uint8Array> {
  let size = 0;
  return unzipSync(zip, {
    filter({ name, originalSize }) {
      if (!/\.(xml|rels)$/.test(name)) return false;
      size += originalSize;
      if (size <= MAX_UNPACKED_MB * 2 ** 20) return true;
      throw new Refusal(
        "TOO_LARGE",
        `The workbook unpacks to more than the limit of ${MAX_UNPACKED_MB} MB. Save it as CSV.`,
      );
    },
  });
}
