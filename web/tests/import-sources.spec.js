import { expect, test } from "@playwright/test";
import { checkAccessibility, press, useConsole } from "./use-console.js";

const { api } = useConsole();
const HEADER = "id,parent,label\n";
const SHOP = `${HEADER}1,,Food\n2,1,Fruit\n3,1,Vegetables\n4,3,Tomato`;
const NEXT = `${HEADER}1,,Foods\n2,1,Fruits\n3,1,Veg\n4,3,Tomato`;

const importButton = (page) => page.getByRole("button", { name: "Import", exact: true });
const conflict = (page, name) => page.getByRole("group", { name });
const choose = (page, content, name = "shop.csv") =>
  page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(content) });
const rename = async (graph, key, label) =>
  api.commit("updateConcept", { conceptId: await api.conceptId(graph, key), label });
const labelsOf = async (graph) =>
  (await api.graph(graph, "concepts { nodes { label } }")).concepts.nodes.map(({ label }) => label).sort();

async function openImport(page, csv, options) {
  const graph = await api.createGraph();
  if (csv) await api.import(graph, csv, { train: false, ...options });
  await page.goto(`${api.url}/g/${graph}/files`);
  return graph;
}

async function previewMerge(page, csv) {
  await page.getByRole("button", { name: /^acme/ }).click();
  await choose(page, csv);
  await expect(importButton(page)).toBeDisabled();
}

async function confirm(page) {
  await press(page, "Import");
  await expect(page.getByText("Imported.")).toBeVisible();
}

test("asks whether a file is a source's next version, before it overwrites edits", async ({ page }) => {
  const graph = await openImport(page, SHOP, { source: "acme" });
  await rename(graph, "4", "Tomatoes");
  await expect(page.getByRole("button", { name: "acme 4 concepts" })).toBeVisible();
  await choose(page, NEXT);
  await expect(page.getByRole("alert")).toContainText("the source “acme”");
  await expect(importButton(page)).toBeDisabled();
  await checkAccessibility(page);
  await press(page, "Yes, merge it as “acme”");
  await confirm(page);
  expect(await labelsOf(graph)).toEqual(["Foods", "Fruits", "Tomatoes", "Veg"]);

  await choose(page, SHOP);
  await press(page, "No, it is a plain import");
  await confirm(page);
  expect(await labelsOf(graph)).toEqual(["Food", "Fruit", "Tomato", "Vegetables"]);
});

test("takes theirs only in the conflicts that were shown", async ({ page }) => {
  const graph = await openImport(page, SHOP, { source: "acme" });
  await rename(graph, "2", "Fresh fruit");
  await previewMerge(page, NEXT);
  await rename(graph, "3", "Greens");
  await press(page, "Take all theirs");
  await expect(conflict(page, "Greens").getByLabel("Take theirs")).not.toBeChecked();
  await expect(conflict(page, "Fresh fruit").getByLabel("Take theirs")).toBeChecked();
  await expect(importButton(page)).toBeDisabled();
  await conflict(page, "Greens").getByLabel("Keep mine").check();
  await confirm(page);
  expect(await labelsOf(graph)).toEqual(["Foods", "Fruits", "Greens", "Tomato"]);
});

test("decides the conflicts that are too many to list apart, and anew once the graph changes", async ({ page }) => {
  const sheetOf = (word) => `id,label\n${Array.from({ length: 1002 }, (_, n) => `k${n},${word} ${n}`).join("\n")}`;
  const graph = await openImport(page, sheetOf("Old"), { source: "acme" });
  await api.import(graph, sheetOf("Mine"), { train: false });
  await page.getByRole("button", { name: /^acme/ }).click();
  await choose(page, sheetOf("Theirs"));
  await page.getByText("Take all theirs").click();
  await expect(page.getByText("Decide 2 conflicts before")).toBeVisible();
  await rename(graph, "k1001", "Changed since");
  const unlisted = page.locator("input[name=unlisted]").last();
  await unlisted.click();
  await expect(page.getByText("Decide 2 conflicts before")).toBeVisible();
  await unlisted.click();
  await page.locator("button.primary:enabled", { hasText: "Import" }).click();
  await expect(page.locator(".figures")).toContainText("updated1,002");
});

test("keeps the file, the source and the decisions when the import is refused", async ({ page }) => {
  const graph = await openImport(page, SHOP, { source: "acme" });
  await rename(graph, "1", "Groceries");
  await rename(graph, "2", "Fresh fruit");
  await rename(graph, "3", "Greens");
  await previewMerge(page, NEXT);
  await press(page, "Take all theirs");
  await conflict(page, "Greens").getByLabel("Keep mine").check();
  await expect(importButton(page)).toBeEnabled();
  // One of the conflicts goes away, and the others are as they were.
  await rename(graph, "1", "Foods");
  await press(page, "Import");
  await expect(page.getByRole("alert")).toContainText("changed since the preview");
  await expect(page.getByText("shop.csv", { exact: true })).toBeVisible();
  await expect(page.getByLabel("Source")).toHaveValue("acme");
  await press(page, "Check again");
  await expect(conflict(page, "Greens").getByLabel("Keep mine")).toBeChecked();
  await confirm(page);
  expect(await labelsOf(graph)).toEqual(["Foods", "Fruits", "Greens", "Tomato"]);
});

test("names parents by label in a conflict and in a comparison", async ({ page }) => {
  const graph = await openImport(page, SHOP, { source: "acme" });
  await api.commit("createRelease", { graph, name: "v1", publish: true });
  await api.import(graph, `${HEADER}4,2,Tomato`, { train: false });
  await previewMerge(page, SHOP.replace("4,3", "4,1"));
  await expect(conflict(page, "Tomato")).toHaveText(/was “Vegetables”.*Keep mine: “Fruit”.*Take theirs: “Food”/);
  await page.goto(`${api.url}/g/${graph}/releases?from=v1`);
  await expect(page.getByRole("table", { name: "Tomato" }).getByRole("cell")).toHaveText(["Vegetables", "Fruit"]);
});

test("counts what the import removed, and shows quotes as they were typed", async ({ page }) => {
  await openImport(page, `${SHOP}\n5,1,"12"" pizza"`);
  await page.getByLabel("Remove what the file no longer has").check();
  await choose(page, SHOP);
  await confirm(page);
  await expect(page.locator(".figures")).toContainText("removed1");
  await expect(page.getByRole("list", { name: "Warnings" })).toContainText('such as "12" pizza"');
});

test("names controls that are on the page, and that do what the message says", async ({ page }) => {
  await openImport(page);
  const tree = page.getByRole("list", { name: "A sample of the tree" });
  await choose(page, "x,y\n1,2");
  await expect(page.getByRole("alert")).toContainText("import with “Header row” set to 0.");

  await choose(page, "Food\nFood/Fruit\nFood/Fish", "paths.txt");
  await expect(page.getByRole("list", { name: "Warnings" })).toContainText(
    "“Paths are divided by” set to “The sign >”",
  );
  await page.getByLabel("Paths are divided by").selectOption("The sign >");
  await expect(tree).toContainText("Food/Fruit");

  await choose(page, JSON.stringify([{ ref: "a", wort: "Apfel" }]), "rows.json");
  await expect(page.getByRole("alert")).toContainText("Name the fields with “Label field”");
  await page.getByLabel("Label field").fill("wort");
  await page.keyboard.press("Enter");
  await expect(tree).toContainText("Apfel");
});
