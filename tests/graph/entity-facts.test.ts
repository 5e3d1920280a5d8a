import { expect, it } from "vitest";
import { succeeded } from "../support/client.js";
import { BOHR_TEXT, factsOf, physicists, SENTENCE } from "../support/physicists.js";
import { useServer } from "../support/server.js";

const api = useServer();
const CHANGE = "change { id }";
const undo = ({ change }) => api.commit("undoChange", { changeId: change.id }, CHANGE);
const codeOf = async (name, input) => (await api.mutate(name, input)).userErrors.at(0)?.code;

it("finds an entity by an alias, and by an external id in either spelling", async () => {
  const { graph, bohr } = await physicists(api);
  const found = async (filter) =>
    (await api.graph(graph, `entities(${filter}) { nodes { name } }`)).entities.nodes.map(({ name }) => name);
  await api.commit("updateEntity", { entityId: bohr, aliases: [" The  Great Dane ", "Niels Bohr", "Bøhr", "Bøhr"] });
  expect((await factsOf(api, graph))["Niels Bohr"]).toMatchObject({
    aliases: ["The Great Dane", "Bøhr"],
    externalIds: ["wikidata:Q7085"],
  });
  expect(await found('search: "great da"')).toEqual(["Niels Bohr"]);
  expect(await found('name: "the great dane"')).toEqual(["Niels Bohr"]);
  expect(await found('name: "great dane"')).toEqual([]);
  expect(await found('externalId: "http://www.wikidata.org/entity/Q7085"')).toEqual(["Niels Bohr"]);
  expect(await found('externalId: "wikidata:Q1"')).toEqual([]);
  expect((await api.mutate("updateEntity", { entityId: bohr, externalIds: ["Q7085"] })).userErrors).toMatchObject([
    { code: "INVALID", field: ["input", "externalIds"] },
  ]);
});

it("shows a relation from both ends, however it was given", async () => {
  const { graph, bohr, rutherford, heisenberg } = await physicists(api);
  const relate = (entityId, type, otherId) => api.commit("relateEntities", { entityId, type, otherId }, CHANGE);
  await relate(bohr, "studiedUnder", rutherford);
  await relate(heisenberg, "workedWith", bohr);
  expect((await relate(rutherford, "taught", bohr)).change).toBeNull();
  expect((await relate(bohr, "workedWith", heisenberg)).change).toBeNull();
  expect(await factsOf(api, graph)).toMatchObject({
    "Niels Bohr": { relations: ["studiedUnder Ernest Rutherford", "workedWith Werner Heisenberg"] },
    "Ernest Rutherford": { relations: ["taught Niels Bohr"] },
    "Werner Heisenberg": { relations: ["workedWith Niels Bohr"] },
  });

  const { change } = await api.commit(
    "unrelateEntities",
    { entityId: rutherford, type: "taught", otherId: bohr },
    "change { effects { nodes { kind action title } } }",
  );
  expect(change.effects.nodes).toEqual([
    { kind: "ENTITY_RELATION", action: "DELETED", title: "Niels Bohr studiedUnder Ernest Rutherford" },
  ]);
  expect(await codeOf("relateEntities", { entityId: bohr, type: "taught", otherId: bohr })).toBe("INVALID");
  expect(await codeOf("relateEntities", { entityId: bohr, type: "related", otherId: rutherford })).toBe("NOT_FOUND");
  const stranger = (await physicists(api)).bohr;
  expect(await codeOf("relateEntities", { entityId: bohr, type: "taught", otherId: stranger })).toBe("NOT_FOUND");
});

it("keeps entities' relation types apart from concepts', and removes one with its links", async () => {
  const { graph, bohr, rutherford } = await physicists(api);
  await api.commit("declareRelationType", { graph, name: "taught", inverse: "taughtBy" });
  await api.commit("relateEntities", { entityId: bohr, type: "studiedUnder", otherId: rutherford });
  const removal = await api.commit("removeRelationType", { graph, name: "taught", holder: "ENTITY" }, CHANGE);
  expect(await api.graph(graph, "relationTypes { name } entityRelationTypes { name }")).toEqual({
    relationTypes: [{ name: "related" }, { name: "taught" }],
    entityRelationTypes: [{ name: "workedWith" }],
  });
  expect((await factsOf(api, graph))["Niels Bohr"].relations).toEqual([]);
  await undo(removal);
  expect((await factsOf(api, graph))["Niels Bohr"].relations).toEqual(["studiedUnder Ernest Rutherford"]);
});

it("keeps evidence on its words while they last, and the relation after that", async () => {
  const { graph, bohr, rutherford, evidence } = await physicists(api);
  const link = { entityId: bohr, type: "studiedUnder", otherId: rutherford };
  const held = async () => (await factsOf(api, graph))["Ernest Rutherford"];
  const rewrite = (text) => api.importLines(graph, "documents", [{ id: "life", text }]);
  expect(await codeOf("relateEntities", { ...link, evidence: { ...evidence, end: 500 } })).toBe("INVALID");
  expect(await codeOf("relateEntities", { ...link, evidence: { ...evidence, text: "Other words" } })).toBe("CONFLICT");
  await api.commit("relateEntities", { ...link, evidence });

  await rewrite(`A life. ${BOHR_TEXT}`);
  expect((await held()).evidence).toEqual([{ start: evidence.start + 8, text: SENTENCE }]);
  await rewrite(BOHR_TEXT.replace("studied under", "never noticed"));
  expect((await held()).evidence).toEqual([]);
  await rewrite(BOHR_TEXT);
  const deletion = await api.commit("deleteDocuments", { graph, all: true }, CHANGE);
  expect(await held()).toMatchObject({ relations: ["taught Niels Bohr"], evidence: [] });
  await undo(deletion);
  expect((await held()).evidence).toEqual([{ start: evidence.start, text: SENTENCE }]);
});

it("merges all that an entity has into another, in a change that travels in an archive and can be undone", async () => {
  const { graph, bohr, rutherford, heisenberg, evidence } = await physicists(api);
  await api.commit("declareAttribute", { graph, holder: "ENTITY", name: "born", type: "NUMBER" });
  const { entity: twin } = await api.commit(
    "createEntity",
    {
      graph,
      key: "b2",
      name: "N. Bohr",
      description: "A Dane.",
      externalIds: ["http://www.wikidata.org/entity/Q7085", "viaf:1"],
      conceptIds: [await api.conceptId(graph, "dane")],
      attributes: [{ name: "born", value: "1885" }],
    },
    "entity { id }",
  );
  const { revision } = await api.graph(graph);
  await api.commit("relateEntities", { entityId: bohr, type: "studiedUnder", otherId: rutherford });
  await api.commit("relateEntities", { entityId: twin.id, type: "studiedUnder", otherId: rutherford, evidence });
  await api.commit("relateEntities", { entityId: twin.id, type: "workedWith", otherId: heisenberg });
  await api.commit("relateEntities", { entityId: twin.id, type: "workedWith", otherId: bohr });
  const before = await factsOf(api, graph);

  expect(await codeOf("mergeEntities", { entityId: twin.id, intoId: bohr, seenRevision: revision })).toBe("CONFLICT");
  const merge = await api.commit("mergeEntities", { entityId: twin.id, intoId: bohr }, CHANGE);
  const merged = {
    key: "nb",
    description: "A Dane.",
    aliases: ["Bohr", "N. Bohr"],
    externalIds: ["wikidata:Q7085", "viaf:1"],
    concepts: ["dane"],
    attributes: { born: "1885" },
    relations: ["studiedUnder Ernest Rutherford", "workedWith Werner Heisenberg"],
    evidence: [{ text: SENTENCE }],
  };
  expect((await factsOf(api, graph))["Niels Bohr"]).toMatchObject(merged);
  expect(await api.graph(graph, 'entity(key: "b2") { name }')).toEqual({ entity: { name: "Niels Bohr" } });

  const copy = await api.createGraph();
  succeeded(await api.import(copy, await api.export(graph, "archive"), { kind: "archive" }));
  expect((await factsOf(api, copy))["Niels Bohr"]).toMatchObject(merged);
  const { changes } = await api.graph(copy, "changes(first: 1) { nodes { id } }");
  await undo({ change: changes.nodes[0] });
  expect((await factsOf(api, copy))["N. Bohr"].relations).toEqual(before["N. Bohr"].relations);
  await undo(merge);
  expect(await factsOf(api, graph)).toEqual(before);
});

it("gives a survivor without a key the other's, and takes it back on undoing", async () => {
  const { graph, bohr, heisenberg } = await physicists(api);
  const before = await factsOf(api, graph);
  const merge = await api.commit("mergeEntities", { entityId: bohr, intoId: heisenberg }, `${CHANGE} entity { key }`);
  expect(merge.entity.key).toBe("nb");
  await undo(merge);
  expect(await factsOf(api, graph)).toEqual(before);
});

it("reads a release's relations as they were", async () => {
  const { graph, bohr, rutherford, heisenberg } = await physicists(api);
  await api.commit("relateEntities", { entityId: bohr, type: "studiedUnder", otherId: rutherford });
  await api.commit("createRelease", { graph, name: "1" });
  await api.commit("relateEntities", { entityId: bohr, type: "workedWith", otherId: heisenberg });
  await api.commit("removeRelationType", { graph, name: "taught", holder: "ENTITY" });
  const { entity } = await api.query(
    `{ graph(key: "${graph}", release: "1") { entity(key: "nb") { relations { nodes { name entity { name } } } } } }`,
  );
  expect(entity.relations.nodes).toEqual([{ name: "studiedUnder", entity: { name: "Ernest Rutherford" } }]);
});
