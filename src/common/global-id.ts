import { quoted, Refusal } from "./refusal.js";

const MAX_ROW_ID = 2 ** 31 - 1;

export function globalId(type: string, id: number): string {
  return Buffer.from(`${type}:${id}`).toString("base64url");
}

export function parseGlobalId(text: string): { type: string; id: number } | undefined {
  const match = /^(\w+):(\d+)$/.exec(Buffer.from(text, "base64url").toString());
  return match && Number(match[2]) <= MAX_ROW_ID ? { type: match[1], id: Number(match[2]) } : undefined;
}

/** The row behind an id that must be of the given type. */
export function rowId(type: string, text: string, ...field: (string | number)[]): number {
  const parsed = parseGlobalId(text);
  if (parsed?.type === type) return parsed.id;
  throw new Refusal("NOT_FOUND", `${quoted(text)} is not the id of any ${type}.`).at(...field);
}

export function optionalRowId(type: string, text: string | null | undefined, field: string): number | undefined {
  return text == null ? undefined : rowId(type, text, field);
}

export function rowIds(type: string, texts: readonly string[] | null | undefined, field: string): number[] {
  return (texts ?? []).map((text, index) => rowId(type, text, field, index));
}
