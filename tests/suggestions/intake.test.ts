import { beforeAll, describe, expect, it } from "vitest";
import { mean } from "../../src/common/collections.js";
import { succeeded } from "../support/client.js";
import { GROCERIES, QUICK_TRAINING } from "../support/groceries.js";
import { HOUSEWARES } from "../support/housewares.js";
import { useServer } from "../support/server.js";

const api = useServer();
const ANSWER = `id confidence type: __typename
  ... on ParentSuggestion { label spellings target: parent { key } }
  ... on SynonymSuggestion { label target: concept { key } }
  ... on DismissalSuggestion { label }`;
const NEW = {
  "Champagne Flutes": "Drinkware",
  "Muffin Pans": "Bakeware",
  Lanterns: "Lighting",
  Shovels: "Garden Tools",
};
const RESPELT = {
  "Wine Glass": "Wine Glasses",
  "Tea Pots": "Teapots",
  "Cieling Lights": "Ceiling Lights",
  "Salt and Pepper Mills": "Salt & Pepper Mills",
  "Knife, Bread": "Bread Knives",
};
const FOREIGN = ["Car Insurance", "Violins", "Antibiotics", "Motorcycle Tyres"];

/** Each term's best answer, by label. */
async function place(graph, terms) {
  const input = { graph, terms: terms.map((term) => (typeof term === "string" ? { label: term } : term)) };
  const { job } = await api.commit("placeTerms", input, "job { id }");
  succeeded(await api.ended(job.id));
  const filter = `{ jobId: "${job.id}", bestOnly: true }`;
  const { reviewQueue } = await api.graph(graph, `reviewQueue(filter: ${filter}) { nodes { ${ANSWER} } }`);
  return Object.fromEntries(reviewQueue.nodes.map((node) => [node.label, node]));
}

const RANKING = `novelty suggestions { likelyDuplicates { key } } synonyms { id confidence label target: concept { key } } dismissal { id confidence }`;
const ask = (graph, input) => api.ask("suggestParents", { graph, limit: 1, ...input }, RANKING);

describe.each(["untrained", "trained"])("a list of terms, on a graph that is %s", (state) => {
  let graph;
  beforeAll(async () => {
    graph = await api.createGraph(HOUSEWARES);
    if (state === "trained") await api.train(graph, "PARENT_RANKER", QUICK_TRAINING);
  });

  it("is sorted into new, already there and not ours", async () => {
    const best = await place(graph, [...Object.keys(NEW), ...Object.keys(RESPELT), ...FOREIGN]);
    for (const [label, key] of Object.entries(RESPELT))
      expect(best[label]).toMatchObject({ type: "SynonymSuggestion", target: { key } });
    for (const label of Object.keys(NEW)) expect(best[label].type, label).toBe("ParentSuggestion");
    for (const label of FOREIGN) expect(best[label].type, label).toBe("DismissalSuggestion");

    const { approvalPreview } = await api.graph(
      graph,
      "approvalPreview(filter: { minConfidence: 0 }) { expectedPrecision }",
    );
    expect(approvalPreview.expectedPrecision).toBeCloseTo(
      mean(Object.values(best).map(({ confidence }) => confidence)),
    );
  });

  it("doubts a term less in a list that is otherwise all new", async () => {
    const confidenceAmong = async (others) => {
      await place(graph, [...others, "Doormats"]);
      const { reviewQueue } = await api.graph(graph, `reviewQueue(filter: { kind: PARENT }) { nodes { ${ANSWER} } }`);
      return reviewQueue.nodes.find(({ label }) => label === "Doormats").confidence;
    };
    expect(await confidenceAmong(Object.keys(NEW))).toBeGreaterThan(await confidenceAmong(FOREIGN));
  });

  it("takes a known name with an unknown qualifier for new", async () => {
    const qualified = ["Bamboo Mixing Bowls", "Hammered Copper Saucepans", "Vintage Moroccan Floor Lamps"];
    const best = await place(graph, [...qualified, ...FOREIGN]);
    for (const label of qualified) expect(best[label].type, label).toBe("ParentSuggestion");
  });

  it("gives one term all three answers", async () => {
    const { novelty, suggestions, synonyms, dismissal } = await ask(graph, { label: "Tea Pots" });
    expect(synonyms[0]).toMatchObject({ label: "Tea Pots", target: { key: "Teapots" } });
    expect(suggestions[0].likelyDuplicates).toEqual([{ key: "Teapots" }]);
    expect(novelty).toBeLessThan(0.1);
    expect(novelty + synonyms[0].confidence + dismissal.confidence).toBeCloseTo(1, 1);
  });

  it("only places a concept that the graph has", async () => {
    const ranking = await ask(graph, { conceptId: await api.conceptId(graph, "Teapots") });
    expect(ranking).toMatchObject({ novelty: 1, synonyms: [], dismissal: null });
  });
});

it("makes one concept of a new term's spellings, and knows them all afterwards", async () => {
  const graph = await api.createGraph(HOUSEWARES);
  const best = await place(graph, ["Muffin Pans", "muffin pan", "Muffin-Pans", "Muffin Pans"]);
  expect(Object.values(best)).toMatchObject([{ label: "Muffin Pans", spellings: ["muffin pan", "Muffin-Pans"] }]);
  const before = await api.graph(graph);
  await api.commit("approveAbove", { graph, filter: { minConfidence: 0 } });
  expect((await api.graph(graph)).conceptCount).toBe(before.conceptCount + 1);
  expect((await place(graph, ["muffinpan"])).muffinpan.type).toBe("SynonymSuggestion");
});

it("keeps two terms apart whose definitions differ", async () => {
  const terms = [
    { label: "Spatulas", definition: "For turning food in a pan." },
    { label: "Spatula", definition: "For spreading plaster." },
  ];
  expect(Object.keys(await place(await api.createGraph(HOUSEWARES), terms))).toHaveLength(2);
});

it("follows synonyms and removals without training, and drops an answer that was rejected", async () => {
  const graph = await api.createGraph(HOUSEWARES);
  const conceptId = await api.conceptId(graph, "Duvets");
  expect((await ask(graph, { label: "Doonas" })).novelty).toBeGreaterThan(0.1);
  await api.commit("updateConcept", { conceptId, addSynonyms: ["Doona"] });
  const { synonyms, dismissal } = await ask(graph, { label: "Doonas" });
  expect(synonyms).toMatchObject([{ target: { key: "Duvets" } }]);
  await api.commit("rejectSuggestions", { ids: [synonyms[0].id, dismissal.id] });
  const after = await ask(graph, { label: "Doonas" });
  expect([after.synonyms.filter(({ target }) => target.key === "Duvets"), after.dismissal]).toEqual([[], null]);
  await api.commit("deprecateConcept", { conceptId });
  expect((await ask(graph, { label: "Duvet" })).synonyms.map(({ target }) => target.key)).not.toContain("Duvets");
});

it("learns from dismissals in the next training", async () => {
  const graph = await api.createGraph(HOUSEWARES);
  const doubt = async () => {
    await api.train(graph, "PARENT_RANKER", { parentRanker: { reranker: false, maxEpochs: 1 } });
    return (await ask(graph, { label: "Dog Bowls" })).dismissal.confidence;
  };
  const before = await doubt();
  const pets = [
    "Dog Food Bowls",
    "Cat Bowls",
    "Pet Bowls",
    "Dog Beds",
    "Dog Blankets",
    "Cat Beds",
    "Pet Blankets",
    "Dog Water Bowls",
  ];
  const rankings = await Promise.all(pets.map((label) => ask(graph, { label })));
  await api.commit("approveSuggestions", { ids: rankings.map(({ dismissal }) => dismissal.id) });
  expect(await doubt()).toBeGreaterThan(2 * before);
});

it("does not call a term foreign to a graph that has next to nothing", async () => {
  const graph = await api.createGraph("id,parent,label\nhome,,Home\nkitchen,home,Kitchen");
  expect((await ask(graph, { label: "Bath Towels" })).dismissal.confidence).toBeLessThan(0.3);
});

it("learns from the graph's synonyms which words stand for each other", async () => {
  const asSynonym = async (graph) =>
    (await ask(graph, { label: "Pot Toppers" })).synonyms.find(({ target }) => target.key === "Pot Lids")?.confidence ??
    0;
  const lids = ["Jar", "Bin", "Mug", "Wok", "Bucket"].map((thing) => `${thing} Lids`);
  const graphWith = (synonymOf) =>
    api.createGraph(
      [
        "id,parent,label,synonyms",
        ...HOUSEWARES.split("\n")
          .slice(1)
          .map((row) => `${row},`),
        ...lids.map((label) => `${label},Home,${label},${synonymOf(label)}`),
      ].join("\n"),
    );
  const plain = await asSynonym(await graphWith((label) => label.replace("Lids", "Covers")));
  const reworded = await asSynonym(await graphWith((label) => label.replace("Lids", "Toppers")));
  expect(reworded).toBeGreaterThan(Math.max(0.2, 1.5 * plain));
});

it("takes no name with another number, letter or symbol for the same", async () => {
  const siblings = { "C#": "C++", "A4 Paper": "A3 Paper", "Vitamin B": "Vitamin K", "Windows 10": "Windows 11" };
  const rows = [...Object.keys(siblings), "Java", "Python", "Pens"].map((label) => `${label},Home,${label}`);
  const graph = await api.createGraph([HOUSEWARES, ...rows].join("\n"));
  for (const [known, label] of Object.entries(siblings))
    expect(
      (await ask(graph, { label })).synonyms.map(({ target }) => target.key),
      label,
    ).not.toContain(known);
  expect((await ask(graph, { label: "paper, a4" })).synonyms[0].target.key).toBe("A4 Paper");
});

it("takes no word for another's synonym on the strength of a rare sense", async () => {
  const { novelty } = await ask(await api.createGraph(GROCERIES), { label: "apricot" });
  expect(novelty).toBeGreaterThan(0.5);
});
