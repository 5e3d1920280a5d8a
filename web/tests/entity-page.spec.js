import { expect, test } from "@playwright/test";
import { box, heading, list, openDialog, region, rowsOf, submit } from "./browsing.js";
import { checkAccessibility, press, useConsole } from "./use-console.js";

const { api } = useConsole();

const SCIENCE = "id,parent,label\nscientist,,Scientist\nphysicist,scientist,Physicist\nchemist,scientist,Chemist";
const TEXT = "In 1912 Niels Bohr studied under Ernest Rutherford in Manchester.";

/** Bohr studied under Rutherford, as a document says. `id` has the entities' ids by key. */
async function createPeople() {
  const graph = await api.createGraph(SCIENCE);
  await api.importLines(graph, "entities", [
    { key: "bohr", name: "Niels Bohr", description: "A Danish physicist.", concepts: ["physicist"] },
    { key: "rutherford", name: "Ernest Rutherford", concepts: ["chemist"] },
    { key: "copy", name: "<b>N. Bohr</b>" },
  ]);
  const { entities } = await api.graph(graph, "entities { nodes { id key } }");
  const id = Object.fromEntries(entities.nodes.map((entity) => [entity.key, entity.id]));
  const { document } = await api.commit("createDocument", { graph, title: "A life", text: TEXT }, "document { id }");
  await api.commit("declareRelationType", { graph, holder: "ENTITY", name: "studied under", inverse: "taught" });
  const evidence = { documentId: document.id, start: TEXT.indexOf("Niels"), end: TEXT.indexOf(" in Man") };
  await api.commit("relateEntities", { entityId: id.bohr, type: "studied under", otherId: id.rutherford, evidence });
  return { graph, id, evidence };
}

async function choose(dialog, text, name) {
  await dialog.getByRole("searchbox").fill(text);
  await dialog.getByRole("radio", { name }).check();
}

test("shows an entity's facts and mentions, and edits its aliases, ids and relations", async ({ page }) => {
  const { graph, id, evidence } = await createPeople();
  await page.goto(`${api.url}/g/${graph}/attributes`);
  const dialog = await openDialog(page, "Add a relation for entities");
  await box(dialog, "Name").fill("worked with");
  await submit(dialog, "Add");
  await expect(region(page, "How entities relate")).toContainText("worked with");
  await press(page, "Add one for documents");
  await box(dialog, "Name").fill("Editor");
  await submit(dialog, "Add");
  await expect(region(page, "What documents hold")).toContainText("Editor");

  await page.getByRole("link", { name: "Entities", exact: true }).click();
  await page.getByRole("link", { name: "Niels Bohr", exact: true }).click();
  await expect(heading(page)).toHaveText("Niels Bohr");
  await expect(list(page, "Its concepts")).toHaveText("Physicist");
  await expect(rowsOf(page, "Mentions").locator("mark")).toHaveText(["Niels Bohr"]);
  await expect(list(page, "Its relations").getByRole("link", { name: "A life" })).toHaveAttribute(
    "href",
    `/g/${graph}/documents/${evidence.documentId}?at=${evidence.start}`,
  );

  await press(page, "Edit");
  await dialog.getByLabel("Aliases").fill("Bohr\n");
  await dialog.getByLabel("External ids").fill("Q7085");
  await api.commit("updateEntity", { entityId: id.bohr, aliases: ["Niels Henrik David Bohr"] });
  await press(dialog, "Keep both");
  await press(dialog, "Save");
  await expect(dialog.getByRole("alert")).toContainText("is not an external id");
  await dialog.getByLabel("External ids").fill("wikidata:Q7085\njavascript:alert(1)");
  await submit(dialog, "Save");
  const names = region(page, "Names and values");
  await expect(names).toContainText(/Niels Henrik David Bohr\sBohr/);
  await expect(names.getByRole("link")).toHaveAttribute("href", "http://www.wikidata.org/entity/Q7085");

  await press(page, "Add a relation");
  await dialog.getByRole("combobox").selectOption("worked with");
  await choose(dialog, "ruther", "Ernest Rutherford");
  await submit(dialog, "Add");
  await expect(rowsOf(page, "Its relations")).toHaveText([/^studied under Ernest/, /^worked with Ernest/]);
  await press(page, "Remove the link “studied under” to Ernest Rutherford");
  await expect(rowsOf(page, "Its relations")).toHaveText([/^worked with/]);
  await press(page, "Undo");
  await expect(list(page, "Its relations").locator("mark")).toHaveText("Niels Bohr studied under Ernest Rutherford");
  await checkAccessibility(page);
});

test("merges an entity once its changes have been seen, and takes that back", async ({ page }) => {
  const { graph, id } = await createPeople();
  await page.goto(`${api.url}/g/${graph}/entities/${id.copy}`);
  await expect(heading(page)).toHaveText("<b>N. Bohr</b>");
  const dialog = await openDialog(page, "Merge");
  await choose(dialog, "niels", "Niels Bohr");
  await api.commit("updateEntity", { entityId: id.copy, aliases: ["The Dane"] });
  await expect(region(dialog, "Changed meanwhile")).toContainText("The Dane");
  await dialog.getByLabel("Go ahead all the same").check();
  await submit(dialog, "Merge");
  await expect(heading(page)).toHaveText("Niels Bohr");
  await expect(region(page, "Names and values")).toContainText("The Dane");
  await press(page, "Undo");
  await expect(region(page, "Names and values")).not.toContainText("The Dane");

  await page.goBack();
  await expect(heading(page)).toHaveText("<b>N. Bohr</b>");
  await press(page, "Delete");
  await expect(heading(page)).toHaveText("There is no such entity");
});

test("loads the picture when it is asked for, and leads from it to other pages", async ({ page }) => {
  const { graph, id } = await createPeople();
  const scripts = [];
  page.on("request", (request) => request.resourceType() === "script" && scripts.push(request.url()));
  await page.goto(`${api.url}/g/${graph}/browse/${await api.conceptId(graph, "physicist")}`);
  await expect(heading(page)).toHaveText("Physicist");
  expect(scripts.join()).not.toContain("/drawing-");
  await press(page, "Show the picture");
  const picture = page.getByRole("img", { name: /^The graph around/ });
  await expect(picture).toHaveAttribute("aria-busy", "false");
  expect(scripts.join()).toContain("/drawing-");

  // A canvas has no elements, so Cytoscape is asked for what it drew.
  const colourOfBohr = () => picture.evaluate((box, id) => box._cyreg.cy.$id(id).style("color"), id.bohr);
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(colourOfBohr).toBe("rgb(229,234,231)");
  await page.emulateMedia({ colorScheme: "light" });
  await expect.poll(colourOfBohr).toBe("rgb(26,33,29)");
  const position = await picture.evaluate((box, id) => box._cyreg.cy.$id(id).renderedPosition(), id.bohr);
  await picture.click({ position });
  await expect(heading(page)).toHaveText("Niels Bohr");

  await page.getByLabel("Reach").selectOption("2");
  await page.getByText("4 links as a list").press("Enter");
  await expect(rowsOf(page, "The picture’s links")).toHaveText([
    "Niels Bohr instance of Physicist",
    "Niels Bohr studied under Ernest Rutherford",
    "Physicist child of Scientist",
    "Ernest Rutherford instance of Chemist",
  ]);
  await checkAccessibility(page);
  await list(page, "The picture’s links").getByRole("link", { name: "Chemist" }).press("Enter");
  await expect(page.getByRole("img", { name: /^The graph around Chemist/ })).toBeVisible();
});
