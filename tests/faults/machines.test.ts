// Two servers and two workers, and what befalls their processes.
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { beforeAll, expect, it } from "vitest";
import { collect, succeeded } from "../support/client.js";
import { logOf, useDeployment } from "../support/deployment.js";
import { GROCERIES, QUICK_TRAINING } from "../support/groceries.js";

const deployment = useDeployment();
const SLOW_TRAINING = { parentRanker: { maxEpochs: 8, patience: 8, reranker: false } };
let first, second, workers;

beforeAll(async () => {
  [first, second, ...workers] = await Promise.all([
    deployment.server(),
    deployment.server(),
    deployment.worker(),
    deployment.worker(),
  ]);
});

/** Starts a training, and returns once a worker is in the middle of it. */
async function interruptible() {
  const graph = await first.api.createGraph(GROCERIES);
  const id = await first.api.startTraining(graph, "PARENT_RANKER", SLOW_TRAINING);
  for await (const { epoch } of first.api.subscribe(`subscription { trainingStatus(jobId: "${id}") { epoch } }`))
    if (epoch) break;
  const worker = workers.find((run) => logOf(run).some(({ job }) => `Job:${job}` === atob(id)));
  async function expectOneModel() {
    succeeded(await second.api.ended(id));
    expect((await second.api.graph(graph, "models { totalCount }")).models.totalCount).toBe(1);
  }
  return { id, worker, expectOneModel };
}

async function replace(worker, signal) {
  const code = await worker.stop(signal);
  workers = [...workers.filter((run) => run !== worker), await deployment.worker()];
  return code;
}

it("trains through one server, reports through the other, and approves on one what the other suggested", async () => {
  const graph = await first.api.createGraph(GROCERIES);
  const id = await first.api.startTraining(graph, "PARENT_RANKER", QUICK_TRAINING);
  const events = await collect(second.api.subscribe(`subscription { trainingStatus(jobId: "${id}") { status } }`));
  expect([events.at(-2), events.at(-1)]).toEqual([{ status: "RUNNING" }, { status: "SUCCEEDED" }]);
  const { suggestions } = await second.api.ask("suggestParents", { graph, label: "sardine" }, "suggestions { id }");
  const { edges } = await first.api.commit(
    "approveSuggestions",
    { ids: [suggestions[0].id] },
    "edges { model { version } }",
  );
  expect(edges).toEqual([{ model: { version: 1 } }]);
  expect((await second.api.graph(graph)).conceptCount).toBe(45);
  expect([first, second].flatMap(logOf).filter(({ job }) => job)).toEqual([]);
  expect((await workers[0].api.http.get("/metrics")).text).toContain(
    'taxograft_jobs{kind="TRAINING",status="SUCCEEDED"} 1',
  );
});

it.each([
  ["SIGKILL", null],
  ["SIGTERM", 0],
])("stores one model when its worker gets %s", async (signal, code) => {
  const { worker, expectOneModel } = await interruptible();
  expect(await replace(worker, signal)).toBe(code);
  await expectOneModel();
});

it("stores one model when its worker is paused, and resumes after another has taken over", async () => {
  const { id, worker, expectOneModel } = await interruptible();
  worker.child.kill("SIGSTOP");
  await expectOneModel().finally(() => worker.child.kill("SIGCONT"));
  await expect.poll(() => logOf(worker).filter(({ job }) => `Job:${job}` === atob(id)).length).toBe(2);
  await expectOneModel();
});

it("loses no acknowledged write, event or job when Postgres crashes under load", async () => {
  const graph = await first.api.createGraph();
  const socket = await second.api.socket();
  socket.start("all", `subscription { graphChanges(graph: "${graph}", afterRevision: 0) { revision } }`);
  const { id } = await interruptible();
  const acknowledged = [];
  let isWriting = true;
  const writers = [first, second, first, second].map(async ({ api }, writer) => {
    for (let count = 0; isWriting; count++, await sleep(50)) {
      const key = `${writer}-${count}`;
      await api.commit("createConcept", { graph, key, label: key }).then(
        () => acknowledged.push(key),
        () => undefined,
      );
    }
  });
  await expect.poll(() => acknowledged.length).toBeGreaterThan(20);
  await deployment.crashPostgres();
  const before = acknowledged.length;
  await expect.poll(() => acknowledged.length).toBeGreaterThan(before + 20);
  isWriting = false;
  await Promise.all(writers);

  const stored = await deployment.query("SELECT FROM concepts WHERE key = ANY($1)", [acknowledged]);
  expect(stored).toHaveLength(acknowledged.length);
  const { revision } = await first.api.graph(graph);
  await expect
    .poll(() => socket.messages.map(({ payload }) => payload.data.graphChanges.revision))
    .toEqual(Array.from({ length: revision }, (_, index) => index + 1));
  socket.close();
  succeeded(await first.api.ended(id));
  await deployment.expectNoJobLeft();
  expect([first, second, ...workers].map(({ child }) => child.exitCode)).toEqual([null, null, null, null]);
});

it("lets a request end before it stops, and tells its sockets", async () => {
  const graph = await first.api.createGraph();
  const socket = await first.api.socket();
  const blocker = new pg.Client(deployment.url());
  await blocker.connect();
  await blocker.query("BEGIN; LOCK TABLE concepts IN SHARE MODE");
  const writing = first.api.commit("createConcept", { graph, label: "last" });
  await expect.poll(() => deployment.query("SELECT FROM pg_locks WHERE NOT granted")).not.toEqual([]);
  const stopped = first.stop();
  expect((await socket.closed).code).toBe(1001);
  await blocker.end();
  await writing;
  expect(await stopped).toBe(0);
  expect((await second.api.graph(graph)).conceptCount).toBe(1);
});
