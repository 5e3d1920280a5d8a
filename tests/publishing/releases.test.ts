import { beforeAll, describe, expect, it } from "vitest";
import { sql } from "../../src/db/database.js";
import { countEntitiesUnder } from "../../src/graph/entities/entity-lists.js";
import { releaseSource } from "../../src/graph/reading/as-of.js";
import { useServer } from "../support/server.js";
import { Graph, KITCHEN, useServerPair, WHOLE_TAXONOMY } from "./support.js";

const { api, withoutMemory } = useServerPair();

const LOOK_UPS = `
  byWord: search(text: "pan") { edges { match { kind value } node { key } } }
  bySlip: search(text: "cookwere") { nodes { key } }
  byLaterName: search(text: "skillets") { nodes { key } }
  conceptByPath(slugs: ["kitchen", "cookware", "pans", "woks"]) { key }
  conceptsByKeys(keys: ["pots", "lids", "knives"]) { key label }
  under: tree(under: "cookware", language: "de") { concept { label(language: "de") } }`;

const ENTITIES = `
  entities { totalCount nodes { key name concepts { nodes { label } } memberships { nodes { concept { label } } } } }
  facet: entities(under: ["cookware"]) { nodes { name } }
  entity(key: "e1") { name }
  concept(key: "cookware") {
    entityCount
    entities(subtree: true) { nodes { name } }
    parentEdges { nodes { origin parent { label } child { label } } }
  }`;

const namesOf = async (graph) => (await graph.read("releases { nodes { name isPublished } }")).releases.nodes;
const publishedName = async (graph) => (await graph.read("publishedRelease { name }")).publishedRelease?.name;
const refusalOf = async (name, input) => (await api.mutate(name, input)).userErrors[0];

describe("a release of a graph that has been edited since", () => {
  const selection = `${WHOLE_TAXONOMY} ${LOOK_UPS} ${ENTITIES}`;
  let graph, then, exportsThen;

  beforeAll(async () => {
    graph = await Graph.create(api, KITCHEN);
    await graph.change("declareAttribute", { name: "tax", type: "NUMBER", inherited: true });
    await graph.edit("setAttributeValues", "cookware", { values: [{ name: "tax", value: "19" }] });
    await graph.edit("relateConcepts", "pans", { otherId: await graph.id("knives"), type: "related" });
    await graph.change("orderSiblings", { conceptIds: [await graph.id("kitchen")] });
    const wok = { graph: graph.key, key: "e1", name: "Iron wok", conceptIds: [await graph.id("woks")] };
    const { entity } = await api.commit("createEntity", wok, "entity { id }");
    then = await graph.read(selection);
    exportsThen = await graph.exports();
    await graph.release("v1", { notes: " The first. " });

    await graph.edit("updateConcept", "pans", { label: "Skillets" });
    await graph.edit("setConceptSlug", "pans", { slug: "skillets" });
    await graph.edit("moveConcept", "woks", { parentId: await graph.id("garden") });
    await graph.edit("mergeConcept", "pots", { intoId: await graph.id("pans") });
    await graph.edit("deleteConcept", "knives");
    await graph.edit("deprecateConcept", "kitchen", { children: "KEEP" });
    await graph.add("lids", "Pan lids", "cookware");
    await graph.change("removeAttribute", { name: "tax" });
    await graph.change("orderSiblings", { conceptIds: [] });
    await api.commit("updateEntity", { entityId: entity.id, name: "Steel wok", conceptIds: [] });
    await graph.change("createEntity", { name: "Glass lid", conceptIds: [await graph.id("lids")] });
  });

  describe.each([
    ["from memory", api],
    ["from Postgres", withoutMemory],
  ])("%s", (_, server) => {
    it("reads as the draft did", async () => {
      const release = await graph.through(server).read(selection, "v1");
      expect(release).toEqual(then);
      expect(release).toMatchObject({
        conceptByPath: { key: "woks" },
        conceptsByKeys: [{ label: "Pots" }, null, { label: "Knives" }],
        byLaterName: { nodes: [] },
        facet: { nodes: [{ name: "Iron wok" }] },
      });
      expect((await graph.through(server).read(LOOK_UPS)).byLaterName.nodes).toEqual([{ key: "pans" }]);
      expect(server.services.snapshots.bytes > 0).toBe(server === api);
    });

    it("has ids of its own, which lead back into it and take no edits", async () => {
      const ids = `id release { id } entity(key: "e1") { id } concept(key: "pans") { id parentEdges { nodes { id } } }`;
      const { id, release, entity, concept } = await graph.through(server).read(ids, "v1");
      expect(concept.id).not.toBe(await graph.id("pans"));
      expect(await server.node(concept.id, "id ... on Concept { label graph { id } children { totalCount } }")).toEqual(
        {
          id: concept.id,
          label: "Pans",
          graph: { id },
          children: { totalCount: 1 },
        },
      );
      expect(await server.node(id, "... on Graph { conceptCount }")).toEqual({ conceptCount: 8 });
      expect(await server.node(release.id, "... on Release { name notes }")).toEqual({
        name: "v1",
        notes: "The first.",
      });
      expect(await server.node(entity.id, "... on Entity { name }")).toEqual({ name: "Iron wok" });
      expect(await server.node(concept.parentEdges.nodes[0].id, "... on Edge { child { label } }")).toEqual({
        child: { label: "Pans" },
      });
      expect(await refusalOf("updateConcept", { conceptId: concept.id, label: "x" })).toMatchObject({
        code: "INVALID",
        message: expect.stringContaining("in a release"),
      });
    });

    it("pages, and searches under one of its concepts", async () => {
      const read = (fields) => graph.through(server).read(fields, "v1");
      const { pageInfo } = (await read("concepts(first: 3) { pageInfo { endCursor } }")).concepts;
      const { concepts, concept } = await read(
        `concepts(first: 2, after: "${pageInfo.endCursor}") { nodes { key } } concept(key: "pans") { id }`,
      );
      expect(concepts.nodes).toEqual([{ key: "kitchen" }, { key: "knives" }]);
      const { search } = await read(`search(text: "wok", subtreeId: "${concept.id}") { nodes { key } }`);
      expect(search.nodes).toEqual([{ key: "woks" }]);
    });
  });

  it("does not go through the history again for each concept of a subtree", async () => {
    const { db, readPool } = api.services;
    const release = await db.release.findFirst({ where: { graph: { key: graph.key } } });
    const kitchen = await db.concept.findFirst({ where: { graphId: release.graphId, key: "kitchen" } });
    let plan;
    const explaining = {
      async rows(query) {
        const lines = await readPool.rows(sql`EXPLAIN ANALYZE ${query}`);
        plan = lines.map((line) => line["QUERY PLAN"]).join("\n");
        return readPool.rows(query);
      },
    };
    expect(await countEntitiesUnder(releaseSource(explaining, release), [kitchen.id], [kitchen.id])).toEqual([1]);
    const walks = [...plan.matchAll(/CTE Scan on former_edges.* loops=(\d+)/g)];
    expect(walks.map(([, loops]) => loops)).toEqual(["1", "1"]);
  });

  it.each([
    "changes { totalCount }",
    "reviewQueue { totalCount }",
    "models { totalCount }",
    "quality { counts { count } }",
    'concept(key: "pans") { changes { totalCount } }',
    'search(text: "pan", mode: MEANING) { totalCount }',
  ])("refuses %s, which is of the draft", async (fields) => {
    await expect(graph.read(fields, "v1")).rejects.toThrow("of the draft, not of a release");
  });

  it("exports the same bytes, by its name and by its revision", async () => {
    expect(await graph.exports({ release: "v1" })).toEqual(exportsThen);
    expect(await graph.exports({ revision: then.revision })).toEqual(exportsThen);
    expect(await graph.exports()).not.toEqual(exportsThen);
    expect(await graph.export({ revision: 0 })).toBe("\ufeffid,parent,label,definition\r\n");
  });

  it.each([
    [{ relase: "v1" }, 400, "relase"],
    [{ release: ["v1", "v1"] }, 400, "release"],
    [{ release: "v1", revision: 1 }, 400, "not both"],
    [{ revision: "-1" }, 400, "whole number"],
    [{ release: "v\0" }, 400, "NUL"],
    [{ from: "v1" }, 400, "no other takes it"],
    [{ format: "diff" }, 400, "needs from"],
    [{ format: "archive", release: "v1" }, 400, "takes no release"],
    [{ format: "entities", revision: 0 }, 400, "takes no release"],
    [{ revision: 999 }, 404, "no revision 999"],
    [{ release: "v2" }, 404, "no release"],
    [{ release: "published" }, 404, "no published release"],
  ])("refuses the export %j", async (options, status, words) => {
    expect((await graph.requestExport(options).expect(status)).text).toContain(words);
  });
});

it("lists a large release in the order that Postgres gives the draft", async () => {
  const rows = Array.from({ length: 2100 }, (_, n) => `c${n},,Item ${(n * 7919) % 1500}`);
  const graph = await Graph.create(api, ["id,parent,label", ...rows].join("\n"));
  await graph.release("v1");
  const page = "concepts(first: 1000) { totalCount nodes { key } pageInfo { endCursor } }";
  expect(await graph.read(page, "v1")).toEqual(await graph.read(page));
});

describe("publishing", () => {
  it("moves between releases, and each step can be undone", async () => {
    const graph = await Graph.create(api);
    const labels = async () => (await graph.read("roots { nodes { label } }", "published")).roots.nodes;
    await graph.add("tea", "Tea");
    await graph.release("v1");
    await expect(labels()).rejects.toThrow("has no published release");
    const first = await graph.publish("v1");
    expect(first).toMatchObject({ kind: "PUBLISH", summary: 'Published the release "v1"' });
    expect(await graph.publish("v1")).toBeNull();

    await graph.edit("updateConcept", "tea", { label: "Chai" });
    const second = await graph.release("v2", { publish: true });
    expect(second.kind).toBe("RELEASE");
    expect(await labels()).toEqual([{ label: "Chai" }]);
    const back = await graph.publish("v1");
    expect(await labels()).toEqual([{ label: "Tea" }]);
    expect(await namesOf(graph.through(withoutMemory))).toEqual([
      { name: "v2", isPublished: false },
      { name: "v1", isPublished: true },
    ]);

    await graph.undo(back);
    expect(await publishedName(graph)).toBe("v2");
    const withdrawal = await graph.undo(second);
    expect(await namesOf(graph)).toEqual([{ name: "v1", isPublished: true }]);
    await expect(graph.read("key", "v2")).rejects.toMatchObject({ code: "NOT_FOUND" });
    await graph.undo(first);
    expect(await publishedName(graph)).toBeUndefined();
    await graph.undo(withdrawal);
    expect(await labels()).toEqual([{ label: "Chai" }]);
  });

  it("does not undo the making of a release that was published later", async () => {
    const graph = await Graph.create(api);
    const making = await graph.release("v1");
    await graph.publish("v1");
    expect((await refusalOf("undoChange", { changeId: making.id })).message).toContain("Published the release");
  });

  it("shows a publication on a release that was in memory before it", async () => {
    const graph = await Graph.create(api);
    await graph.add("tea", "Tea");
    await graph.release("v1");
    const read = async () =>
      (await graph.read('concept(key: "tea") { graph { release { publishedAt } } }', "v1")).concept.graph.release;
    expect(await read()).toEqual({ publishedAt: null });
    await graph.publish("v1");
    expect(await read()).toEqual({ publishedAt: expect.any(String) });
  });
});

describe("a name", () => {
  it("is never used twice, even after its release was undone", async () => {
    const graph = await Graph.create(api);
    const making = await graph.release("v1");
    const again = () => refusalOf("createRelease", { graph: graph.key, name: " v1 " });
    expect(await again()).toMatchObject({ code: "DUPLICATE", field: ["input", "name"] });
    await graph.undo(making);
    expect(await again()).toMatchObject({ code: "DUPLICATE" });
    expect(await (await Graph.create(api)).release("v1")).toMatchObject({ kind: "RELEASE" });
  });

  it("is found as it was typed, and stays text", async () => {
    const graph = await Graph.create(api);
    for (const name of ["Spring  2027 ", "e\u0301te\u0301", `'; "%_\\ <b>`]) {
      await graph.release(name);
      await graph.publish(name);
      expect((await graph.read("release { isPublished }", name)).release.isPublished).toBe(true);
    }
    await expect(graph.read("key", "a\0")).rejects.toMatchObject({ code: "NOT_FOUND" });
  });

  it("is not blank, too long, or the word for the published one", async () => {
    const { key } = await Graph.create(api);
    for (const name of [" ", "x".repeat(101), "published", "a\0"])
      expect(await refusalOf("createRelease", { graph: key, name })).toMatchObject({ code: "INVALID" });
    expect(await refusalOf("publishRelease", { graph: key, name: "v1" })).toMatchObject({ code: "NOT_FOUND" });
  });
});

describe("after the graph's language has changed", () => {
  const elsewhere = useServer({ TAXOGRAFT_MAX_MEMORY_MB: "0" });
  let graph, inGerman, germanExports, change;

  beforeAll(async () => {
    graph = await Graph.create(api, KITCHEN.replace("label,", "label@en,"), "de");
    await graph.edit("mergeConcept", "pots", { intoId: await graph.id("pans") });
    inGerman = await graph.read(WHOLE_TAXONOMY);
    germanExports = await graph.exports();
    await graph.release("de", { publish: true });
    change = await graph.change("changeGraphLanguage", { language: "en" });
    await graph.edit("deleteConcept", "pots");
    await graph.release("en");
  });

  it("a release keeps its labels and its order", async () => {
    expect(germanExports[1]).toContain("Küche > Besteck");
    for (const server of [api, withoutMemory])
      expect(await graph.through(server).read(WHOLE_TAXONOMY, "de")).toEqual(inGerman);
    expect(await graph.exports({ release: "de" })).toEqual(germanExports);
  });

  it("an archive carries the releases to another database", async () => {
    const copy = await graph.copyTo(elsewhere);
    expect(await namesOf(copy)).toEqual(await namesOf(graph));
    expect(await copy.read(WHOLE_TAXONOMY, "published")).toEqual(inGerman);
    expect(await copy.exports({ release: "de" })).toEqual(germanExports);
    expect(await copy.exports({ release: "en" })).toEqual(await graph.exports());
    const diff = { format: "diff", from: "de", release: "en" };
    expect(await copy.export(diff)).toBe(await graph.export(diff));
  });

  it("undoing the change leaves the release in the new language as it was", async () => {
    const englishExports = await graph.exports();
    await graph.undo(change);
    expect(await graph.export({ format: "paths" })).toContain("Küche > Besteck");
    expect(await graph.exports({ release: "en" })).toEqual(englishExports);
    expect(await graph.exports({ release: "de" })).toEqual(germanExports);
  });
});
