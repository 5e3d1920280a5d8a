import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { startEmbeddedPostgres } from "../../src/db/embedded-postgres.js";

/** One real Postgres for the whole run. Each test file makes its own database in it. */
export default async function setup(project) {
  const home = mkdtempSync(join(tmpdir(), "taxograft-test-"));
  const postgres = await startEmbeddedPostgres(home);
  // These databases are thrown away, so no commit need wait for the disk.
  const admin = new pg.Client(postgres.url);
  await admin.connect();
  await admin.query("ALTER SYSTEM SET fsync = off");
  await admin.query("SELECT pg_reload_conf()");
  await admin.end();
  project.provide("postgresUrl", postgres.url);
  return async () => {
    await postgres.release();
    rmSync(home, { recursive: true, force: true });
  };
}
