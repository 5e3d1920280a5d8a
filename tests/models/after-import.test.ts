// What the training that follows an import leaves as it was.
import { expect, it } from "vitest";
import { FORMAT_VERSIONS } from "../../src/ml/trained-model.js";
import { succeeded } from "../support/client.js";
import { GROCERIES } from "../support/groceries.js";
import { useServer } from "../support/server.js";
import { storeModel } from "../support/stored-models.js";

const api = useServer();

const OPTIONS = { maxEpochs: 1, reranker: false, seed: 7 };
const store = (graph, settings) => storeModel(api, graph, "PARENT_RANKER", FORMAT_VERSIONS.PARENT_RANKER, settings);
const versionsOf = async (graph) =>
  (await api.graph(graph, "models { nodes { id version active chosen settings } }")).models.nodes;

async function importAndTrain(graph, label) {
  const job = succeeded(await api.import(graph, `id,parent,label\n${label},fruit,${label}`, { train: "true" }));
  succeeded(await api.ended(job.trainingJob.id));
}

it("keeps a chosen version in use and its options, and prunes only the old versions that nobody chose", async () => {
  const graph = await api.createGraph(GROCERIES);
  await store(graph, OPTIONS);
  for (const seed of [2, 3, 4, 5]) await store(graph, { ...OPTIONS, seed });
  await api.commit("activateModel", { modelId: (await versionsOf(graph)).at(-1).id });

  await importAndTrain(graph, "quince");
  expect(await versionsOf(graph)).toMatchObject([
    { version: 6, active: false, chosen: false, settings: OPTIONS },
    { version: 5 },
    { version: 4 },
    { version: 1, active: true, chosen: true },
  ]);
  const { db } = api.services;
  const pruned = await db.model.findMany({ where: { graph: { key: graph }, chunks: { none: {} } } });
  expect(pruned.map(({ version }) => version).sort()).toEqual([2, 3]);

  // The import's training is queued while the person's own has yet to end.
  await api.startTraining(graph, "PARENT_RANKER", { parentRanker: { ...OPTIONS, seed: 9 } });
  await importAndTrain(graph, "medlar");
  expect(await versionsOf(graph)).toMatchObject([
    { version: 8, active: true, settings: { ...OPTIONS, seed: 9 } },
    { version: 7 },
    { version: 6 },
    { version: 1, active: false },
  ]);
});
