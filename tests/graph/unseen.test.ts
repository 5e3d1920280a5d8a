import { expect, it } from "vitest";
import { useServer } from "../support/server.js";

const api = useServer();
const SHOP = "id,parent,label\nhome,,Home\nlight,home,Lighting\nlamp,light,Lamp\ndesk,lamp,Desk lamp\nsale,home,Sale";
const UNSEEN = [{ code: "CONFLICT", field: ["input", "seenRevision"] }];

async function shop() {
  const graph = await api.createGraph(SHOP);
  const { concepts } = await api.graph(graph, "concepts { nodes { id key } }");
  const id = Object.fromEntries(concepts.nodes.map((concept) => [concept.key, concept.id]));
  const look = async () => (await api.graph(graph)).revision;
  const addEntity = async (input) => (await api.commit("createEntity", { graph, ...input }, "entity { id }")).entity.id;
  const entities = async (filter = "first: 50") =>
    (await api.graph(graph, `entities(${filter}) { nodes { name description concepts { nodes { key } } } }`)).entities
      .nodes;
  return { graph, id, look, addEntity, entities };
}

it("refuses an edit of an entity that has changed, and minds no other change", async () => {
  const { id, look, addEntity } = await shop();
  const entityId = await addEntity({ name: "Anglepoise", conceptIds: [id.lamp] });
  for (const [mutation, input] of [
    ["updateEntity", { description: "Bo's" }],
    ["linkEntity", { conceptId: id.sale }],
    ["unlinkEntity", { conceptId: id.lamp }],
  ]) {
    const seenRevision = await look();
    await api.as("Bo").commit(mutation, { entityId, ...input });
    const { userErrors } = await api.mutate("updateEntity", { entityId, seenRevision, description: "Mine" });
    expect(userErrors).toMatchObject(UNSEEN);
    expect(userErrors[0].message).toContain(`revision ${seenRevision + 1} by Bo`);
  }
  const seenRevision = await look();
  await addEntity({ name: "Another", conceptIds: [id.sale] });
  await api.commit("updateEntity", { entityId, seenRevision, description: "Mine" });
  for (const seenRevision of [-1, (await look()) + 1])
    expect((await api.mutate("updateEntity", { entityId, seenRevision })).userErrors).toMatchObject([
      { code: "INVALID" },
    ]);
});

it("makes one entity of a repeated call, and two of two that were meant", async () => {
  const { id, look, addEntity, entities } = await shop();
  for (const key of [null, "A-1"]) {
    const input = { name: "Anglepoise", key, conceptIds: [id.lamp], seenRevision: await look() };
    expect(new Set(await Promise.all([addEntity(input), addEntity(input)])).size).toBe(1);
    expect(await look()).toBe(input.seenRevision + 1);
  }
  await addEntity({ name: "Anglepoise", seenRevision: await look() });
  expect(await entities()).toHaveLength(3);
});

it("refuses a declaration or an order that has changed", async () => {
  const { graph, id, look } = await shop();
  const watts = { graph, name: "Watts", type: "NUMBER" };
  const order = { graph, parentId: id.home, conceptIds: [id.sale] };
  for (const [theirs, mine] of [
    [
      ["declareAttribute", watts],
      ["declareAttribute", watts],
    ],
    [
      ["declareAttribute", { ...watts, type: "TEXT" }],
      ["declareAttribute", watts],
    ],
    [
      ["removeAttribute", { graph, name: "Watts" }],
      ["declareAttribute", watts],
    ],
    [
      ["orderSiblings", order],
      ["orderSiblings", order],
    ],
    [
      ["orderSiblings", { ...order, conceptIds: [] }],
      ["orderSiblings", order],
    ],
  ]) {
    const seenRevision = await look();
    await api.commit(...theirs);
    expect((await api.mutate(mine[0], { ...mine[1], seenRevision })).userErrors).toMatchObject(UNSEEN);
    await api.commit("declareAttribute", { ...watts, name: `Other ${seenRevision}`, seenRevision });
  }
  await api.commit("orderSiblings", { graph, conceptIds: [id.home], seenRevision: 1 });
});

it.each([
  ["deleteConcept", "DELETE"],
  ["deprecateConcept", "DEPRECATE"],
])("%s leaves a branch that has changed", async (mutation, children) => {
  const { graph, id, look } = await shop();
  for (const theirs of [
    ["createConcept", { graph, label: "Clamp lamp", parentIds: [id.desk] }],
    ["addEdge", { childId: id.desk, parentId: id.sale }],
    ["removeEdge", { childId: id.desk, parentId: id.sale }],
    ["updateConcept", { conceptId: id.desk, label: "Task lamp" }],
  ]) {
    const seenRevision = await look();
    await api.commit(...theirs);
    expect((await api.mutate(mutation, { conceptId: id.light, children, seenRevision })).userErrors).toMatchObject(
      UNSEEN,
    );
  }
  const seenRevision = await look();
  await api.commit("createConcept", { graph, label: "Rug", parentIds: [id.home] });
  await api.commit(mutation, { conceptId: id.light, children, seenRevision });
});

it("reinstates a merged concept under a parent, as one change", async () => {
  const { graph, id, look } = await shop();
  await api.commit("mergeConcept", { conceptId: id.desk, intoId: id.lamp });
  await api.commit("deprecateConcept", { conceptId: id.sale });
  const revision = await look();
  expect((await api.mutate("reinstateConcept", { conceptId: id.desk, parentId: id.sale })).userErrors).toHaveLength(1);
  await api.commit("reinstateConcept", { conceptId: id.desk, parentId: id.light });
  expect(await api.edges(graph)).toContain("light>desk");
  expect(await look()).toBe(revision + 1);
});

it("files a typed item under a namesake in another case, unless that one was not seen", async () => {
  const { graph, look, addEntity, entities } = await shop();
  const seenRevision = await look();
  const { suggestions } = await api.ask("classify", { graph, name: "anglepoise" }, "suggestions { id }");
  await addEntity({ name: "Anglepoise", key: "A-1" });
  const ids = [suggestions[0].id];
  expect((await api.mutate("approveSuggestions", { ids, seenRevision })).userErrors).toMatchObject(UNSEEN);
  await api.commit("approveSuggestions", { ids, seenRevision: await look() });
  expect(await entities()).toMatchObject([{ name: "Anglepoise", concepts: { nodes: [expect.anything()] } }]);
});

it("lets a reviewer approve two concepts for a typed item at one look", async () => {
  const { graph, look, entities } = await shop();
  const seenRevision = await look();
  const { suggestions } = await api.ask("classify", { graph, name: "Anglepoise", limit: 2 }, "suggestions { id }");
  for (const { id } of suggestions) await api.commit("approveSuggestions", { ids: [id], seenRevision });
  expect((await entities()).map(({ concepts }) => concepts.nodes.length)).toEqual([2]);
});

it("finds entities by their whole name, and one by its id in its own graph only", async () => {
  const { graph, addEntity, entities } = await shop();
  const entityId = await addEntity({ name: "Époisses" });
  await addEntity({ name: "Époisses, aged" });
  expect(await entities('name: "epoisses"')).toMatchObject([{ name: "Époisses" }]);
  expect(await entities('name: "époissés"')).toEqual([]);
  const byId = `entity(id: "${entityId}") { name }`;
  expect((await api.graph(graph, byId)).entity).toEqual({ name: "Époisses" });
  expect((await api.graph(await api.createGraph(), byId)).entity).toBeNull();
  await expect(api.graph(graph, "entity { name }")).rejects.toMatchObject({ code: "INVALID" });
});

// Last, because a key closes the server to the other tests.
it("lists the keys for one graph", async () => {
  const [graph, other] = [await api.createGraph(), await api.createGraph()];
  const admin = await api.createKey("admin", "ADMIN");
  const local = await admin.createKey("local", "ADMIN", graph);
  const keysOf = (client, key) => client.query(`{ apiKeys(graph: "${key}") { nodes { name } } }`);
  expect((await keysOf(admin, graph)).nodes).toEqual([{ name: "local" }]);
  await expect(keysOf(local, other)).rejects.toMatchObject({ code: "FORBIDDEN" });
});
