import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { afterAll, beforeAll, expect } from "vitest";
import { startEmbeddedPostgres } from "../../src/db/embedded-postgres.js";
import { PostgresPrograms } from "../../src/db/postgres-programs.js";
import { serve } from "./process.js";

/** Servers and workers as real processes, which share nothing but the URL of a Postgres that none of them started. */
export function useDeployment() {
  const folder = mkdtempSync(join(tmpdir(), "taxograft-deployment-"));
  const processes = [];
  let postgres;
  beforeAll(async () => (postgres = await startEmbeddedPostgres(folder)));
  afterAll(async () => {
    await Promise.all(processes.map((run) => run.stop("SIGKILL")));
    await postgres.release();
    rmSync(folder, { recursive: true, force: true });
  });

  async function start(args, environment) {
    const settings = { DATABASE_URL: postgres.url, TAXOGRAFT_HOME: join(folder, "unused"), ...environment };
    const run = await serve(settings, { args });
    processes.push(run);
    return run;
  }

  async function query(text, values) {
    const client = new pg.Client(postgres.url);
    await client.connect();
    return (await client.query(text, values).finally(() => client.end())).rows;
  }

  return {
    folder,
    query,
    url: () => postgres.url,
    server: (environment) => start(["serve", "--no-worker"], environment),
    worker: (environment) => start(["worker", "--port", "0"], environment),
    /** As in a power cut: no checkpoint, and recovery at the next start. */
    async crashPostgres() {
      const [programs, data] = [
        await PostgresPrograms.prepare(join(folder, "postgres")),
        join(folder, "postgres/data"),
      ];
      await programs.run("pg_ctl", [
        "restart",
        "-m",
        "immediate",
        "-D",
        data,
        "-l",
        join(folder, "postgres/postgres.log"),
      ]);
    },
    expectNoJobLeft: () =>
      expect.poll(() => query("SELECT id FROM jobs WHERE status IN ('QUEUED', 'RUNNING')")).toEqual([]),
  };
}

/** A process's structured log. */
export const logOf = ({ output }) =>
  output
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line));
