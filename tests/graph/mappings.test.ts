import { expect, it } from "vitest";
import { mappedTargets } from "../../src/graph/mappings/crosswalk.js";
import { succeeded } from "../support/client.js";
import { useServer } from "../support/server.js";
import { SHOP } from "../support/shop.js";

const api = useServer();

const SUPPLIER = `id,parent,label
cook,,Cookware
skillets,cook,Skillets
iron,skillets,Iron skillets
blades,cook,Blades
vouchers,cook,Vouchers
cards,vouchers,Gift cards`;

/** A supplier's graph and a shop's, with what the tests do to the two. */
async function pair() {
  const [graph, shop] = [await api.createGraph(SUPPLIER), await api.createGraph(SHOP)];
  const edit = async (name, within, key, input = {}) =>
    (await api.commit(name, { conceptId: await api.conceptId(within, key), ...input }, "change { id }")).change;
  return {
    graph,
    shop,
    edit,
    map: (key, relation, targetKey, more = {}) =>
      edit("addMapping", graph, key, { targetGraph: shop, relation, targetKey, ...more }),
    async read(key, client = api) {
      const { mappings } = await client.concept(graph, key, "mappings { relation targetKey iri isBroken }");
      return mappings.map((own) => `${own.relation} ${own.targetKey ?? own.iri}${own.isBroken ? " broken" : ""}`);
    },
    async counts() {
      const { crosswalks } = await api.graph(graph, "crosswalks { mapped unmapped broken }");
      return crosswalks.map(({ mapped, unmapped, broken }) => [mapped, unmapped, broken]);
    },
  };
}

it("keeps a record, with one relation to a target, and NONE apart from the others", async () => {
  const { graph, shop, edit, map, read } = await pair();
  await api.commit("createRelease", { graph: shop, name: "v1" });
  const conceptId = await api.conceptId(graph, "skillets");
  const input = { conceptId, targetGraph: shop, targetKey: "pans", release: "v1", confidence: 0.9 };
  await api.as("Ada").commit("addMapping", input);
  const fields = "mappings { relation targetGraph target { label } release madeBy confidence }";
  expect((await api.concept(graph, "skillets", fields)).mappings).toEqual([
    {
      relation: "EXACT",
      targetGraph: shop,
      target: { label: "Frying pans" },
      release: "v1",
      madeBy: "Ada",
      confidence: 0.9,
    },
  ]);
  expect(await map("skillets", "EXACT", "pans")).toBeNull();
  await map("skillets", "CLOSE", "pans");
  await map("skillets", "RELATED", "steel");
  expect(await read("skillets")).toEqual(["CLOSE pans", "RELATED steel"]);
  const none = await map("skillets", "NONE");
  expect(await read("skillets")).toEqual(["NONE null"]);
  await api.commit("undoChange", { changeId: none.id });
  await map("skillets", "BROAD", "kitchen", { replace: true });
  expect(await read("skillets")).toEqual(["BROAD kitchen"]);
  await edit("removeMapping", graph, "skillets", { targetGraph: shop, targetKey: "kitchen" });
  expect(await read("skillets")).toEqual([]);

  await expect(map("skillets", "EXACT", "woks")).rejects.toThrow(/no concept in use with the key "woks"/);
  await expect(map("skillets", "EXACT")).rejects.toThrow(/Give the key/);
  await expect(map("skillets", "NONE", "pans")).rejects.toThrow(/no key/);
  await expect(map("skillets", "EXACT", "iron", { targetGraph: graph })).rejects.toThrow(/another graph/);
  await expect(edit("removeMapping", graph, "skillets", { iri: "urn:x" })).rejects.toThrow(/no such mapping/);
});

it("follows a merge in the target, and is broken while the target is deleted", async () => {
  const { shop, edit, map, read, counts } = await pair();
  await map("skillets", "EXACT", "pans");
  await map("blades", "EXACT", "knives");
  await edit("mergeConcept", shop, "pans", { intoId: await api.conceptId(shop, "cups") });
  expect(await read("skillets")).toEqual(["EXACT cups"]);

  const deletion = await edit("deleteConcept", shop, "knives");
  expect([await read("blades"), await counts()]).toEqual([["EXACT knives broken"], [[1, 4, 1]]]);
  await api.commit("undoChange", { changeId: deletion.id });
  expect(await counts()).toEqual([[2, 4, 0]]);
  await edit("deprecateConcept", shop, "knives");
  await map("blades", "BROAD", "kitchen");
  expect(await read("blades")).toEqual(["BROAD kitchen"]);

  const archive = await api.export(shop, "archive");
  await api.commit("deleteGraph", { graph: shop });
  expect([await read("blades"), await counts()]).toEqual([["BROAD kitchen broken"], [[0, 4, 2]]]);
  await api.commit("createGraph", { key: shop });
  await api.import(shop, archive);
  expect(await counts()).toEqual([[2, 4, 0]]);
});

it("inherits the nearest equivalent or broader target, down to a NONE", async () => {
  const { graph, shop, map } = await pair();
  await map("cook", "BROAD", "kitchen");
  await map("skillets", "CLOSE", "pans");
  await map("blades", "NARROW", "knives");
  await map("vouchers", "NONE");
  const { db } = api.services;
  const [from, to] = await Promise.all([graph, shop].map((key) => db.graph.findUnique({ where: { key } })));
  const found = await mappedTargets(db, from, to);
  const concepts = await db.concept.findMany({ where: { graphId: from.id, id: { in: [...found.keys()] } } });
  expect(concepts.map(({ id, key }) => `${key} ${found.get(id).relation} ${found.get(id).target.key}`).sort()).toEqual([
    "blades BROAD kitchen",
    "cook BROAD kitchen",
    "iron BROAD pans",
    "skillets CLOSE pans",
  ]);
});

it("reads IRIs that are among the texts as mappings, which lead to the graph that has their base", async () => {
  const { graph, shop, edit, read, counts } = await pair();
  await api.import(graph, "id,exactMatch\nskillets,https://shop.example/c/pans\nblades,https://shop.example/c/gone");
  expect([await read("skillets"), await counts()]).toEqual([["EXACT https://shop.example/c/pans"], []]);
  await expect(api.commit("setBaseIri", { graph: shop, baseIri: "shop.example" })).rejects.toThrow(/absolute IRI/);
  await api.commit("setBaseIri", { graph: shop, baseIri: "https://shop.example/c/" });
  expect([await read("skillets"), await counts()]).toEqual([["EXACT pans"], [[1, 4, 1]]]);
  await edit("removeMapping", graph, "skillets", { targetGraph: shop, targetKey: "pans" });
  expect((await api.concept(graph, "skillets", "texts { kind }")).texts).toEqual([{ kind: "PREFERRED_LABEL" }]);

  // A record goes with its text, and does not come back with it.
  await edit("addMapping", graph, "iron", { iri: "urn:other:1", confidence: 0.5 });
  const { texts } = await api.concept(graph, "iron", "texts { kind value }");
  const confidences = async () => (await api.concept(graph, "iron", "mappings { confidence }")).mappings;
  await edit("updateConcept", graph, "iron", { addSynonyms: ["Cast iron"] });
  expect(await confidences()).toEqual([{ confidence: 0.5 }]);
  await edit("setConceptTexts", graph, "iron", { texts: texts.slice(0, 1) });
  await edit("setConceptTexts", graph, "iron", { texts });
  expect(await confidences()).toEqual([{ confidence: null }]);
});

it("hands mappings over in a merge, where NONE yields to a match", async () => {
  const { graph, edit, map, read } = await pair();
  await map("iron", "BROAD", "pans");
  await map("iron", "RELATED", "steel");
  await edit("addMapping", graph, "iron", { iri: "urn:other:1", confidence: 0.5 });
  await map("skillets", "EXACT", "pans");
  await map("blades", "NONE");
  await edit("mergeConcept", graph, "iron", { intoId: await api.conceptId(graph, "skillets") });
  const merged = ["EXACT pans", "RELATED steel", "EXACT urn:other:1"];
  expect(await read("skillets")).toEqual(merged);
  await edit("mergeConcept", graph, "skillets", { intoId: await api.conceptId(graph, "blades") });
  expect(await read("blades")).toEqual(merged);
  expect((await api.concept(graph, "blades", "mappings { confidence }")).mappings.at(-1).confidence).toBe(0.5);
});

it("keeps mappings through imports, and in the history, releases, diffs and archives", async () => {
  const { graph, shop, map, read } = await pair();
  await map("skillets", "EXACT", "pans");
  await api.commit("createRelease", { graph, name: "v1" });
  await api.commit("setBaseIri", { graph, baseIri: "urn:supplier:" });
  const { id } = await map("skillets", "BROAD", "kitchen", { replace: true });
  const differences = [{ name: `mapping:${shop}`, before: ["exact: pans"], after: ["broad: kitchen"] }];
  const DIFFERENCES = "differences { name before after }";
  const { effects } = await api.node(id, `... on Change { effects { nodes { ${DIFFERENCES} } } }`);
  expect(effects.nodes).toEqual([{ differences }]);
  const { diff } = await api.graph(graph, `diff(from: "v1") { entries { nodes { kind ${DIFFERENCES} } } }`);
  expect(diff.entries.nodes).toEqual([{ kind: "MAPPINGS_CHANGED", differences }]);

  for (const options of [{ prune: true }, { source: "acme", conflicts: "theirs" }])
    succeeded(
      await api.import(graph, SUPPLIER.replace("Skillets", `Skillets ${Object.keys(options).join(" ")}`), options),
    );
  expect(await read("skillets")).toEqual(["BROAD kitchen"]);

  const copy = await api.createGraph();
  succeeded(await api.import(copy, await api.export(graph, "archive")));
  const selection = 'baseIri concept(key: "skillets") { mappings { targetKey } }';
  const holding = (targetKey) => ({ baseIri: "urn:supplier:", concept: { mappings: [{ targetKey }] } });
  expect(await api.graph(copy, selection)).toEqual(holding("kitchen"));
  expect(await api.query(`{ graph(key: "${copy}", release: "v1") { ${selection} } }`)).toEqual(holding("pans"));
});

// Last, since the first key closes the server.
it("shows a mapping only to those who may read both graphs", async () => {
  const { graph, shop, map, read } = await pair();
  await api.commit("createRelease", { graph, name: "v1" });
  await api.commit("createRelease", { graph: shop, name: "v1" });
  await api.commit("createConcept", { graph: shop, key: "woks", label: "Woks" });
  const { id } = await map("skillets", "EXACT", "pans");
  await map("skillets", "RELATED", "woks");
  await api.commit("createRelease", { graph, name: "v2" });
  for (const name of ["v1", "v2"]) await api.commit("publishRelease", { graph, name });
  await api.commit("setPublicAccess", { graph, isPublic: true });
  const conceptId = await api.conceptId(graph, "skillets");
  const admin = await api.createKey("admin", "ADMIN");
  const [own, viewer] = [await admin.createKey("own", "EDITOR", graph), await admin.createKey("viewer", "VIEWER")];

  expect(await read("skillets", viewer)).toEqual([]);
  await admin.commit("publishRelease", { graph: shop, name: "v1" });
  expect([await read("skillets", viewer), await read("skillets")]).toEqual([["EXACT pans"], []]);
  await admin.commit("setPublicAccess", { graph: shop, isPublic: true });
  expect([await read("skillets"), await read("skillets", own)]).toEqual([["EXACT pans"], []]);

  for (const client of [own, viewer]) {
    expect((await client.graph(graph, 'diff(from: "v1") { counts { kind } }')).diff.counts).toEqual([]);
    const sheet = await api.http.get(`/graphs/${graph}/export?format=diff&from=v1`).set(client.headers).expect(200);
    expect(sheet.text).not.toContain("pans");
  }
  expect((await own.graph(graph, "crosswalks { targetGraph }")).crosswalks).toEqual([]);
  const change = await own.node(id, "... on Change { summary effects { nodes { title differences { name after } } } }");
  expect(JSON.stringify(change)).not.toMatch(new RegExp(`pans|${shop}`, "i"));
  for (const name of ["addMapping", "removeMapping"])
    await expect(own.mutate(name, { conceptId, targetGraph: shop, targetKey: "pans" })).rejects.toMatchObject({
      code: "FORBIDDEN",
    });
  // The history still holds what has been removed.
  await admin.commit("removeMapping", { conceptId, targetGraph: shop });
  await api.http.get(`/graphs/${graph}/export?format=archive`).set(own.headers).expect(403);
});
