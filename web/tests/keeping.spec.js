import { expect, test } from "@playwright/test";
import { ATLAS_DOCUMENTS, ATLAS_ENTITIES } from "../../tests/support/atlas.ts";
import { GROCERIES, QUICK_TRAINING } from "../../tests/support/groceries.js";
import { box, heading, openConcept, openDialog, submit } from "./browsing.js";
import { failNext, holdNext, onNext } from "./mishaps.js";
import { graphWithQueue } from "./queue.js";
import { checkAccessibility, press, useConsole } from "./use-console.js";

const site = useConsole();
const { api } = site;

test("asks before Back discards a dialog's text", async ({ page }) => {
  await openConcept(api, page, "lamp");
  await page.getByRole("link", { name: "Entities", exact: true }).click();
  await box(await openDialog(page, "Add an entity"), "Name").fill("Anglepoise");
  const question = page.getByRole("dialog", { name: "Leave without saving?" });
  await page.evaluate("history.back()");
  await expect(question).toBeVisible();
  await checkAccessibility(page);
  await press(question, "Stay");
  await expect(box(page, "Name")).toHaveValue("Anglepoise");
  await expect(page).toHaveURL(/entities$/);
  await page.evaluate("history.back()");
  await press(question, "Leave");
  await expect(heading(page)).toHaveText("Lamp");
});

test("takes no text during a slow save, and gives the field back if it fails", async ({ page }) => {
  await openConcept(api, page, "lamp");
  const dialog = await openDialog(page, "Edit labels and notes");
  await box(dialog, "Label").fill("Light");
  await failNext(page, "SetConceptTexts");
  const release = await holdNext(page, "SetConceptTexts");
  await page.keyboard.press("Enter");
  await expect(dialog.getByText("Saving…")).toBeVisible();
  await expect(box(dialog, "Definition")).toBeDisabled();
  release();
  await expect(box(dialog, "Label")).toBeFocused();
  await submit(dialog, "Save");
  await expect(heading(page)).toHaveText("Light");
});

test("takes texts along when their language's tag is corrected", async ({ page }) => {
  const { graph, id } = await openConcept(api, page, "lamp");
  await api.commit("updateConcept", { conceptId: id.lamp, language: "pt", label: "Candeeiro", addSynonyms: ["Luz"] });
  await expect(page.getByText("Candeeiro").first()).toBeVisible();
  const dialog = await openDialog(page, "Edit labels and notes");
  await dialog.getByRole("combobox", { name: "Language" }).selectOption("Another language…");
  const tag = dialog.getByLabel("Its tag");
  await tag.fill("es");
  await box(dialog, "Label").fill("Abajur");
  await box(dialog, "Synonyms, one on each line").fill("Luminária");
  await tag.fill("pt");
  await expect(dialog).toContainText("That replaces “Candeeiro”");
  await tag.press("End");
  await tag.pressSequentially("-BR");
  await submit(dialog, "Save");
  const { texts } = await api.concept(graph, "lamp", "texts { value language }");
  expect(texts.map(({ language, value }) => `${language} ${value}`).sort()).toEqual([
    "null Lamp",
    "pt Candeeiro",
    "pt Luz",
    "pt-BR Abajur",
    "pt-BR Luminária",
  ]);
});

test("keeps a ticked name that an exclusion pushes out of the answer", async ({ page }) => {
  const graph = await api.createGraph();
  await api.importLines(graph, "entities", ATLAS_ENTITIES);
  await api.importLines(graph, "documents", ATLAS_DOCUMENTS);
  await api.train(graph, "SET_EXPANDER", { setExpander: { mining: false } });
  await page.goto(`${api.url}/g/${graph}/expand?seed=Ohio&seed=Texas&seed=Iowa`);
  await page.getByRole("checkbox", { name: "Kansas" }).check();
  await onNext(page, "ExpandSet", async (route) => {
    const json = await (await route.fetch()).json();
    const { expandSet } = json.data;
    expandSet.suggestions = expandSet.suggestions.filter(({ name }) => name !== "Kansas");
    await route.fulfill({ json });
  });
  await press(page, "Exclude Utah");
  await expect(page.getByRole("region", { name: "Members" })).toHaveAttribute("aria-busy", "true");
  await page.getByLabel("Concept to add them to").fill("state");
  await press(page, "Add 3 seeds and 1 ticked");
  await page.getByRole("link", { name: "Open “state”" }).click();
  await expect(page.getByText("Kansas")).toBeVisible();
});

test("a result links to the entity or the concept that it made", async ({ page }) => {
  const graph = await graphWithQueue(site, ({ parent }) => [parent("quince", "fruit")]);
  await page.goto(`${api.url}/g/${graph}/review`);
  await page.getByRole("button", { name: /^Approve a$/ }).click();
  await page.getByRole("link", { name: "Open “quince”" }).click();
  await expect(heading(page)).toHaveText("quince");

  await page.getByRole("link", { name: "Entities", exact: true }).click();
  const dialog = await openDialog(page, "Add an entity");
  await box(dialog, "Name").fill("Jam & toast");
  await submit(dialog, "Add");
  await page.getByRole("link", { name: "Open “Jam & toast”" }).click();
  await expect(page.getByRole("searchbox")).toHaveValue("Jam & toast");
});

test("History finds the change that removed a concept with its branch", async ({ page }) => {
  const { graph, id } = await openConcept(api, page, "home");
  await api.commit("deleteConcept", { conceptId: id.light, children: "DELETE" });
  await page.goto(`${api.url}/g/${graph}/history?search=bulb`);
  await expect(page.getByRole("region", { name: "Changes" })).toContainText(/Deleted.*Lighting/);
});

test("a proposed tree is corrected in place, and found again", async ({ page }) => {
  const graph = await api.createGraph();
  const terms = ["Saws", "Hand saws", "Hammers", "Claw hammers"].map((label) => ({ label }));
  await api.ended((await api.commit("placeTerms", { graph, nest: true, terms }, "job { id }")).job.id);
  const findTree = async (screen) => {
    await page.goto(`${api.url}/g/${graph}/${screen}`);
    await page.getByRole("link", { name: /^The tree proposed on/ }).click();
  };
  await findTree("place");
  const renaming = await openDialog(page, "Rename Hammers");
  await box(renaming, "Label").fill("Tools");
  await submit(renaming, "Rename");
  const moving = await openDialog(page, "Move Saws");
  await expect(moving.getByRole("option", { name: /^Hand saws/ })).toHaveCount(0);
  await moving.getByLabel("Parent term").selectOption("Tools, at the top");
  await checkAccessibility(page);
  await submit(moving, "Move");

  await findTree("review");
  const tree = page.getByRole("region", { name: "Proposed tree" });
  await expect(tree.locator("li li li")).toContainText(["Hand saws"]);
  await press(tree, "Approve 4 terms");
  await expect(page.getByText("No new term of this list waits")).toBeVisible();
  const { roots } = await api.graph(graph, "roots { nodes { label childCount } }");
  expect(roots.nodes).toEqual([{ label: "Tools", childCount: 2 }]);
});

test("a second tab follows the name, the key and the model in use", async ({ page, context }) => {
  const graph = await api.createGraph(GROCERIES);
  await api.train(graph, "PARENT_RANKER", QUICK_TRAINING);
  await api.train(graph, "PARENT_RANKER", QUICK_TRAINING);
  const other = await context.newPage();
  for (const tab of [page, other]) await tab.goto(`${api.url}/g/${graph}/models`);
  const inUse = page.getByRole("row").filter({ hasText: "In use" }).getByRole("cell").first();
  await expect(inUse).toHaveText("2");
  await press(other, "Use this");
  await expect(inUse).toHaveText("1");

  await other.getByPlaceholder("Your name").pressSequentially("Ada L");
  await expect(page.getByPlaceholder("Your name")).toHaveValue("Ada L");

  const { secret } = await api.commit("createApiKey", { name: "tabs", role: "READER" }, "secret");
  await other.goto(`${api.url}/#key=${secret}`);
  await expect(page.getByText("Read only")).toBeVisible();
  await press(other, "Forget key");
  await expect(page.getByText("Read only")).toBeHidden();
  await expect(page.getByRole("button", { name: "Forget key" })).toBeHidden();
});
