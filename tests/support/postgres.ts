import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startEmbeddedPostgres } from "../../src/db/embedded-postgres.js";

/** One real Postgres for the whole run. Each test file makes its own database in it. */
export default async function setup(project) {
  const home = mkdtempSync(join(tmpdir(), "taxograft-test-"));
  const postgres = await startEmbeddedPostgres(home);
  project.provide("postgresUrl", postgres.url);
  return async () => {
    await postgres.release();
    rmSync(home, { recursive: true, force: true });
  };
}
