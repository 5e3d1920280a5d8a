import { expect, it } from "vitest";
import { GROCERIES } from "../support/groceries.js";
import { useServer } from "../support/server.js";

const api = useServer();
const ENTITY = "entity { id name description concepts { nodes { key } } }";

it("creates, edits, links and deletes an entity", async () => {
  const graph = await api.createGraph(GROCERIES);
  const [apple, cider] = await Promise.all(["apple", "cider"].map((key) => api.conceptId(graph, key)));
  const { entity } = await api.commit(
    "createEntity",
    { graph, name: "Cox", description: " Crisp. ", conceptIds: [apple, apple] },
    ENTITY,
  );
  expect(entity).toMatchObject({ name: "Cox", description: " Crisp. ", concepts: { nodes: [{ key: "apple" }] } });
  const entityId = entity.id;

  expect((await api.commit("updateEntity", { entityId, name: "Pippin" }, ENTITY)).entity).toMatchObject({
    name: "Pippin",
    description: " Crisp. ",
  });
  await api.commit("linkEntity", { entityId, conceptId: cider });
  expect((await api.commit("linkEntity", { entityId, conceptId: cider }, "change { id }")).change).toBeNull();
  expect((await api.commit("unlinkEntity", { entityId, conceptId: apple }, ENTITY)).entity.concepts.nodes).toEqual([
    { key: "cider" },
  ]);
  expect((await api.concept(graph, "cider", "entities { nodes { name } }")).entities.nodes).toEqual([
    { name: "Pippin" },
  ]);

  await api.commit("deleteEntity", { entityId });
  expect(await api.node(entityId, "id")).toBeNull();
  expect((await api.mutate("deleteEntity", { entityId })).userErrors).toMatchObject([{ code: "NOT_FOUND" }]);
});

it("searches names whatever their case and accents, and takes % as text", async () => {
  const graph = await api.createGraph();
  await api.importLines(
    graph,
    "entities",
    ["Le Café", "Cafeteria", "100% Juice", "茶壶"].map((name) => ({ name })),
  );
  const search = async (text) =>
    (await api.graph(graph, `entities(search: "${text}") { nodes { name } }`)).entities.nodes.map(({ name }) => name);
  expect(await search("CAFE")).toEqual(["Cafeteria", "Le Café"]);
  expect(await search("%")).toEqual(["100% Juice"]);
  expect(await search("壶")).toEqual(["茶壶"]);
});

it("refuses to link an entity to a merged or deprecated concept, and names the replacement", async () => {
  const graph = await api.createGraph("id,label\nsofa,Sofas\ncouch,Couches\nstool,Stools");
  const [sofa, couch, stool] = await Promise.all(["sofa", "couch", "stool"].map((key) => api.conceptId(graph, key)));
  const { entity } = await api.commit("createEntity", { graph, name: "Klippan", conceptIds: [stool] }, "entity { id }");
  await api.commit("mergeConcept", { conceptId: couch, intoId: sofa });
  await api.commit("deprecateConcept", { conceptId: stool });

  const replaced = [{ code: "INVALID", message: expect.stringContaining('replaced by "Sofas"') }];
  expect((await api.mutate("linkEntity", { entityId: entity.id, conceptId: couch })).userErrors).toMatchObject(
    replaced,
  );
  expect((await api.mutate("createEntity", { graph, name: "Ektorp", conceptIds: [couch] })).userErrors).toMatchObject(
    replaced,
  );
  await api.commit("unlinkEntity", { entityId: entity.id, conceptId: stool });
  expect((await api.mutate("linkEntity", { entityId: entity.id, conceptId: stool })).userErrors).toMatchObject([
    { message: expect.stringContaining("deprecated") },
  ]);
});
