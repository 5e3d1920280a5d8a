// Two workers on one database, with handlers that the tests hold open.
import { afterAll, beforeAll, expect, it } from "vitest";
import { QUEUES } from "../../src/jobs/jobs.js";
import { startWorker } from "../../src/jobs/worker.js";
import { readConfig } from "../../src/server/config.js";
import { openServices } from "../../src/server/services.js";
import { Teardown } from "../../src/server/teardown.js";
import { createDatabase } from "../support/server.js";

const teardown = new Teardown();
afterAll(() => teardown.run());

const started = [];
/** By a job's name: what its handler waits for. */
const holds = new Map();
let services;

beforeAll(async () => {
  const config = readConfig({ DATABASE_URL: await createDatabase() });
  async function handle({ job, succeed }) {
    started.push(job.input.name);
    await holds.get(job.input.name);
    await succeed(services.db, {});
  }
  for (const _ of ["one worker", "another"]) {
    services = await openServices(config, teardown);
    const handlers = { IMPORT: handle, TRAINING: handle, SUGGESTION: handle, CHECK: handle };
    await startWorker(services.jobs, handlers, new AbortController().signal);
  }
});

/** Makes a graph, and queues jobs for it in one transaction. */
async function enqueue(key, names, andThen) {
  const { db, jobs } = services;
  const { id: graphId } = await db.graph.create({ data: { key, language: "en" } });
  await db.$transaction(async (tx) => {
    for (const name of names) await jobs.enqueue(tx, { graphId, kind: "IMPORT", input: { name } });
    await andThen?.(tx);
  });
  return () => db.job.findMany({ where: { graphId }, orderBy: { id: "asc" } });
}

it("starts a graph's job only once the one before has ended, and other graphs' jobs meanwhile", async () => {
  let release;
  holds.set("a1", new Promise((resolve) => (release = resolve)));
  await enqueue("a", ["a1", "a2", "a3", "a4"]);
  await enqueue("b", ["b1"]);
  await expect.poll(() => started).toContain("b1");
  expect(started.toSorted()).toEqual(["a1", "b1"]);
  release();
  await expect.poll(() => started.filter((name) => name.startsWith("a"))).toEqual(["a1", "a2", "a3", "a4"]);
});

it("goes on to a graph's next job when one has lost its worker too often", async () => {
  const jobsOf = await enqueue(
    "c",
    ["c1", "c2"],
    // The first is on its last attempt, with a worker that is long dead.
    (tx) => tx.$executeRaw`
      UPDATE pgboss.job SET state = 'active', retry_count = retry_limit, started_on = now(), heartbeat_on = now() - interval '1 hour'
      WHERE name = ${QUEUES.IMPORT} AND (data ->> 'jobId')::int = (SELECT id FROM jobs WHERE input ->> 'name' = 'c1')`,
  );
  await expect.poll(jobsOf).toMatchObject([{ status: "FAILED" }, { status: "SUCCEEDED" }]);
});
