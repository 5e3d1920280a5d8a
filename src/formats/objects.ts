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

const LISTED_FIELDS = 20;

/** One row, whose fields are checked as they are read. */
export class Fields<Field extends string> {
  constructor(
    readonly line: number,
    private readonly read: (field: Field) => unknown,
  ) {}

  /** Undefined when the field is missing or blank. */
  text(field: Field): string | undefined {
    const value = this.read(field) ?? "";
    if (typeof value !== "string" && typeof value !== "number") throw refusalAt(this.line, `"${field}" must be text.`);
    return String(value).trim() ? String(value) : undefined;
  }

  /** A JSON array, or text with semicolons, bars or line breaks between the items. */
  list(field: Field): string[] | undefined {
    let value: unknown = this.read(field) ?? "";
    if (typeof value === "string") {
      if (!value.trim()) return undefined;
      value = /^\[\s*(".*")?\s*\]$/s.test(value) ? parseJson(this.line, value) : value.split(/[;|\n；]/);
    }
    if (!Array.isArray(value) || !value.every((item) => typeof item === "string")) {
      throw refusalAt(this.line, `"${field}" must be a list of texts.`);
    }
    return value.filter((item) => item.trim());
  }
}

/** By field: the headers that it goes by, best first, as `headerKey` spells them. The first field is required. */
export type Headers<Field extends string> = Record<Field, string[]>;

function layoutOf(headers: Headers<string>, { sheet, headerRow }: SheetChoices = {}): SheetLayout {
  const [[required, [name]]] = Object.entries(headers);
  return {
    sheet,
    headerRow,
    needs: `the column ${quoted(name)}`,
    findColumns(cells) {
      const columns = matchColumns(cells, headers);
      return columns.has(required) ? columns : new Map<string, number>();
    },
  };
}

/** As opposed to plain text. */
export function holdsObjects(file: SourceFile, headers: Headers<string>, { headerRow }: SheetChoices): boolean {
  const isNamedSo = ["json", "jsonl", "ndjson", "csv", "tsv"].includes(file.extension) || Boolean(headerRow);
  return isNamedSo || file.isZip || /^\s*\{\s*"/.test(file.head) || hasHeader(file, layoutOf(headers), 1);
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
  if (/^\s*\[\s*\{/.test(file.head))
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
    const values: Partial<Record<Field, unknown>> = {};
    for (const field of fields) {
      const name = headers[field].find((candidate) => rest.has(candidate)) ?? "";
      values[field] = name && rest.get(name)?.value;
      rest.delete(name);
    }
    for (const { key } of rest.values()) if (ignored.size < LISTED_FIELDS) ignored.add(key);
    yield new Fields(line, (field) => values[field]);
  }
  if (ignored.size > 0) warnings.note(undefined, `These fields are not kept: ${[...ignored].map(quoted).join(", ")}.`);
}

export function parseJson(line: number, json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw refusalAt(line, `This is not valid JSON: ${quoted(messageOf(error))}.`);
  }
}
