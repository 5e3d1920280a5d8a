import { describe, expect, it } from "vitest";
import { range } from "../../src/common/collections.js";
import { confidenceOf, sharesOfList } from "../../src/ml/parents/matcher/causes.js";
import { groceryQueue } from "../support/queued.js";
import { useServer } from "../support/server.js";

const api = useServer();

const ANSWER = "id confidence ... on ParentSuggestion { label } ... on SynonymSuggestion { label }";
const PREVIEW = "count expectedPrecision leastPrecision checked undecided unsampled";
const idsOf = (answers) => answers.map(({ id }) => id);
const approve = (answers, more) => api.commit("approveSuggestions", { ids: idsOf(answers), ...more }, "change { id }");
const reject = (answers) => api.commit("rejectSuggestions", { ids: idsOf(answers) }, "change { id }");
const undo = ({ change }) => api.commit("undoChange", { changeId: change.id });

async function draw(graph, filter, size) {
  return (await api.commit("startSpotCheck", { graph, filter, size }, `suggestions { ${ANSWER} }`)).suggestions;
}

async function preview(graph, filter, precision) {
  const query = `query ($graph: String!, $filter: QueueFilter!, $precision: Float) {
    graph(key: $graph) { approvalPreview(filter: $filter, precision: $precision) { ${PREVIEW} } } }`;
  return (await api.query(query, { graph, filter, precision })).approvalPreview;
}

async function page(graph, filter, first = 1000, after) {
  const query = `query ($graph: String!, $filter: QueueFilter, $first: Int!, $after: String) { graph(key: $graph) {
    reviewQueue(filter: $filter, first: $first, after: $after) { nodes { __typename ${ANSWER} rivals { id confidence } } pageInfo { endCursor } } } }`;
  return (await api.query(query, { graph, filter, first, after })).reviewQueue;
}
const queue = async (graph, filter) => (await page(graph, filter)).nodes;

/** Terms with a best answer from 0.95 down to 0.85, and a runner-up each. */
async function sureJob(size, more = {}) {
  const shop = await groceryQueue(api);
  const answers = range(size).flatMap((index) => [
    { ...shop.parent(`Term ${index}`, "fruit", 0.95 - (0.1 * index) / size), ...more },
    { ...shop.parent(`Term ${index}`, "vegetable", 0.02), ...more },
  ]);
  const jobId = await shop.queueJob(answers);
  return { shop, graph: shop.graph, jobId, above: { jobId, minConfidence: 0.8 } };
}

describe("a spot check", () => {
  it("draws best answers, can be resumed and added to, and changes nothing in the graph", async () => {
    const { graph, jobId, above } = await sureJob(40);
    const { revision } = await api.graph(graph);
    const drawn = [...(await draw(graph, { jobId }, 15)), ...(await draw(graph, { jobId }, 15))];
    expect(new Set(idsOf(drawn)).size).toBe(30);
    expect(drawn.every(({ confidence }) => confidence > 0.8)).toBe(true);
    expect(idsOf(await queue(graph, { inSpotCheck: true })).sort()).toEqual(idsOf(drawn).sort());
    expect(await preview(graph, above)).toMatchObject({ count: 40, checked: 0, undecided: 30, leastPrecision: null });
    expect(await api.graph(graph)).toMatchObject({ revision });
    expect(await draw(graph, { jobId }, 30)).toHaveLength(10);
  });

  it("refuses what it cannot draw, and a precision that nothing has measured", async () => {
    const { graph, jobId } = await sureJob(2);
    const refusal = async (name, input) => (await api.mutate(name, { graph, ...input })).userErrors[0].message;
    expect(await refusal("startSpotCheck", { filter: { jobId }, size: 0 })).toMatch("size must be from 1 to 500");
    expect(await refusal("startSpotCheck", { filter: { kind: "MEMBER" } })).toMatch("selects no pending");
    expect(await refusal("approveAbove", { filter: { jobId }, precision: 0.9 })).toMatch("No spot check");
    expect(await refusal("approveAbove", { filter: { jobId }, precision: 95 })).toMatch("precision must be from");
    await draw(graph, { jobId }, 2);
    expect(await refusal("startSpotCheck", { filter: { jobId } })).toMatch("drawn already");
    expect(await refusal("startSpotCheck", { filter: { inSpotCheck: true } })).toMatch("from a sample");
  });

  it("approves as many as possible at a precision", async () => {
    const { graph, jobId, above } = await sureJob(300);
    await approve(await draw(graph, { jobId }, 80));
    const measured = await preview(graph, above);
    expect(measured).toMatchObject({ count: 220, checked: 80, undecided: 0, unsampled: 0 });
    expect(measured.leastPrecision).toBeGreaterThanOrEqual(0.95);
    expect(measured.expectedPrecision).toBeGreaterThanOrEqual(measured.leastPrecision);
    expect(await preview(graph, { jobId }, 0.99)).toMatchObject({ count: 0, checked: 80, leastPrecision: null });
    const input = { graph, filter: { jobId }, precision: 0.95, expectedCount: 220 };
    expect(await api.commit("approveAbove", input, "approvedCount")).toMatchObject({ approvedCount: 220 });
  });

  it("stops short of the answers that the sample found wrong", async () => {
    const { graph, jobId } = await sureJob(300);
    const isRight = ({ label }) => Number(label.split(" ")[1]) < 200;
    const drawn = await draw(graph, { jobId }, 200);
    await approve(drawn.filter(isRight));
    await reject(drawn.filter((answer) => !isRight(answer)));
    const { count, leastPrecision } = await preview(graph, { jobId }, 0.85);
    expect(leastPrecision).toBeGreaterThanOrEqual(0.85);
    expect(count).toBeGreaterThan(40);
    expect(count).toBeLessThan(100);
  });

  it("takes back the promise of a model that is wrong, until the decisions are undone or reopened", async () => {
    const { graph, jobId, above } = await sureJob(100);
    const before = await queue(graph, { jobId });
    const drawn = await draw(graph, { jobId }, 30);
    const rejection = await reject(drawn);
    expect(await preview(graph, above)).toMatchObject({ count: 0 });
    expect(await preview(graph, { jobId, minConfidence: 0 })).toMatchObject({ count: 100, checked: 30, unsampled: 30 });
    await undo(rejection);
    expect(await queue(graph, { jobId })).toEqual(before);
    await reject(drawn);
    await api.commit("reopenSuggestions", { ids: idsOf(drawn) });
    expect(await queue(graph, { jobId })).toEqual(before);
    expect(await preview(graph, above)).toMatchObject({ checked: 0 });
  });

  it("counts an overruled answer as wrong, and a skipped one as no better", async () => {
    const { graph, jobId } = await sureJob(100);
    const drawn = await draw(graph, { jobId }, 40);
    const [hard] = drawn;
    await approve(drawn.slice(1));
    const figures = () => preview(graph, { jobId, minConfidence: 0.3 });
    const after = async (decision) => {
      const result = await figures();
      await undo(decision);
      return result;
    };
    const skipped = await figures();
    const right = await after(await approve([hard]));
    const wrong = await after(await reject([hard]));
    expect(skipped).toMatchObject({ checked: 39, undecided: 1 });
    expect(skipped.leastPrecision).toBeLessThanOrEqual(wrong.leastPrecision);
    expect(wrong.leastPrecision).toBeLessThanOrEqual(right.leastPrecision);
    expect(wrong.expectedPrecision).toBeLessThan(right.expectedPrecision);
    const { rivals } = (await queue(graph, { inSpotCheck: true }))[0];
    expect(await after(await approve(rivals))).toEqual(wrong);
    expect(await after(await approve([hard], { parentId: await api.conceptId(graph, "potato") }))).toEqual(wrong);
  });

  it("learns nothing from bulk approvals, or from answers that the reviewer picked", async () => {
    const { graph, jobId, above } = await sureJob(100);
    await draw(graph, { jobId }, 20);
    const drawn = new Set(idsOf(await queue(graph, { inSpotCheck: true })));
    await approve((await queue(graph, above)).filter(({ id }) => !drawn.has(id)).slice(0, 30));
    await api.commit("approveAbove", { graph, filter: { jobId, minConfidence: 0.87 } });
    expect(await preview(graph, above)).toMatchObject({ checked: 0, leastPrecision: null });
  });

  it("says nothing of another job", async () => {
    const { shop, graph, jobId } = await sureJob(50);
    const other = await shop.queueJob(range(50).map((index) => shop.dismissal(`Tool ${index}`, 0.9)));
    await approve(await draw(graph, { jobId }, 40));
    expect(await preview(graph, { jobId: other, minConfidence: 0 })).toMatchObject({
      checked: 0,
      leastPrecision: null,
      expectedPrecision: expect.closeTo(0.9),
    });
    const both = await preview(graph, { minConfidence: 0 });
    expect(both).toMatchObject({ count: 60, unsampled: 50 });
    expect(both.leastPrecision).toBeLessThanOrEqual(10 / 60);
    expect(await preview(graph, {}, 0.7)).toMatchObject({ count: 10, unsampled: 0 });
  });

  it("measures scores that are no probabilities", async () => {
    const shop = await groceryQueue(api);
    const members = range(60).map((index) => ({
      ...shop.dismissal("", 0.3),
      proposal: { kind: "MEMBER", name: `Apple ${index}`, conceptId: shop.rowIds.fruit },
      calibrated: false,
    }));
    const filter = { jobId: await shop.queueJob(members), minConfidence: 0 };
    expect(await preview(shop.graph, filter)).toMatchObject({ expectedPrecision: null });
    const drawn = await draw(shop.graph, filter, 30);
    const approval = await approve(drawn);
    expect((await preview(shop.graph, filter)).expectedPrecision).toBeGreaterThan(0.85);
    await undo(approval);
    await approve(drawn, { conceptId: await api.conceptId(shop.graph, "vegetable") });
    expect((await preview(shop.graph, filter)).expectedPrecision).toBeLessThan(0.15);
  });
});

describe("decisions on a list", () => {
  /** Terms that could as well be another name for a potato as a kind of one. */
  async function doubtfulJob(size = 60) {
    const shop = await groceryQueue(api);
    const likelihoods = { respelt: 0, renamed: 3, deeper: 1.5, wider: 0.2, foreign: 1e-320 };
    const shares = sharesOfList(range(size).map(() => likelihoods));
    const withOdds = (answer, cause, givenCause) => {
      const odds = { cause, givenCause, likelihoods };
      return { ...answer, odds, confidence: confidenceOf(odds, shares) };
    };
    const jobId = await shop.queueJob(
      range(size).flatMap((index) => [
        withOdds(shop.synonym(`Term ${index}`, "potato"), "renamed", 0.9),
        withOdds(shop.parent(`Term ${index}`, "potato"), "deeper", 0.9),
      ]),
    );
    return { graph: shop.graph, jobId, best: () => queue(shop.graph, { jobId, bestOnly: true }) };
  }

  it("move the rest of the queue, which undo takes back, and write no more than their own terms", async () => {
    const { graph, best } = await doubtfulJob();
    const before = await best();
    expect(before.at(-1).__typename).toBe("SynonymSuggestion");
    const first = await approve(before[0].rivals);
    const second = await approve(before.slice(1, 40).flatMap(({ rivals }) => rivals));
    const last = (await best()).at(-1);
    expect(last.__typename).toBe("ParentSuggestion");
    expect(last.confidence).toBeGreaterThan(last.rivals[0].confidence);
    expect(String(await api.export(graph, "queue"))).toContain(last.confidence.toFixed(3));
    const { suggestions } = await api.node(first.change.id, "... on Change { suggestions { totalCount } }");
    expect(suggestions.totalCount).toBe(2);
    await undo(first);
    await undo(second);
    expect(await best()).toEqual(before);
  });

  it("show the cause also when the reviewer chose another parent", async () => {
    const confidenceAfter = async (key) => {
      const { graph, best } = await doubtfulJob();
      await approve((await best()).slice(0, 30), { parentId: await api.conceptId(graph, key) });
      return (await queue(graph, { kind: "PARENT" })).at(-1).confidence;
    };
    expect(await confidenceAfter("onion")).toBeGreaterThan((await confidenceAfter("vegetable")) + 0.2);
  });

  it("lift the rivals of a rejected answer", async () => {
    const { best } = await doubtfulJob();
    const [term] = await best();
    await reject([term]);
    const lifted = (await best()).find(({ label }) => label === term.label);
    expect(lifted.confidence).toBeCloseTo(term.rivals[0].confidence / (1 - term.confidence), 1);
  });

  it("leave cursors good", async () => {
    const { graph, jobId } = await doubtfulJob();
    const all = await queue(graph, { jobId });
    const { nodes, pageInfo } = await page(graph, { jobId }, 80);
    await approve(nodes.filter(({ __typename }) => __typename === "ParentSuggestion"));
    expect(idsOf((await page(graph, { jobId }, 1000, pageInfo.endCursor)).nodes)).toEqual(idsOf(all.slice(80)));
  });

  it("survive in an archive, whose queue has the confidences that it was queued with", async () => {
    const { graph, jobId, best } = await doubtfulJob(10);
    const [{ confidence }] = await best();
    await approve(await draw(graph, { jobId }, 4));
    const copy = await api.createGraph();
    await api.import(copy, await api.export(graph, "archive"), { kind: "archive" });
    expect(await preview(copy, { minConfidence: 0 })).toMatchObject({
      count: 6,
      checked: 0,
      expectedPrecision: expect.closeTo(confidence),
    });
    await approve(await draw(copy, {}, 2));
    expect(await preview(copy, { minConfidence: 0 })).toMatchObject({ count: 4, checked: 2 });
  });

  it("do not include bulk approvals", async () => {
    const { graph, jobId, best } = await doubtfulJob();
    await reject([(await best())[0]]);
    const before = (await best()).find(({ __typename }) => __typename === "ParentSuggestion");
    await api.commit("approveAbove", { graph, filter: { jobId, kind: "SYNONYM", minConfidence: 0 } });
    expect(await best()).toEqual([before]);
  });
});
