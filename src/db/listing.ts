// Keyset paging, for many owners in one query: the children of fifty concepts are one statement, not fifty.
import { groupBy } from "../common/collections.js";
import { type Page, type PageRequest, pageSizeOf, readCursor, type SortType, writeCursor } from "../common/paging.js";
import { empty, join, raw, type Sql, sql } from "./database.js";
import type { RowSource } from "./read-pool.js";

export interface SortKey {
  value: Sql;
  type: SortType;
  /** Set if every row has the value already, under this name. */
  field?: string;
}

/** Rows that belong to an owner, as children do to their parent. `from` calls them `item`, and may refer to `owner.id`. */
export interface Listing<Row> {
  /** A FROM clause and its WHERE clause. */
  from: Sql;
  /** Ascending; negate a number to descend. `item.id` breaks ties. */
  order: SortKey[];
  /** Never set: it carries the type of the rows. */
  row?: Row;
}

export async function readPages<Row>(
  source: RowSource,
  { from, order }: Listing<Row>,
  ownerIds: readonly number[],
  request: PageRequest,
): Promise<Page<Row>[]> {
  const first = pageSizeOf(request);
  const keys: SortKey[] = [...order, { value: sql`item.id`, type: "int", field: "id" }];
  const sortKey = join(keys.map(({ value }) => value));
  const sortFields = keys.map(({ field }, index) => field ?? `sort${index}`);
  const sortColumns = keys.flatMap(({ value, field }, index) =>
    field ? [] : sql`${value} AS ${raw(sortFields[index])}`,
  );
  // The checked limit is written out: Postgres would not keep a plan that had it as a parameter.
  const rows = await source.rows<Row & { ownerId: number }>(sql`
    SELECT owner.id AS owner_id, page.*
    FROM (SELECT DISTINCT unnest(${ownerIds}::int[])) AS owner(id)
    CROSS JOIN LATERAL (
      SELECT ${join([sql`item.*`, ...sortColumns])}
      FROM ${from} ${request.after ? sql`AND (${sortKey}) > (${cursorValues(request.after, keys)})` : empty}
      ORDER BY ${sortKey}
      LIMIT ${raw(String(first + 1))}
    ) AS page`);
  const cursorOf = (row: Row): string => writeCursor(sortFields.map((name) => row[name as keyof Row]));
  const byOwner = groupBy(rows, (row) => row.ownerId);
  return ownerIds.map((ownerId) => {
    const ownRows = byOwner.get(ownerId) ?? [];
    return { rows: ownRows.slice(0, first), hasNextPage: ownRows.length > first, cursorOf };
  });
}

export async function countRows(
  source: RowSource,
  { from }: Listing<unknown>,
  ownerIds: readonly number[],
): Promise<number[]> {
  const rows = await source.rows<{ total: number }>(sql`
    SELECT (SELECT count(*)::int FROM ${from}) AS total
    FROM unnest(${ownerIds}::int[]) WITH ORDINALITY AS owner(id, place)
    ORDER BY place`);
  return rows.map((row) => row.total);
}

function cursorValues(cursor: string, keys: SortKey[]): Sql {
  const types = keys.map(({ type }) => type);
  return join(readCursor(cursor, types).map((value, index) => sql`${value}::${raw(types[index])}`));
}
