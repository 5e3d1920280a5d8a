import fc from "fast-check";
import pg from "pg";
import { beforeAll, describe, expect, it, vi } from "vitest";
import { range, reachable } from "../../src/common/collections.js";
import { refused, useCommands } from "../cli/use-commands.js";
import { Graph, KITCHEN, useServerPair } from "../publishing/support.js";
import { parentLists, SEEDED } from "../support/arbitraries.js";

const { api, withoutMemory } = useServerPair();
const { run } = useCommands(api);

const WHOLE = `nodes { id ... on Concept { name: label } ... on Entity { name } }
  links { kind fromId type toId inverse } isCutShort`;

async function around(centre, args = "depth: 1", { graph = shop, release = undefined, fields = WHOLE } = {}) {
  const { found } = await graph.read(`found: ${centre} { neighbourhood(${args}) { ${fields} } }`, release);
  const { nodes, links } = found.neighbourhood;
  const names = new Map(nodes.map(({ id, name }) => [id, name]));
  const said = links.map(({ fromId, type, toId }) => `${names.get(fromId)} ${type} ${names.get(toId)}`).sort();
  return { ...found.neighbourhood, said };
}
const concept = (key) => `concept(key: "${key}")`;
const entity = (key) => `entity(key: "${key}")`;

async function relate(graph, key, type, otherKey) {
  const { own, other } = await graph.read(`own: ${entity(key)} { id } other: ${entity(otherKey)} { id }`);
  await api.commit("relateEntities", { entityId: own.id, type, otherId: other.id });
}

let shop;
beforeAll(async () => {
  shop = await Graph.create(api, KITCHEN);
  await shop.change("declareRelationType", { name: "used with", inverse: "needs" });
  await shop.change("declareRelationType", { holder: "ENTITY", name: "made by", inverse: "makes" });
  await shop.edit("relateConcepts", "pans", { otherId: await shop.id("knives"), type: "needs" });
  await shop.edit("relateConcepts", "pots", { otherId: await shop.id("pans") });
  await shop.add("old", "Old pans", "pans");
  await shop.edit("deprecateConcept", "old");
  await api.importLines(shop.key, "entities", [
    { key: "skillet", name: "Skillet", concepts: ["pans"] },
    { key: "acme", name: "Acme" },
  ]);
  await relate(shop, "acme", "makes", "skillet");
  await shop.release("1", { publish: true });
  await shop.add("draft", "Draft pans", "pans");
  await api.importLines(shop.key, "entities", [{ key: "later", name: "Later", concepts: ["pans"] }]);
  await relate(shop, "later", "made by", "acme");
});

const OF_PANS = ["Knives used with Pans", "Pans child of Cookware", "Pans related Pots", "Woks child of Pans"];

describe.each([
  ["memory", api],
  ["the database", withoutMemory],
])("from %s", (_, server) => {
  it("has each kind of link once, in the direction of its type, and no deprecated child", async () => {
    const { nodes, said, isCutShort } = await around(concept("pans"), "depth: 1", { graph: shop.through(server) });
    expect(nodes[0].name).toBe("Pans");
    expect(said).toEqual(
      [...OF_PANS, "Draft pans child of Pans", "Later instance of Pans", "Skillet instance of Pans"].sort(),
    );
    expect(isCutShort).toBe(false);
  });

  it("reads a release as it was, under the release's ids", async () => {
    const graph = shop.through(server);
    const { nodes, said } = await around(entity("acme"), "depth: 3", { graph, release: "1" });
    expect(said).toEqual([...OF_PANS, "Skillet instance of Pans", "Skillet made by Acme"].sort());
    expect(nodes[2]).toEqual((await graph.read(`${concept("pans")} { id name: label }`, "1")).concept);
  });
});

it("follows only the kinds that are asked for", async () => {
  const { said, links } = await around(entity("skillet"), "depth: 4, kinds: [ENTITY_RELATION, ENTITY_RELATION]");
  expect(said).toEqual(["Later made by Acme", "Skillet made by Acme"]);
  expect(links[0]).toMatchObject({ kind: "ENTITY_RELATION", inverse: "makes" });
});

it.each([
  ["depth: 0", "depth"],
  ["depth: 5", "depth"],
  ["limit: 0", "limit"],
  ["limit: 501", "limit"],
])("refuses %s", async (args, name) => {
  await expect(around(concept("pans"), args)).rejects.toMatchObject({
    code: "INVALID",
    message: expect.stringContaining(name),
  });
});

it("is priced for each concept of a list", async () => {
  const fields = "concepts(first: 1000) { nodes { neighbourhood { isCutShort } } }";
  await expect(shop.read(fields)).rejects.toMatchObject({ code: "TOO_COSTLY" });
});

it("is listed by `taxograft around`", async () => {
  const [ofConcept, ofEntity, unknown] = await Promise.all([
    run("around", shop.key, "pans", "--limit", "1"),
    run("around", shop.key, "Acme", "--entity", "--release", "1"),
    run("around", shop.key, "pans", "--entity"),
  ]);
  expect(ofConcept.stdout).toMatch(/Pans \(pans\) +│ child of +│ Cookware \(cookware\).*There are more/s);
  expect(ofEntity.stdout).toMatch(/Skillet \(skillet\) +│ made by +│ Acme \(acme\) +│\n└/);
  expect(unknown).toMatchObject(refused('"pans"'));
});

describe("around crowded nodes", () => {
  let graph;
  beforeAll(async () => {
    const rows = range(100).map((index) => `c${index},hub,Child ${index}`);
    graph = await Graph.create(api, ["id,parent,label", "top,,Top", "hub,top,Hub", "far,,Far", ...rows].join("\n"));
    const items = range(100).map((index) => ({ key: `e${index}`, name: `Item ${index}`, concepts: ["hub"] }));
    await api.importLines(graph.key, "entities", items);
    await graph.edit("relateConcepts", "hub", { otherId: await graph.id("far") });
    await graph.change("declareRelationType", { holder: "ENTITY", name: "like" });
    await graph.change("declareRelationType", { holder: "ENTITY", name: "owns", inverse: "owned by" });
    for (const index of range(6)) await relate(graph, "e0", "like", `e${index + 1}`);
    await relate(graph, "e0", "owns", "e9");
  });

  it("each kind of link, and each type of relation, gets a share", async () => {
    const { said, isCutShort } = await around(concept("hub"), "limit: 22", { graph });
    const count = (words) => said.filter((link) => link.includes(words)).length;
    expect(["Hub child of", "related", "child of Hub", "instance of"].map(count)).toEqual([1, 1, 10, 10]);
    expect(isCutShort).toBe(true);
    expect((await around(entity("e0"), "limit: 3", { graph })).said).toEqual([
      "Item 0 instance of Hub",
      "Item 0 like Item 1",
      "Item 0 owns Item 9",
    ]);
  });

  it("a level takes no more statements for having more nodes", async () => {
    const spy = vi.spyOn(pg.Client.prototype, "query");
    const fields = "nodes { id } links { type }";
    const { nodes } = await around(entity("e0"), "depth: 3, limit: 500", {
      graph: graph.through(withoutMemory),
      fields,
    });
    // Only a request's reads ask for arrays. The worker's statements come at any time.
    const reads = spy.mock.calls.filter(([query]) => query.rowMode === "array");
    spy.mockRestore();
    expect(nodes.length).toBeGreaterThan(200);
    expect(reads.length).toBeLessThanOrEqual(30);
  });
});

it("joins every node to the centre, and is whole unless it says that it is cut short", async () => {
  const pairs = fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 5 });
  const reaches = fc.array(fc.tuple(fc.nat(), fc.integer({ min: 1, max: 4 }), fc.integer({ min: 1, max: 60 })), {
    minLength: 8,
  });
  const check = fc.asyncProperty(parentLists, pairs, reaches, async (parents, relations, asked) => {
    const size = parents.length;
    const rows = parents.flatMap((ids, id) => (ids.length > 0 ? ids : [null]).map((parent) => [id, parent]));
    const csv = rows.map(([id, parent]) => `c${id},${parent === null ? "" : `c${parent}`},c${id}`);
    const graph = await Graph.create(api, ["id,parent,label", ...csv].join("\n"));
    const items = range(size).map((id) => ({ key: `e${id}`, name: `e${id}`, concepts: [`c${id >> 1}`] }));
    await api.importLines(graph.key, "entities", items);
    await graph.change("declareRelationType", { holder: "ENTITY", name: "knows", inverse: "known to" });
    const all = [
      ...rows.flatMap(([id, parent]) => (parent === null ? [] : `c${id} child of c${parent}`)),
      ...items.map(({ key, concepts }) => `${key} instance of ${concepts[0]}`),
    ];
    for (const [from, to] of relations.map((pair) => pair.map((pick) => `e${pick % size}`))) {
      if (from === to || all.includes(`${from} knows ${to}`)) continue;
      await relate(graph, from, "knows", to);
      all.push(`${from} knows ${to}`);
    }
    const endsOf = (link) => [link.split(" ")[0], link.split(" ").at(-1)];

    for (const [pick, depth, limit] of asked) {
      const key = `${pick % 2 ? "c" : "e"}${(pick >> 1) % size}`;
      const centre = pick % 2 ? concept(key) : entity(key);
      const { nodes, said, isCutShort } = await around(centre, `depth: ${depth}, limit: ${limit}`, { graph });
      const joined = reachable([key], (name) =>
        said
          .map(endsOf)
          .filter((ends) => ends.includes(name))
          .flat(),
      );
      expect(nodes.map(({ name }) => name).sort()).toEqual([...joined].sort());

      let within = [];
      for (let step = 0; step < depth; step++) {
        const reached = [key, ...within.flatMap(endsOf)];
        within = all.filter((link) => endsOf(link).some((end) => reached.includes(end)));
      }
      expect(within).toEqual(expect.arrayContaining(said));
      expect([new Set(said).size, isCutShort]).toEqual([Math.min(limit, within.length), within.length > limit]);
    }
  });
  await fc.assert(check, { ...SEEDED, numRuns: 4, endOnFailure: true });
});

// Last, since the first key closes the server.
it("gives a viewer the published concepts, and no sign of any entity", async () => {
  const admin = await api.createKey("admin", "ADMIN");
  const graph = shop.through(await admin.createKey("storefront", "VIEWER", shop.key));
  const { said, isCutShort } = await around(concept("pans"), `limit: ${OF_PANS.length}`, { graph });
  expect({ said, isCutShort }).toEqual({ said: OF_PANS, isCutShort: false });
  await expect(around(concept("pans"), "kinds: [MEMBERSHIP]", { graph })).rejects.toMatchObject({ code: "FORBIDDEN" });
});
