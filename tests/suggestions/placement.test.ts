import { beforeAll, describe, expect, it } from "vitest";
import { GROCERIES, QUICK_TRAINING } from "../support/groceries.js";
import { useServer } from "../support/server.js";

const api = useServer();
const SUGGESTIONS = "suggestions { id confidence label model { id } parent { id key } }";
const suggest = async (input) => (await api.ask("suggestParents", input, SUGGESTIONS)).suggestions;
const keysOf = (suggestions) => suggestions.map(({ parent }) => parent.key);
const approve = (ids) =>
  api.mutate(
    "approveSuggestions",
    { ids },
    "change { revision } edges { id origin model { id } parent { id } child { id label definition } }",
  );

describe("before any training", () => {
  it("answers from the encoder alone, best first", async () => {
    const suggestions = await suggest({ graph: await api.createGraph(GROCERIES), label: "goat cheese" });
    expect(suggestions).toHaveLength(5);
    expect(suggestions[0]).toMatchObject({ model: null, label: "goat cheese", parent: { key: "cheese" } });
    const confidences = suggestions.map(({ confidence }) => confidence);
    expect(confidences).toEqual(confidences.toSorted((a, b) => b - a));
  });

  it("uses a multilingual encoder for a graph that is not English", async () => {
    const graph = await api.createGraph("id,parent,label\nfruit,,水果\ncar,,汽车\ntool,,工具", "zh");
    expect(keysOf(await suggest({ graph, label: "香蕉" }))[0]).toBe("fruit");
  });

  it("has nothing to suggest in an empty graph", async () => {
    expect(await suggest({ graph: await api.createGraph(), label: "kiwi" })).toEqual([]);
  });
});

describe("with a trained model", () => {
  let graph, model;
  beforeAll(async () => {
    graph = await api.createGraph(GROCERIES);
    ({ model } = await api.train(graph, "PARENT_RANKER", QUICK_TRAINING));
  });

  it("gives the same ids again, and writes nothing", async () => {
    const before = await api.graph(graph);
    const suggestions = await suggest({ graph, label: "sardine", definition: "A small oily fish." });
    expect(suggestions[0]).toMatchObject({ model: { id: model.id }, parent: { key: "fish" } });
    expect(await suggest({ graph, label: "sardine", definition: "A small oily fish." })).toEqual(suggestions);
    expect(await api.graph(graph)).toEqual(before);
  });

  it("never offers a concept itself or its descendants", async () => {
    const keys = keysOf(await suggest({ graph, conceptId: await api.conceptId(graph, "fruit"), limit: 100 }));
    expect(keys).toHaveLength(34);
    expect(keys.filter((key) => ["fruit", "apple", "plum"].includes(key))).toEqual([]);
  });

  it("offers a concept that was added a moment ago", async () => {
    await api.commit("createConcept", {
      graph,
      key: "bread",
      label: "bread",
      parentIds: [await api.conceptId(graph, "food")],
    });
    expect(keysOf(await suggest({ graph, label: "rye bread" }))).toContain("bread");
  });

  it("commits an approval once, however often it is sent", async () => {
    const before = await api.graph(graph);
    const [best] = await suggest({ graph, label: "kiwi", definition: "A green fruit." });
    const results = await Promise.all([approve([best.id, best.id]), approve([best.id]), approve([best.id])]);
    expect(results.filter(({ change }) => change)).toHaveLength(1);
    for (const { edges, userErrors } of results) {
      expect(userErrors).toEqual([]);
      expect(edges).toMatchObject([
        {
          origin: "SUGGESTED",
          model: { id: model.id },
          parent: { id: best.parent.id },
          child: { label: "kiwi", definition: "A green fruit." },
        },
      ]);
    }
    expect(await api.graph(graph)).toEqual({
      conceptCount: before.conceptCount + 1,
      edgeCount: before.edgeCount + 1,
      revision: before.revision + 1,
    });
  });

  it("makes one concept of a term approved under several parents", async () => {
    const ids = (await suggest({ graph, label: "tomato" })).map(({ id }) => id);
    const edges = [...(await approve(ids.slice(0, 2))).edges, ...(await approve([ids[2]])).edges];
    expect(edges).toHaveLength(3);
    expect(new Set(edges.map(({ child }) => child.id)).size).toBe(1);
  });

  it("refuses an id that has the signature of another suggestion", async () => {
    const [first, second] = (await suggest({ graph, label: "latte" })).map(({ id }) => id.split("."));
    const { userErrors } = await approve([first.with(2, second[2]).join(".")]);
    expect(userErrors).toMatchObject([{ code: "NOT_FOUND" }]);
  });

  it("commits the good suggestions of a call, and names the others", async () => {
    const [conceptId, otherId] = await Promise.all(["cod", "tuna"].map((key) => api.conceptId(graph, key)));
    const underOther = (await suggest({ graph, conceptId, limit: 100 })).find(({ parent }) => parent.id === otherId);
    await api.commit("addEdge", { parentId: conceptId, childId: otherId });
    const [good] = await suggest({ graph, label: "espresso" });
    const { edges, userErrors } = await approve([good.id, good.id.replace(".", ".A"), underOther.id]);
    expect(edges).toMatchObject([{ child: { label: "espresso" } }]);
    expect(userErrors).toMatchObject([
      { code: "NOT_FOUND", field: ["input", "ids", "1"] },
      { code: "CYCLE", field: ["input", "ids", "2"] },
    ]);
  });

  it.each([
    [{ label: "" }, "INVALID", "label is empty"],
    [{}, "INVALID", "either a label"],
    [{ label: "kiwi", limit: 101 }, "INVALID", "from 1 to 100"],
    [{ conceptId: "junk" }, "NOT_FOUND", "junk"],
    [{ label: "kiwi", graph: "nowhere" }, "NOT_FOUND", "nowhere"],
  ])("refuses %j", async (input, code, cause) => {
    await expect(suggest({ graph, ...input })).rejects.toMatchObject({ code, message: expect.stringContaining(cause) });
  });
});

describe("without the pretrained weights", () => {
  const bare = useServer({ TAXOGRAFT_ENCODER: "./no-such-folder" });

  it("still serves the graph, and says what is missing", async () => {
    const graph = await bare.createGraph(GROCERIES);
    const { data, errors } = await bare.request(
      `{ graph(key: "${graph}") { conceptCount } suggestParents(input: { graph: "${graph}", label: "kiwi" }) { ${SUGGESTIONS} } }`,
    );
    expect(data).toEqual({ graph: { conceptCount: 44 }, suggestParents: null });
    const message = expect.stringMatching(/no-such-folder lacks config.json/);
    expect(errors).toMatchObject([{ message, extensions: { code: "MODEL_UNAVAILABLE" } }]);
    expect(await bare.ended(await bare.startTraining(graph))).toMatchObject({ status: "FAILED", error: message });
  });
});

describe("a trained ranker", () => {
  const FIELDS = "suggestions { confidence parent { key } path { key } similarSiblings(limit: 2) { key } }";
  let graph;
  const place = async (label, more) =>
    (await api.ask("suggestParents", { graph, label, limit: 100, ...more }, FIELDS)).suggestions;
  const keys = (suggestions) => suggestions.map(({ parent }) => parent.key);
  beforeAll(async () => {
    graph = await api.createGraph(GROCERIES);
    await api.train(graph, "PARENT_RANKER", QUICK_TRAINING);
  });

  it("gives its reasons, and the precision at each threshold", async () => {
    const suggestions = await place("white wine");
    expect(keys(suggestions).slice(0, 2)).toEqual(["wine", "drink"]);
    expect(suggestions[1]).toMatchObject({
      path: [{ key: "food" }, { key: "drink" }],
      similarSiblings: [{ key: "wine" }, expect.anything()],
    });
    const { model } = await api.graph(
      graph,
      "model(kind: PARENT_RANKER) { validation { hit1 } thresholds { threshold precision coverage } }",
    );
    expect(model.thresholds[0]).toEqual({ threshold: 0, coverage: 1, precision: model.validation.hit1 });
  });

  it("keeps to a subtree", async () => {
    const found = keys(await place("sardine", { subtreeId: await api.conceptId(graph, "cheese") }));
    expect([found[0], found.length]).toEqual(["cheese", 8]);
  });

  it("is no surer of a parent for being kept to its subtree", async () => {
    const anywhere = await place("sardine");
    const [best] = await place("sardine", { subtreeId: await api.conceptId(graph, "brie") });
    expect(best.confidence).toBeCloseTo(anywhere.find(({ parent }) => parent.key === "brie").confidence, 3);
    expect(best.confidence).toBeLessThan(0.1);
  });

  it("follows edits without training", async () => {
    const { concept } = await api.commit("createConcept", { graph, key: "bread", label: "bread" }, "concept { id }");
    expect(keys(await place("rye bread"))).toContain("bread");
    await api.commit("deprecateConcept", { conceptId: concept.id });
    await api.commit("deleteConcept", { conceptId: await api.conceptId(graph, "fish"), children: "DETACH" });
    expect(keys(await place("fish bread")).filter((key) => key === "bread" || key === "fish")).toEqual([]);
  });

  it("can be TaxoExpan alone", async () => {
    await api.train(graph, "PARENT_RANKER", { parentRanker: { reranker: false } });
    expect(keys(await place("camembert")).slice(0, 2)).toContain("cheese");
  });
});
