import { describe, expect, it } from "vitest";
import { succeeded } from "../support/client.js";
import { groceryQueue, listQueue, tatties } from "../support/queued.js";
import { useServer } from "../support/server.js";

const api = useServer();

const synonymsOf = async (graph, key) => (await api.concept(graph, key, "synonyms")).synonyms;
const approve = (ids, more = {}) => api.commit("approveSuggestions", { ids, ...more }, "change { id }");
const errorsOf = async (ids, more = {}) => (await api.mutate("approveSuggestions", { ids, ...more })).userErrors;
const undo = (change) => api.commit("undoChange", { changeId: change.id }, "change { id }");

describe("approving", () => {
  it("a synonym adds it with its spellings, once, and supersedes the rest", async () => {
    const { graph, synonym } = await tatties(api);
    await approve([synonym]);
    expect(await synonymsOf(graph, "potato")).toEqual(["Tatties"]);
    expect(await listQueue(api, graph, { status: "SUPERSEDED" })).toHaveLength(3);
    expect((await approve([synonym])).change).toBeNull();
  });

  it("a name that the concept has only records it", async () => {
    const shop = await groceryQueue(api);
    await approve(shop.ids(shop.synonym("POTATO", "potato")));
    expect(await synonymsOf(shop.graph, "potato")).toEqual([]);
    expect(await listQueue(api, shop.graph)).toEqual(["POTATO = potato APPROVED"]);
  });

  it("a synonym takes a corrected label, for one term at a time", async () => {
    const { shop, graph, answers, synonym } = await tatties(api);
    const twoTerms = [synonym, ...shop.ids(shop.parent("Kiwi", "fruit"))];
    expect(await errorsOf(twoTerms, { label: "Tattie" })).toMatchObject([{ code: "INVALID" }]);
    await approve([synonym], { label: "Spud" });
    expect(await synonymsOf(graph, "potato")).toEqual(["Spud", "tatties"]);
    expect(await shop.queue(...answers)).toBe(0);
  });

  it("a synonym is stale once its concept is deprecated or deleted", async () => {
    const { graph, synonym, otherSynonym } = await tatties(api);
    await api.commit("deprecateConcept", { conceptId: await api.conceptId(graph, "potato") });
    await api.commit("deleteConcept", { conceptId: await api.conceptId(graph, "onion") });
    expect([...(await errorsOf([synonym])), ...(await errorsOf([otherSynonym]))]).toMatchObject([
      { code: "STALE", message: expect.stringMatching(/deprecated/) },
      { code: "STALE", message: expect.stringMatching(/deleted/) },
    ]);
  });

  it("two parents makes one concept, with no misspelling among its synonyms", async () => {
    const { shop, graph, parent } = await tatties(api);
    const ids = [parent, ...shop.ids(shop.parent("Tatties", "food"))];
    const { edges } = await api.commit("approveSuggestions", { ids }, "edges { child { label synonyms } }");
    expect(edges).toEqual(Array(2).fill({ child: { label: "Tatties", synonyms: [] } }));
    expect((await api.graph(graph)).conceptCount).toBe(45);
  });

  it.each(["synonym", "dismissal"])("a %s with a parentId makes the term a new concept", async (kind) => {
    const queued = await tatties(api);
    const input = { ids: [queued[kind]], parentId: await api.conceptId(queued.graph, "food") };
    const { edges } = await api.commit("approveSuggestions", input, "edges { origin child { label synonyms } }");
    expect(edges).toEqual([{ origin: "EDITED", child: { label: "Tatties", synonyms: [] } }]);
    expect(await listQueue(api, queued.graph, { status: "APPROVED" })).toEqual(["Tatties under food APPROVED"]);
    expect(await synonymsOf(queued.graph, "potato")).toEqual([]);
  });

  it("a second answer is a conflict, in the same call or later", async () => {
    const { graph, parent, synonym, otherSynonym, dismissal } = await tatties(api);
    expect(await errorsOf([synonym, parent, otherSynonym, dismissal])).toEqual(
      ["1", "2", "3"].map((index) => ({
        code: "CONFLICT",
        message: expect.stringMatching(/earlier id in this call approves "Tatties" as a synonym/),
        field: ["input", "ids", index],
      })),
    );
    for (const id of [parent, otherSynonym, dismissal]) {
      expect(await errorsOf([id])).toMatchObject([
        { code: "CONFLICT", message: expect.stringMatching(/"Tatties" has been approved as a synonym/) },
      ]);
    }
    expect(await listQueue(api, graph, { status: "APPROVED" })).toEqual(["Tatties = potato APPROVED"]);
  });

  it("another answer after a dismissal supersedes that", async () => {
    const { graph, parent, dismissal } = await tatties(api);
    await approve([dismissal]);
    expect((await api.graph(graph)).conceptCount).toBe(44);
    await approve([parent]);
    expect(await listQueue(api, graph, { status: "APPROVED" })).toEqual(["Tatties under vegetable APPROVED"]);
    expect(await errorsOf([dismissal])).toMatchObject([{ code: "CONFLICT" }]);
  });
});

it.each([
  ["reopenSuggestions", 4],
  ["rejectSuggestions", 3],
])("%s takes a dismissal back, and the term's answers wait again", async (mutation, pending) => {
  const { graph, dismissal } = await tatties(api);
  await approve([dismissal]);
  await api.commit(mutation, { ids: [dismissal] });
  expect(await listQueue(api, graph, { status: "PENDING" })).toHaveLength(pending);
});

describe("undoing", () => {
  it.each(["parent", "synonym", "dismissal"])("takes back a %s", async (kind) => {
    const { graph, [kind]: id } = await tatties(api);
    const before = await listQueue(api, graph);
    await undo((await approve([id])).change);
    expect(await listQueue(api, graph)).toEqual(before);
    expect([(await api.graph(graph)).conceptCount, await synonymsOf(graph, "potato")]).toEqual([44, []]);
  });

  it("does not bring an answer back beside a later one", async () => {
    const shop = await groceryQueue(api);
    const [dismissal, synonym] = shop.ids(shop.dismissal("Spud"), shop.synonym("Spud", "potato"));
    const undoing = (await undo((await approve([dismissal])).change)).change;
    const later = (await approve([synonym])).change;
    expect(await api.mutate("undoChange", { changeId: undoing.id }, "blockingChange { id }")).toMatchObject({
      blockingChange: later,
      userErrors: [{ code: "CONFLICT" }],
    });
  });
});

it("restores the three answers from an archive, where they still compete and can be undone", async () => {
  const { shop, graph, synonym } = await tatties(api);
  await shop.queue(shop.dismissal("Spanner", 0.9), shop.synonym("Spanner", "cod", 0.1));
  await approve([synonym]);
  const copy = await api.createGraph();
  succeeded(await api.import(copy, await api.export(graph, "archive")));
  expect(await listQueue(api, copy)).toEqual(await listQueue(api, graph));

  const restored = await api.graph(
    copy,
    `changes { nodes { id } } approvalPreview(filter: { minConfidence: 0 }) { count expectedPrecision }
    reviewQueue(filter: { status: SUPERSEDED }) { nodes { id } }`,
  );
  expect(restored.approvalPreview).toEqual({ count: 1, expectedPrecision: 0.9 });
  const parent = restored.reviewQueue.nodes[0].id;
  expect(await errorsOf([parent])).toMatchObject([{ code: "CONFLICT" }]);
  await undo(restored.changes.nodes[0]);
  await api.commit("approveAbove", { graph: copy, filter: { minConfidence: 0.5, kind: "SYNONYM" }, expectedCount: 1 });
  expect(await synonymsOf(copy, "potato")).toEqual(["Tatties"]);
});
