import { expect, test } from "@playwright/test";
import { GROCERIES } from "../../tests/support/groceries.js";
import { listQueue } from "../../tests/support/queued.ts";
import { failNext, holdNext, loseNextAnswer } from "./mishaps.js";
import { graphWithQueue, queueRows } from "./queue.js";
import { checkAccessibility, press, useConsole } from "./use-console.js";

const site = useConsole();
const { api } = site;
const approved = (graph) => listQueue(api, graph, { status: "APPROVED" });
const current = (page) => page.getByRole("region", { name: "Current suggestion" });

/** Opens a queue of four terms: kiwi, sardine, turnip and cocoa. */
async function openQueue(page) {
  const graph = await graphWithQueue(site, ({ parent, synonym }) => [
    parent("kiwi", "fruit", 0.98),
    synonym("kiwi", "plum", 0.01),
    parent("sardine", "fish", 0.96),
    parent("turnip", "vegetable", 0.94),
    parent("cocoa", "drink", 0.92),
  ]);
  await page.goto(`${api.url}/g/${graph}/review`);
  await expect(queueRows(page)).toHaveCount(4);
  return graph;
}

async function type(page, keys) {
  for (const key of keys) await page.keyboard.press(key);
}

test("undoes a bulk approval of which some was refused", async ({ page }) => {
  const graph = await openQueue(page);
  await type(page, "a");
  await api
    .as("Bo")
    .commit("updateConcept", { conceptId: await api.conceptId(graph, "herring"), addSynonyms: ["sardine"] });
  await expect.poll(() => approved(graph)).toHaveLength(1);
  await type(page, "b");
  await press(page, "Approve 3 suggestions");
  await expect(page.getByText(/^2 approved, 1 refused\. .*sardine/)).toBeVisible();
  await type(page, "u");
  await expect(page.getByText("Undid the bulk approval.")).toBeVisible();
  expect(await approved(graph)).toEqual(["kiwi under fruit APPROVED"]);
});

test("measures a bulk approval with a sample, which a reload does not lose", async ({ page }) => {
  const graph = await graphWithQueue(site, ({ parent }) =>
    Array.from({ length: 45 }, (_, index) => parent(`Berry ${index}`, "fruit", 0.95)),
  );
  await page.goto(`${api.url}/g/${graph}/review`);
  await expect(queueRows(page)).toHaveCount(45);
  const dialog = page.getByRole("dialog");
  await type(page, "b");
  await expect(dialog).toContainText("This is the model’s own estimate.");
  await press(page, "Draw a sample to check");
  await expect(queueRows(page)).toHaveCount(30);
  await type(page, "a".repeat(20));
  await expect.poll(() => approved(graph), { timeout: 60_000 }).toHaveLength(20);

  await page.goto(`${api.url}/g/${graph}/review`);
  await expect(queueRows(page)).toHaveCount(25);
  await type(page, "b");
  await expect(dialog).toContainText("It counts as wrong 10 drawn suggestions");
  await press(page, "Go on with 10 drawn suggestions");
  await expect(queueRows(page)).toHaveCount(10);
  await type(page, "a".repeat(10));
  await expect(page.getByText("The sample is decided.")).toBeVisible({ timeout: 60_000 });

  await type(page, "b");
  await dialog.getByLabel("Of these, approve").selectOption("0.98");
  await expect(dialog).toContainText("The 30 decisions so far cannot show that precision.");
  await dialog.getByLabel("Of these, approve").selectOption("0.8");
  await expect(dialog.getByRole("definition")).toHaveText(["15", /^9\d%$/, "80%"]);
  await checkAccessibility(page);
  await press(page, "Approve 15 suggestions");
  await expect(page.getByText("15 approved.")).toBeVisible();
});

test("repeats an undo that failed, and returns to its row", async ({ page }) => {
  const graph = await openQueue(page);
  await type(page, "aa");
  await failNext(page, "Undo");
  await type(page, "u");
  await expect(page.getByRole("alert")).toContainText(/undo of approving “sardine”.*No answer came/);
  await loseNextAnswer(page, "Undo");
  await type(page, "u");
  await expect(queueRows(page)).toHaveCount(3);
  await expect(page.getByRole("alert")).toBeVisible();
  await type(page, "u");
  await expect(page.getByText("Undid approving “sardine”.")).toBeVisible();
  await expect(current(page).getByRole("heading", { level: 2 })).toHaveText(/^sardine/);
  expect(await approved(graph)).toEqual(["kiwi under fruit APPROVED"]);
});

test("lets a decision stand that someone has built on", async ({ page }) => {
  const graph = await openQueue(page);
  await type(page, "aa");
  await expect.poll(() => approved(graph)).toHaveLength(2);
  const [{ id }] = (await api.graph(graph, 'search(text: "sardine") { nodes { id } }')).search.nodes;
  await api.as("Bo").commit("updateConcept", { conceptId: id, label: "pilchard" });
  await type(page, "u");
  await expect(page.getByRole("alert")).toContainText("by Bo is in the way");
  await press(page, "Let it stand");
  await type(page, "u");
  await expect(page.getByText("Undid approving “kiwi”.")).toBeVisible();
});

test("waits for a slow decision before undoing it, and asks after a lost one", async ({ page }) => {
  const graph = await openQueue(page);
  await type(page, "a");
  await expect.poll(() => approved(graph)).toHaveLength(1);
  const release = await holdNext(page, "Approve");
  await type(page, "au");
  release();
  await expect(page.getByText("Undid approving “sardine”.")).toBeVisible();
  await expect(queueRows(page)).toHaveCount(3);

  await loseNextAnswer(page, "Approve");
  await type(page, "au");
  await expect(page.getByRole("dialog")).toContainText("would be undone is approving “kiwi”");
  await press(page, "Cancel");
  expect(await approved(graph)).toHaveLength(2);
});

test("corrects a label in the queue, and lists what came of it", async ({ page }) => {
  await openQueue(page);
  await type(page, "e");
  await page.getByRole("textbox", { name: "Label" }).fill("Kiwi fruit");
  await page.keyboard.press("Enter");
  await expect(current(page)).toContainText("It was listed as “kiwi”");
  await checkAccessibility(page);
  await type(page, "p");
  await page.getByRole("searchbox", { name: "Parent" }).fill("cheese");
  await page.keyboard.press("Enter");
  await expect(queueRows(page)).toHaveCount(3);

  await page.getByLabel("Status").selectOption("Approved");
  await expect(queueRows(page)).toHaveText(["Kiwi fruitunder cheese"]);
  await expect(current(page)).toContainText("It put Kiwi fruit under cheese.");
  await expect(current(page)).not.toContainText("duplicate");
  await expect(page.getByRole("button", { name: "Approve in bulk" })).toBeHidden();
});

test("corrects a label in Place, and keeps the focus in the answer", async ({ page }) => {
  const graph = await api.createGraph(GROCERIES);
  await page.goto(`${api.url}/g/${graph}/place?term=sardine`);
  await page.getByLabel("Label to approve it with").fill("Sardines, tinned");
  await page.getByRole("button", { name: "Approve under fish" }).press("Enter");
  await expect(page.getByRole("listitem").filter({ hasText: "Approved" })).toBeFocused();
  const { children } = await api.concept(graph, "fish", "children { nodes { label } }");
  expect(children.nodes).toContainEqual({ label: "Sardines, tinned" });
});

test("overrules answers with same as, from the keyboard and from the duplicate warning", async ({ page }) => {
  const graph = await graphWithQueue(site, ({ parent, dismissal }) => [
    parent("Bananas", "fruit", 0.9),
    dismissal("Spud", 0.8),
  ]);
  await page.goto(`${api.url}/g/${graph}/review`);
  await expect(page.getByText("This may be a duplicate.").first()).toBeVisible();
  await checkAccessibility(page);
  await press(page, "Same as banana");
  await expect(current(page)).toContainText("Spud");
  await type(page, "s");
  await page.keyboard.type("potato");
  await page.keyboard.press("Enter");
  await expect.poll(() => approved(graph)).toEqual(["Spud = potato APPROVED", "Bananas = banana APPROVED"]);
});
