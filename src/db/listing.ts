// Keyset paging, for many owners in one query: the children of fifty concepts are one statement, not fifty.
import { groupBy } from "../common/collections.js";
import { Refusal } from "../common/refusal.js";
import { checkedRange, isStorable } from "../common/text.js";
import { empty, join, raw, type Sql, sql } from "./database.js";
import type { Reader } from "./reader.js";

export const MAX_PAGE_SIZE = 1000;

export interface SortKey {
  value: Sql;
  type: "text" | "int" | "float8";
  /** Set if every row has the value already, under this name. */
  field?: string;
}

/** Rows that belong to an owner. `from` calls them `item`, and may refer to `owner.id`. */
export interface Listing<Row> {
  /** A FROM clause and its WHERE clause. */
  from: Sql;
  /** Ascending; negate a number to descend. `item.id` breaks ties. */
  order: SortKey[];
  /** A few columns of text or numbers, for a reader who needs no others. */
  outline?: string[];
  /** Never set: it carries the type of the rows. */
  row?: Row;
}

export interface PageRequest {
  first: number;
  after?: string | null;
}

export interface Page<Row> {
  rows: Row[];
  hasNextPage: boolean;
  cursorOf: (row: Row) => string;
}

export async function readPages<Row>(
  reader: Reader,
  { from, order, outline }: Listing<Row>,
  ownerIds: readonly number[],
  { first, after }: PageRequest,
  detail: "whole" | "outline" = "whole",
): Promise<Page<Row>[]> {
  checkedRange(first, "first", 0, MAX_PAGE_SIZE);
  const keys: SortKey[] = [...order, { value: sql`item.id`, type: "int", field: "id" }];
  const sortKey = join(keys.map(({ value }) => value));
  const sortFields = keys.map(({ field }, index) => field ?? `sort${index}`);
  const only = detail === "outline" ? outline : undefined;
  const columns = [
    ...(only ?? ["*"]).map((column) => raw(`item.${column}`)),
    ...keys.flatMap(({ value, field }, index) => (field ? [] : sql`${value} AS ${raw(sortFields[index])}`)),
  ];
  // The checked limit is written out: Postgres would not keep a plan that had it as a parameter.
  const query = sql`
    SELECT owner.id AS owner_id, page.*
    FROM (SELECT DISTINCT unnest(${ownerIds}::int[])) AS owner(id)
    CROSS JOIN LATERAL (
      SELECT ${join(columns)}
      FROM ${from} ${after ? sql`AND (${sortKey}) > (${cursorValues(after, keys)})` : empty}
      ORDER BY ${sortKey}
      LIMIT ${raw(String(first + 1))}
    ) AS page`;
  const rows: (Row & { ownerId: number })[] = await (only
    ? reader.plainRows(query, ["owner_id", ...only, ...sortFields.filter((_, index) => !keys[index].field)])
    : reader.rows(query));
  const cursorOf = (row: Row): string =>
    Buffer.from(JSON.stringify(sortFields.map((name) => row[name as keyof Row]))).toString("base64url");
  const byOwner = groupBy(rows, (row) => row.ownerId);
  return ownerIds.map((ownerId) => {
    const own = byOwner.get(ownerId) ?? [];
    return { rows: own.slice(0, first), hasNextPage: own.length > first, cursorOf };
  });
}

export async function countRows(
  reader: Reader,
  { from }: Listing<unknown>,
  ownerIds: readonly number[],
): Promise<number[]> {
  const rows = await reader.rows<{ total: number }>(sql`
    SELECT (SELECT count(*)::int FROM ${from}) AS total
    FROM unnest(${ownerIds}::int[]) WITH ORDINALITY AS owner(id, place)
    ORDER BY place`);
  return rows.map((row) => row.total);
}

const FITS: Record<SortKey["type"], (value: unknown) => boolean> = {
  text: (value) => typeof value === "string" && isStorable(value),
  int: (value) => typeof value === "number" && value === (value | 0),
  float8: (value) => typeof value === "number",
};

/** A cursor holds its row's sort values, so it stays good after that row has changed or gone. */
function cursorValues(cursor: string, keys: SortKey[]): Sql {
  try {
    const values = JSON.parse(Buffer.from(cursor, "base64url").toString()) as unknown[];
    if (values.length === keys.length && keys.every(({ type }, index) => FITS[type](values[index]))) {
      return join(keys.map(({ type }, index) => sql`${values[index]}::${raw(type)}`));
    }
  } catch {
    // Not JSON: refused below, like any other cursor that is not ours.
  }
  throw new Refusal("INVALID", "`after` is not a cursor of this list.", ["after"]);
}
