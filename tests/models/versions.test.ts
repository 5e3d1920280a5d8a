import { expect, it } from "vitest";
import { FORMAT_VERSIONS } from "../../src/ml/trained-model.js";
import { useCommands } from "../cli/use-commands.js";
import { succeeded } from "../support/client.js";
import { GROCERIES, QUICK_TRAINING } from "../support/groceries.js";
import { useServer } from "../support/server.js";
import { storeModel } from "../support/stored-models.js";

const api = useServer();
const { run, json } = useCommands(api);

const versionsOf = async (graph) => (await api.graph(graph, "models { nodes { id version active } }")).models.nodes;
const codeOf = async (name, modelId) => (await api.mutate(name, { modelId })).userErrors[0]?.code;

it.each([
  ["PARENT_RANKER", 'suggestParents(input: { graph: $graph, label: "sardine" })'],
  ["CONCEPT_EXTRACTOR", 'extractConcepts(input: { graph: $graph, name: "Cod", description: "Cod is a fish." })'],
  ["SET_EXPANDER", 'expandSet(input: { graph: $graph, seeds: ["Cod", "Tuna"] })'],
])("refuses a %s in a newer format", async (kind, field) => {
  const graph = await api.createGraph(GROCERIES);
  await storeModel(api, graph, kind, FORMAT_VERSIONS[kind] + 1);
  const { errors } = await api.request(`query ($graph: String!) { ${field} { suggestions { id } } }`, { graph });
  expect(errors).toMatchObject([
    { extensions: { code: "MODEL_UNAVAILABLE" }, message: expect.stringContaining("Upgrade Taxograft") },
  ]);
  expect(await codeOf("activateModel", (await versionsOf(graph))[0].id)).toBe("CONFLICT");
});

it("deletes a version's weights, and keeps what it suggested", async () => {
  const graph = await api.createGraph(GROCERIES);
  await api.train(graph, "PARENT_RANKER", QUICK_TRAINING);
  const { suggestions } = await api.ask("suggestParents", { graph, label: "sardine" }, "suggestions { id }");
  const [{ id: modelId }] = await versionsOf(graph);
  expect(await codeOf("deleteModel", modelId)).toBe("CONFLICT");

  await storeModel(api, graph);
  await api.commit("deleteModel", { modelId });
  expect(await versionsOf(graph)).toMatchObject([{ version: 2, active: true }]);
  expect(await api.services.db.modelChunk.count({ where: { model: { graph: { key: graph } } } })).toBe(1);
  expect(await codeOf("deleteModel", modelId)).toBe("NOT_FOUND");
  expect(await codeOf("activateModel", modelId)).toBe("NOT_FOUND");

  const selection = "edges { model { version deletedAt } }";
  const { edges } = await api.commit("approveSuggestions", { ids: [suggestions[0].id] }, selection);
  expect(edges).toEqual([{ model: { version: 1, deletedAt: expect.any(String) } }]);
  const copy = await api.createGraph();
  succeeded(await api.import(copy, await api.export(graph, "archive"), { kind: "archive" }));
  expect(await versionsOf(copy)).toMatchObject([{ version: 2 }]);
});

it("serves a model only while the graph has its language", async () => {
  const graph = await api.createGraph();
  const id = await storeModel(api, graph);
  // As the last release stored it.
  await api.services.db.model.update({ where: { id }, data: { language: null } });
  await api.commit("changeGraphLanguage", { graph, language: "en-GB" });
  expect(await versionsOf(graph)).toMatchObject([{ active: true }]);

  const { change } = await api.commit("changeGraphLanguage", { graph, language: "de" }, "change { id }");
  const [version] = await versionsOf(graph);
  expect(version.active).toBe(false);
  expect(await codeOf("activateModel", version.id)).toBe("CONFLICT");
  await api.commit("undoChange", { changeId: change.id });
  expect(await versionsOf(graph)).toMatchObject([{ active: true }]);
});

it("lists and deletes versions, and changes the language, from the command line", async () => {
  const graph = await api.createGraph();
  for (const _ of [1, 2, 3]) await storeModel(api, graph, "SET_EXPANDER");
  const refused = await run("models", "delete", graph, "1", "3", "--kind", "sets");
  expect(refused).toMatchObject({ code: 1, output: expect.stringContaining("Version 3 is in use") });
  expect((await run("models", "delete", graph, "1", "2", "--kind", "sets")).stdout).toBe("Deleted 2 versions.\n");
  expect((await run("language", graph, "DE")).stdout).toContain("from en to de");
  expect(await json("models", "list", graph)).toMatchObject([{ version: 3, language: "en", active: false }]);
});
