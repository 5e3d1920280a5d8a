import { parse } from "csv-parse/sync";
import { describe, expect, it } from "vitest";
import { identityOf } from "../../src/suggestions/proposal.js";
import { withdrawMoves } from "../../src/suggestions/queue.js";
import { groceryQueue, listQueue, tatties } from "../support/queued.js";
import { useServer } from "../support/server.js";

const api = useServer();

const approve = (ids, more = {}) => api.commit("approveSuggestions", { ids, ...more }, "change { id }");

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
    const { shop, graph } = await tatties(api);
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

  it("shows rivals of every kind", async () => {
    const { graph } = await tatties(api);
    const { reviewQueue } = await api.graph(
      graph,
      `reviewQueue(first: 2) { nodes { rivals { __typename confidence }
        ... on SynonymSuggestion { spellings path { key } } ... on ParentSuggestion { spellings } } }`,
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
    expect(reviewQueue.nodes[1]).toMatchObject({ spellings: ["tatties", "Taties"] });
  });

  it("passes over a settled term, until what its approval added is removed", async () => {
    const { shop, graph, answers, parent, synonym, dismissal } = await tatties(api);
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
    const { graph, synonym } = await tatties(api);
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
