import { expect, test } from "@playwright/test";
import { GROCERIES } from "../../tests/support/groceries.js";
import { failNext } from "./mishaps.js";
import { checkAccessibility, press, useConsole } from "./use-console.js";

const { api } = useConsole();
const rows = (page) => page.locator(".history > li");
const row = (page, revision) => rows(page).filter({ hasText: `Revision ${revision} ·` });

test("opens a change, and searches for one", async ({ page }) => {
  const graph = await api.createGraph(GROCERIES);
  await api.as("Bo").commit("updateConcept", { conceptId: await api.conceptId(graph, "tea"), label: "<b>chai</b>" });
  await page.goto(`${api.url}/g/${graph}/history`);
  await failNext(page, "ChangeEffects");
  await page.getByRole("button", { name: /^Renamed/ }).click();
  await press(row(page, 2), "Retry");
  await expect(row(page, 2).getByRole("cell")).toHaveText(["tea", "<b>chai</b>"]);
  await expect(row(page, 2)).toBeFocused();

  await page.getByRole("button", { name: /^Imported/ }).click();
  await expect(row(page, 1)).toContainText("It touched 44 concepts and 43 edges.");
  await press(page, "Show more of it");
  await expect(row(page, 1).getByRole("table")).toHaveCount(40);

  await page.getByRole("searchbox").fill("bo");
  await page.keyboard.press("Enter");
  await expect(rows(page)).toHaveText([/Renamed/]);
  await page.getByRole("button", { name: /^Renamed/ }).click();
  await checkAccessibility(page);
  await page.goBack();
  await expect(page.getByRole("searchbox")).toHaveValue("");
  await expect(rows(page)).toHaveCount(2);
});

test("keeps a long list as it is through undos, and shows a refusal in its row", async ({ page }) => {
  const graph = await api.createGraph();
  const { concept } = await api.commit("createConcept", { graph, label: "first" }, "concept { id }");
  for (let index = 2; index < 22; index++) await api.commit("createConcept", { graph, label: `item ${index}` });
  await api.as("Bo").commit("updateConcept", { conceptId: concept.id, label: "renamed" });
  await page.goto(`${api.url}/g/${graph}/history`);
  await press(page, "Show older");
  await press(page, "Undo revision 1");
  await expect(row(page, 1).getByRole("alert")).toContainText("by Bo is in the way");
  await expect(row(page, 1).getByRole("alert")).toBeInViewport();

  await page.getByRole("button", { name: "Undo revision 2", exact: true }).press("Enter");
  await expect(row(page, 2)).toContainText("Undone in revision 23");
  await expect(row(page, 2).getByRole("button", { name: /^Undo/ })).toHaveCount(0);
  await expect(row(page, 2)).toBeFocused();
  await expect(rows(page)).toHaveCount(23);
});

test("warns that Undo on an imported concept's page takes back the whole import", async ({ page }) => {
  const graph = await api.createGraph(GROCERIES);
  await page.goto(`${api.url}/g/${graph}/browse/${await api.conceptId(graph, "tea")}`);
  await press(page, "Undo revision 1");
  await expect(page.getByRole("dialog", { name: "Undo the whole import?" })).toContainText("44 concepts and 43 edges");
  await press(page, "Cancel");
  await expect(page.getByRole("button", { name: "Undo revision 1" })).toBeFocused();
  expect((await api.graph(graph)).conceptCount).toBe(44);
  await press(page, "Undo revision 1");
  await press(page, "Undo the whole import");
  await expect.poll(async () => (await api.graph(graph)).conceptCount).toBe(0);
});
