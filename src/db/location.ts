// Where in a Postgres server our tables are.
import pg from "pg";
import { log } from "../common/log.js";
import { Refusal } from "../common/refusal.js";

const OLDEST_POSTGRES = 14;
/** A row of `settings`. Format version 1 wrote none, and put its tables in `public` whatever `?schema=` said. */
const SCHEMA_WAS_CHOSEN = "schema-was-chosen";

export interface Location {
  url: string;
  schema: string;
}

/** The schema that `?schema=` names, as in Prisma, or else the first on the connection's search path. */
export async function locate(client: pg.Client, url: string): Promise<Location> {
  const { rows } = await client.query<{ version: number; current: string | null }>(
    "SELECT current_setting('server_version_num')::int AS version, current_schema() AS current",
  );
  const { version, current } = rows[0];
  checkVersion(version);
  const named = schemaNamedIn(url);
  if (!named) {
    if (current) return { url, schema: current };
    throw new Refusal("INVALID", "No schema on the database's search path exists. Name one with ?schema= in the URL.");
  }
  if (!(await hasTables(client, named)) && (await holdsFirstFormat(client))) {
    log.warn(`?schema=${named} is not followed: an earlier release put this deployment's tables in public`);
    return { url, schema: "public" };
  }
  return { url, schema: named };
}

/** Takes the version as Postgres numbers it: 140005 is 14.5. */
export function checkVersion(version: number): void {
  const major = Math.floor(version / 10_000);
  if (major < OLDEST_POSTGRES)
    throw new Refusal("INVALID", `Taxograft needs Postgres ${OLDEST_POSTGRES} or later, and this is ${major}.`);
}

/** Call once the tables exist. From then on, another URL's `?schema=` is taken for another deployment. */
export async function confirmLocation(client: pg.Client, { url, schema }: Location): Promise<void> {
  const named = schemaNamedIn(url);
  if (named && named !== schema) return;
  await client.query("INSERT INTO settings VALUES ($1, 'true') ON CONFLICT DO NOTHING", [SCHEMA_WAS_CHOSEN]);
}

/** Makes plain names mean our tables, and the operators of pg_trgm wherever that is installed. */
export async function enterSchema(client: pg.ClientBase, schema: string): Promise<void> {
  await client.query(
    `SELECT set_config('search_path', concat_ws(',', quote_ident($1),
       (SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'pg_trgm')), false)`,
    [schema],
  );
}

function schemaNamedIn(url: string): string | null {
  return new URLSearchParams(url.split("?").at(1)).get("schema");
}

async function hasTables(client: pg.Client, schema: string): Promise<boolean> {
  const query = "SELECT FROM pg_tables WHERE schemaname = $1 AND tablename = 'change_effects' AND tableowner = user";
  return (await client.query(query, [schema])).rows.length > 0;
}

async function holdsFirstFormat(client: pg.Client): Promise<boolean> {
  if (!(await hasTables(client, "public"))) return false;
  return (await client.query("SELECT FROM public.settings WHERE name = $1", [SCHEMA_WAS_CHOSEN])).rows.length === 0;
}
