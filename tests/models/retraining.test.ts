import { describe, expect, it, onTestFinished } from "vitest";
import { OLDEST_READABLE_FORMATS } from "../../src/ml/trained-model.js";
import { readConfig } from "../../src/server/config.js";
import { startServer } from "../../src/server/server.js";
import { Teardown } from "../../src/server/teardown.js";
import { useCommands } from "../cli/use-commands.js";
import { Client, succeeded } from "../support/client.js";
import { GROCERIES } from "../support/groceries.js";
import { createDatabase, useServer } from "../support/server.js";
import { storeModel } from "../support/stored-models.js";

const api = useServer();
const { run } = useCommands(api);

const OPTIONS = { maxEpochs: 1, seed: 7 };
const storeOutdated = (client, graph, settings = { ...OPTIONS, strongEncoder: "/a/folder/that/is/gone" }) =>
  storeModel(client, graph, "PARENT_RANKER", OLDEST_READABLE_FORMATS.PARENT_RANKER - 1, settings);

async function trainingsOf(client, graph) {
  const { jobs } = await client.graph(graph, "jobs { nodes { id status ... on TrainingJob { kind } } }");
  return jobs.nodes.filter(({ kind }) => kind);
}
const versionsOf = async (client, graph) =>
  (await client.graph(graph, "models { nodes { id version active outdated settings } }")).models.nodes;

describe("at the start", () => {
  /** It takes no jobs, so they stay as they were queued. */
  async function start(url) {
    const teardown = new Teardown();
    onTestFinished(() => teardown.run());
    const server = await startServer(readConfig({ ...process.env, PORT: "0", DATABASE_URL: url }), teardown);
    return Object.assign(new Client(server.url), { services: server.services });
  }

  async function graphWithLeaves(client, count) {
    const graph = await client.createGraph();
    const { concept } = await client.commit("createConcept", { graph, label: "fish" }, "concept { id }");
    for (let n = 0; n < count; n++)
      await client.commit("createConcept", { graph, label: `fish ${n}`, parentIds: [concept.id] });
    return graph;
  }

  it("one training is queued, however many servers start, and no other once it is cancelled", async () => {
    const url = await createDatabase();
    const first = await start(url);
    const graph = await graphWithLeaves(first, 12);
    await storeOutdated(first, graph);
    await Promise.all([start(url), start(url), start(url)]);
    const trainings = await trainingsOf(first, graph);
    expect(trainings).toMatchObject([{ kind: "PARENT_RANKER", status: "QUEUED" }]);

    const answer = await first.ask("suggestParents", { graph, label: "cod" }, "model { id } suggestions { id }");
    expect(answer.model).toBeNull();
    expect(answer.suggestions).not.toEqual([]);
    expect(await versionsOf(first, graph)).toMatchObject([{ version: 1, active: false, outdated: true }]);

    await first.commit("cancelJob", { jobId: trainings[0].id });
    await start(url);
    expect(await trainingsOf(first, graph)).toMatchObject([{ status: "CANCELLED" }]);
  });

  it("none is queued for a graph that is too small, has a newer version, awaits one, or has a damaged manifest", async () => {
    const url = await createDatabase();
    const first = await start(url);
    const graphs = [];
    for (const leaves of [2, 12, 12, 12]) graphs.push(await graphWithLeaves(first, leaves));
    const [, replaced, awaiting, damaged] = graphs;
    for (const graph of graphs) await storeOutdated(first, graph, graph === damaged ? null : OPTIONS);
    await storeModel(first, replaced);
    await first.startTraining(awaiting);
    await start(url);
    const counts = await Promise.all(graphs.map(async (graph) => (await trainingsOf(first, graph)).length));
    expect(counts).toEqual([0, 0, 1, 0]);
  });
});

it("trains an outdated version again when it is activated, with its options and today's encoders", async () => {
  const graph = await api.createGraph(GROCERIES);
  await storeOutdated(api, graph);
  await storeModel(api, graph);
  const [, { id: modelId }] = await versionsOf(api, graph);
  for (const _ of [1, 2]) await api.commit("activateModel", { modelId });
  const trainings = await trainingsOf(api, graph);
  expect(trainings).toHaveLength(1);
  succeeded(await api.ended(trainings[0].id));
  expect(await versionsOf(api, graph)).toMatchObject([
    { version: 3, active: true, outdated: false, settings: OPTIONS },
    { version: 2, active: false },
    { version: 1, active: false, outdated: true },
  ]);
  expect((await run("models", "list", graph)).stdout).toMatch(/parents\W+1 .* chosen, outdated/);
});

it("restores an archive whose outdated model cannot be trained again", async () => {
  const graph = await api.createGraph();
  await storeOutdated(api, graph);
  const copy = await api.createGraph();
  expect(succeeded(await api.import(copy, await api.export(graph, "archive"))).trainingJob).toBeNull();
  expect(await versionsOf(api, copy)).toMatchObject([{ version: 1, outdated: true }]);
});
