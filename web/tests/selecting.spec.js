import { expect, test } from "@playwright/test";
import { heading, list, openConcept, openDialog, region, submit } from "./browsing.js";
import { checkAccessibility, press, useConsole } from "./use-console.js";

const { api } = useConsole();
const row = (page, label) => page.getByRole("treeitem", { name: new RegExp(`^${label}`) });
const bar = (page) => region(page, "Selected concepts");

async function tick(page, ...labels) {
  for (const label of labels) await row(page, label).click({ modifiers: ["ControlOrMeta"] });
}

test("selects by keyboard, moves all as one change, and undoes it", async ({ page }) => {
  const { graph } = await openConcept(api, page, "bulb");
  const before = await api.edges(graph);
  await expect(row(page, "Lamp")).toBeVisible();
  await page.getByRole("tree").focus();
  for (const key of ["Space", "Shift+ArrowDown", "Shift+ArrowDown", "Shift+ArrowUp"]) await page.keyboard.press(key);
  await expect(page.getByRole("treeitem", { checked: true })).toHaveText([/^Bulb/, /^Lamp/]);
  await checkAccessibility(page);

  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await expect(page.getByRole("dialog", { name: "Move 2 concepts" }).getByRole("searchbox")).toBeFocused();
  await checkAccessibility(page);
  await page.keyboard.type("sale");
  await page.keyboard.press("Enter");
  await expect(bar(page)).toHaveCount(0);
  await expect(page.getByRole("tree")).toBeFocused();
  expect(await api.edges(graph)).toEqual(["home>light", "home>sale", "lamp>desk", "sale>bulb", "sale>lamp"]);
  await press(page, "Undo");
  await expect.poll(() => api.edges(graph)).toEqual(before);
});

test("shows a colleague's value before it sets an attribute over it", async ({ page }) => {
  const { graph, id } = await openConcept(api, page, "bulb");
  const wattsOf = async (key) => (await api.concept(graph, key, 'attribute(name: "Watts") { value }')).attribute?.value;
  await api.commit("declareAttribute", { graph, name: "Watts", type: "NUMBER" });
  await tick(page, "Bulb", "Lamp");
  const dialog = await openDialog(page, "Set an attribute");
  await dialog.getByRole("textbox", { name: "Watts" }).fill("40");
  await api.as("Bo").commit("setAttributeValues", { conceptId: id.lamp, values: [{ name: "Watts", value: "60" }] });
  await press(dialog, "Save");
  await expect(list(dialog, "The concepts")).toContainText(/Lamp changed.*It has “60”/);
  expect(await wattsOf("bulb")).toBeUndefined();
  await dialog.getByLabel("Go ahead").check();
  await submit(dialog, "Save");
  expect([await wattsOf("bulb"), await wattsOf("lamp")]).toEqual(["40", "40"]);
});

test("deprecates a range of rows, and asks again about a child that was just added", async ({ page }) => {
  const { graph, id } = await openConcept(api, page, "bulb");
  await row(page, "Lamp").locator(".tick").click();
  await row(page, "Sale").click({ modifiers: ["Shift"] });
  await expect(heading(page)).toHaveText("Bulb");
  const dialog = await openDialog(page, "Deprecate them");
  await dialog.getByRole("radio", { name: "Deprecate the whole branches" }).check();
  await api.as("Bo").commit("createConcept", { graph, label: "Floor lamp", parentIds: [id.lamp] });
  await press(dialog, "Deprecate");
  await expect(dialog.getByRole("alert")).toContainText("Floor lamp");
  await expect(list(dialog, "The concepts")).toContainText("It has 2 children");
  await dialog.getByLabel("Go ahead").check();
  await submit(dialog, "Deprecate");
  const { concepts } = await api.graph(graph, "concepts { nodes { key } }");
  expect(concepts.nodes.map(({ key }) => key).sort()).toEqual(["bulb", "home", "light"]);
});

test("asks before it moves a dragged row, which leaves only the parent that it was dragged from", async ({ page }) => {
  const csv =
    "id,parent,label\nhome,,Home\nlight,home,Lighting\nbulb,light,Bulb\nbulb,spare,Bulb\nspare,,Spares\nsale,,Sale";
  const { graph } = await openConcept(api, page, "light", csv);
  await row(page, "Lighting").click();
  const dialog = page.getByRole("dialog");
  await row(page, "Home").dragTo(row(page, "Bulb"));
  await expect(dialog).toContainText("It is below “Home”");
  await submit(dialog, "Cancel");

  await row(page, "Bulb").dragTo(row(page, "Sale"));
  await expect(dialog.getByRole("radio", { name: "Sale" })).toBeChecked();
  expect((await api.graph(graph, "revision")).revision).toBe(1);
  await submit(dialog, "Move");
  expect(await api.edges(graph)).toEqual(["home>light", "sale>bulb", "spare>bulb"]);
});
