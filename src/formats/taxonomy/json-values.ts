// What JSON-LD and plain JSON share: their limits, and texts by language.
import { Refusal } from "../../common/refusal.js";
import { gather, type SourceFile } from "../source-file.js";

const MAX_NESTING = 200;
const MAX_JSON_MB = 128;

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export async function jsonText(file: SourceFile, format: string): Promise<string> {
  return (await gather(file.text(), format, MAX_JSON_MB)).join("");
}

export function checkNesting(value: unknown, depth = 1): void {
  if (typeof value !== "object" || value === null) return;
  if (depth > MAX_NESTING)
    throw new Refusal("INVALID", `The JSON is past the limit of ${MAX_NESTING} levels of nesting.`);
  for (const inner of Object.values(value)) checkNesting(inner, depth + 1);
}

/** Such as `{"en": "Tea", "de": ["Tee"]}`. Alone, "id" and "uri" are the names of fields, not of languages. */
export function isLanguageMap(value: unknown): value is Record<string, string | string[]> {
  if (!isObject(value)) return false;
  const entries = Object.entries(value);
  return (
    entries.some(([tag]) => !/^(id|uri|url|iri)$/.test(tag)) &&
    entries.every(
      ([tag, texts]) =>
        /^([a-z]{2,3}([-_][a-z\d]{2,8})*|@none)$/i.test(tag) &&
        [texts].flat().every((text) => typeof text === "string"),
    )
  );
}
