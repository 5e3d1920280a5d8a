import { describe, expect, it } from "vitest";
import { groceryQueue, tatties } from "../support/queued.js";
import { useServer } from "../support/server.js";

const api = useServer();

describe("bulk approval", () => {
  const preview = async (graph, minConfidence) =>
    (
      await api.graph(
        graph,
        `approvalPreview(filter: { minConfidence: ${minConfidence} }) { count expectedPrecision byKind { kind count expectedPrecision } }`,
      )
    ).approvalPreview;

  it("commits what the preview counts by kind, with many synonyms for one concept", async () => {
    const { shop, graph } = await tatties(api);
    await shop.queue(
      shop.synonym("Spud", "potato", 0.9),
      shop.synonym("spud", "potato", 0.75),
      shop.parent("Kiwi", "fruit", 0.5),
      shop.dismissal("Spanner", 1),
    );
    expect(await preview(graph, 0.5)).toEqual({
      count: 5,
      expectedPrecision: expect.closeTo(0.75),
      byKind: [
        { kind: "PARENT", count: 1, expectedPrecision: 0.5 },
        { kind: "SYNONYM", count: 3, expectedPrecision: expect.closeTo(0.75) },
        { kind: "DISMISSAL", count: 1, expectedPrecision: 1 },
      ],
    });
    await api.commit("approveAbove", { graph, filter: { minConfidence: 0.5 }, expectedCount: 5 });
    expect((await api.concept(graph, "potato", "synonyms")).synonyms).toEqual(["Spud", "Tatties"]);
    expect(await preview(graph, 0)).toEqual({ count: 0, expectedPrecision: null, byKind: [] });
  });

  it("takes moves, and scores that are no probabilities, only when it is asked for their kind or job", async () => {
    const shop = await groceryQueue(api);
    const { graph } = shop;
    const jobId = await shop.queueJob([
      shop.dismissal("Spanner", 0.9),
      { ...shop.parent("Kiwi", "fruit", 0.9), calibrated: false },
      shop.move("cod", "fish", "drink", 0.9),
    ]);
    const ids = shop.ids(shop.synonym("Spud", "potato"));
    await api.commit("rejectSuggestions", { ids });
    await api.commit("reopenSuggestions", { ids });
    const previewOf = async (filter) =>
      (
        await api.graph(
          graph,
          `approvalPreview(filter: { minConfidence: 0, ${filter} }) { count expectedPrecision leftOut { moves scores } }`,
        )
      ).approvalPreview;
    const whole = { expectedPrecision: null, leftOut: { moves: 0, scores: 0 } };
    expect(await previewOf("")).toEqual({ count: 1, expectedPrecision: 0.9, leftOut: { moves: 1, scores: 2 } });
    expect(await previewOf("kind: PARENT")).toEqual({ count: 2, ...whole });
    expect(await previewOf(`jobId: "${jobId}"`)).toEqual({ count: 3, ...whole });

    const edges = await api.edges(graph);
    await api.commit("approveAbove", { graph, filter: { minConfidence: 0 }, expectedCount: 1 });
    expect(await api.edges(graph)).toEqual(edges);
    await api.commit("approveAbove", { graph, filter: { minConfidence: 0, jobId }, expectedCount: 2 });
    expect(await api.edges(graph)).toContain("drink>cod");
  });

  it("takes moves that build on each other, in any order", async () => {
    for (const confidences of [
      [0.9, 0.8, 0.7],
      [0.7, 0.8, 0.9],
    ]) {
      const shop = await groceryQueue(api, "id,parent,label\nr,,r\na,r,a\nb,r,b\nc,r,c\nd,a,d");
      await shop.queue(
        shop.move("a", "r", "b", confidences[0]),
        shop.move("b", "r", "c", confidences[1]),
        shop.move("d", "a", "b", confidences[2]),
      );
      await api.commit("approveAbove", { graph: shop.graph, filter: { minConfidence: 0, kind: "PARENT" } });
      expect(await api.edges(shop.graph)).toEqual(["b>a", "b>d", "c>b", "r>c"]);
    }
  });
});
