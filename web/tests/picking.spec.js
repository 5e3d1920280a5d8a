import { expect, test } from "@playwright/test";
import { list, openConcept, openDialog, submit } from "./browsing.js";
import { loseNextAnswer } from "./mishaps.js";
import { checkAccessibility, press, useConsole } from "./use-console.js";

const { api } = useConsole();
const STORE = `id,parent,label
electronics,,Electronics
computers,electronics,Computers
sports,,Sports
dive,sports,Dive Computers
home,,Home
tables,home,Tables
end,home,End Tables
home-chairs,home,Chairs
garden,,Garden
garden-chairs,garden,Chairs`;

const rowsIn = (dialog) => dialog.getByRole("radiogroup", { name: "Matches" }).locator("label");
const chosenIn = (dialog) => dialog.getByRole("radio", { checked: true });

async function typeAndEnter(dialog, text) {
  await dialog.getByRole("searchbox").fill(text);
  await dialog.getByRole("searchbox").press("Enter");
}

for (const [key, action, text, reason] of [
  ["electronics", "Move", "Computers", "It is below “Electronics”"],
  ["tables", "Merge", "Tables", "cannot be merged into itself"],
])
  test(`${action} shows a refused match, and takes no other in its place`, async ({ page }) => {
    const { graph } = await openConcept(api, page, key, STORE);
    const dialog = await openDialog(page, action);
    await typeAndEnter(dialog, text);
    await expect(rowsIn(dialog).first()).toContainText(reason);
    await expect(rowsIn(dialog)).toHaveCount(2);
    await page.keyboard.press("Enter");
    await expect(chosenIn(dialog)).toHaveCount(0);
    await checkAccessibility(page);
    expect((await api.graph(graph, "revision")).revision).toBe(1);
  });

test("chooses neither of two namesakes, nor a near spelling", async ({ page }) => {
  const { graph } = await openConcept(api, page, "tables", STORE);
  const dialog = await openDialog(page, "Move");
  for (const [text, rows] of [
    ["Sprots", [/^Sports/]],
    ["chairs", ["Chairs Home", "Chairs Garden"]],
  ]) {
    await typeAndEnter(dialog, text);
    await expect(rowsIn(dialog)).toHaveText(rows);
    await expect(dialog.getByText("Choose one of the matches")).toBeVisible();
    await expect(chosenIn(dialog)).toHaveCount(0);
  }
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(list(page, "Parents")).toHaveText("Chairs (Garden)");
  expect(await api.edges(graph)).toContain("garden-chairs>tables");
});

test("keeps its choice when a colleague's edit changes the list", async ({ page }) => {
  const { graph, id } = await openConcept(api, page, "tables", STORE);
  const dialog = await openDialog(page, "Move");
  await dialog.getByRole("searchbox").fill("dive");
  await expect(chosenIn(dialog)).toHaveValue(id.dive);
  await api.as("Bo").commit("createConcept", { graph, label: "Dive" });
  await expect(rowsIn(dialog)).toHaveCount(2);
  await expect(chosenIn(dialog)).toHaveValue(id.dive);

  await api.as("Bo").commit("deleteConcept", { conceptId: id.dive });
  await expect(dialog).toContainText("“Dive Computers” is no longer among the matches");
  await expect(chosenIn(dialog)).toHaveCount(0);
});

test("adds no other parent when a lost answer is retried", async ({ page }) => {
  const { graph } = await openConcept(api, page, "tables", STORE);
  const dialog = await openDialog(page, "Add a parent");
  await loseNextAnswer(page, "AddEdge");
  await typeAndEnter(dialog, "Computers");
  await expect(rowsIn(dialog).first()).toContainText("It is a parent of “Tables” already.");
  await press(dialog, "Add");
  await expect(chosenIn(dialog)).toHaveCount(0);
  expect((await api.edges(graph)).filter((edge) => edge.endsWith(">tables"))).toEqual([
    "computers>tables",
    "home>tables",
  ]);
});

test("tells namesakes apart among an entity's concepts and a concept's parents", async ({ page }) => {
  const { graph, id } = await openConcept(api, page, "end", STORE);
  const conceptIds = [id["home-chairs"], id["garden-chairs"]];
  for (const parentId of conceptIds) await api.commit("addEdge", { parentId, childId: id.end });
  await expect(list(page, "Parents").getByRole("link")).toHaveCount(3);
  const dialog = await openDialog(page, "Remove a parent");
  await dialog.getByRole("radio", { name: "Chairs (Garden)" }).check();
  await submit(dialog, "Remove");
  expect(await api.edges(graph)).not.toContain("garden-chairs>end");

  await api.commit("createEntity", { graph, name: "Stool", conceptIds });
  await page.goto(`${api.url}/g/${graph}/entities`);
  for (const name of ["Chairs (Home)", "Chairs (Garden)"]) await expect(page.getByRole("link", { name })).toBeVisible();
});
