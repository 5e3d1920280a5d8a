import { expect, test } from "@playwright/test";
import { GROCERIES } from "../../tests/support/groceries.js";
import { checkAccessibility, press, useConsole } from "./use-console.js";

const { api } = useConsole();

test("changes a graph's language", async ({ page }) => {
  const graph = await api.createGraph("id,label@en,label@de\napple,Apple,Apfel");
  await page.goto(`${api.url}/g/${graph}/files`);
  await press(page, "Change language");
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("textbox").fill("German");
  await press(dialog, "Change");
  await expect(dialog).toContainText('Did you mean "de"?');
  await checkAccessibility(page);
  await dialog.getByRole("textbox").fill("de");
  await press(dialog, "Change");
  await expect(page.getByRole("heading", { name: "Language de" })).toBeVisible();
  await page.getByRole("link", { name: "Browse" }).click();
  await expect(page.getByText("Apfel").first()).toBeVisible();
});

test("deletes a version that is not in use", async ({ page }) => {
  const graph = await api.createGraph(GROCERIES);
  for (const _ of [1, 2]) await api.train(graph, "PARENT_RANKER", { parentRanker: { maxEpochs: 1, reranker: false } });
  await page.goto(`${api.url}/g/${graph}/models`);
  await press(page, "Delete version 1");
  await press(page.getByRole("dialog"), "Delete");
  await expect(page.getByRole("button", { name: /Delete/ })).toHaveCount(0);
  await expect(page.getByText("In use", { exact: true })).toBeVisible();
});

test("GraphiQL runs a query", async ({ page }) => {
  await page.goto(`${api.url}/graphiql`);
  // The button is there before the editor is, and does nothing until then.
  await expect(page.locator(".graphiql-query-editor")).toContainText("suggestParents");
  await page.getByRole("button", { name: /Execute query/ }).click();
  await expect(page.locator(".result-window")).toContainText("NOT_FOUND");
});
