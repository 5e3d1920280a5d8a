import { describe, expect, it } from "vitest";
import { GROCERIES } from "../support/groceries.js";
import { useServer } from "../support/server.js";

const api = useServer();

describe("createGraph", () => {
  it("stores the language in its canonical form", async () => {
    const { graph } = await api.commit("createGraph", { key: "br", language: "PT-br" }, "graph { language revision }");
    expect(graph).toEqual({ language: "pt-BR", revision: 0 });
  });

  it.each([
    [{ key: "br" }, "DUPLICATE", "key"],
    [{ key: "a/b" }, "INVALID", "key"],
    [{ key: "x", language: "en'; DROP" }, "INVALID", "language"],
  ])("refuses %j", async (input, code, field) => {
    expect((await api.mutate("createGraph", input)).userErrors).toMatchObject([{ code, field: ["input", field] }]);
  });
});

describe("createConcept", () => {
  it("writes the concept and its edges as one change, and records who did", async () => {
    const graph = await api.createGraph(GROCERIES);
    const parentIds = [await api.conceptId(graph, "fruit"), await api.conceptId(graph, "vegetable")];
    const { concept, change } = await api
      .as("Zoë")
      .commit(
        "createConcept",
        { graph, label: "  tomato\n", definition: "Red.", parentIds },
        "concept { label definition parentEdges { nodes { origin parent { key } } } } change { revision actor }",
      );
    expect(concept).toMatchObject({ label: "tomato", definition: "Red." });
    expect(concept.parentEdges.nodes).toEqual(
      ["fruit", "vegetable"].map((key) => ({ origin: "EDITED", parent: { key } })),
    );
    expect(change).toEqual({ revision: 2, actor: "Zoë" });
  });

  it("names the field at fault, and writes nothing", async () => {
    const graph = await api.createGraph(GROCERIES);
    const foreign = await api.conceptId(await api.createGraph(GROCERIES), "fruit");
    const before = await api.graph(graph);
    for (const [input, code, message, ...field] of [
      [{ label: " " }, "INVALID", "empty", "label"],
      [{ label: "a\0b" }, "INVALID", "NUL", "label"],
      [{ label: "\ud83d" }, "INVALID", "surrogate", "label"],
      [{ label: "x".repeat(2001) }, "INVALID", "limit is 2000", "label"],
      [{ key: "apple" }, "DUPLICATE", "already belongs", "key"],
      [{ graph: "nowhere" }, "NOT_FOUND", '"nowhere"', "graph"],
      [{ parentIds: [await api.conceptId(graph, "fruit"), foreign] }, "NOT_FOUND", "another graph", "parentIds", "1"],
      [{ parentIds: ["junk"] }, "NOT_FOUND", "junk", "parentIds", "0"],
    ]) {
      const { userErrors } = await api.mutate("createConcept", { graph, label: "kiwi", ...input });
      expect(userErrors).toEqual([{ code, message: expect.stringContaining(message), field: ["input", ...field] }]);
    }
    expect(await api.graph(graph)).toEqual(before);
  });
});

describe("addEdge", () => {
  it("refuses a cycle, a self-parent and a duplicate", async () => {
    const graph = await api.createGraph(GROCERIES);
    const [food, fruit, apple] = await Promise.all(["food", "fruit", "apple"].map((key) => api.conceptId(graph, key)));
    const codeOf = async (parentId, childId) =>
      (await api.mutate("addEdge", { parentId, childId })).userErrors[0]?.code;
    expect(await codeOf(apple, food)).toBe("CYCLE");
    expect(await codeOf(apple, apple)).toBe("CYCLE");
    expect(await codeOf(fruit, apple)).toBe("DUPLICATE");
    expect(await codeOf(food, apple)).toBeUndefined();
    expect(await api.graph(graph)).toEqual({ conceptCount: 44, edgeCount: 44, revision: 2 });
  });

  it("lets exactly one writer fail when three race to make a ring", async () => {
    const keys = Array.from({ length: 60 }, (_, index) => `k${index}`);
    const graph = await api.createGraph(["id,label", ...keys.map((key) => `${key},${key}`)].join("\n"));
    const ids = await Promise.all(keys.map((key) => api.conceptId(graph, key)));
    for (let start = 0; start < ids.length; start += 3) {
      const ring = ids.slice(start, start + 3);
      const results = await Promise.all(
        ring.map((parentId, at) => api.mutate("addEdge", { parentId, childId: ring[(at + 1) % 3] })),
      );
      expect(results.flatMap(({ userErrors }) => userErrors.map(({ code }) => code))).toEqual(["CYCLE"]);
    }
    expect((await api.graph(graph)).edgeCount).toBe(40);
  });
});
