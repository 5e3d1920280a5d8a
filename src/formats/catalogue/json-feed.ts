// Products in JSON: one on each line, an array, or an array somewhere inside a wrapper.
import { messageOf, quoted, Refusal } from "../../common/refusal.js";
import { gather, type SourceFile, splitLines } from "../source-file.js";
import { checkNesting, isObject, type JsonObject } from "../taxonomy/json-values.js";
import { type Feed, type FeedRow, FieldColumns } from "./feed.js";
import { type Field, hintOf } from "./header-hints.js";

const MAX_MB = 256;
/** Fields that hold the products, even beside a name: that is then the shop's. */
const LIST_FIELD = /^(products?|items|entities|offers|data|results|records|rows)$/i;
const PART_FIELD = /^(variants|variations|options|attributes|images|tags|brands|reviews)$/i;
const STARTS_AS_LINES = /^\s*\{[ \t]*\S/;
const LONG_NUMBER = /[:,[]\s*\d{16}/;

export async function readJsonFeed(file: SourceFile): Promise<Feed> {
  const pieces = await gather(file.text(), "JSON", MAX_MB);
  const columns = new FieldColumns();
  const rowOf = (line: number, item: unknown): FeedRow => {
    const row: FeedRow = { line, cells: [] };
    if (item instanceof Refusal) return { ...row, fault: item.message };
    if (!isObject(item)) return { ...row, fault: "This is not a JSON object." };
    checkNesting(item);
    putFields(columns, row, isObject(item.node) ? item.node : item, "");
    return row;
  };

  const whole = parsed(pieces.join(""));
  const rows: FeedRow[] = [];
  if (!(whole instanceof Refusal)) {
    checkNesting(whole);
    for (const item of productsIn(whole)) rows.push(rowOf(rows.length + 1, item));
  } else if (STARTS_AS_LINES.test(file.head)) {
    for await (const { line, text } of splitLines(ReadableStream.from(pieces)))
      if (text.trim()) rows.push(rowOf(line, parsed(text)));
  } else throw whole;
  return { format: "json", headers: columns.headers, rows };
}

/** An id may have more digits than a number holds, so it is kept as it is written. */
function parsed(json: string): unknown {
  const exactly = (_: string, value: unknown, context?: { source?: string }): unknown =>
    typeof value === "number" ? (context?.source ?? value) : value;
  try {
    return JSON.parse(json, LONG_NUMBER.test(json) ? exactly : undefined);
  } catch (error) {
    return new Refusal("INVALID", `This is not valid JSON: ${quoted(messageOf(error))}.`);
  }
}

interface List {
  field: string;
  items: unknown[];
}

const has = (item: unknown, field: Field): boolean =>
  isObject(item) && Object.keys(item).some((header) => hintOf(header)?.field === field);

function productsIn(document: unknown): unknown[] {
  if (!isObject(document)) return [document].flat();
  const lists = listsIn(document).sort((a, b) => b.items.length - a.items.length);
  const isProduct = has(document, "name") || has(document, "key");
  const holdsProducts = ({ field, items: [first] }: List): boolean =>
    !isProduct || (!hintOf(field) && !PART_FIELD.test(field) && has(first, "name") && has(first, "key"));
  const list = lists.find(({ field }) => LIST_FIELD.test(field)) ?? lists.find(holdsProducts);
  if (list) return list.items;
  // Products by their ids, or a single one in a wrapper.
  const values = Object.values(document);
  return !isProduct && values.every(isObject) ? values : [document];
}

function listsIn(object: JsonObject): List[] {
  return Object.entries(object).flatMap(([field, value]) => {
    if (isObject(value)) return listsIn(value);
    const holdsObjects = Array.isArray(value) && (value.some(isObject) || (!value.length && LIST_FIELD.test(field)));
    return holdsObjects ? { field, items: value as unknown[] } : [];
  });
}

/** An inner field gets a header such as "category.name". */
function putFields(columns: FieldColumns, row: FeedRow, object: JsonObject, prefix: string): void {
  const put = (header: string, value: unknown): void => {
    if (isObject(value)) putFields(columns, row, value, `${header}.`);
    else if (Array.isArray(value)) {
      if (!value.some(isObject)) columns.put(row, header, []);
      for (const item of value) put(header, item);
    } else if (typeof value === "string") columns.put(row, header, value);
    else if (value !== null) columns.put(row, header, JSON.stringify(value));
  };
  for (const field in object) put(prefix + field, object[field]);
}
