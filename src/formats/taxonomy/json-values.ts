// What JSON-LD and plain JSON share: their limits, and texts by language.
import { messageOf, Refusal } from "../../common/refusal.js";
import { gather, type SourceFile } from "../source-file.js";

export const MAX_NESTING = 200;
const MAX_JSON_MB = 128;
/** A parser's message may quote the file, and so is cut to this length. */
const MAX_PARSER_MESSAGE = 300;
const LANGUAGE_TAG = /^([a-z]{2,3}([-_][a-z\d]{2,8})*|@none)$/i;
const IDENTIFIER_FIELD = /^(id|uri|url|iri)$/;

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export const isScalar = (value: unknown): value is string | number => ["string", "number"].includes(typeof value);

/** The outermost lists of objects in a value. */
export const listsIn = (value: unknown): unknown[][] =>
  isObject(value) ? Object.values(value).flatMap(listsIn) : Array.isArray(value) && value.some(isObject) ? [value] : [];

export async function jsonText(file: SourceFile, format: string): Promise<string> {
  return (await gather(file.text(), format, MAX_JSON_MB)).join("");
}

export function syntaxRefusal(syntax: string, error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  return new Refusal("INVALID", `The file is not valid ${syntax}: ${messageOf(error).slice(0, MAX_PARSER_MESSAGE)}`);
}

export function checkNesting(value: unknown, depth = 1): void {
  if (typeof value !== "object" || value === null) return;
  if (depth > MAX_NESTING)
    throw new Refusal("INVALID", `The file is past the limit of ${MAX_NESTING} levels of nesting.`);
  for (const inner of Object.values(value)) checkNesting(inner, depth + 1);
}

/** Such as `{"en": "Tea", "de": ["Tee"]}`. Alone, "id" and "uri" are the names of fields, not of languages. */
export function isLanguageMap(value: unknown): value is Record<string, string | string[]> {
  if (!isObject(value)) return false;
  const entries = Object.entries(value);
  return (
    entries.some(([tag]) => !IDENTIFIER_FIELD.test(tag)) &&
    entries.every(([tag, texts]) => LANGUAGE_TAG.test(tag) && [texts].flat().every((text) => typeof text === "string"))
  );
}

/** Such as `{"value": "Tea", "lang": "en"}`. */
export function isWrappedText(value: unknown): value is JsonObject & { value: string } {
  return isObject(value) && typeof value.value === "string";
}

/** The texts in a text, a number, a language map, a wrapped text, or a list of those. */
export function textsOf(given: unknown): { value: string; language?: string }[] {
  if (typeof given === "number" && Math.abs(given) > Number.MAX_SAFE_INTEGER)
    throw new Refusal("INVALID", `A number near ${given} is too long to be read exactly. Put it in quotes.`);
  if (isScalar(given)) return [{ value: String(given).trim() }];
  if (Array.isArray(given)) return given.flatMap(textsOf);
  if (isWrappedText(given)) {
    const language = [given.lang, given.language, given.locale].find((tag) => typeof tag === "string");
    return [{ value: given.value.trim(), language }];
  }
  if (!isLanguageMap(given)) return [];
  return Object.entries(given).flatMap(([language, texts]) => textsOf(texts).map(({ value }) => ({ value, language })));
}

/** Of a text in several languages, the first. */
export const textOf = (value: unknown): string => textsOf(value).at(0)?.value ?? "";
