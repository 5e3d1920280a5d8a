import { createHash, randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import pg from "pg";
import { Refusal } from "../common/refusal.js";
import { confirmLocation, enterSchema, locate, type Location } from "./location.js";

const MIGRATIONS = new URL("../../prisma/migrations/", import.meta.url);

// The table of Prisma Migrate, whose own command needs an engine that is downloaded separately.
const CREATE_MIGRATIONS_TABLE = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`;

/** Applies the missing migrations, each whole or not at all, and says where the tables are. Servers may start at the same moment. */
export async function migrate(url: string): Promise<Location> {
  const names = readdirSync(MIGRATIONS, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => entry.name)
    .sort();
  const client = new pg.Client(url);
  await client.connect();
  try {
    await client.query("SELECT pg_advisory_lock(hashtext('taxograft:migrate'))");
    const location = await locate(client, url);
    await createSchema(client, location.schema);
    await enterSchema(client, location.schema);
    await client.query(CREATE_MIGRATIONS_TABLE);
    const { rows } = await client.query<{ name: string }>(
      "SELECT migration_name AS name FROM _prisma_migrations WHERE finished_at IS NOT NULL",
    );
    const applied = rows.map((row) => row.name);
    const unknown = applied.find((name) => !names.includes(name));
    if (unknown) {
      const message = `The database has the migration ${unknown}, from a newer Taxograft. Upgrade this one.`;
      throw new Refusal("CONFLICT", message);
    }
    for (const name of names.filter((name) => !applied.includes(name))) {
      const script = readFileSync(new URL(`${name}/migration.sql`, MIGRATIONS), "utf8");
      await client.query("BEGIN");
      await client.query(script);
      await client.query(
        `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
         VALUES ($1, $2, $3, now(), 1)`,
        [randomUUID(), createHash("sha256").update(script).digest("hex"), name],
      );
      await client.query("COMMIT");
    }
    await confirmLocation(client, location);
    return location;
  } finally {
    await client.end();
  }
}

/** Even with IF NOT EXISTS, Postgres would refuse a role that may not create schemas. */
async function createSchema(client: pg.Client, schema: string): Promise<void> {
  const { rows } = await client.query("SELECT FROM pg_namespace WHERE nspname = $1", [schema]);
  if (rows.length === 0) await client.query(`CREATE SCHEMA ${pg.escapeIdentifier(schema)}`);
}
