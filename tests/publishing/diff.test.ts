import { parse } from "csv-parse/sync";
import { beforeAll, expect, it } from "vitest";
import { useServer } from "../support/server.js";
import { Graph, KITCHEN } from "./support.js";

const api = useServer();
let graph;

const entriesOf = async (subject, range, release) => {
  const { diff } = await subject.read(`diff(${range}) { entries { nodes { kind key newKey } } }`, release);
  return diff.entries.nodes.map(({ kind, key, newKey }) => `${kind} ${key} > ${newKey}`);
};
const sheetOf = async (subject, options) =>
  parse(await subject.export({ format: "diff", ...options }), { bom: true, columns: true });

const EXPECTED = [
  "ADDED lids > lids",
  "REMOVED knives > null",
  "MERGED pots > pans",
  "DEPRECATED cutlery > kitchen",
  "REINSTATED garden > garden",
  "RENAMED woks > woks",
  "MOVED woks > woks",
  "TEXTS_CHANGED pans > pans",
  "ATTRIBUTES_CHANGED cookware > cookware",
  "RELATIONS_CHANGED garden > garden",
  "RELATIONS_CHANGED kitchen > kitchen",
  "SLUG_CHANGED cookware > cookware",
  "REORDERED null > null",
  "REORDERED cookware > cookware",
];

beforeAll(async () => {
  graph = await Graph.create(api, KITCHEN);
  await graph.edit("deprecateConcept", "garden");
  await graph.release("v1");
  await graph.add("lids", "=HYPERLINK(1)", "cookware");
  await graph.edit("deleteConcept", "knives");
  await graph.edit("mergeConcept", "pots", { intoId: await graph.id("pans") });
  await graph.edit("deprecateConcept", "cutlery", { replacementId: await graph.id("kitchen") });
  await graph.edit("reinstateConcept", "garden");
  await graph.edit("updateConcept", "woks", { label: '+Woks, "round"' });
  await graph.edit("moveConcept", "woks", { parentId: await graph.id("cookware") });
  await graph.change("declareAttribute", { name: "tax", type: "NUMBER" });
  await graph.edit("setAttributeValues", "cookware", { values: [{ name: "tax", value: "-1" }] });
  await graph.edit("relateConcepts", "kitchen", { otherId: await graph.id("garden"), type: "related" });
  await graph.edit("setConceptSlug", "cookware", { slug: "cooking" });
  await graph.change("orderSiblings", { conceptIds: [await graph.id("kitchen")] });
  await graph.change("orderSiblings", { parentId: await graph.id("cookware"), conceptIds: [await graph.id("woks")] });
  await graph.release("v2");
  await graph.add("spades", "Spades", "garden");
});

it("gives each kind of difference, between releases or up to the draft", async () => {
  expect(await entriesOf(graph, 'from: "v1", to: "v2"')).toEqual(EXPECTED);
  expect(await entriesOf(graph, 'from: "v1"', "v2")).toEqual(EXPECTED);
  expect(await entriesOf(graph, 'from: "v2"')).toEqual(["ADDED spades > spades"]);
  expect(await entriesOf(graph, 'from: "v2", to: "v2"')).toEqual([]);
  expect(await entriesOf(graph, 'from: "v2", to: "v1"')).toEqual(
    expect.arrayContaining(["ADDED knives > knives", "REMOVED lids > null", "REINSTATED pots > pots"]),
  );
  await expect(entriesOf(graph, 'from: "v0"')).rejects.toMatchObject({ code: "NOT_FOUND", field: ["from"] });
});

it("is counted, filtered and paged", async () => {
  const { diff } = await graph.read(`diff(from: "v1", to: "v2") {
    counts { kind count } entries(kind: RENAMED) { totalCount nodes { label differences { name language before after } } } }`);
  expect(diff.counts).toHaveLength(12);
  expect(diff.counts).toContainEqual({ kind: "RELATIONS_CHANGED", count: 2 });
  const after = ['+Woks, "round"'];
  expect(diff.entries).toEqual({
    totalCount: 1,
    nodes: [{ label: after[0], differences: [{ name: "label", language: null, before: ["Woks"], after }] }],
  });

  const seen = [];
  for (let pageInfo = { hasNextPage: true, endCursor: null }; pageInfo.hasNextPage;) {
    const page = `entries(first: 3, after: ${JSON.stringify(pageInfo.endCursor)})`;
    const fields = "nodes { kind key newKey } pageInfo { hasNextPage endCursor }";
    const { entries } = (await graph.read(`diff(from: "v1", to: "v2") { ${page} { ${fields} } }`)).diff;
    seen.push(...entries.nodes.map(({ kind, key, newKey }) => `${kind} ${key} > ${newKey}`));
    pageInfo = entries.pageInfo;
  }
  expect(seen).toEqual(EXPECTED);
});

it("is a sheet with old and new keys, whose cells stay text", async () => {
  const rows = await sheetOf(graph, { from: "v1", release: "v2" });
  const rowOf = (change) => rows.find((row) => row.change === change);
  expect(rowOf("added")).toMatchObject({ oldKey: "", newKey: "lids", label: "'=HYPERLINK(1)", after: "cookware" });
  expect(rowOf("removed")).toMatchObject({ oldKey: "knives", newKey: "", before: "cutlery" });
  expect(rowOf("merged")).toMatchObject({ oldKey: "pots", newKey: "pans" });
  expect(rowOf("deprecated")).toMatchObject({ oldKey: "cutlery", newKey: "kitchen" });
  expect(rowOf("renamed")).toMatchObject({ field: "label", before: "Woks", after: `'+Woks, "round"` });
  expect(rowOf("attributes changed")).toMatchObject({ field: "attribute:tax", after: "'-1" });
  expect(await sheetOf(graph, { from: "v2" })).toMatchObject([{ change: "added", newKey: "spades" }]);
});

it("follows a chain of replacements, and leaves out what came to nothing", async () => {
  const own = await Graph.create(api);
  for (const key of ["a", "b", "c", "again"]) await own.add(key, key);
  await own.release("v1");
  await own.edit("deprecateConcept", "a", { replacementId: await own.id("b") });
  await own.edit("deprecateConcept", "b", { replacementId: await own.id("c") });
  await own.edit("deleteConcept", "again");
  await own.add("again", "again");
  await own.undo(await own.add("undone", "undone"));
  expect(await entriesOf(own, 'from: "v1"')).toEqual(["DEPRECATED a > c", "DEPRECATED b > c"]);
});

it("does not pass a concept that came and was merged away for its successor", async () => {
  const own = await Graph.create(api);
  await own.add("tea", "Tea");
  await own.release("v1");
  await own.add("chai", "Chai");
  await own.edit("mergeConcept", "chai", { intoId: await own.id("tea") });
  expect((await sheetOf(own, { from: "v1" }))[0]).toMatchObject({ change: "added", oldKey: "chai", newKey: "tea" });
});

it("takes a removed parent's manual order away with it", async () => {
  const own = await Graph.create(api);
  await own.add("tea", "Tea");
  await own.add("chai", "Chai", "tea");
  await own.change("orderSiblings", { parentId: await own.id("tea"), conceptIds: [await own.id("chai")] });
  await own.release("v1");
  await own.edit("deleteConcept", "tea", { children: "DETACH" });
  const { diff } = await own.read(
    'diff(from: "v1") { entries(kind: REMOVED) { nodes { differences { name before } } } }',
  );
  expect(diff.entries.nodes[0].differences).toContainEqual({ name: "order", before: ["chai"] });
});

it("names other concepts by label when asked, even those that are gone", async () => {
  const own = await Graph.create(api);
  await own.add("1", "Tea");
  await own.add("2", "Drinks");
  await own.add("3", "Chai", "1");
  await own.release("v1");
  await own.edit("deleteConcept", "1", { children: "DETACH" });
  await api.commit("addEdge", { parentId: await own.id("2"), childId: await own.id("3") });
  const { diff } = await own.read(
    'diff(from: "v1") { entries(kind: MOVED) { nodes { differences { before after } labelled: differences(byLabel: true) { before after } } } }',
  );
  expect(diff.entries.nodes).toEqual([
    { differences: [{ before: ["1"], after: ["2"] }], labelled: [{ before: ["Tea"], after: ["Drinks"] }] },
  ]);
});
