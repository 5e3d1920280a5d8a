import { beforeAll, expect, it } from "vitest";
import { useServer } from "../support/server.js";

const api = useServer();
const LABELS = [
  "Teapots",
  "Tea",
  "Green tea",
  "Steam irons",
  "Piñatas",
  "Cheddar",
  "100% cotton",
  "陶瓷茶壶",
  "茶杯",
  "Sofas",
];
let graph;

beforeAll(async () => {
  graph = await api.createGraph(["id,label", ...LABELS.map((label) => `${label},${label}`)].join("\n"));
  await api.commit("updateConcept", { conceptId: await api.conceptId(graph, "Sofas"), addSynonyms: ["Couches"] });
});

async function search(text, more = "") {
  const page = await api.graph(
    graph,
    `search(text: ${JSON.stringify(text)} ${more}) { nodes { label } pageInfo { endCursor } }`,
  );
  return Object.assign(
    page.search.nodes.map(({ label }) => label),
    { cursor: page.search.pageInfo.endCursor },
  );
}

it.each([
  ["TEA", ["Tea", "Teapots", "Green tea"]],
  ["tea gre", ["Green tea"]],
  ["pinata", ["Piñatas"]],
  ["couch", ["Sofas"]],
  ["chedar", ["Cheddar"]],
  ["茶壶", ["陶瓷茶壶"]],
  ["茶", ["茶杯", "陶瓷茶壶"]],
  ["%", ["100% cotton"]],
  ["_", []],
  [" ", []],
])("finds %j", async (text, labels) => {
  expect([...(await search(text))]).toEqual(labels);
});

it("pages", async () => {
  const { cursor } = await search("tea", "first: 2");
  expect([...(await search("tea", `after: "${cursor}"`))]).toEqual(["Green tea"]);
});

it("searches by meaning", async () => {
  expect([...(await search("a kind of cheese", "mode: MEANING, first: 1"))]).toEqual(["Cheddar"]);
});
