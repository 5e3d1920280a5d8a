import pg from "pg";
import { memoised } from "../common/collections.js";
import { log } from "../common/log.js";

const SESSION_SETTINGS = [
  "jit=off", // compiling a query to machine code takes longer than any of ours takes to run
  "pg_trgm.word_similarity_threshold=0.45", // lets a search pass one typo in a short word
  "idle_in_transaction_session_timeout=5min", // a frozen process must not hold a graph's lock for ever
];

export function createPool(url: string, size: number, ...settings: string[]): pg.Pool {
  const options = [...SESSION_SETTINGS, ...settings].map((setting) => `-c ${setting}`).join(" ");
  return new pg.Pool({ connectionString: url, max: size, options, keepAlive: true })
    .on("error", (error) => log.warn({ err: error }, "lost an idle database connection"))
    .on("connect", (client) => client.on("error", () => undefined)); // the query that was using it fails too
}

/** The name that Prisma gives to a column. */
export const fieldName = memoised((column: string) =>
  column.replaceAll(/_(.)/g, (_, letter: string) => letter.toUpperCase()),
);
