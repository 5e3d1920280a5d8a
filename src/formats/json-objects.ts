// The objects of a file in JSON Lines or JSON.
import { messageOf, quoted } from "../common/refusal.js";
import { refusalAt } from "./records.js";
import { type Line, type SourceFile, splitLines } from "./source-file.js";
import { checkNesting, isObject, type JsonObject, jsonText } from "./taxonomy/json-values.js";

/** An object whose first field is on the same line. */
const STARTS_AS_LINES = /^\s*\{[ \t]*\S/;

/** A comment, or a fence around JSON that was copied out of Markdown. No line of JSON starts so. */
const REMARK = /(?<=^|[\r\n])[ \t]*(```|\/\/|#)[^\r\n]*/g;

/** Its lines keep their numbers. */
export const withoutRemarks = (json: string): string => json.replaceAll(REMARK, "");

type Found = { line: number; object: JsonObject };

export function parseJson(line: number | undefined, json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw refusalAt(line, `This is not valid JSON: ${quoted(messageOf(error))}.`);
  }
}

/**
 * One on each line, or an array of them, perhaps in a wrapper. `isRow` tells a row from a wrapper. In an array, an object's
 * place stands for its line. Only lines are read as they come.
 */
export async function* readJsonObjects(
  file: SourceFile,
  isRow: (object: JsonObject) => boolean,
): AsyncGenerator<Found> {
  const mayBeLines = STARTS_AS_LINES.test(withoutRemarks(file.head));
  if (mayBeLines && file.extension !== "json") {
    yield* objectsOnLines(file.lines(), isRow);
    return;
  }
  const json = withoutRemarks(await jsonText(file, "JSON"));
  let whole: unknown;
  try {
    whole = parseJson(undefined, json);
  } catch (error) {
    if (!mayBeLines) throw error;
    yield* objectsOnLines(splitLines(ReadableStream.from([json])), isRow);
    return;
  }
  yield* objectsIn(whole, 1, isRow);
}

async function* objectsOnLines(
  lines: AsyncIterable<Line>,
  isRow: (object: JsonObject) => boolean,
): AsyncGenerator<Found> {
  for await (const { line, text } of lines)
    if (withoutRemarks(text).trim()) yield* objectsIn(parseJson(line, text), line, isRow);
}

function* objectsIn(value: unknown, firstLine: number, isRow: (object: JsonObject) => boolean): Generator<Found> {
  checkNesting(value);
  const listsIn = (inner: unknown): unknown[][] => {
    if (isObject(inner)) return isRow(inner) ? [] : Object.values(inner).flatMap(listsIn);
    return Array.isArray(inner) && inner.some((item) => isObject(item) && isRow(item)) ? [inner] : [];
  };
  const lists = listsIn(value);
  for (const [place, object] of (lists.length > 0 ? lists : [value]).flat().entries()) {
    if (!isObject(object)) throw refusalAt(firstLine + place, "The line is not a JSON object.");
    yield { line: firstLine + place, object };
  }
}

/** The texts in a value. An object, such as an author's, stands for the first of `fields` that it has. */
export function textsOf(value: unknown, fields: readonly string[]): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => textsOf(item, fields));
  if (isObject(value)) return textsOf(fields.map((field) => value[field]).find(Boolean), fields);
  const isPlain = typeof value === "string" || typeof value === "number" || typeof value === "boolean";
  return isPlain && String(value).trim() ? [String(value).trim()] : [];
}
