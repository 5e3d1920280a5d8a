import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { identityOf } from "../../src/suggestions/proposal.js";
import { withdrawMoves } from "../../src/suggestions/queue.js";
import { succeeded } from "../support/client.js";
import { groceryQueue, listQueue } from "../support/queued.js";
import { useServer } from "../support/server.js";

const api = useServer();

const synonymsOf = async (graph, key) => (await api.concept(graph, key, "synonyms")).synonyms;
const approve = (ids, more = {}) => api.commit("approveSuggestions", { ids, ...more }, "change { id }");
const errorsOf = async (ids, more = {}) => (await api.mutate("approveSuggestions", { ids, ...more })).userErrors;
const undo = (change) => api.commit("undoChange", { changeId: change.id }, "change { id }");

/** "Tatties", with four answers in the queue. */
async function tatties() {
  const shop = await groceryQueue(api);
  const spelt = { spellings: ["tatties", "Taties"] };
  const answers = [
    shop.parent("Tatties", "vegetable", 0.2, spelt),
    shop.synonym("Tatties", "potato", 0.6, spelt),
    shop.synonym("Tatties", "onion", 0.1, spelt),
    shop.dismissal("Tatties", 0.05, spelt),
  ];
  await shop.queue(...answers);
  const [parent, synonym, otherSynonym, dismissal] = shop.ids(...answers);
  return { shop, graph: shop.graph, answers, parent, synonym, otherSynonym, dismissal };
}

it("keeps the identities that the last release stored", () => {
  const span = { start: 11, end: 16, text: "Apple" };
  const identities = [
    { kind: "PARENT", label: "Kiwi", definition: "a fruit", parentId: 2, spellings: ["Kiwis"] },
    { kind: "PARENT", label: "Kiwi", conceptId: 7, parentId: 2, replacesParentId: 3 },
    { kind: "CONCEPT", name: "Gala", descriptionHash: "hash", span },
    { kind: "MEMBER", name: "Ohio", seedsHash: "hash" },
  ].map(identityOf);
  expect(identities).toEqual([
    { subject: "mMvfFzvpbYVYWh_FHd0lee", folded: "kiwi", fingerprint: "4SyrNAYQ0xPs0UNCmSjrxG" },
    { subject: "9XqsAflpWzF_gGNd0syUqZ", folded: "kiwi", fingerprint: "SuJ3wVrkqWrUTZzb4Hu4xd" },
    { subject: "0ehV_qw60B4osmfhAuKdhx", folded: "apple", fingerprint: "oLDV8MmPJC2i9_H_3M93v5" },
    { subject: "5f_nsoJB0E2stPZbx3RpKR", folded: "ohio", fingerprint: "pfI8y-DPvHKb0itMqGF1yM" },
  ]);
});

describe("the queue", () => {
  it("keeps a term's answers together at the place of the surest, which alone is best", async () => {
    const { shop, graph } = await tatties();
    await shop.queue(shop.dismissal("Spanner", 0.4));
    expect(await listQueue(api, graph)).toEqual([
      "Tatties = potato PENDING",
      "Tatties under vegetable PENDING",
      "Tatties = onion PENDING",
      "Tatties dismissed PENDING",
      "Spanner dismissed PENDING",
    ]);
    const best = (filter) => listQueue(api, graph, { bestOnly: true, ...filter });
    expect(await best()).toEqual(["Tatties = potato PENDING", "Spanner dismissed PENDING"]);
    expect(await best({ kind: "PARENT" })).toEqual([]);
    expect(await listQueue(api, graph, { subtreeId: await api.conceptId(graph, "onion") })).toEqual([
      "Tatties = onion PENDING",
    ]);
  });

  it("shows rivals of every kind, and only parents as alternatives", async () => {
    const { graph } = await tatties();
    const { reviewQueue } = await api.graph(
      graph,
      `reviewQueue(first: 2) { nodes { rivals { __typename confidence }
        ... on SynonymSuggestion { spellings path { key } } ... on ParentSuggestion { spellings alternatives { id } } } }`,
    );
    expect(reviewQueue.nodes[0]).toEqual({
      spellings: ["tatties", "Taties"],
      path: [{ key: "food" }, { key: "vegetable" }, { key: "potato" }],
      rivals: [
        { __typename: "ParentSuggestion", confidence: 0.2 },
        { __typename: "SynonymSuggestion", confidence: 0.1 },
        { __typename: "DismissalSuggestion", confidence: 0.05 },
      ],
    });
    expect(reviewQueue.nodes[1]).toMatchObject({ spellings: ["tatties", "Taties"], alternatives: [] });
  });

  it("passes over a settled term, until what its approval added is removed", async () => {
    const { shop, graph, answers, parent, synonym, dismissal } = await tatties();
    const again = [...answers, shop.parent("Tatties", "fruit", 0.01)];
    await approve([dismissal]);
    expect(await shop.queue(...again)).toBe(0);

    await approve([synonym]);
    expect(await shop.queue(...again)).toBe(0);
    await api.commit("updateConcept", { conceptId: await api.conceptId(graph, "potato"), removeSynonyms: ["Tatties"] });
    expect(await shop.queue(...again)).toBe(5);

    const { edges } = await api.commit("approveSuggestions", { ids: [parent] }, "edges { child { id } }");
    await api.commit("moveConcept", { conceptId: edges[0].child.id, parentId: await api.conceptId(graph, "food") });
    expect(await shop.queue(...again)).toBe(0);
    await api.commit("deleteConcept", { conceptId: edges[0].child.id });
    expect(await shop.queue(...again)).toBe(5);
  });

  it("is exported as a sheet", async () => {
    const { graph, synonym } = await tatties();
    const rows = parse(await api.export(graph, "queue"), { bom: true, columns: true });
    expect(rows.map(({ kind, subject, suggestion, conceptKey }) => [kind, subject, suggestion, conceptKey])).toEqual([
      ["SYNONYM", "Tatties", "potato", "potato"],
      ["PARENT", "Tatties", "vegetable", "vegetable"],
      ["SYNONYM", "Tatties", "onion", "onion"],
      ["DISMISSAL", "Tatties", "", ""],
    ]);
    expect(rows[0].id).toBe(synonym);
  });
});

describe("approving", () => {
  it("a synonym adds it with its spellings, once, and supersedes the rest", async () => {
    const { graph, synonym } = await tatties();
    await approve([synonym]);
    expect(await synonymsOf(graph, "potato")).toEqual(["Tatties", "Taties"]);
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
    const { shop, graph, answers, synonym } = await tatties();
    const twoTerms = [synonym, ...shop.ids(shop.parent("Kiwi", "fruit"))];
    expect(await errorsOf(twoTerms, { label: "Tattie" })).toMatchObject([{ code: "INVALID" }]);
    await approve([synonym], { label: "Spud" });
    expect(await synonymsOf(graph, "potato")).toEqual(["Spud", "tatties", "Taties"]);
    expect(await shop.queue(...answers)).toBe(0);
  });

  it("a synonym is stale once its concept is deprecated or deleted", async () => {
    const { graph, synonym, otherSynonym } = await tatties();
    await api.commit("deprecateConcept", { conceptId: await api.conceptId(graph, "potato") });
    await api.commit("deleteConcept", { conceptId: await api.conceptId(graph, "onion") });
    expect([...(await errorsOf([synonym])), ...(await errorsOf([otherSynonym]))]).toMatchObject([
      { code: "STALE", message: expect.stringMatching(/deprecated/) },
      { code: "STALE", message: expect.stringMatching(/deleted/) },
    ]);
  });

  it("two parents makes one concept, with the spellings as synonyms", async () => {
    const { shop, graph, parent } = await tatties();
    const ids = [parent, ...shop.ids(shop.parent("Tatties", "food"))];
    const { edges } = await api.commit("approveSuggestions", { ids }, "edges { child { label synonyms } }");
    expect(edges).toEqual(Array(2).fill({ child: { label: "Tatties", synonyms: ["Taties"] } }));
    expect((await api.graph(graph)).conceptCount).toBe(45);
  });

  it.each(["synonym", "dismissal"])("a %s with a parentId makes the term a new concept", async (kind) => {
    const queued = await tatties();
    const input = { ids: [queued[kind]], parentId: await api.conceptId(queued.graph, "food") };
    const { edges } = await api.commit("approveSuggestions", input, "edges { origin child { label synonyms } }");
    expect(edges).toEqual([{ origin: "EDITED", child: { label: "Tatties", synonyms: ["Taties"] } }]);
    expect(await listQueue(api, queued.graph, { status: "APPROVED" })).toEqual(["Tatties under food APPROVED"]);
    expect(await synonymsOf(queued.graph, "potato")).toEqual([]);
  });

  it("a second answer is a conflict, in the same call or later", async () => {
    const { graph, parent, synonym, otherSynonym, dismissal } = await tatties();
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
    const { graph, parent, dismissal } = await tatties();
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
  const { graph, dismissal } = await tatties();
  await approve([dismissal]);
  await api.commit(mutation, { ids: [dismissal] });
  expect(await listQueue(api, graph, { status: "PENDING" })).toHaveLength(pending);
});

describe("bulk approval", () => {
  const preview = async (graph, minConfidence) =>
    (
      await api.graph(
        graph,
        `approvalPreview(filter: { minConfidence: ${minConfidence} }) { count expectedPrecision byKind { kind count expectedPrecision } }`,
      )
    ).approvalPreview;

  it("commits what the preview counts by kind, with many synonyms for one concept", async () => {
    const { shop, graph } = await tatties();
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
    expect(await synonymsOf(graph, "potato")).toEqual(["Spud", "Tatties", "Taties"]);
    expect(await preview(graph, 0)).toEqual({ count: 0, expectedPrecision: null, byKind: [] });
  });

  it("promises no precision where a confidence is not a probability", async () => {
    const shop = await groceryQueue(api);
    await shop.queue(shop.dismissal("Spanner", 0.9), { ...shop.parent("Kiwi", "fruit", 0.6), calibrated: undefined });
    const ids = shop.ids(shop.synonym("Spud", "potato"));
    await api.commit("rejectSuggestions", { ids });
    await api.commit("reopenSuggestions", { ids });
    expect((await preview(shop.graph, 0.8)).expectedPrecision).toBe(0.9);
    expect(await preview(shop.graph, 0)).toMatchObject({
      expectedPrecision: null,
      byKind: [{ expectedPrecision: null }, { expectedPrecision: null }, { expectedPrecision: 0.9 }],
    });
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
      await api.commit("approveAbove", { graph: shop.graph, filter: { minConfidence: 0 } });
      expect(await api.edges(shop.graph)).toEqual(["b>a", "b>d", "c>b", "r>c"]);
    }
  });
});

it("withdraws only the pending moves of the given concepts", async () => {
  const shop = await groceryQueue(api);
  const rejected = shop.move("cod", "fish", "drink", 0.9);
  await shop.queue(
    rejected,
    shop.move("cod", "fish", "fruit", 0.8),
    shop.move("tea", "drink", "fruit", 0.7),
    shop.parent("brie", "food", 0.6, { conceptId: shop.rowIds.brie }),
  );
  await api.commit("rejectSuggestions", { ids: shop.ids(rejected) });
  await shop.write(async (writer) => {
    await withdrawMoves(writer, [shop.rowIds.cod, shop.rowIds.brie]);
    return {};
  });
  expect(await listQueue(api, shop.graph)).toEqual([
    "cod under drink REJECTED",
    "tea under fruit PENDING",
    "brie under food PENDING",
  ]);
});

describe("undoing", () => {
  it.each(["parent", "synonym", "dismissal"])("takes back a %s", async (kind) => {
    const { graph, [kind]: id } = await tatties();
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
  const { shop, graph, synonym } = await tatties();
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
  expect(await synonymsOf(copy, "potato")).toEqual(["Tatties", "Taties"]);
});

it("never leaves a term with approved answers of different kinds", async () => {
  const someAnswers = fc.uniqueArray(fc.nat(4), { minLength: 1, maxLength: 3 });
  const step = fc.oneof(
    { weight: 4, arbitrary: fc.record({ action: fc.constant("approveSuggestions"), chosen: someAnswers }) },
    fc.record({ action: fc.constantFrom("rejectSuggestions", "reopenSuggestions", "queue"), chosen: someAnswers }),
    fc.record({ action: fc.constantFrom("removeSynonym", "deleteConcept", "approveAbove") }),
    { weight: 3, arbitrary: fc.record({ action: fc.constant("undo"), age: fc.nat(2) }) },
  );
  const kindsSeen = new Set();

  const property = fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 14 }), async (steps) => {
    const shop = await groceryQueue(api, "id,parent,label\nfood,,food\npotato,food,potato\nonion,food,onion");
    const { graph } = shop;
    const answers = [
      shop.parent("Spud", "food"),
      shop.parent("Spud", "onion"),
      shop.synonym("Spud", "potato"),
      shop.synonym("Spud", "onion"),
      shop.dismissal("Spud"),
    ];
    const conceptsNamed = async () => {
      const { concepts } = await api.graph(graph, "concepts { nodes { id label synonyms } }");
      return concepts.nodes.filter(({ label, synonyms }) => [label, ...synonyms].includes("Spud"));
    };

    async function take({ action, chosen = [], age }) {
      const suggestions = chosen.map((index) => answers[index]);
      if (action === "queue") return shop.queue(...suggestions);
      if (action === "approveAbove") return api.mutate(action, { graph, filter: { minConfidence: 0 } });
      if (action.endsWith("Suggestions")) return api.mutate(action, { ids: shop.ids(...suggestions) });
      if (action === "undo") {
        const afterImport = (await api.graph(graph, "changes { nodes { id } }")).changes.nodes.slice(0, -1);
        return afterImport[age] && api.mutate("undoChange", { changeId: afterImport[age].id });
      }
      for (const { id, label } of await conceptsNamed()) {
        if (action === "removeSynonym") await api.mutate("updateConcept", { conceptId: id, removeSynonyms: ["Spud"] });
        else if (label === "Spud") await api.mutate("deleteConcept", { conceptId: id });
      }
    }

    for (const next of steps) {
      await take(next);
      const { reviewQueue } = await api.graph(
        graph,
        "reviewQueue(filter: { status: APPROVED }) { nodes { __typename } }",
      );
      const kinds = new Set(reviewQueue.nodes.map(({ __typename }) => __typename));
      expect(kinds.size).toBeLessThanOrEqual(1);
      for (const kind of kinds) kindsSeen.add(kind);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 15, endOnFailure: true });
  expect(kindsSeen.size).toBe(3);
});
