import { expect, it } from "vitest";
import { ATLAS_ENTITIES, CLASSES } from "../support/atlas.js";
import { readCase } from "../support/cases.js";
import { succeeded } from "../support/client.js";
import { GROCERIES, QUICK_TRAINING } from "../support/groceries.js";
import { useServer } from "../support/server.js";

const api = useServer();
const TERMS = ["apricot", "sardine", "garlic", "espresso"].map((label) => ({ label }));
const NODE = `id confidence rivals { __typename id } review { status reason decidedBy decidedAt }
  ... on ParentSuggestion { label parent { key } replacesParent { key } }
  ... on SynonymSuggestion { label }
  ... on DismissalSuggestion { label }
  ... on ConceptSuggestion { span { text } }
  ... on MemberSuggestion { name }`;

async function queue(graph, filter, { order, first, after } = {}) {
  const query = `query ($graph: String!, $filter: QueueFilter, $order: QueueOrder! = SUREST_FIRST, $first: Int! = 50, $after: String) {
    graph(key: $graph) { reviewQueue(filter: $filter, order: $order, first: $first, after: $after) {
      totalCount pageInfo { hasNextPage endCursor } nodes { ${NODE} } } } }`;
  return (await api.query(query, { graph, filter, order, first, after })).reviewQueue;
}

const otherParents = ({ rivals }) => rivals.filter(({ __typename }) => __typename === "ParentSuggestion");

async function runJob(name, input) {
  return succeeded(await api.ended((await api.commit(name, input, "job { id }")).job.id));
}

async function withTerms(terms = TERMS, more = {}) {
  const graph = await api.createGraph(GROCERIES);
  const job = await runJob("placeTerms", { graph, terms, ...more });
  const best = Object.fromEntries((await queue(graph, { bestOnly: true })).nodes.map((node) => [node.label, node]));
  return { graph, job, best };
}

it("queues each term's answers together, and filters", async () => {
  const { graph, job, best } = await withTerms();
  const { nodes } = await queue(graph, { kind: "PARENT" });
  expect(nodes.map(({ label }) => label)).toEqual(Object.keys(best).flatMap((label) => [label, label, label]));
  expect(otherParents(nodes[0])).toHaveLength(2);

  const count = async (filter) => (await queue(graph, filter)).totalCount;
  expect([
    await count({ jobId: job.id }),
    await count({ kind: "MEMBER" }),
    await count({ status: "APPROVED" }),
  ]).toEqual([job.suggestionCount, 0, 0]);
  expect(await count({ minConfidence: nodes[3].confidence, bestOnly: true })).toBe(2);
  const underFish = await queue(graph, { subtreeId: await api.conceptId(graph, "fish"), bestOnly: true });
  expect(underFish.nodes.map(({ label }) => label)).toEqual(["sardine"]);
  await runJob("placeTerms", { graph, terms: TERMS });
  expect(await count()).toBe(job.suggestionCount);
});

it("settles a term's alternatives with one approval, and records who decided", async () => {
  const { graph, job, best } = await withTerms();
  const { change } = await api
    .as("Ann")
    .commit("approveSuggestions", { ids: [best.apricot.id] }, "change { id suggestions { totalCount } }");
  const reviews = (await queue(graph, { status: null })).nodes
    .filter(({ label }) => label === "apricot")
    .map(({ review }) => review);
  expect(change.suggestions.totalCount).toBe(reviews.length);
  expect(reviews.map(({ status }) => status).join()).toMatch(/^APPROVED(,SUPERSEDED){2,}$/);
  expect(reviews[0]).toMatchObject({ decidedBy: "Ann", decidedAt: expect.any(String) });
  await api.commit("undoChange", { changeId: change.id });
  expect((await queue(graph)).totalCount).toBe(job.suggestionCount);
});

it("approves with another parent and label", async () => {
  const { graph, best } = await withTerms();
  const input = { ids: [best.apricot.id], parentId: await api.conceptId(graph, "wine"), label: "Apricot wine" };
  const { edges } = await api.commit("approveSuggestions", input, "edges { origin parent { key } child { label } }");
  expect(edges).toEqual([{ origin: "EDITED", parent: { key: "wine" }, child: { label: "Apricot wine" } }]);
  expect((await queue(graph, { kind: "PARENT" })).totalCount).toBe(9);
  expect((await api.commit("approveSuggestions", input, "change { id }")).change).toBeNull();
});

it("rejects with a reason, and reopens", async () => {
  const { graph, best } = await withTerms();
  const ids = [best.apricot.id];
  await api.commit("rejectSuggestions", { ids, reason: "a colour" });
  expect((await queue(graph, { status: "REJECTED" })).nodes).toMatchObject([
    { id: ids[0], review: { reason: "a colour" } },
  ]);
  const apricotsIn = async (filter) => (await queue(graph, filter)).nodes.filter(({ label }) => label === "apricot");
  const [runnerUp] = (await apricotsIn()).toSorted((a, b) => b.confidence - a.confidence);
  expect(await apricotsIn({ bestOnly: true })).toEqual([runnerUp]);
  await api.commit("reopenSuggestions", { ids });
  expect((await queue(graph, { kind: "PARENT" })).totalCount).toBe(12);
  await api.commit("approveSuggestions", { ids });
  expect((await api.mutate("reopenSuggestions", { ids })).userErrors[0].code).toBe("CONFLICT");
});

it("approves all above a confidence, as previewed, in one change that can be undone", async () => {
  const { graph, best } = await withTerms();
  const filter = { minConfidence: Object.values(best)[2].confidence };
  const { approvalPreview } = await api.graph(
    graph,
    `approvalPreview(filter: { minConfidence: ${filter.minConfidence} }) { count }`,
  );
  expect(approvalPreview.count).toBe(3);
  expect((await api.mutate("approveAbove", { graph, filter, expectedCount: 2 })).userErrors[0].code).toBe("CONFLICT");
  const { approvedCount, change } = await api.commit(
    "approveAbove",
    { graph, filter, expectedCount: 3 },
    "approvedCount change { id }",
  );
  expect([approvedCount, (await api.graph(graph)).conceptCount]).toEqual([3, 47]);
  await api.commit("undoChange", { changeId: change.id });
  expect((await api.graph(graph)).conceptCount).toBe(44);
});

it("says why a suggestion is stale, and commits the others", async () => {
  const { graph, best } = await withTerms();
  const conceptId = await api.conceptId(graph, best.sardine.parent.key);
  await api.commit("mergeConcept", { conceptId, intoId: await api.conceptId(graph, "leek") });
  const { edges, userErrors } = await api.mutate(
    "approveSuggestions",
    { ids: [best.apricot.id, best.sardine.id] },
    "edges { id }",
  );
  expect(edges).toHaveLength(1);
  expect(userErrors).toEqual([
    { code: "STALE", message: expect.stringMatching(/replaced by "leek"/), field: ["input", "ids", "1"] },
  ]);
});

it.each(["SUREST_FIRST", "OLDEST_FIRST"])("cursor-ties: pages %s while each page is approved", async (order) => {
  const { pageSize, suggestions } = readCase("cursor-ties", "input.json");
  const { graph } = await withTerms(
    suggestions.map(({ key }) => ({ label: key })),
    { alternatives: 1 },
  );
  for (const { key, score } of suggestions) {
    await api.services.db.suggestion.updateMany({
      where: { folded: key },
      data: { confidence: score, priority: score },
    });
  }
  const pages = [];
  for (let page; page?.pageInfo.hasNextPage ?? true;) {
    page = await queue(graph, { kind: "PARENT" }, { order, first: pageSize, after: page?.pageInfo.endCursor });
    pages.push(page.nodes.map(({ label }) => label));
    await api.commit("approveSuggestions", { ids: page.nodes.map(({ id }) => id) });
  }
  expect(pages.map(({ length }) => length)).toEqual([2, 2, 2, 1]);
  expect(pages.flat().sort()).toEqual(suggestions.map(({ key }) => key));
  expect([pages[0][0], pages[3][0]]).toEqual(["s1", "s7"]);
});

it("extracts in bulk, and approving a new concept queues its placement", async () => {
  const graph = await api.createGraph(GROCERIES);
  await api.importLines(graph, "entities", [
    { name: "Guinness", description: "Guinness is a dry stout from Dublin." },
    { name: "Bare" },
  ]);
  await runJob("extractFromEntities", { graph });
  const stout = (await queue(graph, { kind: "CONCEPT" })).nodes.find(({ span }) => span.text === "stout");
  await api.commit("approveSuggestions", { ids: [stout.id] });
  await expect
    .poll(async () => (await queue(graph, { kind: "PARENT", bestOnly: true })).nodes)
    .toMatchObject([{ label: "stout" }]);
});

it("expands concepts in bulk, and passes over one with no entities", async () => {
  const graph = await api.createGraph("id,label\nstate,state\nempty,empty");
  await api.importLines(
    graph,
    "entities",
    ATLAS_ENTITIES.map((entity, index) => ({ ...entity, concepts: index < 3 ? ["state"] : [] })),
  );
  const conceptIds = [await api.conceptId(graph, "state"), await api.conceptId(graph, "empty")];
  const job = await runJob("expandConcepts", { graph, conceptIds, limit: 3 });
  expect(job).toMatchObject({ suggestionCount: 3, warnings: [expect.stringMatching(/"empty" has no entities/)] });
  expect(CLASSES.states).toEqual(expect.arrayContaining((await queue(graph)).nodes.map(({ name }) => name)));
});

it("stores nothing of a cancelled job, and names a bad term", async () => {
  const graph = await api.createGraph(GROCERIES);
  const terms = Array.from({ length: 20_000 }, (_, index) => ({ label: `term ${index}` }));
  const { job } = await api.commit("placeTerms", { graph, terms }, "job { id }");
  await expect.poll(async () => (await api.job(job.id)).progress).toBeGreaterThan(0);
  await api.commit("cancelJob", { jobId: job.id });
  await runJob("placeTerms", { graph, terms: [{ label: "apricot" }] });
  expect((await queue(graph, { bestOnly: true })).totalCount).toBe(1);
  const { userErrors } = await api.mutate("placeTerms", { graph, terms: [{ label: "apricot" }, { label: " " }] });
  expect(userErrors[0].field).toEqual(["input", "terms", "1", "label"]);
});

it("lists model versions with their drift, and switches back", async () => {
  const { graph } = await withTerms();
  const [placement] = (await queue(graph, { kind: "PARENT" })).nodes;
  const { model: first } = await api.train(graph, "PARENT_RANKER", QUICK_TRAINING);
  await api.commit("rejectSuggestions", { ids: [otherParents(placement)[0].id] });
  await api.commit("approveSuggestions", { ids: [placement.id] });
  await api.train(graph, "PARENT_RANKER", QUICK_TRAINING);
  await api.commit("activateModel", { modelId: first.id });
  expect(
    (await api.graph(graph, "models { nodes { version active drift { changes concepts decisions } } }")).models.nodes,
  ).toEqual([
    { version: 2, active: false, drift: { changes: 0, concepts: 0, decisions: 0 } },
    { version: 1, active: true, drift: { changes: 2, concepts: 2, decisions: 2 } },
  ]);
  expect((await api.ask("suggestParents", { graph, label: "fig" }, "model { id }")).model.id).toBe(first.id);
});
