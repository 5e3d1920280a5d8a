import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { afterAll, expect, it } from "vitest";
import { startEmbeddedPostgres } from "../../src/db/embedded-postgres.js";
import { PostgresPrograms } from "../../src/db/postgres-programs.js";

const home = mkdtempSync(join(tmpdir(), "taxograft-home-"));
const pidFile = join(home, "postgres/data/postmaster.pid");
afterAll(() => rmSync(home, { recursive: true, force: true }));

async function query({ url }, text) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}
const postgresPid = () => parseInt(readFileSync(pidFile, "utf8"));

it("starts again at the same URL when it is killed, with what was committed", async () => {
  const postgres = await startEmbeddedPostgres(home);
  try {
    await query(postgres, "CREATE TABLE kept AS SELECT 1 AS value");
    const killed = postgresPid();
    process.kill(killed, "SIGKILL");
    await expect.poll(postgresPid).not.toBe(killed);
    await expect.poll(() => query(postgres, "TABLE kept")).toEqual([{ value: 1 }]);
  } finally {
    await postgres.release();
  }
  expect(existsSync(pidFile)).toBe(false);
});

it("is left running by a server from before its death, once a new server has started it", async () => {
  const old = await startEmbeddedPostgres(home);
  const programs = await PostgresPrograms.prepare(join(home, "postgres"));
  await programs.run("pg_ctl", ["stop", "-m", "immediate", "-D", join(home, "postgres/data")]);
  const next = await startEmbeddedPostgres(home);
  try {
    const pid = postgresPid();
    await old.release();
    expect(next.url).toBe(old.url);
    expect(postgresPid()).toBe(pid);
    expect(await query(next, "SELECT 1 AS value")).toEqual([{ value: 1 }]);
  } finally {
    await next.release();
  }
  expect(existsSync(pidFile)).toBe(false);
});
