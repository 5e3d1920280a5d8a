// Faults in what clients write, against two servers.
import { beforeAll, expect, it } from "vitest";
import { succeeded } from "../support/client.js";
import { useDeployment } from "../support/deployment.js";
import { GROCERIES } from "../support/groceries.js";

const deployment = useDeployment();
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
let api, other;

beforeAll(async () => {
  [{ api }, { api: other }] = await Promise.all([deployment.server(), deployment.server(), deployment.worker()]);
});

const suggest = async (graph, label) =>
  (await api.ask("suggestParents", { graph, label }, "suggestions { id parent { id key } }")).suggestions;

it("refuses one edge of a ring that writers race to close", async () => {
  const graph = await api.createGraph(["id,label", ...times(60, (index) => `${index},c${index}`)].join("\n"));
  const ids = await Promise.all(times(60, (index) => api.conceptId(graph, `${index}`)));
  for (let start = 0; start < 60; start += 6) {
    const link = (step) => ({ parentId: ids[start + step], childId: ids[start + ((step + 1) % 6)] });
    const answers = await Promise.all(times(6, (step) => [api, other][step % 2].mutate("addEdge", link(step))));
    expect(answers.flatMap(({ userErrors }) => userErrors)).toMatchObject([{ code: "CYCLE" }]);
  }
  expect((await other.graph(graph)).edgeCount).toBe(50);
});

it("writes a retried approval once, and none that is stale", async () => {
  const graph = await api.createGraph(GROCERIES);
  const [[kiwi], [sardine]] = [await suggest(graph, "kiwi"), await suggest(graph, "sardine")];
  const approve = (client, { id }) => client.mutate("approveSuggestions", { ids: [id] }, "edges { id } change { id }");
  const answers = await Promise.all(times(8, (index) => approve([api, other][index % 2], kiwi)));
  expect(new Set(answers.map(({ edges }) => edges[0].id)).size).toBe(1);
  expect(answers.filter(({ change }) => change)).toHaveLength(1);

  await other.commit("deprecateConcept", { conceptId: sardine.parent.id });
  expect(await approve(api, sardine)).toMatchObject({ change: null, userErrors: [{ code: "STALE" }] });
  expect((await api.graph(graph)).conceptCount).toBe(45);
});

it("handles a chain 10,000 deep", async () => {
  const graph = await api.createGraph(
    ["id,parent,label", ...times(10_000, (index) => `${index + 1},${index || ""},level ${index}`)].join("\n"),
  );
  const top = await api.concept(graph, "1", "id descendants { totalCount }");
  const bottom = await api.concept(graph, "10000", "id ancestors { totalCount } paths { key }");
  expect([top.descendants.totalCount, bottom.ancestors.totalCount, bottom.paths[0].length]).toEqual([
    9999, 9999, 10_000,
  ]);
  expect((await api.mutate("addEdge", { parentId: bottom.id, childId: top.id })).userErrors).toMatchObject([
    { code: "CYCLE" },
  ]);
  await expect(api.concept(graph, "10000", "paths { paths { id } }")).rejects.toMatchObject({ code: "TOO_COSTLY" });
  expect(await suggest(graph, "level 5")).toHaveLength(5);
  expect(
    (await api.import(await api.createGraph(), await api.export(graph, "turtle"), { filename: "a.ttl" })).report
      .created,
  ).toBe(10_000);
  const { change } = await api.commit("deleteConcept", { conceptId: top.id, children: "DELETE" }, "change { id }");
  await api.commit("undoChange", { changeId: change.id });
  expect(await api.graph(graph)).toMatchObject({ conceptCount: 10_000, edgeCount: 9999 });
});

it("handles forty stacked diamonds, which have a trillion paths", async () => {
  const diamond = (level) =>
    ["l", "r"].flatMap((side) => [`${side}${level},t${level},side`, `t${level + 1},${side}${level},joint`]);
  const graph = await api.createGraph(["id,parent,label", "t0,,top", ...times(40, diamond).flat()].join("\n"));
  const { id, ancestors, paths } = await api.concept(
    graph,
    "t40",
    "id ancestors { totalCount } paths(limit: 100) { key }",
  );
  expect([ancestors.totalCount, paths.length]).toEqual([120, 100]);
  expect(
    (await api.mutate("addEdge", { parentId: id, childId: await api.conceptId(graph, "t0") })).userErrors,
  ).toMatchObject([{ code: "CYCLE" }]);
  expect(await suggest(graph, "joint")).toHaveLength(5);
  const { text } = await api.http.get(`/graphs/${graph}/export?format=paths`).expect(200);
  expect(text.match(/ : top/g)).toHaveLength(161); // the root, and each edge once
});

it("follows edits that are made during inference", async () => {
  const graph = await api.createGraph(GROCERIES);
  await api.train(graph, "PARENT_RANKER", { parentRanker: { maxEpochs: 1 } });
  let isEditing = true;
  const asking = times(4, async () => {
    while (isEditing) expect(await suggest(graph, "espresso")).toHaveLength(5);
  });
  for (let round = 0; round < 15; round++) {
    const { concept } = await other.commit("createConcept", { graph, label: "espresso drink" }, "concept { id }");
    expect(await suggest(graph, "double espresso drink")).toContainEqual(
      expect.objectContaining({ parent: expect.objectContaining(concept) }),
    );
    await other.commit("deleteConcept", { conceptId: concept.id });
    expect((await suggest(graph, "double espresso drink")).map(({ parent }) => parent)).not.toContain(null);
  }
  isEditing = false;
  await Promise.all(asking);
});

it("keeps nothing of a large import with a bad last row", async () => {
  const graph = await api.createGraph(GROCERIES);
  const before = await api.graph(graph);
  const rows = ["id,parent,label", ...times(30_000, (index) => `k${index},food,item ${index}`)].join("\n");
  // The first is found while reading, and the second when most rows have been written.
  for (const last of ['last,food,"unclosed', "last,nowhere,last"]) {
    expect(await api.import(graph, `${rows}\n${last}`, { strict: "true" })).toMatchObject({
      status: "FAILED",
      error: expect.stringContaining("30002"),
    });
  }
  expect(await api.graph(graph)).toEqual(before);
  expect(await deployment.query("SELECT FROM upload_chunks")).toEqual([]);
});

it("refuses text that cannot be stored, and keeps the rest exactly", async () => {
  const graph = await api.createGraph(GROCERIES);
  for (const label of ["a\0b", "a\ud83db", "x".repeat(2001)]) {
    expect((await api.mutate("createConcept", { graph, label })).userErrors).toMatchObject([{ code: "INVALID" }]);
    expect((await api.mutate("createApiKey", { name: label, role: "READER" })).userErrors).toMatchObject([
      { code: "INVALID" },
    ]);
    await expect(suggest(graph, label)).rejects.toMatchObject({ code: "INVALID" });
    const reads = `query ($graph: String!, $text: String!) { graph(key: $graph) {
      concept(key: $text) { id } entities(search: $text) { totalCount } concepts { nodes { label(language: $text) } } search(text: $text) { totalCount }
    } other: graph(key: $text) { id } }`;
    const { errors = [] } = await api.request(reads, { graph, text: label });
    expect(errors.filter(({ extensions }) => extensions.code !== "INVALID")).toEqual([]);
  }
  for (const label of ["👩‍👩‍👧 family 🇸🇪", times(2000, (index) => String.fromCodePoint(0x4e00 + index * 7)).join("")]) {
    const [{ id }] = await suggest(graph, label);
    expect((await other.commit("approveSuggestions", { ids: [id] }, "edges { child { label } }")).edges).toEqual([
      { child: { label } },
    ]);
  }
});

it("does all that can be done on an empty graph, and explains the rest", async () => {
  const graph = await api.createGraph();
  expect(await suggest(graph, "anything")).toEqual([]);
  const lists = 'roots { totalCount } search(text: "a", mode: MEANING) { totalCount } reviewQueue { totalCount }';
  expect(Object.values(await api.graph(graph, lists))).toEqual(times(3, () => ({ totalCount: 0 })));
  for (const kind of ["PARENT_RANKER", "CONCEPT_EXTRACTOR", "SET_EXPANDER"])
    expect((await api.mutate("trainModel", { graph, kind })).userErrors).toMatchObject([{ code: "INVALID" }]);
  for (const format of ["csv", "paths", "turtle", "jsonld", "queue"]) await api.export(graph, format);
  succeeded(await api.import(await api.createGraph(), await api.export(graph, "archive"), { kind: "archive" }));
  await deployment.expectNoJobLeft();
});
