import pg from "pg";
import { memoised } from "../common/collections.js";
import { log } from "../common/log.js";
import { enterSchema, type Location } from "./location.js";
import type { Timeline } from "./timeline.js";

const SESSION_SETTINGS = {
  jit: "off", // compiling a query to machine code takes longer than any of ours takes to run
  "pg_trgm.word_similarity_threshold": "0.45", // lets a search pass one typo in a short word
  idle_in_transaction_session_timeout: "5min", // a frozen process must not hold a graph's lock for ever
  TimeZone: "UTC", // Prisma's adapter writes times without an offset, and drops the offset of those that it reads
  DateStyle: "ISO",
};

export function createPool(
  { url, schema }: Location,
  timeline: Timeline,
  size: number,
  settings: Record<string, string> = {},
): pg.Pool {
  // Set once connected: poolers refuse the `options` parameter, and the URL may have its own.
  const onConnect = async (client: pg.ClientBase): Promise<void> => {
    client.on("error", () => undefined); // the query that was using it fails too
    await enterSchema(client, schema);
    await client.query("SELECT set_config(key, value, false) FROM json_each_text($1)", [
      { ...SESSION_SETTINGS, ...settings },
    ]);
    await timeline.observe(client);
  };
  // eslint-disable-next-line @typescript-eslint/no-misused-promises -- the pool awaits it, though its types do not say so
  const pool = new pg.Pool({ connectionString: url, max: size, keepAlive: true, onConnect });
  return pool.on("error", (error) => log.warn({ err: error }, "lost an idle database connection"));
}

/** The name that Prisma gives to a column. */
export const fieldName = memoised((column: string) =>
  column.replaceAll(/_(.)/g, (_, letter: string) => letter.toUpperCase()),
);
