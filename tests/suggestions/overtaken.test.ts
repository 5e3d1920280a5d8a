// What becomes of a suggestion when the graph is edited while it waits.
import { describe, expect, it } from "vitest";
import { parseGlobalId } from "../../src/common/global-id.js";
import { digest, identityOf } from "../../src/suggestions/proposal.js";
import { succeeded } from "../support/client.js";
import { groceryQueue, listQueue, tatties } from "../support/queued.js";
import { useServer } from "../support/server.js";

const api = useServer();

const errorsOf = async (ids, more = {}) => (await api.mutate("approveSuggestions", { ids, ...more })).userErrors;
const stale = (cause) => [{ code: "STALE", message: expect.stringMatching(cause) }];
const undo = ({ change }) => api.commit("undoChange", { changeId: change.id }, "change { id }");
const edit = async (name, graph, key, more = {}) =>
  api.commit(name, { conceptId: await api.conceptId(graph, key), ...more }, "change { id }");

describe("approving a new term", () => {
  it("is refused once its label has become a synonym, and it can still be approved as that", async () => {
    const shop = await groceryQueue(api);
    const ids = shop.ids(shop.parent("Spud", "fruit"));
    await edit("updateConcept", shop.graph, "potato", { addSynonyms: ["spud"] });
    expect(await errorsOf(ids)).toMatchObject(stale(/now a synonym of "potato"/));
    expect(await errorsOf(ids, { parentId: await api.conceptId(shop.graph, "food") })).toHaveLength(1);
    expect(await errorsOf(ids, { sameAsId: await api.conceptId(shop.graph, "potato") })).toEqual([]);
    expect((await api.graph(shop.graph)).conceptCount).toBe(44);
  });

  it("goes through if the label was a synonym already when it was suggested, in a restored archive too", async () => {
    const { graph } = await groceryQueue(api);
    await edit("updateConcept", graph, "coffee", { addSynonyms: ["Java"] });
    const { job } = await api.commit("placeTerms", { graph, terms: [{ label: "Java" }] }, "job { id }");
    succeeded(await api.ended(job.id));
    const copy = await api.createGraph();
    succeeded(await api.import(copy, await api.export(graph, "archive"), { kind: "archive" }));
    for (const key of [graph, copy]) {
      const [{ id }] = (await api.graph(key, "reviewQueue { nodes { id } }")).reviewQueue.nodes;
      expect(await errorsOf([id], { parentId: await api.conceptId(key, "food") })).toEqual([]);
    }
  });

  it("is refused beside a sibling of that name, whether it is suggested, corrected or a second parent's", async () => {
    const shop = await groceryQueue(api);
    const under = (label, key) => shop.ids(shop.parent(label, key));
    expect(await errorsOf(under("Apple", "fruit"))).toMatchObject(stale(/"apple", which is in that place/));
    expect(await errorsOf(under("Aple", "fruit"), { label: "apple" })).toMatchObject(stale(/that place/));
    expect(await errorsOf(under("Food", undefined))).toMatchObject(stale(/that place/));
    expect(await errorsOf(under("Apple", "drink"))).toEqual([]);
    expect(await errorsOf(under("Apple", "fruit"))).toMatchObject(stale(/that place/));
    expect((await api.graph(shop.graph)).conceptCount).toBe(45);
  });

  it("makes one concept of two spellings in one call, and two of two words", async () => {
    const shop = await groceryQueue(api);
    const ids = shop.ids(...["Pâtes", "pates", "Pâtés"].map((label) => shop.parent(label, "food")));
    expect(await errorsOf(ids)).toMatchObject([{ code: "STALE", field: ["input", "ids", "1"] }]);
    expect((await api.graph(shop.graph)).conceptCount).toBe(46);
  });

  it("minds a nested term's own siblings, and not those of its branch", async () => {
    const shop = await groceryQueue(api);
    const sorbet = shop.parent("sorbet", "fruit");
    const above = [{ subject: identityOf(sorbet.proposal).subject, label: "sorbet" }];
    expect(await errorsOf(shop.ids(sorbet, shop.parent("mango", "fruit", 0.5, { above })))).toEqual([]);
  });
});

describe("the queue", () => {
  async function counts(graph) {
    const { reviewQueue, approvalPreview } = await api.graph(
      graph,
      "reviewQueue { totalCount } approvalPreview(filter: { minConfidence: 0 }) { count leftOut { moves } }",
    );
    const sheetRows = String(await api.export(graph, "queue")).match(/PENDING/g) ?? [];
    return [reviewQueue.totalCount, approvalPreview.count + approvalPreview.leftOut.moves, sheetRows.length];
  }

  it("loses what is about a concept whose making is undone, and gets it back with the concept", async () => {
    const shop = await groceryQueue(api);
    const { graph } = shop;
    const made = await api.commit("createConcept", { graph, label: "nut" }, "concept { id } change { id }");
    const conceptId = (shop.rowIds.nut = parseGlobalId(made.concept.id).id);
    await shop.queue(
      shop.parent("nut", "food", 0.9, { conceptId }),
      shop.parent("pecan", "nut"),
      shop.synonym("nuts", "nut"),
    );
    const undone = await undo(made);
    expect(await counts(graph)).toEqual([0, 0, 0]);
    await undo(undone);
    expect(await counts(graph)).toEqual([3, 3, 3]);
  });

  it("offers a term's next answer when the surest names a deprecated concept", async () => {
    const { graph } = await tatties(api);
    await edit("deprecateConcept", graph, "potato");
    expect(await listQueue(api, graph, { bestOnly: true })).toEqual(["Tatties under vegetable PENDING"]);
    const { reviewQueue } = await api.graph(graph, "reviewQueue { nodes { rivals { confidence } } }");
    expect(reviewQueue.nodes[0].rivals).toEqual([{ confidence: 0.1 }, { confidence: 0.05 }]);
  });

  it("loses a move once the concept has been moved by hand", async () => {
    const shop = await groceryQueue(api);
    await shop.queue(shop.move("cod", "fish", "drink"));
    expect(await counts(shop.graph)).toEqual([1, 1, 1]);
    await edit("moveConcept", shop.graph, "cod", { parentId: await api.conceptId(shop.graph, "food") });
    expect(await counts(shop.graph)).toEqual([0, 0, 0]);
  });

  it("loses what is about an item that is filed by hand, or deleted", async () => {
    const shop = await groceryQueue(api);
    const { graph, rowIds } = shop;
    const { entity } = await api.commit("createEntity", { graph, name: "Gala" }, "entity { id }");
    const about = { name: "Gala", entityId: parseGlobalId(entity.id).id, descriptionHash: digest(null) };
    await shop.queue(
      ...[
        { kind: "FILING", ...about, conceptId: rowIds.pear, wasUnfiled: true },
        { kind: "MEMBER", ...about, conceptId: rowIds.apple },
        { kind: "CONCEPT", ...about, span: { start: 0, end: 4, text: "Gala" } },
      ].map((proposal) => ({ ...shop.dismissal("any"), proposal })),
    );
    expect(await counts(graph)).toEqual([3, 3, 3]);
    await api.commit("updateEntity", { entityId: entity.id, conceptIds: [await api.conceptId(graph, "apple")] });
    expect(await counts(graph)).toEqual([1, 1, 1]);
    await api.commit("deleteEntity", { entityId: entity.id });
    expect(await counts(graph)).toEqual([0, 0, 0]);
  });
});
