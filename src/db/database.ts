import { randomUUID } from "node:crypto";
import { PrismaPg } from "@prisma/adapter-pg";
import { Prisma, PrismaClient, SuggestionKind } from "./generated/client.js";
import type { Location } from "./location.js";
import { createPool, fieldName } from "./pool.js";
import type { Timeline } from "./timeline.js";

export type * from "./generated/client.js";
export type Database = PrismaClient;
/** The database, or a transaction on it. */
export type Queryable = Prisma.TransactionClient;
export type Sql = Prisma.Sql;
export const { sql, raw, join, empty } = Prisma;
export const SUGGESTION_KINDS = Object.values(SuggestionKind);

/**
 * Ends a subquery that is to run once for each outer row, through an index. Without it Postgres may fold the subquery into a
 * join, and scan a whole table because its statistics are older than a large import.
 */
export const ROW_BY_ROW = sql`OFFSET 0`;

export const ROWS_PER_STATEMENT = 10_000;
/** Enough new rows to change how a table is best read. */
export const MANY_ROWS = 500;
const POOL_SIZE = 20;
const MAX_WAIT_FOR_CONNECTION_MS = 60_000;
/** An hour. Prisma's own five seconds would end a large import. */
const MAX_TRANSACTION_MS = 3_600_000;

export function connect(location: Location, timeline: Timeline): Database {
  const pool = createPool(location, timeline, POOL_SIZE);
  const adapter = new PrismaPg(pool, { schema: location.schema, disposeExternalPool: true });
  const transactionOptions = { maxWait: MAX_WAIT_FOR_CONNECTION_MS, timeout: MAX_TRANSACTION_MS };
  return new PrismaClient({ adapter, transactionOptions });
}

/** Runs SQL, and names the columns as Prisma names fields. */
export async function queryRows<Row>(db: Queryable, query: Sql): Promise<Row[]> {
  const rows = await db.$queryRaw<Record<string, unknown>[]>(query);
  const columns = Object.keys(rows[0] ?? {});
  const fields = columns.map(fieldName);
  return rows.map((row) => {
    const renamed: Record<string, unknown> = {};
    columns.forEach((column, index) => (renamed[fields[index]] = row[column]));
    return renamed as Row;
  });
}

/** Any number of rows as one parameter, to select from as the table `given`: `jsonRows(rows, 'id int, "parentId" int')`. */
export function jsonRows(rows: readonly object[], columns: string): Sql {
  return sql`jsonb_to_recordset(${JSON.stringify(rows)}::jsonb) AS given(${raw(columns)})`;
}

/** Runs several reads against one state of the database: a snapshot of Postgres, not a taxonomy's `Snapshot` in memory. */
export function inSnapshot<T>(db: Database, read: (tx: Queryable) => Promise<T>): Promise<T> {
  return db.$transaction(read, { isolationLevel: "RepeatableRead" });
}

/** Without this, queries just after a large import are planned as for empty tables, until autovacuum comes by. */
export async function refreshStatistics(db: Queryable, tables: readonly string[]): Promise<void> {
  await db.$executeRaw`ANALYZE (SKIP_LOCKED) ${raw(tables.join())}`;
}

/** A foreign key's check keeps the plan that it made while the table was tiny, which is to scan all of it for each row. */
export async function replanAfter(tx: Queryable, insertedRows: number): Promise<void> {
  if (insertedRows >= MANY_ROWS) await tx.$executeRaw`DISCARD PLANS`;
}

export async function columnsOf(db: Queryable, table: string): Promise<string[]> {
  const columns = await db.$queryRaw<{ name: string }[]>`
    SELECT attname::text AS name FROM pg_attribute
    WHERE attrelid = ${table}::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum`;
  return columns.map(({ name }) => name);
}

/** A large result in batches, so that it neither fills the memory nor stalls the server. Call it inside a transaction. */
export async function* readBatches<Row>(tx: Queryable, query: Sql, size = 2000): AsyncGenerator<Row[]> {
  const cursor = raw(`"${randomUUID()}"`);
  await tx.$executeRaw`DECLARE ${cursor} NO SCROLL CURSOR FOR ${query}`;
  const next = (): Promise<Row[]> => queryRows<Row>(tx, sql`FETCH ${raw(String(size))} FROM ${cursor}`);
  for (let rows = await next(); rows.length > 0; rows = await next()) yield rows;
  await tx.$executeRaw`CLOSE ${cursor}`;
}

export async function readAll<Row>(tx: Queryable, query: Sql): Promise<Row[]> {
  const batches: Row[][] = [];
  for await (const batch of readBatches<Row>(tx, query, ROWS_PER_STATEMENT)) batches.push(batch);
  return batches.flat();
}
