import { afterAll, beforeEach, describe, expect, it } from "vitest";
import { choosing, startChatServer } from "../support/chat-server.js";
import { succeeded } from "../support/client.js";
import { HOUSEWARES } from "../support/housewares.js";
import { useServer } from "../support/server.js";

const chat = await startChatServer();
afterAll(() => chat.close());
const api = useServer(chat.settings);

/** Made-up words, of which the local model can know nothing. */
const TRUTHS = {
  Zibbet: ["under", "Garden Tools"],
  Quorn: ["same", "Chandeliers"],
  Flumper: ["under", "Woks"],
  "Bread Futures": ["none"],
};
const PARENTS = Object.fromEntries(HOUSEWARES.split("\n").map((row) => row.split(",")));
const ANSWER = `id confidence type: __typename opinion { model reason }
  ... on ParentSuggestion { label target: parent { key } }
  ... on SynonymSuggestion { label target: concept { key } }
  ... on DismissalSuggestion { label }`;

function knowing(question) {
  const [relation, label] = TRUTHS[question.subject] ?? ["under", PARENTS[question.subject]];
  if (!question.options) return { gloss: "", names: [], broader: label ? [label] : [] };
  return relation === "none"
    ? { relation, option: null, sureness: "high" }
    : choosing(question, relation, label, "So.");
}

async function place(graph, labels = Object.keys(TRUTHS), more = {}) {
  const input = { graph, terms: labels.map((label) => ({ label })), ...more };
  const { job } = await api.commit("placeTerms", input, "job { id }");
  succeeded(await api.ended(job.id));
  const filter = `{ jobId: "${job.id}", bestOnly: true }`;
  const { reviewQueue } = await api.graph(graph, `reviewQueue(filter: ${filter}) { nodes { ${ANSWER} } }`);
  const { warnings } = await api.job(job.id, "... on SuggestionJob { warnings }");
  return { best: Object.fromEntries(reviewQueue.nodes.map((node) => [node.label, node])), warnings };
}

let graph;
beforeEach(async () => {
  Object.assign(chat, { reply: knowing, questions: [] });
  graph = await api.createGraph(HOUSEWARES);
});

describe("a list, with a language model", () => {
  it("gets the answers that the local model lacks, with their reasons", async () => {
    const { best, warnings } = await place(graph);
    expect(warnings).toEqual([]);
    const opinion = { model: "stand-in", reason: "So." };
    expect(best.Zibbet).toMatchObject({ type: "ParentSuggestion", target: { key: "Garden Tools" }, opinion });
    expect(best.Quorn).toMatchObject({ type: "SynonymSuggestion", target: { key: "Chandeliers" }, opinion });
    expect(best.Flumper).toMatchObject({ type: "ParentSuggestion", target: { key: "Woks" } });
    expect(best["Bread Futures"].type).toBe("DismissalSuggestion");
    for (const { confidence } of Object.values(best)) expect(confidence).toBeGreaterThan(0.9);
  });

  it("is not asked about what is sure, and its trial gives no answer away", async () => {
    await place(graph, ["Wine Glass", "Zibbet"]);
    expect(chat.questions.map(({ subject }) => subject)).not.toContain("Wine Glass");
    const trial = chat.questions.filter(({ subject }) => subject in PARENTS);
    expect(trial).toHaveLength(60);
    for (const { subject, options } of trial)
      expect(options.flatMap(({ label, children = [] }) => [label, ...children])).not.toContain(subject);
  });

  it("asks about a term that the local model dismisses, however surely", async () => {
    const labels = ["Car Insurance", "New In"];
    await place(graph, labels);
    expect(chat.questions.map(({ subject }) => subject)).toEqual(expect.arrayContaining(labels));
  });

  it("is not tried on a name that two concepts share", async () => {
    await place(await api.createGraph(`${HOUSEWARES}\nother-rakes,Cleaning,Rakes`));
    expect(chat.questions.map(({ subject }) => subject)).not.toContain("Rakes");
  });

  it("is not changed by a judge that is always sure of the last option", async () => {
    const { best: alone } = await place(graph, undefined, { maxRequests: 0 });
    chat.reply = ({ options }) => ({ relation: "under", option: options?.at(-1).id, sureness: "high" });
    const { best, warnings } = await place(graph);
    expect(best).toEqual(alone);
    expect(warnings).toEqual([expect.stringContaining("has not shown that it adds")]);
  });

  it("keeps people's rejections, and trusts the judge less for them", async () => {
    const labels = Array.from({ length: 20 }, (_, place) => `Zibbet ${"bcdfghjklmnpqrstvwxz"[place].repeat(6)}`);
    chat.reply = (question) =>
      knowing(labels.includes(question.subject) ? { ...question, subject: "Quorn" } : question);
    const before = (await place(graph, [...labels, "Flumper"])).best;
    await api.commit("rejectSuggestions", { ids: labels.map((label) => before[label].id) });
    const { best } = await place(graph, [labels[0], "Flumper"]);
    expect(best[labels[0]]).not.toMatchObject({ type: "SynonymSuggestion", target: { key: "Chandeliers" } });
    expect(best.Flumper.confidence).toBeLessThan(before.Flumper.confidence - 0.1);
  });
});

describe("suggestParents", () => {
  const RANKING = "warnings novelty suggestions { confidence parent { key } opinion { reason } }";
  const ask = (input) => api.ask("suggestParents", { graph, limit: 1, ...input }, RANKING);

  it("asks the language model only when it is told to", async () => {
    await ask({ label: "Zibbet" });
    expect(chat.questions).toEqual([]);
    const { suggestions, novelty } = await ask({ label: "Zibbet", judge: true });
    expect(suggestions).toMatchObject([{ parent: { key: "Garden Tools" }, opinion: { reason: "So." } }]);
    expect(novelty).toBeGreaterThan(0.9);
  });

  it("makes no parent in a branch surer because the right one is outside it", async () => {
    const subtreeId = await api.conceptId(graph, "Bedding");
    const [{ parent, confidence }] = (await ask({ label: "Zibbet", judge: true, subtreeId })).suggestions;
    expect([parent.key, PARENTS[parent.key]]).toContain("Bedding");
    expect(confidence).toBeLessThan(0.1);
  });

  it("keeps the local answer, and says why, when the reply is of no use", async () => {
    chat.reply = (question) => (question.subject === "Zibbet" ? "I would rather not say." : knowing(question));
    const { warnings, ...ranking } = await ask({ label: "Zibbet", judge: true });
    expect(await ask({ label: "Zibbet" })).toMatchObject(ranking);
    expect(warnings).toEqual([expect.stringContaining("no answer to 2 questions")]);
  });
});
