import { expect, test } from "@playwright/test";
import { box, heading, holdBack, intercept, openConcept, openDialog, submit } from "./browsing.js";
import { checkAccessibility, press, useConsole } from "./use-console.js";

const { api } = useConsole();

const textsOf = async (graph, key) =>
  (await api.concept(graph, key, "texts { kind value language }")).texts.map(
    ({ kind, value, language }) => `${kind} ${language} ${value}`,
  );

test("edits texts in several languages, and clears a synonym in one only", async ({ page }) => {
  const { graph, id } = await openConcept(api, page, "lamp");
  await api.commit("updateConcept", { conceptId: id.lamp, addSynonyms: ["Spot"] });
  await api.commit("updateConcept", { conceptId: id.lamp, language: "de", addSynonyms: ["Spot"] });
  await expect(page.getByRole("definition").filter({ hasText: "Spot" })).toHaveCount(2);

  const dialog = await openDialog(page, "Edit labels and notes");
  await expect(box(dialog, "Label")).toBeFocused();
  await box(dialog, "Synonyms, one on each line").clear();
  await dialog.getByRole("combobox", { name: "Language" }).selectOption("de");
  await box(dialog, "Label").fill("Lampe");
  await dialog.getByRole("combobox", { name: "Language" }).selectOption("Another language…");
  await dialog.getByLabel("Its tag").fill("pt-br");
  await box(dialog, "Definition").fill("Dá luz");
  await dialog.getByLabel("Kind of field").selectOption("Scope note");
  await press(dialog, "Add this field");
  await page.keyboard.type("Só de mesa");
  await submit(dialog, "Save");

  expect(await textsOf(graph, "lamp")).toEqual([
    "PREFERRED_LABEL null Lamp",
    "ALTERNATIVE_LABEL de Spot",
    "PREFERRED_LABEL de Lampe",
    "DEFINITION pt-BR Dá luz",
    "SCOPE_NOTE pt-BR Só de mesa",
  ]);
  await expect(page.getByRole("button", { name: "Edit labels and notes" })).toBeFocused();
});

test("adds and removes a parent, moves to the top, and deletes", async ({ page }) => {
  const { graph } = await openConcept(api, page, "lamp");
  const edgesOf = async (key) => (await api.edges(graph)).filter((edge) => edge.includes(key));
  const dialog = await openDialog(page, "Add a parent");
  await dialog.getByRole("searchbox").fill("sale");
  await submit(dialog, "Add");
  expect(await edgesOf("lamp")).toEqual(["lamp>desk", "light>lamp", "sale>lamp"]);

  await press(page, "Remove a parent");
  await dialog.getByRole("radio", { name: "Lighting" }).check();
  await submit(dialog, "Remove");
  expect(await edgesOf("lamp")).toEqual(["lamp>desk", "sale>lamp"]);

  await press(page, "Delete");
  await dialog.getByRole("radio", { name: "Move them up to “Sale”" }).check();
  await submit(dialog, "Delete");
  await expect(heading(page)).toHaveText("Sale");
  await expect(heading(page)).toBeFocused();
  expect(await edgesOf("sale")).toEqual(["home>sale", "sale>desk"]);

  await press(page, "Move to the top");
  await submit(dialog, "Move to the top");
  await expect(page.getByRole("treeitem", { name: /^Sale/ })).toHaveAttribute("aria-level", "1");
  await expect(heading(page)).toBeFocused();
});

test("offers to undo the deletion of a graph's last concept", async ({ page }) => {
  const { graph } = await openConcept(api, page, "lamp", "id,label\nlamp,Lamp");
  await submit(await openDialog(page, "Delete"), "Delete");
  await expect(page.getByText("This graph has no concepts yet")).toBeVisible();
  await press(page, "Undo");
  await expect.poll(async () => (await api.graph(graph)).conceptCount).toBe(1);
});

test("asks what becomes of a deprecated branch, and shows no path through it", async ({ page }) => {
  const { graph, id } = await openConcept(api, page, "lamp");
  const dialog = await openDialog(page, "Deprecate");
  await press(dialog, "Deprecate");
  await expect(dialog.getByRole("radio").first()).toBeFocused();
  await dialog.getByRole("radio", { name: "Move them up" }).check();
  await submit(dialog, "Deprecate");
  expect(await api.edges(graph)).toContain("light>desk");

  await page.getByRole("treeitem", { name: "Desk lamp" }).click();
  await expect(page.locator(".crumbs li")).toHaveText(["Home", "Lighting"]);
  await api.commit("deprecateConcept", { conceptId: id.light });
  await expect(page.locator(".crumbs li")).toHaveCount(0);
  await expect(page.getByRole("list", { name: "Parents" })).toHaveText("Lighting deprecated");
});

test("waits for a picker's match, and sends nothing without one", async ({ page }) => {
  const { graph } = await openConcept(api, page, "bulb");
  const dialog = await openDialog(page, "Deprecate");
  await page.keyboard.type("qqqq");
  await page.keyboard.press("Enter");
  await expect(dialog.getByText("No concept matches.")).toBeVisible();

  const answer = await holdBack(page, "Search");
  await dialog.getByRole("searchbox").fill("lamp");
  await page.keyboard.press("Enter");
  await expect(dialog.getByText("Searching…")).toBeVisible();
  expect((await api.concept(graph, "bulb", "deprecated")).deprecated).toBe(false);
  answer();
  await expect(dialog).toHaveCount(0);
  expect((await api.concept(graph, "bulb", "replacedBy { key }")).replacedBy).toEqual({ key: "lamp" });
});

test("refuses a concept as its own target, and picks with the arrow keys", async ({ page }) => {
  await openConcept(api, page, "lamp");
  const dialog = await openDialog(page, "Merge");
  await page.keyboard.type("l");
  await expect(dialog.getByRole("radiogroup").locator("label")).toHaveText([
    /^Lamp.*into itself/,
    /^Lighting/,
    /^Desk lamp/,
  ]);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(heading(page)).toHaveText("Desk lamp");
});

test("adds one child when the answer is lost, and warns of a namesake", async ({ page }) => {
  const { graph } = await openConcept(api, page, "light");
  const dialog = await openDialog(page, "Add a child");
  await box(dialog, "Label").fill("bulb");
  await page.keyboard.press("Enter");
  await expect(dialog.getByRole("alert")).toHaveText("“Lighting” already has the child “Bulb”.");
  await expect(dialog.getByRole("checkbox")).toBeFocused();

  const mend = await intercept(page, "CreateConcept", (route) => route.fetch().then(() => route.abort()));
  await box(dialog, "Label").fill("Torch");
  await press(dialog, "Add");
  await expect(dialog.getByRole("alert")).toContainText("No answer");
  mend();
  await box(dialog, "Definition").fill("Held in the hand");
  await submit(dialog, "Add");
  await expect(heading(page)).toHaveText("Torch");
  expect((await api.concept(graph, "light", "children { nodes { definition } }")).children.nodes).toEqual([
    { definition: null },
    { definition: null },
    { definition: "Held in the hand" },
  ]);
});

test("asks before Escape discards typing, and only then", async ({ page }) => {
  await openConcept(api, page, "lamp");
  const dialog = await openDialog(page, "Add a child");
  await page.keyboard.press("Escape");
  await expect(dialog).toHaveCount(0);

  await press(page, "Add a child");
  await page.keyboard.type("Floor lamp");
  for (const _ of [1, 2, 3]) await page.keyboard.press("Escape");
  await expect(dialog.getByText("Discard what you typed?")).toBeVisible();
  await press(dialog, "Keep editing");
  await expect(box(dialog, "Label")).toHaveValue("Floor lamp");
  await expect(box(dialog, "Label")).toBeFocused();
  await page.keyboard.press("Escape");
  await submit(dialog, "Discard");
  await expect(page.getByRole("button", { name: "Add a child" })).toBeFocused();
});

test.describe("with someone else editing", () => {
  const bo = () => api.as("Bo");

  test("keeps their edit after a failed Save, though the page has not heard of it", async ({ page }) => {
    // A socket that is never answered, so that only the Save can find out.
    await page.routeWebSocket(/graphql/, () => undefined);
    const { graph, id } = await openConcept(api, page, "lamp");
    const dialog = await openDialog(page, "Edit labels and notes");
    await box(dialog, "Label").fill(" ");
    await press(dialog, "Save");
    await expect(dialog.getByRole("alert")).toContainText("last label");

    await bo().commit("updateConcept", { conceptId: id.lamp, label: "Luminaire", definition: "Gives light" });
    await box(dialog, "Label").fill("Light");
    await press(dialog, "Save");
    await expect(dialog.getByRole("alert")).toContainText("Nothing was saved");
    await expect(dialog.getByRole("button", { name: "Save" })).toBeDisabled();
    expect((await api.concept(graph, "lamp", "label")).label).toBe("Luminaire");
    await press(dialog, "Keep mine");
    await submit(dialog, "Save");
    expect(await api.concept(graph, "lamp", "label definition")).toEqual({ label: "Light", definition: "Gives light" });
  });

  test("keeps the text through a time when no request is answered", async ({ page }) => {
    const { graph, id } = await openConcept(api, page, "lamp");
    const dialog = await openDialog(page, "Edit labels and notes");
    await box(dialog, "Definition").fill("Mine");
    await page.route("**/graphql", (route) => route.abort());
    await press(dialog, "Save");
    await expect(dialog.getByRole("alert")).toContainText("No answer");
    // The socket tells of this edit, but reading the page again fails.
    await bo().commit("updateConcept", { conceptId: id.lamp, label: "Luminaire" });
    await expect(page.locator("main .failure").first()).toBeAttached();
    await page.unrouteAll();

    await press(dialog, "Save");
    await expect(dialog.getByRole("alert")).toContainText("Nothing was saved");
    await expect(box(dialog, "Label")).toHaveValue("Luminaire");
    await submit(dialog, "Save");
    expect(await api.concept(graph, "lamp", "label definition")).toEqual({ label: "Luminaire", definition: "Mine" });
  });

  test("shows who changed what, and offers a choice", async ({ page }) => {
    const { graph, id } = await openConcept(api, page, "lamp");
    const dialog = await openDialog(page, "Edit labels and notes");
    await box(dialog, "Definition").fill("Mine");
    await box(dialog, "Synonyms, one on each line").fill("Lantern");
    await bo().commit("updateConcept", { conceptId: id.lamp, definition: "Bo's", addSynonyms: ["Light"] });

    const notice = dialog.getByRole("region", { name: "Changed meanwhile" });
    await expect(notice).toContainText(/Bo, .*: Edited "Lamp"/);
    const definition = notice.getByRole("listitem").filter({ hasText: "Definition" });
    await expect(definition.getByRole("definition")).toHaveText(["nothing", "Bo's", "Mine"]);
    await checkAccessibility(page);
    await press(definition, "Take theirs");
    await press(notice, "Keep both");
    await submit(dialog, "Save");
    expect(await api.concept(graph, "lamp", "definition synonyms")).toEqual({
      definition: "Bo's",
      synonyms: ["Light", "Lantern"],
    });
  });

  test("asks before moving a concept that they have moved", async ({ page }) => {
    const { graph, id } = await openConcept(api, page, "bulb");
    const dialog = await openDialog(page, "Move");
    await page.keyboard.type("sale");
    await bo().commit("moveConcept", { conceptId: id.bulb, parentId: id.lamp });
    await expect(dialog).toContainText('Moved "Bulb" under "Lamp"');
    await press(dialog, "Move");
    await expect(dialog.getByLabel("Go ahead")).toBeFocused();
    await page.keyboard.press("Space");
    await submit(dialog, "Move");
    expect(await api.edges(graph)).toContain("sale>bulb");
  });

  test("keeps the text while the concept is merged or deleted, and saves once it is back", async ({ page }) => {
    const { graph, id } = await openConcept(api, page, "bulb");
    const dialog = await openDialog(page, "Edit labels and notes");
    await box(dialog, "Definition").fill("Screws in");
    for (const [mutation, input, says] of [
      ["mergeConcept", { conceptId: id.bulb, intoId: id.lamp }, "replaced by “Lamp”"],
      ["deleteConcept", { conceptId: id.home, children: "DELETE" }, "“Bulb” has been deleted"],
    ]) {
      const { change } = await bo().commit(mutation, input, "change { id }");
      await expect(dialog).toContainText(says);
      await expect(dialog.getByRole("button", { name: "Save" })).toBeDisabled();
      await expect(box(dialog, "Definition")).toHaveValue("Screws in");
      await bo().commit("undoChange", { changeId: change.id });
      await expect(dialog).not.toContainText(says);
    }
    await submit(dialog, "Save");
    expect((await api.concept(graph, "bulb", "definition")).definition).toBe("Screws in");
  });
});

// Last, because a key closes the server to the other tests.
test("offers a reader no edit", async ({ page }) => {
  await openConcept(api, page, "lamp");
  const { secret } = await api.commit("createApiKey", { name: "reader", role: "READER" }, "secret");
  await page.evaluate((key) => localStorage.setItem("key", key), secret);
  await page.reload();
  await expect(heading(page)).toHaveText("Lamp");
  await expect(page.getByText("Revision 1")).toBeVisible();
  await expect(
    page.getByRole("main").getByRole("button", { name: /^(Add|Edit|Move|Merge|Deprecate|Delete|Remove)/ }),
  ).toHaveCount(0);
});
