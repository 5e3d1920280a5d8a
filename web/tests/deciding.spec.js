import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "@playwright/test";
import { Random } from "../../src/ml/random.ts";
import { GROCERIES } from "../../tests/support/groceries.js";
import { listQueue } from "../../tests/support/queued.ts";
import { failNext, holdNext } from "./mishaps.js";
import { graphWithQueue, queueRows } from "./queue.js";
import { checkAccessibility, press, useConsole } from "./use-console.js";

const site = useConsole();
const { api } = site;
const approved = (graph) => listQueue(api, graph, { status: "APPROVED" });
const heading = (page) => page.getByRole("region", { name: "Current suggestion", exact: true }).locator("h2");
const allSaved = (page) => expect(page.getByText("All decisions are saved")).toBeVisible();
const berries = (count) => (shop) =>
  Array.from({ length: count }, (_, index) => shop.parent(`Berry ${index}`, "fruit", 0.99 - index / 100));

async function openQueue(page, suggestionsOf = berries(4)) {
  const graph = await graphWithQueue(site, suggestionsOf);
  await page.goto(`${api.url}/g/${graph}/review`);
  await expect(heading(page)).toBeVisible();
  return graph;
}

/** Opens the list of a job with kiwi, which has two answers, and sardine. */
async function openJob(page) {
  let jobId;
  const graph = await graphWithQueue(site, async ({ parent, queueJob }) => {
    jobId = await queueJob([parent("kiwi", "fruit", 0.9), parent("kiwi", "food", 0.1), parent("sardine", "fish", 0.8)]);
    return [];
  });
  await page.goto(`${api.url}/g/${graph}/review?job=${encodeURIComponent(jobId)}`);
  await expect(heading(page)).toHaveText(/^kiwi/);
  return graph;
}

async function type(page, keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function chooseParent(page, parent) {
  await type(page, "p");
  await page.getByRole("searchbox", { name: "Parent" }).fill(parent);
  await page.keyboard.press("Enter");
}

async function correctLabel(page, label) {
  await type(page, "e");
  await page.getByRole("textbox", { name: "Label" }).fill(label);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toBeHidden();
}

async function holdKey(page, key) {
  for (let repeat = 0; repeat < 3; repeat++) await page.keyboard.down(key);
  await page.keyboard.up(key);
}

test("shows what is unsaved, guards leaving, and sends without waiting for the list", async ({ page }) => {
  const graph = await openQueue(page, berries(11));
  await page.route(
    "**/graphql",
    (route) => route.request().postDataJSON().operationName === "Queue" || route.fallback(),
  );
  const release = await holdNext(page, "Approve");
  await type(page, "a".repeat(10));
  await expect(page.getByText("Saving 10 decisions…")).toBeVisible();
  await page.getByRole("link", { name: "History" }).click();
  await press(page, "Stay");
  release();
  await allSaved(page);
  expect(await approved(graph)).toHaveLength(10);
  await expect(queueRows(page)).toHaveText([/^Berry 10/]);
});

test("decides one row for a double click or a held key", async ({ page }) => {
  const graph = await openQueue(page, berries(6));
  await page.getByRole("button", { name: "Approve a", exact: true }).dblclick();
  await holdKey(page, "a");
  await page.getByRole("button", { name: "Approve a", exact: true }).focus();
  await holdKey(page, "Enter");
  await allSaved(page);
  await expect(heading(page)).toHaveText(/^Berry 3/);
  expect(await approved(graph)).toHaveLength(3);
});

test("undoes a chosen parent that waited behind a slow decision", async ({ page }) => {
  const graph = await openQueue(page);
  const release = await holdNext(page, "Approve");
  await type(page, "a");
  await chooseParent(page, "cheese");
  await expect(page.getByText("Saving 2 decisions…")).toBeVisible();
  release();
  await expect(page.getByRole("dialog")).toBeHidden();
  await type(page, "u");
  await expect(page.getByText("Undid approving “Berry 1”.")).toBeVisible();
  expect(await approved(graph)).toEqual(["Berry 0 under fruit APPROVED"]);
});

test("gives a term no second parent after a colleague has approved it", async ({ page }) => {
  const graph = await openQueue(page);
  await type(page, "p");
  const [{ id }] = (await api.graph(graph, "reviewQueue { nodes { id } }")).reviewQueue.nodes;
  await api.as("Bo").commit("approveSuggestions", { ids: [id] });
  await page.getByRole("searchbox", { name: "Parent" }).fill("cheese");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("Bo has approved another answer");
  expect(await approved(graph)).toEqual(["Berry 0 under fruit APPROVED"]);
});

test("ignores a key that comes just as a colleague takes the row", async ({ page }) => {
  await page.clock.install();
  const graph = await openQueue(page);
  await page.clock.pauseAt(Date.now() + 60_000);
  const [{ id }] = (await api.graph(graph, "reviewQueue { nodes { id } }")).reviewQueue.nodes;
  await api.as("Bo").commit("approveSuggestions", { ids: [id] });
  await expect(async () => {
    await page.clock.runFor(50);
    expect(await heading(page).textContent()).toMatch(/^Berry 1/);
  }).toPass({ intervals: [100] });
  await type(page, "a");
  await expect(queueRows(page)).toHaveCount(3);
  await page.clock.runFor(1000);
  await page.clock.resume();
  await type(page, "a");
  await allSaved(page);
  expect(await approved(graph)).toHaveLength(2);
});

test("lists each failure until it is dealt with", async ({ page }) => {
  const graph = await openQueue(page);
  await failNext(page, "Approve");
  await failNext(page, "Reject");
  await type(page, "ara");
  await expect(page.getByRole("alert")).toHaveText([/approving “Berry 0”/, /rejecting “Berry 1”/]);
  await expect(page.getByText("2 decisions failed")).toBeVisible();
  await checkAccessibility(page);
  await press(page.getByRole("alert").first(), "Retry");
  await expect(page.getByRole("alert")).toHaveText([/rejecting “Berry 1”/]);
  await expect.poll(() => approved(graph)).toHaveLength(2);
});

test("keeps what is unsaved or has failed in sight on a phone", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 640 });
  await openQueue(page, berries(10));
  await failNext(page, "Reject");
  const release = await holdNext(page, "Approve");
  await type(page, "ar");
  await page.getByRole("button", { name: "Next j" }).scrollIntoViewIfNeeded();
  await expect(page.getByRole("heading", { level: 1 })).not.toBeInViewport();
  await expect(page.getByText(/Saving \d decision/)).toBeInViewport();
  release();
  await expect(page.getByRole("alert")).toContainText("rejecting “Berry 1”");
  await page.getByRole("button", { name: "Next j" }).scrollIntoViewIfNeeded();
  await expect(page.getByRole("alert")).toBeInViewport();
});

test("tells apart parents of one name", async ({ page }) => {
  await openQueue(page, async ({ graph, parent }) => {
    await api.commit("createConcept", { graph, label: "orange", parentIds: [await api.conceptId(graph, "drink")] });
    return [parent("Jaffa", "orange")];
  });
  await expect(queueRows(page)).toHaveText([/^Jaffaunder orange \(fruit\)/]);
  await expect(heading(page)).toHaveText("Jaffa under orange (fruit)");
});

test("keeps a corrected label after a rejection, after Back and in the tree, and undoes there", async ({ page }) => {
  const graph = await openJob(page);
  await correctLabel(page, "Kiwi fruit");
  await type(page, "r");
  await expect(queueRows(page).first()).toHaveText(/^Kiwi fruitunder food/);
  await page.getByRole("link", { name: "History" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("History");
  await page.goBack();
  await expect(heading(page)).toHaveText("Kiwi fruit under food");

  await type(page, "ja");
  await allSaved(page);
  await page.getByLabel("Show the new terms as a tree").click();
  const tree = page.getByRole("region", { name: "Proposed tree" });
  await expect(tree).toContainText("Kiwi fruit");
  await press(tree, "Approve 1 term");
  const childrenOfFood = async () => (await api.concept(graph, "food", "children { nodes { label } }")).children.nodes;
  await expect.poll(childrenOfFood).toContainEqual({ label: "Kiwi fruit" });
  await type(page, "u");
  await expect(page.getByText("Undid approving “Kiwi fruit”.")).toBeVisible();
  expect(await approved(graph)).toEqual(["sardine under fish APPROVED"]);
});

test("keeps the label on Place as it was approved, until that is undone", async ({ page }) => {
  const graph = await api.createGraph(GROCERIES);
  await page.goto(`${api.url}/g/${graph}/place?term=sardine`);
  const label = page.getByLabel("Label to approve it with");
  await press(page, "Approve under fish");
  await expect(label).not.toBeEditable();
  await press(page, "Undo under fish");
  await expect(label).toBeEditable();
});

test("goes on past a page's edge, and never back to a skipped row", async ({ page }) => {
  const graph = await openQueue(page, berries(52));
  await queueRows(page).nth(49).click();
  const release = await holdNext(page, "Approve");
  await type(page, "aa");
  release();
  await expect(heading(page)).toHaveText(/^Berry 50/);
  await type(page, "j");
  await expect(heading(page)).toHaveText(/^Berry 51/);
  await page.getByRole("button", { name: "Back to the top of the queue" }).click();
  await queueRows(page).filter({ hasText: "Berry 50" }).click();
  await type(page, "a");
  await expect(heading(page)).toHaveText(/^Berry 51/);
  await type(page, "aa");
  await expect(page.getByText("This is the end of the queue.")).toBeVisible();
  await allSaved(page);
  expect(await approved(graph)).toEqual([49, 50, 51].map((index) => `Berry ${index} under fruit APPROVED`));
  await type(page, "k");
  await expect(heading(page)).toHaveText(/^Berry 48/);
});

test("takes keys after a filter and after a tick", async ({ page }) => {
  const graph = await openQueue(page, ({ parent, rowIds }) => [
    parent("kiwi", "fruit", 0.9),
    parent("stone fruit", "fruit", 0.8, { adoptIds: [rowIds.cherry, rowIds.pear] }),
    parent("turnip", "vegetable", 0.1),
  ]);
  await page.getByLabel("Confidence").first().focus();
  await page.keyboard.press("ArrowDown");
  await expect(queueRows(page)).toHaveCount(2);
  await type(page, "a");
  await page.getByRole("checkbox", { name: "pear" }).uncheck();
  await type(page, "a");
  await expect.poll(() => approved(graph)).toHaveLength(2);
});

test("leaves the graph as the screen said, whatever the keys and the latency", async ({ page }) => {
  const [keys, delays] = [new Random(28), new Random(82)];
  const graph = await openQueue(page, berries(30));
  await page.route("**/graphql", async (route) => {
    await sleep(delays.below(120));
    const response = await route.fetch();
    await sleep(delays.below(120));
    await route.fulfill({ response });
  });
  // What was on the screen at the very moment of a key.
  await page.evaluate(() => {
    const shown = () =>
      globalThis.document.querySelector('[aria-label="Current suggestion"] h2')?.firstChild.textContent;
    globalThis.addEventListener("keydown", ({ repeat }) => repeat || (globalThis.seen = shown()), { capture: true });
  });
  async function termSeenAt(key) {
    await (keys.below(4) === 0 ? holdKey(page, key) : page.keyboard.press(key));
    return page.evaluate(() => globalThis.seen);
  }

  const decisions = [];
  for (let step = 0; step < 50; step++) {
    const [key] = keys.sample([..."aaaarrjkkuuup"], 1);
    const term = await termSeenAt(key);
    if (key === "u") decisions.pop();
    else if (term && key === "a") decisions.push(`${term} under fruit APPROVED`);
    else if (term && key === "r") decisions.push(`${term} under fruit REJECTED`);
    else if (term && key === "p") {
      await page.getByRole("searchbox", { name: "Parent" }).fill("cheese");
      await page.keyboard.press("Enter");
      await expect(page.getByRole("dialog")).toBeHidden();
      decisions.push(`${term} under cheese APPROVED`);
    }
    await sleep(keys.below(3) === 0 ? keys.below(400) : 0);
  }

  await expect(page.getByText(/Saving \d+ decision/)).toBeHidden();
  await expect(page.getByRole("alert")).toHaveCount(0);
  const [made, rejected] = [await approved(graph), await listQueue(api, graph, { status: "REJECTED" })];
  expect(decisions.length).toBeGreaterThan(5);
  expect([...made, ...rejected].sort()).toEqual(decisions.sort());
  expect(await api.graph(graph, "conceptCount edgeCount")).toEqual({
    conceptCount: 44 + made.length,
    edgeCount: 43 + made.length,
  });
  const pending = await listQueue(api, graph, { status: "PENDING" });
  await expect(queueRows(page)).toHaveText(pending.map((row) => new RegExp(`^${row.split(" under ")[0]}under`)));
  await page.unrouteAll({ behavior: "wait" });
});
