// A table with named columns, as people save it: perhaps under a title, with blank rows and stray spaces.
import { quoted, Refusal } from "../common/refusal.js";
import { readDelimited, type Row } from "./delimited.js";
import { refusalAt, type Warnings } from "./records.js";
import type { Text } from "./text-file.js";

const HEADER_WITHIN_ROWS = 30;

export interface SheetLayout<Column extends string> {
  /** For each column, the headers that it goes by, best first, as `headerKey` spells them. */
  headers: Record<Column, string[]>;
  required: Column[];
}

export interface SheetRow<Column extends string> {
  line: number;
  /** Trimmed. Empty where the sheet lacks the column. */
  cells: Record<Column, string>;
}

export function headerKey(header: string): string {
  return header.toLowerCase().replaceAll(/[^\p{L}\p{N}]/gu, "");
}

function findColumns<Column extends string>(cells: string[], { headers }: SheetLayout<Column>): Map<Column, number> {
  const keys = cells.map(headerKey);
  const columns = new Map<Column, number>();
  for (const [column, names] of Object.entries(headers) as [Column, string[]][]) {
    const taken = [...columns.values()];
    const index = names.map((name) => keys.indexOf(name)).find((found) => found >= 0 && !taken.includes(found));
    if (index !== undefined) columns.set(column, index);
  }
  return columns;
}

/** Whether the first line is the layout's header. It tells a sheet from plain text when the file's name does not. */
export function opensWithHeader<Column extends string>(head: string, layout: SheetLayout<Column>): boolean {
  const columns = findColumns(
    head
      .trimStart()
      .split(/[\r\n]/, 1)[0]
      .split(/[,;|\t]/),
    layout,
  );
  return layout.required.every((column) => columns.has(column));
}

export async function* readSheet<Column extends string>(
  text: Text,
  layout: SheetLayout<Column>,
  warnings: Warnings,
): AsyncGenerator<SheetRow<Column>> {
  const names = Object.keys(layout.headers) as Column[];
  let header: (Row & { columns: Map<Column, number> }) | undefined;
  for await (const { line, cells } of readDelimited(text, (row) => findColumns(row, layout).size)) {
    const width = cells.findLastIndex((cell) => cell.trim() !== "") + 1;
    if (width === 0) continue;
    if (header) {
      const { columns } = header;
      if (width > header.cells.length) {
        const counts = `The row has ${width} cells, and the header ${header.cells.length}.`;
        throw refusalAt(line, `${counts} Put quotes around text that contains the separator.`);
      }
      const entries = names.map((name) => [name, cells[columns.get(name) ?? -1]?.trim() ?? ""]);
      yield { line, cells: Object.fromEntries(entries) as Record<Column, string> };
      continue;
    }
    const columns = findColumns(cells, layout);
    if (layout.required.every((column) => columns.has(column))) {
      header = { line, cells, columns };
      const ignored = cells.filter((cell, index) => cell.trim() && ![...columns.values()].includes(index));
      if (ignored.length > 0) warnings.note(line, `These columns are not kept: ${ignored.map(quoted).join(", ")}.`);
    } else if (line > HEADER_WITHIN_ROWS) break;
  }
  if (!header) {
    const wanted = layout.required.map((column) => quoted(layout.headers[column][0])).join(" and ");
    throw new Refusal("INVALID", `The file has no header row with the columns ${wanted}.`);
  }
}
