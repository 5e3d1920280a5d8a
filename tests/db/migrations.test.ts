import { execFileSync } from "node:child_process";
import pg from "pg";
import { expect, it } from "vitest";
import { migrate } from "../../src/db/migrate.js";
import { createDatabase } from "../support/server.js";

const STRUCTURE = `
  SELECT concat_ws(' ', table_name, column_name, udt_name, is_nullable, column_default) AS fact
  FROM information_schema.columns WHERE table_schema = 'public' AND table_name <> '_prisma_migrations'
  UNION SELECT conrelid::regclass || ' ' || pg_get_constraintdef(oid) FROM pg_constraint
  WHERE connamespace = 'public'::regnamespace AND conrelid::regclass::text <> '_prisma_migrations'
  UNION SELECT indexdef FROM pg_indexes WHERE schemaname = 'public' AND indexname ~ '_(key|idx)$'
  UNION SELECT enumtypid::regtype || ' ' || enumlabel FROM pg_enum
  ORDER BY 1`;

async function run(url, sql) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

it("builds the database that schema.prisma describes, also when servers start together", async () => {
  const [migrated, described] = [await createDatabase(), await createDatabase()];
  await Promise.all([migrate(migrated), migrate(migrated)]);
  await run(described, execFileSync(process.execPath, ["scripts/schema-sql.js"], { encoding: "utf8" }));
  expect(await run(migrated, STRUCTURE)).toEqual(await run(described, STRUCTURE));
});

it("refuses a database from a newer version", async () => {
  const url = await createDatabase();
  await migrate(url);
  await run(url, "INSERT INTO _prisma_migrations VALUES ('x', 'x', now(), '29990101000000_future')");
  await expect(migrate(url)).rejects.toThrow("newer Taxograft");
});
