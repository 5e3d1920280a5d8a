import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { identityOf } from "../../src/suggestions/proposal.js";
import { SEEDED } from "../support/arbitraries.js";
import { succeeded } from "../support/client.js";
import { GROCERIES } from "../support/groceries.js";
import { groceryQueue } from "../support/queued.js";
import { useServer } from "../support/server.js";

const api = useServer();

const approve = (ids, more = {}) => api.commit("approveSuggestions", { ids, ...more }, "change { id }");
const reject = (ids) => api.commit("rejectSuggestions", { ids }, "change { id }");
const undo = ({ change }) => api.commit("undoChange", { changeId: change.id });
const approveAll = (graph, more = {}) =>
  api.commit("approveAbove", { graph, filter: { minConfidence: 0, kind: "PARENT" }, ...more });

/** By label: the labels of its parents. */
async function parentsIn(graph) {
  const { concepts } = await api.graph(graph, "concepts(first: 200) { nodes { label parents { nodes { label } } } }");
  return Object.fromEntries(
    concepts.nodes.map(({ label, parents }) => [label, parents.nodes.map((one) => one.label).join()]),
  );
}

async function pendingIn(graph, filter = "") {
  const fields =
    "id confidence ... on ParentSuggestion { label parent { label } parentTerm termPath atTop adopts { label } }";
  return (await api.graph(graph, `reviewQueue(filter: { ${filter} }) { nodes { ${fields} } }`)).reviewQueue.nodes;
}

async function run(mutation, input) {
  return api.ended((await api.commit(mutation, input, "job { id }")).job.id);
}
const nest = async (graph, labels) =>
  succeeded(await run("placeTerms", { graph, nest: true, terms: labels.map((label) => ({ label })) }));

describe("deciding on nested terms", () => {
  const NESTED = { citrus: "fruit", lime: "citrus", "key lime": "lime", lemon: "citrus" };
  const above = (...labels) => ({
    above: labels.map((label) => ({ label, subject: identityOf({ kind: "PARENT", label }).subject })),
  });

  async function citrusQueue() {
    const shop = await groceryQueue(api, "id,parent,label\nfood,,food\nfruit,food,fruit\nagrume,food,agrume");
    const answers = [
      shop.parent("citrus", "fruit", 0.5),
      shop.parent("lime", "fruit", 0.6, above("citrus")),
      shop.parent("key lime", "fruit", 0.9, above("lime", "citrus")),
      shop.parent("lemon", "fruit", 0.6, above("citrus")),
    ];
    await shop.queue(...answers);
    const [citrus, lime, keyLime, lemon] = shop.ids(...answers);
    return { shop, graph: shop.graph, answers, citrus, lime, keyLime, lemon };
  }

  const move = (input) => api.commit("moveProposedTerm", input, "change { id }");
  const placesIn = async (graph) =>
    Object.fromEntries((await pendingIn(graph)).map(({ label, termPath }) => [label, termPath.join()]));

  it("moves a term with its branch before approval, and undoes that", async () => {
    const { graph, citrus, lime, lemon } = await citrusQueue();
    const before = await pendingIn(graph);
    await undo(await move({ id: lime, parentTermId: lemon }));
    expect(await pendingIn(graph)).toEqual(before);

    await move({ id: lime, parentTermId: lemon });
    await move({ id: citrus, parentId: await api.conceptId(graph, "agrume") });
    expect(await placesIn(graph)).toEqual({
      citrus: "",
      lemon: "citrus",
      lime: "citrus,lemon",
      "key lime": "citrus,lemon,lime",
    });
    await approve([(await pendingIn(graph)).find(({ label }) => label === "key lime").id]);
    expect(await parentsIn(graph)).toMatchObject({ "key lime": "agrume" });
    await approve(
      (await pendingIn(graph)).map(({ id }) => id),
      { adopt: true },
    );
    expect(await parentsIn(graph)).toMatchObject({ ...NESTED, citrus: "agrume", lime: "lemon" });
  });

  it("renames a term before approval, and keeps the terms that are under it", async () => {
    const { graph, citrus, lime, lemon } = await citrusQueue();
    await approve([lemon]);
    await api.commit("renameProposedTerm", { id: citrus, label: "Citrus fruit" });
    await api.commit("renameProposedTerm", { id: citrus, label: " Citrus " });
    expect((await api.mutate("renameProposedTerm", { id: lime, label: " " })).userErrors).toMatchObject([
      { code: "INVALID" },
    ]);
    expect(await placesIn(graph)).toEqual({ Citrus: "", lime: "Citrus", "key lime": "Citrus,lime" });
    await approveAll(graph);
    expect(await parentsIn(graph)).toMatchObject({ Citrus: "fruit", lime: "Citrus", lemon: "Citrus" });
  });

  it("moves a term to the top, but not into its own branch, nor once it has been moved or decided", async () => {
    const { graph, citrus, lime, keyLime, lemon } = await citrusQueue();
    const refusalOf = async (input) => (await api.mutate("moveProposedTerm", input)).userErrors[0]?.code;
    expect(await refusalOf({ id: citrus, parentTermId: keyLime })).toBe("CYCLE");
    expect(await refusalOf({ id: citrus, parentTermId: citrus })).toBe("CYCLE");
    expect(await refusalOf({ id: citrus, parentTermId: (await citrusQueue()).lemon })).toBe("INVALID");
    await move({ id: lime });
    await reject([lemon]);
    expect(await refusalOf({ id: lime })).toBe("STALE");
    expect(await refusalOf({ id: citrus, parentTermId: lemon })).toBe("STALE");
    await approveAll(graph);
    expect(await parentsIn(graph)).toMatchObject({ lime: "", "key lime": "lime" });
  });

  it("gives one tree in any order, one by one or several at a time", async () => {
    const orders = fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 });
    const property = fc.asyncProperty(orders, fc.integer({ min: 1, max: 4 }), async (order, step) => {
      const { shop, graph, answers } = await citrusQueue();
      const ids = shop.ids(...order.map((place) => answers[place]));
      for (let start = 0; start < ids.length; start += step) await approve(ids.slice(start, start + step));
      expect(await parentsIn(graph)).toMatchObject(NESTED);
    });
    await fc.assert(property, { ...SEEDED, numRuns: 6 });
  });

  it("commits nothing that was not approved, and takes the move back with an undo", async () => {
    const { graph, keyLime, citrus } = await citrusQueue();
    await approve([keyLime]);
    expect(await parentsIn(graph)).toEqual({ food: "", fruit: "food", agrume: "food", "key lime": "fruit" });
    expect((await pendingIn(graph)).find(({ label }) => label === "lime")).toMatchObject({
      parent: null,
      parentTerm: "citrus",
      termPath: ["citrus"],
    });

    const approval = await approve([citrus], { label: "Citrus fruit" });
    expect((await parentsIn(graph))["key lime"]).toBe("Citrus fruit");
    expect((await pendingIn(graph)).find(({ label }) => label === "lime")).toMatchObject({
      parent: { label: "Citrus fruit" },
      termPath: [],
    });
    expect((await approve([keyLime])).change).toBeNull();
    await undo(approval);
    expect((await parentsIn(graph))["key lime"]).toBe("fruit");
  });

  it("leaves a term where somebody has moved it in the meantime", async () => {
    const { graph, lime, citrus } = await citrusQueue();
    const { edges } = await api.commit("approveSuggestions", { ids: [lime] }, "edges { id child { id } }");
    await api.commit("moveConcept", { conceptId: edges[0].child.id, parentId: await api.conceptId(graph, "food") });
    await approve([citrus]);
    expect((await parentsIn(graph)).lime).toBe("food");
  });

  it("follows a term that turns out to be a synonym", async () => {
    const { shop, graph, lime, lemon } = await citrusQueue();
    await approve([lime]);
    await approve(shop.ids(shop.synonym("citrus", "agrume")));
    await approve([lemon]);
    expect(await parentsIn(graph)).toMatchObject({ lime: "agrume", lemon: "agrume" });
  });

  it.each(["rejected", "dismissed"])("places those under a %s term anew, until that is undone", async (how) => {
    const { shop, graph, answers, citrus } = await citrusQueue();
    await shop.queue(answers[3], shop.parent("lemon", "fruit", 0.2));
    const before = await pendingIn(graph);
    const decision = await (how === "rejected" ? reject([citrus]) : approve(shop.ids(shop.dismissal("citrus"))));
    const after = (await pendingIn(graph)).map(
      ({ label, parent, termPath, confidence }) => `${label} ${parent?.label ?? termPath} ${confidence}`,
    );
    expect(after.sort()).toEqual(["key lime lime 0.9", "lemon fruit 0.5", "lime fruit 0.3"]);
    await undo(decision);
    expect(await pendingIn(graph)).toEqual(before);
  });

  it("makes no cycle of two terms that are approved under each other", async () => {
    const { shop, graph, lime } = await citrusQueue();
    await approve([lime, ...shop.ids(shop.parent("citrus", "fruit", 0.1, above("lime")))]);
    expect(await parentsIn(graph)).toMatchObject({ lime: "citrus", citrus: "fruit" });
  });

  it("goes on in a graph that was restored from an archive", async () => {
    const { graph, keyLime } = await citrusQueue();
    await approve([keyLime]);
    const copy = await api.createGraph();
    succeeded(await api.import(copy, await api.export(graph, "archive"), { kind: "archive" }));
    await approveAll(copy);
    expect(await parentsIn(copy)).toMatchObject(NESTED);
  });
});

describe("nesting a list", () => {
  const TOOLS = ["Hand saws", "Saws", "Circular saws", "Hammers", "Claw hammers", "Sledge hammers"];

  it("builds a taxonomy in an empty graph, and does not repeat what was rejected", async () => {
    const graph = await api.createGraph();
    await nest(graph, [...TOOLS, "hand-saws"]);
    const circular = (await pendingIn(graph, "bestOnly: true")).find(({ label }) => label === "Circular saws");
    expect(circular.parentTerm).toBe("Saws");
    await reject([circular.id]);
    await nest(graph, [...TOOLS, "hand-saws"]);
    await approveAll(graph);
    const parents = await parentsIn(graph);
    expect(Object.keys(parents).sort()).toEqual(TOOLS.toSorted());
    expect(parents).toMatchObject({
      Saws: "",
      "Hand saws": "Saws",
      "Claw hammers": "Hammers",
    });
    expect(parents["Circular saws"]).not.toBe("Saws");
    expect((await api.graph(graph, "jobs { totalCount }")).jobs.totalCount).toBe(2);
  });

  it("puts no term at the top beside the one that it ends with", async () => {
    const graph = await api.createGraph();
    await nest(graph, ["Cheese", "Blue cheese", "Roquefort", "Bread", "Sourdough", "Yoghurt", "Pastries"]);
    const answers = (await pendingIn(graph)).filter(({ label }) => label === "Blue cheese");
    expect(answers.map(({ atTop }) => atTop)).not.toContain(true);
    expect(answers[0].parentTerm).toBe("Cheese");
  });

  it("hangs a branch from the graph, and still knows a term that is there", async () => {
    const graph = await api.createGraph(GROCERIES);
    await nest(graph, ["apple juice", "juice", "orange juice", "sardine", "Bananas"]);
    await approveAll(graph);
    const parents = await parentsIn(graph);
    expect(parents).toMatchObject({ juice: "drink", "orange juice": "juice", sardine: "fish" });
    expect(parents.Bananas).toBeUndefined();
  });

  it("says why an empty graph takes no list that is not nested", async () => {
    const job = await run("placeTerms", { graph: await api.createGraph(), terms: [{ label: "Saws" }] });
    expect(job).toMatchObject({ status: "FAILED", error: expect.stringMatching(/no concepts.*nested/) });
  });
});

describe("inserting a concept above others", () => {
  const KITCHEN = [
    "Frying Pans",
    "Sauce Pans",
    "Grill Pans",
    "Kettles",
    "Toasters",
    "Blenders",
    "Aprons",
    "Oven Gloves",
  ]
    .map((label) => `Home > Kitchen > ${label}`)
    .concat("Home > Garden > Rakes", "Home > Garden > Hoses")
    .join("\n");
  const PANS = ["Frying Pans", "Grill Pans", "Sauce Pans"];

  async function kitchen() {
    const graph = await api.createGraph();
    succeeded(await api.import(graph, KITCHEN, { filename: "paths.txt" }));
    return graph;
  }
  async function underKitchen(graph, label) {
    const { suggestions } = await api.ask(
      "suggestParents",
      { graph, label },
      "suggestions { id parent { id label } adopts { id label } }",
    );
    return suggestions.find(({ parent }) => parent.label === "Kitchen");
  }
  const childrenOf = async (graph, label) =>
    Object.entries(await parentsIn(graph))
      .flatMap(([child, parent]) => (parent === label ? child : []))
      .sort();

  it("names the children that belong under it, and moves only those that it is asked to", async () => {
    const graph = await kitchen();
    expect((await underKitchen(graph, "Microwaves")).adopts).toEqual([]);
    const { id, parent, adopts } = await underKitchen(graph, "Pans");
    expect(adopts.map(({ label }) => label).sort()).toEqual(PANS);

    const { userErrors } = await api.mutate("approveSuggestions", { ids: [id], adoptIds: [parent.id] });
    expect(userErrors).toMatchObject([{ code: "INVALID", field: ["input", "adoptIds", "0"] }]);
    await undo(await approve([id], { adopt: true }));
    await approve([id]);
    expect(await childrenOf(graph, "Pans")).toEqual([]);
    await approve([id], { adoptIds: [adopts[1].id] });
    expect(await childrenOf(graph, "Pans")).toEqual([adopts[1].label]);
    await approve([id], { adopt: true });
    expect(await childrenOf(graph, "Pans")).toEqual(PANS);
    expect((await approve([id], { adopt: true })).change).toBeNull();
  });

  it("finds a group among the children of a wide parent", async () => {
    const graph = await kitchen();
    succeeded(await run("suggestGroups", { graph }));
    expect((await pendingIn(graph)).find(({ label }) => label === "Pans").parent.label).toBe("Kitchen");
    await approveAll(graph, { adopt: true });
    expect(await childrenOf(graph, "Pans")).toEqual(PANS);
  });

  it("names a group whose labels share no word", async () => {
    const animals = "sparrow robin eagle pigeon crow salmon trout herring cod tuna".split(" ");
    const graph = await api.createGraph(
      ["id,parent,label", "animals,,animals", ...animals.map((one) => `${one},animals,${one}`)].join("\n"),
    );
    succeeded(await run("suggestGroups", { graph }));
    const birds = (await pendingIn(graph)).find(({ label }) => /bird/.test(label));
    const members = birds.adopts.map(({ label }) => label);
    expect(animals.slice(0, 5)).toEqual(expect.arrayContaining(members));
    expect(members).toEqual(expect.arrayContaining(["sparrow", "robin"]));
  });
});
