// Rows with named fields, from JSON Lines or from a sheet.
import { memoised } from "../common/collections.js";
import { quoted } from "../common/refusal.js";
import type { Row } from "./delimited.js";
import { readJsonObjects, withoutRemarks } from "./json-objects.js";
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
import { isObject, type JsonObject } from "./taxonomy/json-values.js";

const MAX_LISTED_FIELDS = 20;
const OBJECT_EXTENSIONS = ["json", "jsonl", "ndjson", "csv", "tsv"];
const STARTS_WITH_OBJECT = /^\s*(\[\s*)?\{\s*"/;
const STARTS_AS_JSON = /^\s*(\{|\[\s*[{\]])/;
/** A cell such as `["tea", "coffee"]`. */
export const JSON_LIST = /^\[\s*(".*")?\s*\]$/s;
const LIST_SEPARATOR = /[;|\n；]/;

/** One row, whose fields are checked as they are read. */
export class Fields<Field extends string> {
  constructor(
    readonly line: number,
    readonly read: (field: Field) => unknown,
    /** The further cells that are kept, with their headers. */
    readonly others: [header: string, value: unknown][],
  ) {}

  /** Undefined when the field is missing or blank. */
  text(field: Field): string | undefined {
    const given = this.read(field) ?? "";
    // As WordPress gives a title.
    const value = isObject(given) ? given.rendered : given;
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
  {
    plan = planByHeader,
    keeps = () => false,
  }: { plan?: typeof planByHeader; keeps?: (header: string) => boolean } = {},
): AsyncGenerator<Fields<Field>> {
  if (STARTS_AS_JSON.test(withoutRemarks(file.head))) {
    yield* readJson(file, headers, warnings, keeps);
    return;
  }
  const layout = layoutOf(headers, choices);
  // Without a header, the cells of a row may have to be joined again just as they were.
  const table = await openTable(file, { ...layout, keepsIndents: !hasHeader(file, layout) }, warnings);
  try {
    const { header, columns, joinsCells } = plan(table, layout);
    const places = new Set(columns.values());
    const kept = [...(header?.cells.entries() ?? [])].filter(
      ([place, cell]) => !places.has(place) && cell.trim() && keeps(cell.trim()),
    );
    for (const [place] of kept) places.add(place);
    if (header) checkHeader(header, places, warnings);
    for await (const row of table.rows(header, places)) {
      const read = joinsCells ? { ...row, cells: [row.cells.join(table.delimiter)] } : row;
      const others = kept.map(([place, cell]): [string, string] => [cell.trim(), cellAt(row, place)]);
      yield new Fields(
        row.line,
        (field) => (columns.has(field) ? cellAt(read, columns.get(field)) : undefined),
        others,
      );
    }
  } finally {
    await table.close();
  }
}

async function* readJson<Field extends string>(
  file: SourceFile,
  headers: Headers<Field>,
  warnings: Warnings,
  keeps: (header: string) => boolean,
): AsyncGenerator<Fields<Field>> {
  const [required] = Object.values<string[]>(headers);
  const isContent = (value: unknown): boolean => !Array.isArray(value) && (!isObject(value) || "rendered" in value);
  const isRow = (object: JsonObject): boolean =>
    Object.keys(object).some((key) => isContent(object[key]) && required.includes(headerKey(key)));
  // Most rows have the same fields.
  const columnsOf = memoised((keys: string) => matchColumns(JSON.parse(keys) as string[], headers));
  const ignored = new Set<string>();
  for await (const { line, object } of readJsonObjects(file, isRow)) {
    const [keys, values] = [Object.keys(object), Object.values(object)];
    const columns = columnsOf(JSON.stringify(keys));
    const places = new Set(columns.values());
    const others = Object.entries(object).filter((_, place) => !places.has(place));
    for (const [key] of others) if (!keeps(key) && ignored.size < MAX_LISTED_FIELDS) ignored.add(key);
    yield new Fields(
      line,
      (field) => values[columns.get(field) ?? -1],
      others.filter(([key]) => keeps(key)),
    );
  }
  if (ignored.size > 0) warnings.note(undefined, `These fields are not kept: ${[...ignored].map(quoted).join(", ")}.`);
}
