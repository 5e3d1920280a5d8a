import { describe, expect, it } from "vitest";
import { GROCERIES } from "../support/groceries.js";
import { groceryQueue } from "../support/queued.js";
import { useServer } from "../support/server.js";

const api = useServer();
const EFFECT = "kind action title differences { name before after }";
const changeAt = async (graph, revision, selection) =>
  (await api.graph(graph, `change(revision: ${revision}) { ${selection} }`)).change;
const effectsAt = async (graph, revision) =>
  (await changeAt(graph, revision, `effects(first: 200) { nodes { ${EFFECT} } }`)).effects.nodes;
const linesAt = async (graph, revision) =>
  (await effectsAt(graph, revision)).map(({ action, kind, title }) => `${action} ${kind} ${title}`);
const undo = async (graph, revision) =>
  api.commit("undoChange", { changeId: (await changeAt(graph, revision, "id")).id });

describe("a change's effects", () => {
  it("are as they were at the time, whatever happened since", async () => {
    const graph = await api.createGraph(GROCERIES);
    const conceptId = await api.conceptId(graph, "tea");
    await api.commit("updateConcept", { conceptId, label: "chai", addSynonyms: ["cha"] });
    await api.commit("moveConcept", { conceptId, parentId: await api.conceptId(graph, "fruit") });
    await api.commit("updateConcept", { conceptId, label: "rooibos" });
    await api.commit("deleteConcept", { conceptId });
    await undo(graph, 5);

    expect(await effectsAt(graph, 2)).toEqual([
      {
        kind: "CONCEPT",
        action: "UPDATED",
        title: "chai",
        differences: expect.arrayContaining([
          { name: "label", before: ["tea"], after: ["chai"] },
          { name: "synonym", before: [], after: ["cha"] },
        ]),
      },
    ]);
    expect(await linesAt(graph, 1)).toContain("CREATED EDGE tea under drink");
    expect(await linesAt(graph, 3)).toEqual(["DELETED EDGE chai under drink", "CREATED EDGE chai under fruit"]);
    expect(await linesAt(graph, 5)).toEqual(["DELETED CONCEPT rooibos", "DELETED EDGE rooibos under fruit"]);
    expect(await linesAt(graph, 6)).toEqual(["CREATED CONCEPT rooibos", "CREATED EDGE rooibos under fruit"]);
  });

  it("are paged and counted", async () => {
    const graph = await api.createGraph(GROCERIES);
    const page = "totalCount nodes { title } pageInfo { endCursor }";
    const { extent, effects } = await changeAt(graph, 1, `extent { kind count } effects(first: 50) { ${page} }`);
    const rest = (await changeAt(graph, 1, `effects(first: 50, after: "${effects.pageInfo.endCursor}") { ${page} }`))
      .effects;
    expect(extent).toEqual([
      { kind: "CONCEPT", count: 44 },
      { kind: "EDGE", count: 43 },
    ]);
    expect(effects.totalCount).toBe(87);
    expect(new Set([...effects.nodes, ...rest.nodes].map(({ title }) => title)).size).toBe(87);
    expect(await changeAt(graph, 2, "id")).toBeNull();
  });

  it("include decisions, entities and the start of a document", async () => {
    const { graph, queue, parent, ids } = await groceryQueue(api);
    await queue(parent("sardine", "fish"));
    await api.commit("approveSuggestions", { ids: ids(parent("sardine", "fish")) });
    expect((await effectsAt(graph, 3)).at(-1)).toEqual({
      kind: "SUGGESTION",
      action: "UPDATED",
      title: "sardine (parent: fish)",
      differences: [{ name: "status", before: ["pending"], after: ["approved"] }],
    });
    await api.commit("createEntity", { graph, name: "Nemo", conceptIds: [await api.conceptId(graph, "fish")] });
    expect(await linesAt(graph, 4)).toEqual(["CREATED ENTITY Nemo", "CREATED MEMBERSHIP Nemo as an instance of fish"]);
    await api.importLines(graph, "documents", [{ id: "a", text: "word ".repeat(1000).trim() }]);
    const [{ differences }] = await effectsAt(graph, 5);
    expect(differences.map(({ after }) => (after[0].length > 10 ? after[0].length : after[0]))).toEqual([
      2001,
      "4999",
      "a",
    ]);
  });
});

it("says which changes are undone, until that is undone too", async () => {
  const graph = await api.createGraph(GROCERIES);
  const fates = async () =>
    (await api.graph(graph, "changes { nodes { undoneBy { revision } } }")).changes.nodes
      .map(({ undoneBy }) => undoneBy?.revision ?? 0)
      .reverse();
  await undo(graph, 1);
  expect(await fates()).toEqual([2, 0]);
  await undo(graph, 2);
  expect(await fates()).toEqual([0, 3, 0]);
  await undo(graph, 3);
  expect(await fates()).toEqual([2, 0, 4, 0]);
});

it("finds the changes of a concept or an entity by a name that it no longer has", async () => {
  const graph = await api.createGraph("id,parent,label\nt,,Tea\nc,,Cocoa\nw,,Water\nj,w,Juice");
  await api.importLines(graph, "entities", [{ name: "Assam" }]);
  const { entities } = await api.graph(graph, "entities { nodes { id } }");
  await api.commit("updateEntity", { entityId: entities.nodes[0].id, name: "Ceylon" });
  const conceptId = await api.conceptId(graph, "t");
  await api.commit("updateConcept", { conceptId, label: "Chai" });
  await api.commit("updateConcept", { conceptId, label: "Rooibos" });
  await api.commit("deleteConcept", { conceptId: await api.conceptId(graph, "w"), children: "DELETE" });
  const searches = { tea: [5, 4, 1], JUICE: [6, 1], assam: [3, 2], cocoa: [1] };
  for (const [search, revisions] of Object.entries(searches)) {
    const { changes } = await api.graph(graph, `changes(search: "${search}") { nodes { revision } }`);
    expect(
      changes.nodes.map(({ revision }) => revision),
      search,
    ).toEqual(revisions);
  }
});

it("searches the history by summary, author, revision and name", async () => {
  const { graph, parent, ids } = await groceryQueue(api);
  await api.as("Zoë").commit("updateConcept", { conceptId: await api.conceptId(graph, "tea"), label: "100% chai" });
  await api.commit("rejectSuggestions", { ids: ids(parent("Sardine", "fruit")) });
  const found = async (search) =>
    (await api.graph(graph, `changes(search: ${JSON.stringify(search)}) { nodes { revision } }`)).changes.nodes.map(
      ({ revision }) => revision,
    );
  const searches = { ZOË: [2], renamed: [2], "%": [2], _: [], cod: [1], sardine: [3], " ": [3, 2, 1] };
  for (const [search, revisions] of Object.entries(searches)) expect(await found(search), search).toEqual(revisions);
  expect(await found("3")).toContain(3);
});
