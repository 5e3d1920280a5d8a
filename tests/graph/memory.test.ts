// The taxonomies in memory: they must answer as the database does, on every server, within their limit.
import fc from "fast-check";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { readConfig } from "../../src/server/config.js";
import { startServer } from "../../src/server/server.js";
import { Teardown } from "../../src/server/teardown.js";
import { SEEDED } from "../support/arbitraries.js";
import { Client } from "../support/client.js";
import { GROCERIES } from "../support/groceries.js";
import { useServer } from "../support/server.js";
import { SHOP } from "../support/shop.js";

const writer = useServer();
const teardown = new Teardown();
afterAll(() => teardown.run());

/** Another server on the same database. No notification reaches it. */
async function deafServer(settings) {
  const config = readConfig({ PORT: "0", TAXOGRAFT_OPEN: "true", DATABASE_URL: writer.databaseUrl, ...settings });
  const { url, services } = await startServer(config, teardown);
  await services.notifications.close();
  return Object.assign(new Client(url), { services });
}

let fromMemory;
let fromDatabase;
beforeAll(async () => {
  fromMemory = await deafServer();
  fromDatabase = await deafServer({ TAXOGRAFT_MAX_MEMORY_MB: "0" });
});

const LIST = "totalCount edges { cursor node { key } }";
const EVERYTHING = `
  roots(includeDeprecated: true) { ${LIST} }
  tree(depth: 2, language: "sv") { concept { key } children { concept { key } } }
  search(text: "k") { totalCount nodes { key } }
  attributes { name }
  concepts(includeDeprecated: true) {
    nodes {
      key label slug version deprecated childCount successor { key } paths { key }
      children(first: 3) { ${LIST} } parents { ${LIST} } ancestors { ${LIST} }
      attributes { value inheritedFrom { key } } relations { nodes { type concept { key label version } } }
    }
  }`;

const EDITS = [
  (one, _, label) => ["updateConcept", { conceptId: one, label }],
  (one, _, label, graph) => ["createConcept", { graph, label, parentIds: [one] }],
  (one, other) => ["moveConcept", { conceptId: one, parentId: other }],
  (one) => ["moveConcept", { conceptId: one }],
  (one, other) => ["addEdge", { childId: one, parentId: other }],
  (one, other) => ["mergeConcept", { conceptId: one, intoId: other }],
  (one) => ["deprecateConcept", { conceptId: one }],
  (one) => ["reinstateConcept", { conceptId: one }],
  (one) => ["deleteConcept", { conceptId: one, children: "REATTACH" }],
  (one, other) => ["relateConcepts", { conceptId: one, otherId: other }],
  (one, _, value) => ["setAttributeValues", { conceptId: one, values: [{ name: "note", value }] }],
  (one, other, _, graph) => ["orderSiblings", { graph, conceptIds: [one] }],
  (_one, _other, label, graph) => ["changeGraphLanguage", { graph, language: label === "Kettle" ? "sv" : "en" }],
];
const steps = fc.record({
  edit: fc.constantFrom(...EDITS),
  places: fc.tuple(fc.nat(), fc.nat()),
  label: fc.constantFrom("Kettle", "kettle 10", "Kettle 9", "Äpple", "Zinc"),
  isUndone: fc.boolean(),
});

it("shows another server each acknowledged write at once, just as the database has it", () =>
  fc.assert(
    fc.asyncProperty(fc.array(steps, { minLength: 12, maxLength: 12 }), async (chosen) => {
      const graph = await writer.createGraph(SHOP);
      await writer.commit("declareAttribute", { graph, name: "note", type: "TEXT" });
      const expectAgreement = async () =>
        expect(await fromMemory.graph(graph, EVERYTHING)).toEqual(await fromDatabase.graph(graph, EVERYTHING));
      for (const { edit, places, label, isUndone } of chosen) {
        const { nodes } = (await writer.graph(graph, "concepts(includeDeprecated: true) { nodes { id } }")).concepts;
        const [one, other] = places.map((place) => nodes[place % nodes.length].id);
        const { change } = await writer.mutate(...edit(one, other, label, graph), "change { id }");
        await expectAgreement();
        if (!change || !isUndone) continue;
        await writer.commit("undoChange", { changeId: change.id });
        await expectAgreement();
      }
      expect(fromMemory.services.snapshots.bytes).toBeGreaterThan(0);
      expect(fromDatabase.services.snapshots.bytes).toBe(0);
    }),
    { ...SEEDED, numRuns: 5 },
  ));

/** Labels that tie, or that one version of ICU sorts otherwise than another. */
const CLOSE_LABELS = [
  ...["Men’s bags", "Men's shoes", "Men’s shoes", "Men's bags", "Mens", "“Best” buys", '"Best" sellers'],
  ...["Size 7", "Size 07", "Size 007", "Tea\u00adpots", "Teapots"],
];

it.each([
  ["siblings", (page) => `roots(${page})`, [...CLOSE_LABELS, "🧴 Lotions", "₩ Won", "$ Dollar"], ""],
  ["a release's concepts", (page) => `concepts(${page})`, CLOSE_LABELS, ', release: "v1"'],
])("pages %s in one order, whichever of memory and the database answers", async (_, list, labels, release) => {
  const graph = await writer.createGraph();
  for (const [index, label] of labels.entries()) {
    const { concept } = await writer.commit("createConcept", { graph, label: `new ${index}` }, "concept { id }");
    await writer.commit("updateConcept", { conceptId: concept.id, label });
  }
  await writer.commit("createRelease", { graph, name: "v1" });
  async function labelsFrom(...servers) {
    const found = [];
    for (let after = null, hasNextPage = true; hasNextPage && found.length <= labels.length;) {
      const { page } = await servers[found.length % servers.length].query(
        `query ($after: String) { graph(key: "${graph}"${release}) {
          page: ${list("first: 1, after: $after")} { nodes { label } pageInfo { after: endCursor hasNextPage } }
        } }`,
        { after },
      );
      found.push(page.nodes[0]?.label);
      ({ after, hasNextPage } = page.pageInfo);
    }
    return found;
  }
  const expected = await labelsFrom(fromMemory);
  expect(expected).toHaveLength(labels.length);
  expect(await labelsFrom(fromDatabase)).toEqual(expected);
  expect(await labelsFrom(fromDatabase, fromMemory)).toEqual(expected);
});

it("shows each mutation of a request what the one before it wrote", async () => {
  const graph = await writer.createGraph(SHOP);
  const parentId = await writer.conceptId(graph, "garden");
  const create = (label) =>
    `${label}: createConcept(input: { graph: "${graph}", label: "${label}", parentIds: ["${parentId}"] }) {
      concept { parents { nodes { childCount } } }
    }`;
  const { data } = await writer.request(`mutation { ${create("rake")} ${create("spade")} }`);
  expect(Object.values(data).map(({ concept }) => concept.parents.nodes[0].childCount)).toEqual([1, 2]);
});

it("never takes a new graph for a deleted one with the same key", async () => {
  const graph = await writer.createGraph(SHOP);
  expect((await fromMemory.graph(graph, "roots { totalCount }")).roots.totalCount).toBe(2);
  await writer.commit("deleteGraph", { graph });
  await writer.commit("createGraph", { key: graph });
  await writer.commit("createConcept", { graph, label: "Alone" });
  expect((await fromMemory.graph(graph, "roots { totalCount }")).roots.totalCount).toBe(1);
});

it("keeps within its limit, and gives an idle taxonomy's place to one that is read", async () => {
  const small = await deafServer({ TAXOGRAFT_MAX_MEMORY_MB: "1" });
  const rows = Array.from({ length: 400 }, (_, index) => `item-${index},food,item ${index}`);
  const csv = [GROCERIES, ...rows].join("\n");
  const graphs = [await writer.createGraph(csv), await writer.createGraph(`${csv}\nlast,food,last`)];
  const childCount = async (graph) => (await small.concept(graph, "food", "childCount")).childCount;
  const { snapshots } = small.services;

  expect(await childCount(graphs[0])).toBe(405);
  const bytesOfFirst = snapshots.bytes;
  expect(bytesOfFirst).toBeGreaterThan(2 ** 19);
  expect(await childCount(graphs[1])).toBe(406);
  expect(snapshots.bytes).toBe(bytesOfFirst);

  const now = Date.now;
  vi.spyOn(Date, "now").mockImplementation(() => now() + 60_000);
  expect(await childCount(graphs[1])).toBe(406);
  expect(snapshots.bytes).toBeGreaterThan(bytesOfFirst);
  expect(snapshots.bytes).toBeLessThanOrEqual(2 ** 20);
});
