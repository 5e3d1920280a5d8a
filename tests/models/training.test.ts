import { describe, expect, it, vi } from "vitest";
import { range } from "../../src/common/collections.js";
import { parseGlobalId } from "../../src/common/global-id.js";
import { Random } from "../../src/ml/random.js";
import { parentRankerTrainer } from "../../src/models/parent-ranker.js";
import { collect } from "../support/client.js";
import { ENDLESS_TRAINING, GROCERIES, QUICK_TRAINING } from "../support/groceries.js";
import { useServer } from "../support/server.js";

const api = useServer();

const STATUS = `subscription ($id: ID!) {
  trainingStatus(jobId: $id) {
    status progress stage error epoch loss validation { mrr }
    model { version graphRevision backend settings validation { examples hit1 hit5 mrr } }
  }
}`;
const watch = (id) => api.subscribe(STATUS, { id });

it("reports each stage, and ends with a stored model", async () => {
  const graph = await api.createGraph(GROCERIES);
  const options = { propagation: "GCN", readout: "CONCATENATION", maxEpochs: 4, patience: 4 };
  const events = await collect(watch(await api.startTraining(graph, "PARENT_RANKER", { parentRanker: options })));
  const progress = events.map((event) => event.progress);
  expect(progress).toEqual(progress.toSorted((a, b) => a - b));
  expect(events).toContainEqual(
    expect.objectContaining({
      stage: "training",
      epoch: 1,
      loss: expect.any(Number),
      validation: { mrr: expect.any(Number) },
    }),
  );
  const { status, model } = events.at(-1);
  expect(status).toBe("SUCCEEDED");
  expect(model).toMatchObject({
    version: 1,
    graphRevision: 1,
    settings: options,
    backend: expect.stringMatching(/wasm|tfjs-node/),
  });
  expect(model.validation.hit5).toBeGreaterThan(0.5);
});

it("repeats exactly with the same seed, and not with another", async () => {
  const graph = await api.createGraph(GROCERIES);
  const trainWith = async (seed) => {
    const { model } = await api.train(graph, "PARENT_RANKER", { parentRanker: { maxEpochs: 2, seed } });
    const where = { modelId: parseGlobalId(model.id).id };
    return api.services.db.modelChunk.findMany({ where, select: { sha256: true }, orderBy: { part: "asc" } });
  };
  const first = await trainWith(7);
  expect(await trainWith(7)).toEqual(first);
  expect(await trainWith(8)).not.toEqual(first);
});

describe("on leaves that were put under their parents at random", () => {
  const words = GROCERIES.split("\n")
    .slice(1)
    .map((line) => line.split(",")[0]);
  const random = new Random(1);
  const boxes = range(20).map((box) => `box${box},,box ${box}`);
  const items = ["fresh", "dried"].flatMap((state) =>
    words.map((word) => `${state}-${word},box${random.below(20)},${state} ${word}`),
  );
  const SHUFFLED = ["id,parent,label", ...boxes, ...items].join("\n");
  const parentRanker = { reranker: false, maxEpochs: 6, patience: 6 };

  it("validates at about chance, while its loss on the training edges falls", async () => {
    const { id } = await api.train(await api.createGraph(SHUFFLED), "PARENT_RANKER", { parentRanker });
    const { epochs } = await api.job(id, "... on TrainingJob { epochs { loss validation { hit1 } } }");
    expect(epochs.at(-1).loss).toBeLessThan(epochs[0].loss);
    expect(epochs.at(-1).validation.hit1).toBeLessThan(0.3);
  });

  it("evaluates on a fifth of them, which the training never gets", async () => {
    const input = { graph: await api.createGraph(SHUFFLED), parentRanker: { ...parentRanker, maxEpochs: 1 } };
    const { job } = await api.commit("evaluatePlacement", input, "job { id }");
    await api.ended(job.id);
    const fields = "... on TrainingJob { epochs { validation { examples } } evaluation { figures { examples } } }";
    const { epochs, evaluation } = await api.job(job.id, fields);
    expect(evaluation.figures.examples).toBe(Math.ceil(items.length / 5));
    expect(epochs[0].validation.examples).toBe(Math.ceil((items.length - evaluation.figures.examples) / 5));
  });
});

it("refuses a graph that is too small, and options out of range", async () => {
  const refusal = async (graph, parentRanker) =>
    (await api.mutate("trainModel", { graph, kind: "PARENT_RANKER", parentRanker })).userErrors[0].message;
  expect(await refusal(await api.createGraph("id,parent,label\na,,A\nb,a,B"))).toMatch(
    /too small.*needs 10 leaves.*has 1/,
  );
  expect(await refusal(await api.createGraph(GROCERIES), { maxEpochs: 0 })).toContain("maxEpochs must be from 1");
  expect(await refusal("nowhere")).toContain('"nowhere"');
});

describe("late-subscriber", () => {
  it("A: gets the final state of a job that has ended", async () => {
    const { id } = await api.train(await api.createGraph(GROCERIES), "PARENT_RANKER", QUICK_TRAINING);
    expect(await collect(watch(id))).toMatchObject([{ status: "SUCCEEDED" }]);
  });

  it("B: gets it too after leaving and coming back", async () => {
    const id = await api.startTraining(await api.createGraph(GROCERIES), "PARENT_RANKER", QUICK_TRAINING);
    const first = watch(id);
    expect((await first.next()).value.status).toMatch(/QUEUED|RUNNING/);
    await first.return();
    await api.ended(id);
    expect(await collect(watch(id))).toMatchObject([{ status: "SUCCEEDED" }]);
  });

  it("C: hears of a failure, and can train again", async () => {
    const graph = await api.createGraph(GROCERIES);
    vi.spyOn(parentRankerTrainer, "train").mockRejectedValueOnce(new Error("a secret"));
    const events = await collect(watch(await api.startTraining(graph)));
    expect(events.at(-1)).toMatchObject({ status: "FAILED", error: expect.stringMatching(/^Internal error.*log/) });
    expect((await api.train(graph, "PARENT_RANKER", QUICK_TRAINING)).model.version).toBe(1);
  });

  it("D: is answered by the previous model during a training, and after it is cancelled", async () => {
    const graph = await api.createGraph(GROCERIES);
    await api.train(graph, "PARENT_RANKER", QUICK_TRAINING);
    const jobId = await api.startTraining(graph, "PARENT_RANKER", ENDLESS_TRAINING);
    const suggest = () =>
      api.ask("suggestParents", { graph, label: "kiwi", limit: 1 }, "suggestions { model { version } }");
    let last;
    for await (last of watch(jobId)) {
      if (last.status !== "RUNNING" || !last.epoch) continue;
      expect(await suggest()).toEqual({ suggestions: [{ model: { version: 1 } }] });
      await api.commit("cancelJob", { jobId });
    }
    expect(last).toMatchObject({ status: "CANCELLED", model: null });
    // The worker is free again.
    const next = await api.train(graph, "PARENT_RANKER", QUICK_TRAINING);
    expect(next.model.version).toBe(2);
    expect((await api.mutate("cancelJob", { jobId: next.id })).userErrors).toMatchObject([{ code: "CONFLICT" }]);
  });
});

it("tells a subscriber that a job does not exist", async () => {
  await expect(collect(watch(btoa("Job:9999")))).rejects.toMatchObject({ code: "NOT_FOUND" });
});

it("goes on from the last version of a large graph, and starts afresh once much has changed", async () => {
  const rows = (count, name) =>
    Array.from({ length: count }, (_, id) => `${name}${id},group${id % 40},${name} ${id % 40} part ${id}`);
  const groups = Array.from({ length: 40 }, (_, id) => `group${id},,group ${id}`);
  const graph = await api.createGraph(["id,parent,label", ...groups, ...rows(1000, "bolt")].join("\n"));
  const epochsAfter = async (added) => {
    if (added) await api.import(graph, ["id,parent,label", ...added].join("\n"));
    const job = await api.train(graph, "PARENT_RANKER", { parentRanker: { maxEpochs: 1 } });
    return job.epochs.length;
  };
  expect([await epochsAfter(), await epochsAfter(rows(10, "nut")), await epochsAfter(rows(100, "washer"))]).toEqual([
    1, 0, 1,
  ]);
});
