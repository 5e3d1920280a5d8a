import { unzipSync, zipSync } from "fflate";
import readWorkbook from "read-excel-file/node";
import { messageOf, quoted, Refusal } from "../common/refusal.js";
import type { Row } from "./delimited.js";
import type { Warnings } from "./records.js";
import { gather, type SourceFile } from "./source-file.js";

const MAX_UNPACKED_MB = 100;
const SAMPLE_ROWS = 30;

/** The rows of an XLSX file: of the sheet named, or else the first of those in which `score` likes some early row best. */
export async function readWorkbookRows(
  file: SourceFile,
  score: (cells: string[]) => number,
  sheetName: string | undefined,
  warnings: Warnings,
): Promise<Row[]> {
  const sheets = await readSheets(Buffer.concat(await gather(file.bytes(), "XLSX", MAX_UNPACKED_MB)));
  const scores = sheets.map(({ rows }) => Math.max(0, ...rows.slice(0, SAMPLE_ROWS).map(({ cells }) => score(cells))));
  const chosen = sheetName
    ? sheets.find(({ name }) => name === sheetName)
    : sheets.at(scores.indexOf(Math.max(...scores)));
  const others = sheets
    .filter((sheet) => sheet !== chosen && sheet.rows.length > 0)
    .map(({ name }) => quoted(name))
    .join(", ");
  if (!chosen) throw new Refusal("INVALID", `The workbook has no sheet ${quoted(sheetName ?? "")}. It has: ${others}.`);
  if (others && !sheetName)
    warnings.note(undefined, `The sheet ${quoted(chosen.name)} is read. These are not kept: ${others}.`);
  return chosen.rows;
}

async function readSheets(zip: Buffer): Promise<{ name: string; rows: Row[] }[]> {
  try {
    // Numbers stay as written, so that a long code loses no digit.
    const sheets = await readWorkbook(repacked(zip), { parseNumber: (digits) => digits, trim: false });
    return sheets.map(({ sheet, data }) => ({
      name: sheet,
      rows: data.map((cells, index) => ({ line: index + 1, cells: cells.map(cellText) })),
    }));
  } catch (error) {
    throw error instanceof Refusal
      ? error
      : new Refusal("INVALID", `The file is a ZIP archive, but cannot be read as XLSX: ${messageOf(error)}.`);
  }
}

function cellText(cell: unknown): string {
  if (cell instanceof Date) return cell.toISOString().replace("T00:00:00.000Z", "");
  const text = String((cell as string | boolean | null) ?? "");
  // Excel stores 1.1 as 1.1000000000000001.
  return /^-?\d+\.\d{14,}$/.test(text) ? String(Number(text)) : text;
}

/** Unpacks no more than the sizes that the archive declares, and no more than the limit, whatever it really holds. */
function repacked(zip: Buffer): Buffer {
  let size = 0;
  const parts = unzipSync(zip, {
    filter({ name, originalSize }) {
      if (!/\.(xml|rels)$/.test(name)) return false;
      if ((size += originalSize) <= MAX_UNPACKED_MB * 2 ** 20) return true;
      throw new Refusal(
        "TOO_LARGE",
        `The workbook unpacks to more than the limit of ${MAX_UNPACKED_MB} MB. Save it as CSV.`,
      );
    },
  });
  return Buffer.from(zipSync(parts, { level: 0 }));
}
