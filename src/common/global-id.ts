import { quoted, Refusal } from "./refusal.js";

/** The largest integer of Postgres. */
const MAX_ROW_ID = 2 ** 31 - 1;
/** As in `Concept:12`, or `Concept:12@3` in the release with the id 3. */
const DECODED_ID = /^(\w+):(\d+)(?:@([1-9]\d*))?$/;

export interface ParsedId {
  type: string;
  id: number;
  releaseId?: number;
}

/** A row has another id in each release, or a client's cache would mix its states up. */
export function globalId(type: string, id: number, releaseId?: number): string {
  return Buffer.from(releaseId ? `${type}:${id}@${releaseId}` : `${type}:${id}`).toString("base64url");
}

export function parseGlobalId(text: string): ParsedId | undefined {
  const match = DECODED_ID.exec(Buffer.from(text, "base64url").toString());
  if (!match) return undefined;
  const id = Number(match[2]);
  const releaseId = match[3] ? Number(match[3]) : undefined;
  return Math.max(id, releaseId ?? 0) <= MAX_ROW_ID ? { type: match[1], id, releaseId } : undefined;
}

/** The row behind an id that must be of the given type, and of the draft. */
export function rowId(type: string, text: string, ...field: (string | number)[]): number {
  const parsed = parseGlobalId(text);
  if (parsed?.type !== type)
    throw new Refusal("NOT_FOUND", `${quoted(text)} is not the id of any ${type}.`).at(...field);
  if (!parsed.releaseId) return parsed.id;
  const message = `${quoted(text)} is an id in a release, which never changes. Use the draft's.`;
  throw new Refusal("INVALID", message).at(...field);
}

export function optionalRowId(type: string, text: string | null | undefined, field: string): number | undefined {
  return text == null ? undefined : rowId(type, text, field);
}

export function rowIds(type: string, texts: readonly string[] | null | undefined, field: string): number[] {
  return (texts ?? []).map((text, index) => rowId(type, text, field, index));
}
