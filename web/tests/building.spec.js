import { expect, test } from "@playwright/test";
import { graphWithQueue } from "./queue.js";
import { checkAccessibility, press, useConsole } from "./use-console.js";

const site = useConsole();
const { api } = site;

test("builds a taxonomy from a list, as a tree", async ({ page }) => {
  const graph = await api.createGraph();
  await page.goto(`${api.url}/g/${graph}/place`);
  await page.getByLabel("A term, or one on each line").fill("Saws\nHand saws\nHammers\nClaw hammers");
  await page.getByLabel("Nest the terms under each other").check();
  await press(page, "Suggest");
  const tree = page.getByRole("region", { name: "Proposed tree" });
  await expect(tree.locator("li li")).toContainText(["Claw hammers", "Hand saws"]);
  await checkAccessibility(page);

  await press(tree, "Reject Saws");
  await expect(tree.locator("li li")).toHaveCount(1);
  await press(tree, "Approve 3 terms");
  await expect(page.getByText("No new term of this list waits")).toBeVisible();
  expect(await api.graph(graph, "conceptCount edgeCount")).toEqual({ conceptCount: 3, edgeCount: 1 });
});

test("moves only the adopted children that stay ticked", async ({ page }) => {
  const graph = await graphWithQueue(site, ({ parent, rowIds }) => [
    parent("stone fruit", "fruit", 0.9, { adoptIds: [rowIds.cherry, rowIds.peach, rowIds.pear] }),
  ]);
  await page.goto(`${api.url}/g/${graph}/review`);
  await page.getByRole("checkbox", { name: "pear" }).uncheck();
  await page.getByRole("button", { name: /^Approve a$/ }).click();
  const parentOf = async (key) => (await api.concept(graph, key, "parents { nodes { label } }")).parents.nodes;
  await expect.poll(() => parentOf("peach")).toEqual([{ label: "stone fruit" }]);
  expect(await parentOf("pear")).toEqual([{ label: "fruit" }]);
});
