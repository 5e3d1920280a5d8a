// Rows with named fields, from JSON Lines or from a sheet.
import { messageOf, quoted } from "../common/refusal.js";
import type { Row } from "./delimited.js";
import { refusalAt, type Warnings } from "./records.js";
import {
  cellAt,
  checkHeader,
  type Columns,
  findHeader,
  hasHeader,
  headerKey,
  matchColumns,
  noHeader,
  openTable,
  type SheetChoices,
  type SheetLayout,
  type Table,
} from "./sheet.js";
import type { SourceFile } from "./source-file.js";

const MAX_LISTED_FIELDS = 20;
const OBJECT_EXTENSIONS = ["json", "jsonl", "ndjson", "csv", "tsv"];
const STARTS_WITH_OBJECT = /^\s*\{\s*"/;
const STARTS_WITH_ARRAY_OF_OBJECTS = /^\s*\[\s*\{/;
/** A cell such as `["tea", "coffee"]`. */
export const JSON_LIST = /^\[\s*(".*")?\s*\]$/s;
const LIST_SEPARATOR = /[;|\n；]/;

/** One row, whose fields are checked as they are read. */
export class Fields<Field extends string> {
  constructor(
    readonly line: number,
    private readonly read: (field: Field) => unknown,
  ) {}

  /** Undefined when the field is missing or blank. */
  text(field: Field): string | undefined {
    const value = this.read(field) ?? "";
    if (!isText(value)) throw refusalAt(this.line, `"${field}" must be text.`);
    return String(value).trim() ? String(value) : undefined;
  }
}

function isText(value: unknown): value is string | number {
  return typeof value === "string" || typeof value === "number";
}

/** Of a JSON array, or of text with semicolons, bars or line breaks between the items. */
export function itemsOf(cell: string): string[] {
  try {
    if (JSON_LIST.test(cell)) return (JSON.parse(cell) as unknown[]).map(String);
  } catch {
    // It only looked like JSON.
  }
  return cell.split(LIST_SEPARATOR);
}

/** A cell that `itemsOf` reads as these items. */
export function listCell(items: readonly string[]): string {
  const plain = items.join("; ");
  return JSON_LIST.test(plain) || items.some((item) => LIST_SEPARATOR.test(item)) ? JSON.stringify(items) : plain;
}

/** By field: the headers that it goes by, best first, as `headerKey` spells them. The first field is required. */
export type Headers<Field extends string> = Record<Field, string[]>;

function layoutOf(headers: Headers<string>, { sheet, headerRow }: SheetChoices = {}): SheetLayout {
  const [required] = Object.keys(headers);
  const requiredHeader = headers[required].at(0) ?? required;
  return {
    sheet,
    headerRow,
    needs: `the column ${quoted(requiredHeader)}`,
    findColumns(cells) {
      const columns = matchColumns(cells, headers);
      return columns.has(required) ? columns : new Map<string, number>();
    },
  };
}

/** As opposed to plain text. */
export function holdsObjects(file: SourceFile, headers: Headers<string>, { headerRow }: SheetChoices): boolean {
  if (OBJECT_EXTENSIONS.includes(file.extension) || headerRow || file.isZip) return true;
  return STARTS_WITH_OBJECT.test(file.head) || hasHeader(file, layoutOf(headers), 1);
}

/** Which rows and columns of a sheet to read. */
export interface SheetPlan {
  header?: Row;
  columns: Columns;
  /** The rows are lines of text, which the delimiter only happens to split. */
  joinsCells?: boolean;
}

export function planByHeader(table: Table, layout: SheetLayout): SheetPlan {
  const header = findHeader(table, layout);
  const columns = header && layout.findColumns(header.cells);
  if (!columns?.size) throw noHeader(layout);
  return { header, columns };
}

export async function* readObjects<Field extends string>(
  file: SourceFile,
  headers: Headers<Field>,
  warnings: Warnings,
  choices: SheetChoices,
  plan = planByHeader,
): AsyncGenerator<Fields<Field>> {
  if (STARTS_WITH_ARRAY_OF_OBJECTS.test(file.head))
    throw refusalAt(1, "The file is one JSON array. Save it as JSON Lines, with one object on each line.");
  if (file.head.trimStart().startsWith("{")) {
    yield* readJsonLines(file, headers, warnings);
    return;
  }
  const layout = layoutOf(headers, choices);
  // Without a header, the cells of a row may have to be joined again just as they were.
  const table = await openTable(file, { ...layout, keepsIndents: !hasHeader(file, layout) }, warnings);
  try {
    const { header, columns, joinsCells } = plan(table, layout);
    const places = new Set(columns.values());
    if (header) checkHeader(header, places, warnings);
    for await (const row of table.rows(header, places)) {
      const read = joinsCells ? { ...row, cells: [row.cells.join(table.delimiter)] } : row;
      yield new Fields(row.line, (field) => cellAt(read, columns.get(field)));
    }
  } finally {
    await table.close();
  }
}

async function* readJsonLines<Field extends string>(
  file: SourceFile,
  headers: Headers<Field>,
  warnings: Warnings,
): AsyncGenerator<Fields<Field>> {
  const fields = Object.keys(headers) as Field[];
  const ignored = new Set<string>();
  for await (const { line, text: json } of file.lines()) {
    const object = parseJson(line, json);
    if (typeof object !== "object" || !object || Array.isArray(object))
      throw refusalAt(line, "The line is not a JSON object.");
    const rest = new Map(
      Object.entries(object).map(([key, value]: [string, unknown]) => [headerKey(key), { key, value }]),
    );
    const found: Partial<Record<Field, { key: string; value: unknown }>> = {};
    for (const field of fields) {
      const name = headers[field].find((candidate) => rest.has(candidate));
      if (name === undefined) continue;
      found[field] = rest.get(name);
      rest.delete(name);
    }
    for (const { key } of rest.values()) if (ignored.size < MAX_LISTED_FIELDS) ignored.add(key);
    yield new Fields(line, (field) => found[field]?.value);
  }
  if (ignored.size > 0) warnings.note(undefined, `These fields are not kept: ${[...ignored].map(quoted).join(", ")}.`);
}

export function parseJson(line: number | undefined, json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw refusalAt(line, `This is not valid JSON: ${quoted(messageOf(error))}.`);
  }
}
