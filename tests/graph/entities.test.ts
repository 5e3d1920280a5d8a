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

it("keeps keys unique in a graph, also against undoing", async () => {
  const [graph, other] = [await api.createGraph(), await api.createGraph()];
  const create = (input) => api.mutate("createEntity", { graph, key: "A-1", ...input }, "entity { id key }");
  const holder = async () => (await api.graph(graph, 'entity(key: "A-1") { name }')).entity?.name;
  const { entity } = await create({ name: "Mug", key: " A-1 " });
  expect((await create({ name: "Cup" })).userErrors).toMatchObject([{ code: "DUPLICATE", field: ["input", "key"] }]);
  expect((await create({ name: "Cup", graph: other })).entity.key).toBe("A-1");
  await api.commit("updateEntity", { entityId: entity.id, name: "Big mug" });
  expect(await holder()).toBe("Big mug");

  const freed = await api.commit("updateEntity", { entityId: entity.id, key: null }, "change { id }");
  expect(await holder()).toBeUndefined();
  const taken = await api.commit("createEntity", { graph, key: "A-1", name: "Cup" }, "change { id }");
  expect((await api.mutate("undoChange", { changeId: freed.change.id })).userErrors).toMatchObject([
    { code: "CONFLICT", message: expect.stringContaining('Created the entity "Cup"') },
  ]);
  for (const { change } of [taken, freed]) await api.commit("undoChange", { changeId: change.id });
  expect(await holder()).toBe("Big mug");
});

it("sets an entity's concepts in one change, and lists by key and by having none", async () => {
  const graph = await api.createGraph("id,label\nm,Mugs\nc,Cups");
  await api.importLines(graph, "entities", [
    { key: "AB-12", name: "Amber mug", concepts: ["m"] },
    { key: "AB-1", name: "Zinc cup" },
    { name: "Absinthe glass" },
  ]);
  const names = async (args) =>
    (await api.graph(graph, `entities(${args}) { nodes { name } }`)).entities.nodes.map(({ name }) => name);
  expect(await names('search: "ab-1"')).toEqual(["Zinc cup", "Amber mug"]);
  expect(await names('search: "ab", unfiled: true')).toEqual(["Absinthe glass", "Zinc cup"]);

  const entityId = (await api.graph(graph, 'entity(key: "AB-12") { id }')).entity.id;
  const file = (conceptIds) => api.commit("updateEntity", { entityId, conceptIds }, `${ENTITY} change { id }`);
  const cups = await api.conceptId(graph, "c");
  expect((await file([cups])).entity.concepts.nodes).toEqual([{ key: "c" }]);
  expect((await file([cups])).change).toBeNull();
  await file([]);
  expect(await names("unfiled: true")).toHaveLength(3);
});
