// The default ranker on a list as people word it. The taxonomy and the list are model-written and model-labelled, by a
// model that had not seen the product, and no weights were learnt from them.
import { readFileSync } from "node:fs";
import { beforeAll, expect, it } from "vitest";
import { mean } from "../../src/common/collections.js";
import { succeeded } from "../support/client.js";
import { useServer } from "../support/server.js";

const api = useServer({ TAXOGRAFT_STRONG_ENCODER: undefined });
const read = (name) => readFileSync(new URL(`worded/${name}`, import.meta.url), "utf8");
const TERMS = read("answers.jsonl")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const ANSWER_FOR = { new: "ParentSuggestion", duplicate: "SynonymSuggestion", foreign: "DismissalSuggestion" };
const ANSWER = `type: __typename confidence
  ... on ParentSuggestion { label target: parent { label } }
  ... on SynonymSuggestion { label target: concept { label } }
  ... on DismissalSuggestion { label }`;

let graph;
beforeAll(async () => {
  graph = await api.createGraph(read("taxonomy.csv"));
  await api.train(graph, "PARENT_RANKER");
});

const ask = (input) =>
  api.ask(
    "suggestParents",
    { graph, ...input },
    "novelty suggestions { confidence parent { label } } synonyms { concept { label } }",
  );

function isRight({ type, label, target }) {
  const { is, labels } = TERMS.find((term) => term.label === label);
  return type === ANSWER_FOR[is] && (is === "foreign" || labels.includes(target.label));
}

it("delivers the precision that a bulk approval promises", async () => {
  const { job } = await api.commit("placeTerms", { graph, terms: TERMS.map(({ label }) => ({ label })) }, "job { id }");
  succeeded(await api.ended(job.id));
  const { reviewQueue, approvalPreview } = await api.graph(
    graph,
    `reviewQueue(first: 200, filter: { jobId: "${job.id}", bestOnly: true }) { nodes { ${ANSWER} } }
    approvalPreview(filter: { jobId: "${job.id}", minConfidence: 0.8 }) { count expectedPrecision }`,
  );
  const precisionOf = (answers) => mean(answers.map((answer) => Number(isRight(answer))));
  expect(precisionOf(reviewQueue.nodes)).toBeGreaterThan(0.5);
  expect(approvalPreview.count).toBeGreaterThan(TERMS.length / 5);
  const delivered = precisionOf(reviewQueue.nodes.filter(({ confidence }) => confidence >= 0.8));
  expect(delivered).toBeGreaterThan(approvalPreview.expectedPrecision - 0.08);
});

it("puts a finer kind under a leaf", async () => {
  const [best] = (await ask({ label: "Velvet Corner Sofas" })).suggestions;
  expect(best.parent.label).toBe("Corner Sofas");
});

it("takes another word for a concept as that concept", async () => {
  const { novelty, synonyms } = await ask({ label: "Couches" });
  expect(synonyms[0].concept.label).toBe("Sofas");
  expect(novelty).toBeLessThan(0.5);
});

it("lets a term's own path decide between two readings", async () => {
  const shareOf = async (branch, path) => {
    const { suggestions } = await ask({ label: "Spares", path, limit: 30 });
    return suggestions
      .filter(({ parent }) => branch.test(parent.label))
      .reduce((all, { confidence }) => all + confidence, 0);
  };
  expect(await shareOf(/Light|Lamp/, "Home > Lights")).toBeGreaterThan(
    2 * (await shareOf(/Light|Lamp/, "Home > Beds")),
  );
});

it("promises nothing for a language that was not measured", async () => {
  const german = await api.createGraph("id,parent,label\nobst,,Obst\napfel,obst,Apfel\nauto,,Auto", "de");
  const { job } = await api.commit("placeTerms", { graph: german, terms: [{ label: "Birne" }] }, "job { id }");
  succeeded(await api.ended(job.id));
  const { approvalPreview } = await api.graph(
    german,
    `approvalPreview(filter: { minConfidence: 0, jobId: "${job.id}" }) { count expectedPrecision }`,
  );
  expect(approvalPreview).toEqual({ count: 1, expectedPrecision: null });
});
