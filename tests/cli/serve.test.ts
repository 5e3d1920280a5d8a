import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { ENDLESS_TRAINING, GROCERIES } from "../support/groceries.js";
import { serve, taxograft } from "../support/process.js";

function newHome() {
  const home = mkdtempSync(join(tmpdir(), "taxograft-home-"));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const pidFile = join(home, "postgres/data/postmaster.pid");
  const start = async (environment) => {
    const server = await serve({ TAXOGRAFT_HOME: home, ...environment });
    onTestFinished(() => server.stop());
    return server;
  };
  return { home, start, postgresPid: () => existsSync(pidFile) && parseInt(readFileSync(pidFile, "utf8")) };
}

it("adopts the Postgres left by kill -9, takes its job up again, and stops it on SIGTERM", async () => {
  const { start, postgresPid } = newHome();
  const first = await start();
  const graph = await first.api.createGraph(GROCERIES);
  const jobId = await first.api.startTraining(graph, "PARENT_RANKER", ENDLESS_TRAINING);
  await expect.poll(async () => (await first.api.job(jobId)).epochs.length).toBeGreaterThan(0);
  const pid = postgresPid();
  await first.stop("SIGKILL");

  const second = await start();
  expect(postgresPid()).toBe(pid);
  expect((await second.api.graph(graph)).conceptCount).toBe(44);
  const { epochs } = await second.api.job(jobId);
  await expect.poll(async () => (await second.api.job(jobId)).epochs.length).toBeGreaterThan(epochs.length);
  expect(await second.stop("SIGTERM")).toBe(0);
  expect(postgresPid()).toBe(false);
});

it("loads the sample on the first start only, and answers the README's query", async () => {
  const { start } = newHome();
  const first = await start({ TAXOGRAFT_SAMPLE: "true" });
  await expect.poll(() => first.output).toContain("Training on the sample");
  const query = /```graphql\n([^`]+)```/.exec(readFileSync("README.md", "utf8"))[1];
  expect((await first.api.query(query)).suggestions).toHaveLength(5);
  const state = await first.api.graph("sample");
  expect(state.conceptCount).toBeGreaterThan(500);
  expect(await first.stop("SIGINT")).toBe(0);

  const second = await start({ TAXOGRAFT_SAMPLE: "true" });
  expect(await second.api.graph("sample")).toEqual(state);
  expect(second.output).not.toContain("Importing");
});

it("names a port in use or a wrong setting, and leaves the running server alone", async () => {
  const { home, start } = newHome();
  const { api } = await start();
  for (const [PORT, cause] of [
    [new URL(api.url).port, "already in use"],
    ["eighty", "setting PORT is wrong"],
  ]) {
    const run = taxograft(["serve"], { TAXOGRAFT_HOME: home, PORT });
    expect(await run.exited).toBe(1);
    expect(run.output).toContain(cause);
  }
  expect(await (await start()).stop()).toBe(0);
  await api.http.get("/health/ready").expect(200);
});

it("starts twice at once on a new home, with one Postgres between them", async () => {
  const { start, postgresPid } = newHome();
  const [first, second] = await Promise.all([start(), start()]);
  const graph = await first.api.createGraph(GROCERIES);
  expect((await second.api.graph(graph)).conceptCount).toBe(44);
  expect(await Promise.all([first.stop(), second.stop()])).toEqual([0, 0]);
  expect(postgresPid()).toBe(false);
});

it("says what to do about data from another major version of Postgres", async () => {
  const { home } = newHome();
  mkdirSync(join(home, "postgres/data"), { recursive: true });
  writeFileSync(join(home, "postgres/data/PG_VERSION"), "16\n");
  const run = taxograft(["serve"], { TAXOGRAFT_HOME: home });
  expect(await run.exited).toBe(1);
  expect(run.output).toContain("is from Postgres 16");
});
