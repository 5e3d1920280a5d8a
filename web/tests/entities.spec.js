import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { GROCERIES } from "../../tests/support/groceries.js";
import { queueRows } from "./queue.js";
import { checkAccessibility, press, useConsole } from "./use-console.js";

const { api } = useConsole();
const rows = (page) => page.locator(".entities > li");

test("imports, finds, edits, deletes and exports entities", async ({ page }) => {
  const graph = await api.createGraph(GROCERIES);
  await page.goto(`${api.url}/g/${graph}/entities`);
  await page.getByRole("link", { name: "Import", exact: true }).click();
  const buffer = Buffer.from("Ref,Title,Category\nT-1,<b>Sencha</b>,tea\nT-2,Cox,");
  await page.locator("input[type=file]").setInputFiles({ name: "shop.csv", mimeType: "text/csv", buffer });
  await expect(page.getByRole("list", { name: "Warnings" })).toContainText('"Ref" as the key');
  await expect(page.getByLabel("Name column").locator("option:checked")).toHaveText("Automatic: Title");
  await page.getByLabel("Key column").selectOption({ label: "None" });
  await expect(page.getByRole("list", { name: "Warnings" })).toContainText('not kept: "Ref"');
  await page.getByLabel("Key column").selectOption("Ref");
  await expect(page.getByRole("list", { name: "Warnings" })).toHaveCount(0);
  await press(page, "Import");
  await page.getByRole("link", { name: "See the entities" }).click();
  await expect(rows(page)).toHaveText([/<b>Sencha<\/b> T-1tea/, /Cox T-2Unfiled/]);
  await page.getByLabel("Unfiled only").click();
  await expect(rows(page)).toHaveText([/Cox/]);

  await press(page, "Edit Cox, T-2");
  await page.getByLabel(/^Key/).fill("T-1");
  await page.getByLabel("File it under").fill("apple");
  await press(page, "Save");
  await expect(page.getByRole("alert")).toContainText("already belongs to");
  // Someone else's edit of another field survives.
  const entityId = (await api.graph(graph, 'entity(key: "T-2") { id }')).entity.id;
  await api.commit("updateEntity", { entityId, description: "Crisp." });
  await expect(page.getByLabel(/^Description/)).toHaveValue("Crisp.");
  await page.getByLabel(/^Key/).fill("A-1");
  await press(page, "Save");
  await expect(page.getByText("No entity is unfiled")).toBeVisible();

  await page.getByLabel("Unfiled only").click();
  await expect(rows(page)).toHaveCount(2);
  await page.getByRole("searchbox").fill("a-1");
  await page.keyboard.press("Enter");
  await expect(rows(page)).toHaveText([/Cox A-1Crisp\.apple/]);
  await press(page, "Delete Cox, A-1");
  await expect(page.getByText("No entity matches")).toBeVisible();
  await press(page, "Undo");
  await expect(rows(page)).toHaveCount(1);
  await checkAccessibility(page);

  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Export all")]);
  expect(readFileSync(await download.path(), "utf8")).toContain("A-1,Cox,Crisp.,apple,apple");
});

test("classifies an item, a sheet, and all that is unfiled", async ({ page }) => {
  const graph = await api.createGraph(GROCERIES);
  const names = ["Smoked salmon fillet", "Green tea bags", "Grated parmesan"];
  await api.importLines(
    graph,
    "entities",
    names.map((name, key) => ({ key, name })),
  );
  const filedUnder = async (key) =>
    (await api.concept(graph, key, "entities { nodes { name } }")).entities.nodes.map(({ name }) => name);

  await page.goto(`${api.url}/g/${graph}/classify`);
  await page.getByLabel("Name", { exact: true }).fill("Mature cheddar");
  await page.getByLabel("Description").fill("Aged for a year.");
  await press(page, "Classify");
  await press(page, "Approve file under cheddar");
  await expect.poll(() => filedUnder("cheddar")).toEqual(["Mature cheddar"]);

  const sheet = { name: "new.csv", mimeType: "text/csv", buffer: Buffer.from("Title,Price\nTinned tuna,2") };
  await page.getByLabel("Drop a file").setInputFiles(sheet);
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Classify the sheet")]);
  expect(readFileSync(await download.path(), "utf8")).toMatch(/Tinned tuna,2,food > fish > tuna,tuna,[\d.]+/);
  await checkAccessibility(page);

  await page.getByRole("link", { name: "Entities", exact: true }).click();
  await page.getByRole("link", { name: "Suggest concepts for Green tea bags" }).click();
  await press(page, "Approve file under tea");
  await expect(page.getByRole("list", { name: "Its concepts" })).toHaveText("tea");
  await page.getByRole("link", { name: "See the unfiled entities" }).click();
  await press(page, "File all unfiled");
  await page.getByRole("link", { name: "Review them" }).click();

  await queueRows(page).filter({ hasText: "Smoked salmon" }).click();
  await page.keyboard.press("c");
  await page.getByRole("searchbox").fill("wine");
  await page.keyboard.press("Enter");
  await expect(queueRows(page)).toHaveText([/Grated parmesanfile under parmesan/]);
  expect(await filedUnder("wine")).toEqual(["Smoked salmon fillet"]);
  await page.getByRole("button", { name: /^Approve in bulk/ }).click();
  await page.getByRole("slider").fill("0");
  await expect(page.getByRole("dialog")).toContainText("1 item is filed under a concept");
  await press(page, "Approve 1 suggestion");
  await expect.poll(() => filedUnder("parmesan")).toEqual(["Grated parmesan"]);
});

test("keeps a typed item when a job is started from its page", async ({ page }) => {
  const graph = await api.createGraph("id,label\ncheese,cheese");
  await api.importLines(graph, "entities", [{ name: "Brie" }]);
  await page.goto(`${api.url}/g/${graph}/classify`);
  await page.getByLabel("Name", { exact: true }).fill("Mature cheddar");
  await press(page, "Classify");
  await press(page, "File all unfiled");
  await expect(page.getByRole("link", { name: "Review them" })).toBeVisible();
  await expect(page.getByLabel("Name", { exact: true })).toHaveValue("Mature cheddar");
});
