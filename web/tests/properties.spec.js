import { expect, test } from "@playwright/test";
import { box, heading, list, openConcept, openDialog, region, rowsOf, SHOP, submit } from "./browsing.js";
import { checkAccessibility, press, useConsole } from "./use-console.js";

const { api } = useConsole();
const choice = (scope, name) => scope.getByRole("combobox", { name, exact: true });

test("declares, changes and removes attributes and relation types", async ({ page }) => {
  const graph = await api.createGraph(SHOP);
  await page.goto(`${api.url}/g/${graph}/attributes`);
  const dialog = await openDialog(page, "Add an attribute");
  await box(dialog, "Name").fill("Socket");
  await choice(dialog, "Type").selectOption("CHOICE");
  await dialog.getByLabel("Choices").fill("E27\nGU10\n");
  await checkAccessibility(page);
  await submit(dialog, "Add");
  const conceptId = await api.conceptId(graph, "bulb");
  await api.commit("setAttributeValues", { conceptId, values: [{ name: "Socket", value: "E27" }] });

  await press(page, "Add an attribute");
  await box(dialog, "Name").fill("Socket");
  await press(dialog, "Add");
  await expect(dialog.getByRole("alert")).toContainText("already");
  await press(dialog, "Cancel");

  await press(page, "Change Socket");
  await dialog.getByLabel("Choices").fill("GU10");
  await press(dialog, "Save");
  await expect(dialog.getByRole("alert")).toContainText('"bulb" would not fit');
  await dialog.getByLabel("Choices").fill("E27\nE14");
  await dialog.getByRole("checkbox").uncheck();
  await submit(dialog, "Save");
  await expect(region(page, "Attributes")).toContainText("Choice: E27, E14 · Not inherited");

  await submit(await openDialog(page, "Remove Socket"), "Remove");
  await expect(page.getByText('Removed the attribute "Socket"')).toBeVisible();
  await press(page, "Undo");
  await expect(region(page, "Attributes")).toContainText("Socket");
  expect(await api.concept(graph, "bulb", "ownAttributes { value }")).toEqual({ ownAttributes: [{ value: "E27" }] });

  await press(page, "Add a relation type");
  await box(dialog, "Name").fill("fits");
  await dialog.getByLabel("From the other end").fill("takes");
  await submit(dialog, "Add");
  await expect(region(page, "Relation types")).toContainText("From the other end: takes");
  await checkAccessibility(page);
  await submit(await openDialog(page, "Remove fits"), "Remove");
  await expect(region(page, "Relation types").getByRole("listitem")).toHaveText([/^related/]);
});

test("edits a concept's values by type and language, and marks what it inherits", async ({ page }) => {
  const { graph, id } = await openConcept(api, page, "lamp");
  for (const [name, type] of Object.entries({ Watts: "NUMBER", Dimmable: "BOOLEAN", Guide: "URL", Blurb: "TEXT" }))
    await api.commit("declareAttribute", { graph, name, type });
  await api.commit("setAttributeValues", { conceptId: id.light, values: [{ name: "Watts", value: "40" }] });
  const values = region(page, "Attributes").getByRole("definition");
  await expect(values).toHaveText(["40 Inherited from Lighting"]);

  const dialog = await openDialog(page, "Edit attributes");
  await expect(box(dialog, "Watts")).toHaveAccessibleDescription("It inherits “40” from Lighting.");
  await box(dialog, "Watts").fill("bright");
  await choice(dialog, "Dimmable").selectOption("No");
  await box(dialog, "Guide").fill("https://example.org/lamps");
  await box(dialog, "Blurb").fill("Warm light");
  await choice(dialog, "Language").selectOption("*");
  await dialog.getByLabel("Its tag").fill("de");
  await box(dialog, "Blurb").fill("Warmes Licht");
  await press(dialog, "Save");
  await expect(dialog.getByRole("alert")).toContainText("takes a number");
  await checkAccessibility(page);
  await box(dialog, "Watts").fill("7,5");
  await submit(dialog, "Save");
  await expect(values).toHaveText(["Warm light", "Warmes Licht de", "No", "https://example.org/lamps", "7.5"]);

  await press(page, "Edit attributes");
  await box(dialog, "Watts").fill("");
  await submit(dialog, "Save");
  await expect(values.last()).toHaveText("40 Inherited from Lighting");
  await press(page, "Undo");
  await expect(values.last()).toHaveText("7.5");
});

test("links two concepts, and removes the link from its other end", async ({ page }) => {
  const { graph } = await openConcept(api, page, "lamp");
  await api.commit("declareRelationType", { graph, name: "fits", inverse: "takes" });
  for (const type of ["takes", "related"]) {
    const dialog = await openDialog(page, "Add a relation");
    await choice(dialog, "Relation").selectOption(type);
    await dialog.getByLabel("Other concept").fill("bulb");
    await submit(dialog, "Add");
  }
  await expect(page.getByText("Related", { exact: true })).toHaveCount(0);
  await list(page, "takes").getByRole("link", { name: "Bulb" }).click();
  await expect(heading(page)).toHaveText("Bulb");
  await checkAccessibility(page);
  await press(page, "Remove the link “fits” to Lamp");
  await expect(list(page, "fits")).toHaveCount(0);
  const { relations } = await api.concept(graph, "lamp", "relations { nodes { type } }");
  expect(relations.nodes).toEqual([{ type: "related" }]);
  await press(page, "Undo");
  await expect(list(page, "fits")).toContainText("Lamp");
});

test("changes a slug, and saves a mapping with no language", async ({ page }) => {
  const { graph } = await openConcept(api, page, "lamp", SHOP.replace("label", "label@en"));
  const dialog = await openDialog(page, "Change the slug");
  await box(dialog, "Slug").fill("bulb");
  await press(dialog, "Save");
  await expect(dialog.getByRole("alert")).toContainText('The sibling "Bulb" has the slug');
  await box(dialog, "Slug").fill("all-lamps");
  await submit(dialog, "Save");
  await expect(page.getByRole("definition").getByText("all-lamps")).toBeVisible();

  await press(page, "Edit labels and notes");
  await choice(dialog, "Kind of field").selectOption("Exact match");
  await press(dialog, "Add this field");
  await page.keyboard.type("https://example.org/lamp");
  await submit(dialog, "Save");
  const { texts } = await api.concept(graph, "lamp", "texts { kind value language }");
  expect(texts).toContainEqual({ kind: "EXACT_MATCH", value: "https://example.org/lamp", language: null });
});

test("orders children and roots from the keyboard, and by label again", async ({ page }) => {
  await openConcept(api, page, "home", `${SHOP}\nbath,home,Bath\nyard,,Yard`);
  const dialog = await openDialog(page, "Order the children");
  await dialog.getByRole("button", { name: "Move Bath down" }).focus();
  for (const _ of [1, 2, 3]) await page.keyboard.press("Enter");
  await expect(dialog.getByRole("status")).toHaveText("“Bath” is now number 3 of 3.");
  await press(dialog, "Move Sale first");
  await checkAccessibility(page);
  await submit(dialog, "Save");
  await expect(rowsOf(page, "Children")).toHaveText(["Sale", "Lighting", "Bath"]);

  await press(page, "Order the children");
  await dialog.getByLabel("Sort by label").check();
  await submit(dialog, "Save");
  await expect(rowsOf(page, "Children")).toHaveText(["Bath", "Lighting", "Sale"]);

  await press(page, "Order the roots");
  await press(dialog, "Move Yard up");
  await submit(dialog, "Save");
  await expect(page.getByRole("treeitem").first()).toContainText("Yard");
  await press(page, "Undo");
  await expect(page.getByRole("treeitem").first()).toContainText("Home");
});

test("keeps Undo in sight on a phone", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await openConcept(api, page, "home");
  const dialog = await openDialog(page, "Order the children");
  await press(dialog, "Move Sale first");
  await submit(dialog, "Save");
  await expect(page.getByRole("button", { name: "Undo", exact: true })).toBeInViewport();
});

test.describe("in a German browser", () => {
  test.use({ locale: "de-DE" });
  test("shows the graph's language", async ({ page }) => {
    await openConcept(api, page, "lamp", "id,label@en,label@de\nlamp,Lamp,Lampe");
    await expect(heading(page)).toHaveText("Lamp");
  });
});

test("maps a concept to another graph and to an IRI, and sets a base IRI", async ({ page }) => {
  const channel = await api.createGraph("id,label\n594,Lamps and lanterns");
  const { graph } = await openConcept(api, page, "lamp");
  const mappings = region(page, "Mappings").getByRole("listitem");
  const dialog = await openDialog(page, "Add a mapping");
  await choice(dialog, "Map to").selectOption(channel);
  await choice(dialog, "Relation").selectOption("Broader match");
  await dialog.getByRole("searchbox").fill("lanterns");
  await expect(dialog.getByRole("radio")).toBeChecked();
  await checkAccessibility(page);
  await submit(dialog, "Add");
  await press(page, "Add a mapping");
  await box(dialog, "IRI").fill("https://example.org/lamp");
  await submit(dialog, "Add");
  await expect(mappings).toHaveText([/^Broader match Lamps and lanterns in graph/, /^Exact match https:/]);

  await api.commit("deleteConcept", { conceptId: await api.conceptId(channel, "594") });
  await press(page, "Remove the mapping to https://example.org/lamp");
  await expect(mappings).toHaveText([/594 .*target is gone/]);
  await checkAccessibility(page);

  await page.goto(`${api.url}/g/${graph}/files`);
  await (await openDialog(page, "Set the base IRI")).getByRole("textbox").fill("https://example.org/c/");
  await submit(dialog, "Save");
  await expect(region(page, "Base IRI")).toContainText("https://example.org/c/");
});
