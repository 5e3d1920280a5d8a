import { describe, expect, it } from "vitest";
import { useServer } from "../support/server.js";

const api = useServer();
const FEED = `key,name,price,cost,code,link,sale,note
a,Mug,19.90,19.99 EUR,007,https://example.com/a,true,=1+1
b,Peg,-5.5,3 EUR,12,https://example.com/b,FALSE,`;

const load = (graph, file, options) => api.import(graph, file, { kind: "entities", train: false, ...options });
const messagesOf = ({ report }) => report.warnings.map(({ message }) => message).join("\n");

async function namesIn(graph) {
  return (await api.graph(graph, "entities { nodes { name } }")).entities.nodes.map(({ name }) => name);
}
async function valuesOf(graph, key) {
  const { entity } = await api.graph(graph, `entity(key: "${key}") { attributes { name type value } }`);
  return Object.fromEntries(entity.attributes.map(({ name, type, value }) => [name, `${type} ${value}`]));
}
async function undoLast(graph) {
  const { changes } = await api.graph(graph, "changes { nodes { id } }");
  await api.commit("undoChange", { changeId: changes.nodes[0].id });
}

describe("removing what a feed lacks", () => {
  it("is previewed, spares keyless entities and bad rows, and can be undone", async () => {
    const graph = await api.createGraph();
    await load(graph, "key,name\na,Mug\nb,Peg\nc,Pot");
    await api.commit("createEntity", { graph, name: "Own" });
    const file = `key,name\na,Mug\nc,${"long ".repeat(1000)}`;
    const trial = await load(graph, file, { prune: true, dryRun: true });
    expect(messagesOf(trial)).toContain('1 entity is no longer in the file, and so removed: "Peg" ("b")');
    expect(await namesIn(graph)).toHaveLength(4);
    await load(graph, file, { prune: true });
    expect(await namesIn(graph)).toEqual(["Mug", "Own", "Pot"]);
    await undoLast(graph);
    expect(messagesOf(await load(graph, "name\nMug", { prune: true }))).toContain("Nothing is removed");
    await load(graph, "key,name\n", { prune: true });
    expect(await namesIn(graph)).toEqual(["Mug", "Own", "Peg", "Pot"]);
  });

  it("removes an entity only when the last of its sources drops it", async () => {
    const graph = await api.createGraph();
    await load(graph, "key,name\na,Mug\nb,Peg", { source: "north" });
    await load(graph, "key,name\nb,Peg\nc,Pot", { source: "south", prune: true });
    await load(graph, "key,name\na,Mug", { source: "north", prune: true });
    await load(graph, "key,name\nd,Rug", { prune: true });
    expect(await namesIn(graph)).toEqual(["Mug", "Peg", "Pot", "Rug"]);
    await load(graph, "key,name\nc,Pot", { source: "south", prune: true });
    expect(await namesIn(graph)).toEqual(["Mug", "Pot", "Rug"]);
  });
});

describe("a feed's other columns", () => {
  it("are typed without loss, apart from the concepts' attributes, and survive an export and an archive", async () => {
    const graph = await api.createGraph();
    await api.commit("declareAttribute", { graph, name: "price", type: "BOOLEAN" });
    await load(graph, FEED, { attributes: "all" });
    expect(await valuesOf(graph, "a")).toEqual({
      ...{ price: "NUMBER 19.9", cost: "TEXT 19.99 EUR", code: "TEXT 007" },
      ...{ link: "URL https://example.com/a", sale: "BOOLEAN true", note: "TEXT =1+1" },
    });
    const before = await api.graph(graph, "revision attributes { name type }");
    expect(before.attributes).toEqual([{ name: "price", type: "BOOLEAN" }]);
    const sheet = await api.export(graph, "entities");
    await load(graph, sheet, { prune: true });
    await load(graph, FEED, { attributes: "all" });
    expect((await api.graph(graph, "revision")).revision).toBe(before.revision);
    for (const [file, kind] of [
      [sheet, "entities"],
      [await api.export(graph, "archive"), "archive"],
    ]) {
      const copy = await api.createGraph();
      await load(copy, file, { kind });
      expect(String(await api.export(copy, "entities"))).toBe(String(sheet));
    }
  });

  it("leave an edit until the cell changes, and keep a value whose cell is bad", async () => {
    const graph = await api.createGraph();
    await load(graph, FEED, { attributes: "Price" });
    const { entity } = await api.graph(graph, 'entity(key: "a") { id }');
    await api.commit("updateEntity", { entityId: entity.id, attributes: [{ name: "price", value: "15" }] });
    await load(graph, FEED, { attributes: "price" });
    const bad = await load(graph, FEED.replace("19.90", "ask"), { attributes: "price", prune: true });
    expect(messagesOf(bad)).toContain('"price" takes a number');
    expect(await valuesOf(graph, "a")).toEqual({ price: "NUMBER 15" });
    await load(graph, FEED.replace("19.90", "21"), { attributes: "price" });
    expect(await valuesOf(graph, "a")).toEqual({ price: "NUMBER 21" });
    await api.commit("removeAttribute", { graph, name: "price", holder: "ENTITY" });
    expect(await valuesOf(graph, "a")).toEqual({});
    await undoLast(graph);
    expect(await valuesOf(graph, "a")).toEqual({ price: "NUMBER 21" });
    expect(JSON.stringify((await load(graph, FEED, { attributes: "size" })).error)).toContain("has no column");
  });
});
