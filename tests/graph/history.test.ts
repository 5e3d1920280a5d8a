import fc from "fast-check";
import { expect, it } from "vitest";
import { reachable } from "../../src/common/collections.js";
import { HISTORY_TABLES } from "../../src/graph/history/history-tables.js";
import { GROCERIES } from "../support/groceries.js";
import { useServer } from "../support/server.js";

const api = useServer();
const CHANGE = "change { id revision }";
const undo = (change) => api.mutate("undoChange", { changeId: change.id }, `${CHANGE} blockingChange { id }`);
const changeOf = async (name, input) => (await api.commit(name, input, CHANGE)).change;

/** Every row of the graph. Versions are left out, since they only ever rise. */
async function rowsOf(key) {
  const { db } = api.services;
  const { id, conceptCount, edgeCount } = await db.graph.findUnique({ where: { key } });
  const read = (table) =>
    db.$queryRawUnsafe(`SELECT to_jsonb(t) - 'version' AS row FROM ${table} t WHERE graph_id = ${id} ORDER BY 1`);
  return [
    conceptCount,
    edgeCount,
    ...(await Promise.all([...HISTORY_TABLES.map(({ name }) => name), "roots"].map(read))),
  ];
}

it("records who changed what, by graph and by concept", async () => {
  const graph = await api.createGraph(GROCERIES);
  await api.as("Zoë").commit("updateConcept", { conceptId: await api.conceptId(graph, "tea"), label: "chai" });
  const fields = "changes { nodes { kind actor summary concepts { totalCount } } }";
  const changes = [
    { kind: "EDIT", actor: "Zoë", summary: 'Renamed "tea" to "chai"', concepts: { totalCount: 1 } },
    { kind: "IMPORT", actor: null, summary: expect.stringContaining("44 created"), concepts: { totalCount: 44 } },
  ];
  expect((await api.graph(graph, fields)).changes.nodes).toEqual(changes);
  expect((await api.concept(graph, "tea", fields)).changes.nodes).toEqual(changes);
  expect((await api.concept(graph, "cod", fields)).changes.nodes).toEqual(changes.slice(1));
});

it("undoes an import, redoes it, and does not undo twice", async () => {
  const graph = await api.createGraph(GROCERIES);
  const before = await rowsOf(graph);
  const [imported] = (await api.graph(graph, "changes { nodes { id } }")).changes.nodes;
  const { change } = await undo(imported);
  expect(await api.graph(graph)).toMatchObject({ conceptCount: 0, edgeCount: 0 });
  expect((await undo(imported)).userErrors[0]).toMatchObject({
    code: "CONFLICT",
    message: expect.stringMatching(/already/),
  });
  await undo(change);
  expect(await rowsOf(graph)).toEqual(before);
});

it.each([
  [
    "wrote the same row",
    (id) => [
      ["updateConcept", { conceptId: id.tea, label: "chai" }],
      ["updateConcept", { conceptId: id.tea, label: "cha" }],
    ],
  ],
  [
    "built on it",
    (id, graph) => [
      ["createEntity", { graph, name: "Lipton" }],
      (made) => ["linkEntity", { entityId: made.entity.id, conceptId: id.tea }],
    ],
  ],
  [
    "deleted what it needs",
    (id) => [
      ["removeEdge", { parentId: id.drink, childId: id.tea }],
      ["deleteConcept", { conceptId: id.tea }],
    ],
  ],
  [
    "took its key",
    (id, graph) => [
      ["deleteConcept", { conceptId: id.tea }],
      ["createConcept", { graph, key: "tea", label: "Tea" }],
    ],
  ],
  [
    "would make a cycle of it",
    (id) => [
      ["removeEdge", { parentId: id.drink, childId: id.tea }],
      ["addEdge", { parentId: id.tea, childId: id.drink }],
    ],
  ],
])("names a later change that %s, and goes ahead once that is undone", async (_, stepsOf) => {
  const graph = await api.createGraph(GROCERIES);
  const start = await rowsOf(graph);
  const [first, second] = stepsOf(
    { tea: await api.conceptId(graph, "tea"), drink: await api.conceptId(graph, "drink") },
    graph,
  );
  const made = await api.commit(...first, `${CHANGE} ${first[0] === "createEntity" ? "entity { id }" : ""}`);
  const later = await changeOf(...(Array.isArray(second) ? second : second(made)));
  const unrelated = await changeOf("createConcept", { graph, label: "bread" });
  const before = await rowsOf(graph);

  expect(await undo(made.change)).toMatchObject({
    blockingChange: { id: later.id },
    userErrors: [{ code: "CONFLICT", message: expect.stringContaining(`Revision ${later.revision}`) }],
  });
  expect(await rowsOf(graph)).toEqual(before);
  for (const change of [later, made.change, unrelated]) expect((await undo(change)).userErrors).toEqual([]);
  expect(await rowsOf(graph)).toEqual(start);
});

it("streams changes, and resumes from a revision", async () => {
  const graph = await api.createGraph(GROCERIES);
  await api.commit("createConcept", { graph, label: "missed" });
  const events = api.subscribe(
    `subscription { graphChanges(graph: "${graph}", afterRevision: 1) { revision summary } }`,
  );
  expect((await events.next()).value).toEqual({ revision: 2, summary: 'Created "missed"' });
  await api.commit("createConcept", { graph, label: "live" });
  expect((await events.next()).value).toEqual({ revision: 3, summary: 'Created "live"' });
  await api.commit("deleteGraph", { graph });
  expect((await events.next()).done).toBe(true);
});

it("has no cycle after any random edits, merges and approvals, and undoes them all to the starting graph", async () => {
  const csv = "id,parent,label\n0,,food\n1,0,fruit\n2,0,drink\n3,1,apple\n4,2,juice\n5,3,cider\n5,2,cider\n6,4,nectar";
  const suggested = async (graph, input, pick) => {
    const { suggestions } = await api
      .ask("suggestParents", { graph, ...input }, "suggestions { id }")
      .catch(() => ({ suggestions: [] }));
    return suggestions.slice(pick % 3, (pick % 3) + 2).map(({ id }) => id);
  };
  const EDITS = [
    ({ a, b }) => ["addEdge", { parentId: a, childId: b }],
    ({ a, b }) => ["removeEdge", { parentId: a, childId: b }],
    ({ a, b }) => ["moveConcept", { conceptId: a, parentId: b }],
    ({ a, b }) => ["mergeConcept", { conceptId: a, intoId: b }],
    ({ a, b }) => ["deprecateConcept", { conceptId: a, replacementId: b }],
    ({ a, pick }) => ["deleteConcept", { conceptId: a, children: ["REATTACH", "DETACH", "DELETE"][pick % 3] }],
    ({ a, pick }) => ["updateConcept", { conceptId: a, label: `name ${pick}`, addSynonyms: ["other"] }],
    ({ graph, a, b }) => ["createEntity", { graph, name: "thing", conceptIds: [a, b] }],
    async ({ graph, a, pick }) => ["approveSuggestions", { ids: await suggested(graph, { conceptId: a }, pick) }],
    async ({ graph, pick }) => ["approveSuggestions", { ids: await suggested(graph, { label: "pear" }, pick) }],
    async ({ graph, pick }) => ["rejectSuggestions", { ids: await suggested(graph, { label: "pear" }, pick) }],
    ({ changes, pick }) => ["undoChange", { changeId: changes[pick % changes.length]?.id ?? "" }],
  ];
  const step = fc.record({ edit: fc.constantFrom(...EDITS), first: fc.nat(6), second: fc.nat(6), pick: fc.nat(11) });
  const property = fc.asyncProperty(fc.array(step, { minLength: 12, maxLength: 20 }), async (steps) => {
    const graph = await api.createGraph(csv);
    const start = await rowsOf(graph);
    const ids = (await api.graph(graph, "concepts { nodes { id } }")).concepts.nodes.map(({ id }) => id);
    const changes = [];
    for (const { edit, first, second, pick } of steps) {
      const { change } = await api.mutate(
        ...(await edit({ graph, a: ids[first], b: ids[second], pick, changes })),
        CHANGE,
      );
      if (change) changes.push(change);
      const edges = (await api.edges(graph)).map((edge) => edge.split(">"));
      const below = (key) => edges.filter(([parent]) => parent === key).map(([, child]) => child);
      for (const [parent, child] of edges) expect(reachable([child], below)).not.toContain(parent);
    }
    for (const change of changes.toReversed()) expect((await undo(change)).userErrors).toEqual([]);
    expect(await rowsOf(graph)).toEqual(start);
  });
  await fc.assert(property, { seed: 1, numRuns: 15, endOnFailure: true });
});
