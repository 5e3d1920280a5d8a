// Pages and their cursors, alike for lists in the database and in memory.
import type { Eventually } from "./eventually.js";
import { Refusal } from "./refusal.js";
import { checkedRange, isStorable } from "./text.js";

export const MAX_PAGE_SIZE = 1000;

export type SortType = "text" | "int" | "float8";
export type SortValues = (string | number)[];

export interface PageRequest {
  first: number;
  after?: string | null;
}

export interface Page<Row> {
  rows: Row[];
  hasNextPage: boolean;
  cursorOf: (row: Row) => string;
}

export interface PagedList<Row> {
  page(request: PageRequest): Eventually<Page<Row>>;
  count(): Eventually<number>;
}

/** An ascending order in which no two rows tie. */
export interface Ordering<Row> {
  types: SortType[];
  valuesOf: (row: Row) => SortValues;
  compareTexts: (a: string, b: string) => number;
}

export function pageSizeOf({ first }: PageRequest): number {
  return checkedRange(first, "first", 0, MAX_PAGE_SIZE);
}

/** A cursor holds its row's sort values, so it stays good after that row has changed or gone. */
export function writeCursor(values: readonly unknown[]): string {
  return Buffer.from(JSON.stringify(values)).toString("base64url");
}

const IS_OF_TYPE: Record<SortType, (value: unknown) => boolean> = {
  text: (value) => typeof value === "string" && isStorable(value),
  int: (value) => typeof value === "number" && value === (value | 0), // a whole number of 32 bits
  float8: (value) => typeof value === "number",
};

export function readCursor(cursor: string, types: readonly SortType[]): SortValues {
  try {
    const values = JSON.parse(Buffer.from(cursor, "base64url").toString()) as SortValues;
    if (
      Array.isArray(values) &&
      values.length === types.length &&
      types.every((type, at) => IS_OF_TYPE[type](values[at]))
    )
      return values;
  } catch {
    // Not JSON: refused below, like any other cursor that is not ours.
  }
  throw new Refusal("INVALID", "`after` is not a cursor of this list.", ["after"]);
}

function compare<Row>({ compareTexts }: Ordering<Row>, some: SortValues, others: SortValues): number {
  for (let index = 0; index < some.length; index++) {
    const value = some[index];
    const other = others[index];
    const difference = typeof value === "string" ? compareTexts(value, other as string) : value - (other as number);
    if (difference !== 0) return difference;
  }
  return 0;
}

/** Rows in memory, sorted once. */
export class SortedList<Row> implements PagedList<Row> {
  readonly rows: Row[];

  constructor(
    rows: readonly Row[],
    private readonly ordering: Ordering<Row>,
  ) {
    this.rows = rows
      .map((row) => ({ row, values: ordering.valuesOf(row) }))
      .sort((a, b) => compare(ordering, a.values, b.values))
      .map(({ row }) => row);
  }

  page(request: PageRequest): Page<Row> {
    const { rows, ordering } = this;
    const start = request.after ? placeAfter(rows, readCursor(request.after, ordering.types), ordering) : 0;
    const end = start + pageSizeOf(request);
    return { rows: rows.slice(start, end), hasNextPage: end < rows.length, cursorOf: cursorsOf(ordering) };
  }

  count(): number {
    return this.rows.length;
  }
}

/** Rows in memory, of which only the page that is asked for is sorted. It suits a long list that is read once. */
export function unsortedList<Row>(rows: readonly Row[], ordering: Ordering<Row>): PagedList<Row> {
  function page(request: PageRequest): Page<Row> {
    const size = pageSizeOf(request);
    const cursor = request.after ? readCursor(request.after, ordering.types) : undefined;
    // One more than the page, to know whether another follows.
    const earliest: Row[] = [];
    let cutOff: SortValues | undefined;
    for (const row of rows) {
      const values = ordering.valuesOf(row);
      if (cursor && compare(ordering, values, cursor) <= 0) continue;
      if (cutOff && compare(ordering, values, cutOff) > 0) continue;
      earliest.splice(placeAfter(earliest, values, ordering), 0, row);
      if (earliest.length > size + 1) earliest.pop();
      if (earliest.length > size) cutOff = ordering.valuesOf(earliest[size]);
    }
    return { rows: earliest.slice(0, size), hasNextPage: earliest.length > size, cursorOf: cursorsOf(ordering) };
  }
  return { page, count: () => rows.length };
}

function cursorsOf<Row>({ valuesOf }: Ordering<Row>): (row: Row) => string {
  return (row) => writeCursor(valuesOf(row));
}

/** The index of the first sorted row that comes after the values. */
function placeAfter<Row>(rows: readonly Row[], values: SortValues, ordering: Ordering<Row>): number {
  let low = 0;
  let high = rows.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (compare(ordering, ordering.valuesOf(rows[middle]), values) <= 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** By code unit, for texts whose order need only be stable. */
export function compareCodes(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
