// Rows with named fields, from JSON Lines or from a sheet.
import { messageOf, quoted } from "../common/refusal.js";
import { refusalAt, type Warnings } from "./records.js";
import { headerKey, readSheet, type SheetLayout } from "./sheet.js";
import { peek, readLines, type Text } from "./text-file.js";

const LISTED_FIELDS = 20;

/** One row, whose fields are checked as they are read. */
export class Fields<Field extends string> {
  constructor(
    readonly line: number,
    private readonly values: Partial<Record<Field, unknown>>,
  ) {}

  /** Undefined when the field is missing or blank. */
  text(field: Field): string | undefined {
    const value = this.values[field] ?? "";
    if (typeof value !== "string" && typeof value !== "number") throw refusalAt(this.line, `"${field}" must be text.`);
    return String(value).trim() ? String(value) : undefined;
  }

  /** A JSON array, or text with semicolons, bars or line breaks between the items. */
  list(field: Field): string[] | undefined {
    let value: unknown = this.values[field] ?? "";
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

export function isJsonLines(head: string): boolean {
  return head.trimStart().startsWith("{");
}

export async function* readObjects<Field extends string>(
  text: Text,
  layout: SheetLayout<Field>,
  warnings: Warnings,
): AsyncGenerator<Fields<Field>> {
  const { head, whole } = await peek(text);
  if (/^\s*\[\s*\{/.test(head))
    throw refusalAt(1, "The file is one JSON array. Save it as JSON Lines, with one object on each line.");
  if (isJsonLines(head)) yield* readJsonLines(whole, layout, warnings);
  else for await (const { line, cells } of readSheet(whole, layout, warnings)) yield new Fields(line, cells);
}

async function* readJsonLines<Field extends string>(
  text: Text,
  { headers }: SheetLayout<Field>,
  warnings: Warnings,
): AsyncGenerator<Fields<Field>> {
  const fields = Object.keys(headers) as Field[];
  const ignored = new Set<string>();
  for await (const { line, text: json } of readLines(text)) {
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
    yield new Fields(line, values);
  }
  if (ignored.size > 0) warnings.note(undefined, `These fields are not kept: ${[...ignored].map(quoted).join(", ")}.`);
}

function parseJson(line: number, json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw refusalAt(line, `This is not valid JSON: ${quoted(messageOf(error))}.`);
  }
}
