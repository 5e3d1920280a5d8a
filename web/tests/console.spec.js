import { expect, test } from "@playwright/test";
import { ATLAS_DOCUMENTS, ATLAS_ENTITIES } from "../../tests/support/atlas.ts";
import { BIOGRAPHIES, GOOGLE } from "../../tests/support/biographies.ts";
import { GROCERIES } from "../../tests/support/groceries.js";
import { serve } from "../../tests/support/process.js";
import { listQueue } from "../../tests/support/queued.ts";
import { graphWithQueue } from "./queue.js";
import { checkAccessibility, press, useConsole } from "./use-console.js";

const site = useConsole();
const { api, settings } = site;

const open = (page, graph, view) => page.goto(`${api.url}/g/${graph}/${view}`);
const go = (page, name) => page.getByRole("navigation").getByRole("link", { name }).click();
const conceptCount = async (graph) => (await api.graph(graph)).conceptCount;

test("import, train, place, approve and undo", async ({ page }) => {
  expect((await page.goto(api.url)).headers()["content-security-policy"]).toContain("default-src 'self'");
  await press(page, "New graph");
  await page.getByLabel("Key").fill("my shop");
  await press(page, "Create");
  await expect(page.getByRole("alert")).toContainText("cannot be a graph's key");
  await expect(page.getByLabel("Key")).toHaveValue("my shop");
  await checkAccessibility(page);
  await page.getByLabel("Key").fill("shop");
  await press(page, "Create");

  await page
    .getByLabel("Drop a file")
    .setInputFiles({ name: "shop.csv", mimeType: "text/csv", buffer: Buffer.from(`${GROCERIES}\nodd,odd,odd`) });
  await expect(page.getByRole("list", { name: "Warnings" })).toContainText("Line 46");
  expect(await conceptCount("shop")).toBe(0);
  await checkAccessibility(page);
  await press(page, "Import");
  await page.getByRole("link", { name: "See the figures" }).click();
  const placement = page.getByRole("region", { name: "Placement" });
  await press(placement, "Train");
  await expect(placement.getByRole("button", { name: "Use this" })).toBeVisible();
  await expect(placement.getByRole("img", { name: /^Loss/ })).toBeVisible();
  await expect(placement.getByText("How often the first parent that it suggests is a right one")).toBeVisible();
  await checkAccessibility(page);

  await go(page, "Place");
  await page.getByLabel("A term").fill("sardine");
  await page.keyboard.press("Enter");
  await press(page, "Approve under fish");
  await expect(page.getByText("Approved")).toBeVisible();
  expect(await conceptCount("shop")).toBe(46);
  await checkAccessibility(page);
  await press(page, "Undo under fish");
  await expect.poll(() => conceptCount("shop")).toBe(45);
  await page.goBack();
  await expect(page.getByLabel("A term")).toHaveValue("");
});

test("works the queue from the keyboard, and sees others' decisions", async ({ page }) => {
  const graph = await api.createGraph(GROCERIES);
  await open(page, graph, "place");
  await page.getByLabel("A term").fill("kiwi\nsardine\ncamembert\nturnip\ncocoa\nlime");
  await press(page, "Suggest");
  await page.getByRole("link", { name: "Review them" }).click();
  const rows = page.getByRole("list", { name: "Queue" }).getByRole("listitem");
  await expect(rows).toHaveCount(6);
  await checkAccessibility(page);

  for (const key of "aajr") await page.keyboard.press(key);
  const count = async (status) =>
    (await api.graph(graph, `reviewQueue(filter: { status: ${status} }) { totalCount }`)).reviewQueue.totalCount;
  await expect.poll(async () => [await count("APPROVED"), await count("REJECTED")]).toEqual([2, 1]);
  for (const key of "uu") await page.keyboard.press(key);
  await expect(rows).toHaveCount(5);

  await page.keyboard.press("p");
  await page.getByRole("searchbox", { name: "Parent" }).pressSequentially("wine");
  await expect(page.getByRole("radio", { name: /^wine/ })).toBeChecked();
  await page.keyboard.press("Enter");
  await expect(rows).toHaveCount(4);
  expect((await api.concept(graph, "wine", "childCount")).childCount).toBe(1);

  const [{ id }] = (await api.graph(graph, "reviewQueue { nodes { id } }")).reviewQueue.nodes;
  await api.commit("approveSuggestions", { ids: [id] });
  await expect(rows).toHaveCount(3);
  await page.keyboard.press("b");
  await page.getByRole("slider").fill("1");
  await expect(page.getByRole("button", { name: "Approve 0 suggestions" })).toBeDisabled();
  await page.getByRole("slider").fill("0");
  await press(page, "Approve 3 suggestions");
  await expect(page.getByText("Nothing to review")).toBeVisible();
});

test("shows a term's three answers, and approves a synonym", async ({ page }) => {
  const graph = await api.createGraph(GROCERIES);
  const answers = page.getByRole("list", { name: "Answers" }).locator("> li");
  await open(page, graph, "place?term=carburettor");
  await expect(answers.first()).toContainText("Not ours");
  await open(page, graph, "place?term=sardine");
  await expect(answers.first()).toContainText(/^New.*fish/);
  await open(page, graph, "place?term=Bananas");
  await expect(answers.first()).toContainText(/^Already there.*banana.*also called Bananas/);
  await checkAccessibility(page);

  // The answers exclude each other, so their probabilities add up to 1 at most, give or take the rounding.
  const percents = (await answers.locator(".confidence").allTextContents()).map((text) => parseInt(text));
  expect(percents.reduce((total, percent) => total + percent)).toBeLessThanOrEqual(100 + percents.length / 2);
  await press(page, "Approve already there as banana");
  await expect(page.getByText("Approved")).toBeVisible();
  expect((await api.concept(graph, "banana", "texts { kind value }")).texts).toContainEqual({
    kind: "HIDDEN_LABEL",
    value: "Bananas",
  });
});

test("reviews a list whose terms are new, already there and not ours", async ({ page }) => {
  const graph = await graphWithQueue(site, ({ parent, synonym, dismissal }) => [
    synonym("Bananas", "banana", 0.9),
    parent("Bananas", "fruit", 0.05),
    synonym("Cherries", "cherry", 0.8),
    parent("sardine", "fish", 0.7, { spellings: ["Sardines"] }),
    dismissal("carburettor", 0.6),
  ]);
  await open(page, graph, "review");
  const rows = page.getByRole("list", { name: "Queue" }).getByRole("listitem");
  await expect(rows).toHaveCount(4);
  await rows.filter({ hasText: "sardine" }).click();
  await expect(page.getByText("The list also spells it “Sardines”")).toBeVisible();
  await page.getByLabel("Kind").selectOption("Not ours");
  await expect(rows).toHaveText([/carburettor.*not ours/]);
  await expect(page.getByText("It does not belong in this graph")).toBeVisible();
  await page.getByLabel("Kind").selectOption("Already there");
  await expect(rows).toHaveText([/already there as banana/, /already there as cherry/]);
  await checkAccessibility(page);

  await page.getByLabel("Kind").selectOption("All");
  await page.getByRole("button", { name: "Approve in bulk" }).click();
  await page.getByRole("slider").fill("0");
  await expect(page.getByRole("dialog").locator("tbody tr")).toContainText([
    /^1 concept goes under a parent70%$/,
    /^2 terms are already there, and become synonyms85%$/,
    /^1 term is not ours, and is set aside60%$/,
  ]);
  await expect(page.getByRole("dialog").getByRole("definition")).toHaveText(["4", "75%"]);
  await checkAccessibility(page);
  await press(page, "Approve 4 suggestions");
  await expect(page.getByText("Nothing to review")).toBeVisible();
  expect(await conceptCount(graph)).toBe(45);
  expect((await api.concept(graph, "cherry", "texts { kind value }")).texts).toContainEqual({
    kind: "HIDDEN_LABEL",
    value: "Cherries",
  });
});

test("overrules a term's surest answer with another, or with a parent of one's own", async ({ page }) => {
  const graph = await graphWithQueue(site, ({ parent, synonym, dismissal }) => [
    dismissal("courgette", 0.5),
    parent("courgette", "vegetable", 0.3),
    synonym("courgette", "leek", 0.1),
  ]);
  const approved = () => listQueue(api, graph, { status: "APPROVED" });
  await open(page, graph, "review");
  const heading = page.getByRole("heading", { name: "courgette not ours" });
  await expect(page.getByRole("list", { name: "Other answers" }).getByRole("listitem")).toHaveText([
    /^under food › vegetable30%/,
    /^already there as food › vegetable › leek10%/,
  ]);
  await page.keyboard.press("2");
  await expect.poll(approved).toEqual(["courgette = leek APPROVED"]);
  await page.keyboard.press("u");

  await expect(heading).toBeVisible();
  await page.keyboard.press("p");
  await page.getByRole("searchbox", { name: "Parent" }).pressSequentially("wine");
  await expect(page.getByRole("radio", { name: /^wine/ })).toBeChecked();
  await page.keyboard.press("Enter");
  await expect(page.getByText("Nothing to review")).toBeVisible();
  expect((await api.concept(graph, "wine", "children { nodes { label } }")).children.nodes).toEqual([
    { label: "courgette" },
  ]);
});

test("promises no precision for confidences that are not probabilities", async ({ page }) => {
  const graph = await api.createGraph();
  await api.commit("createEntity", { graph, ...GOOGLE });
  await api.ended((await api.commit("extractFromEntities", { graph }, "job { id }")).job.id);
  await open(page, graph, "review");
  await page.getByRole("button", { name: "Approve in bulk" }).click();
  await page.getByRole("slider").fill("0");
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByText(/^Left out: \d+ suggestions? whose confidence is not a probability/)).toBeVisible();
  await page.keyboard.press("Escape");
  await page.getByLabel("Kind").selectOption("CONCEPT");
  await page.getByRole("button", { name: "Approve in bulk" }).click();
  await page.getByRole("slider").fill("0");
  await expect(dialog.getByText("There is no telling how many of these are right")).toBeVisible();
  await expect(dialog.getByRole("row", { name: /extracted concepts .* unknown$/ })).toBeVisible();
  await expect(dialog.getByRole("definition").last()).toHaveText("unknown");
});

test("says why an extractor that has seen no rejection has no precision", async ({ page }) => {
  const graph = await api.createGraph();
  await api.importLines(graph, "entities", BIOGRAPHIES);
  await api.train(graph, "CONCEPT_EXTRACTOR", { conceptExtractor: { maxEpochs: 2 } });
  await open(page, graph, "models");
  const extraction = page.getByRole("region", { name: "Extraction" });
  await expect(extraction.getByRole("cell", { name: "unknown" })).toHaveCount(2);
  await expect(extraction.getByText("unknown until some of its suggestions have been rejected")).toBeVisible();
  await expect(extraction.getByRole("img", { name: /^Recall of/ })).toBeVisible();
});

test("extracts nested spans, and keeps the decisions and the entity when it extracts again", async ({ page }) => {
  const graph = await api.createGraph();
  await open(page, graph, "extract");
  await page.getByLabel("Name", { exact: true }).fill(GOOGLE.name);
  await page.getByLabel("Description").fill(GOOGLE.description);
  await press(page, "Extract concepts");
  await expect(page.locator("mark", { hasText: "company" })).toHaveAttribute("data-depth", /[2-4]/);
  await press(page, "Reject company");
  await press(page, "Approve technology company");
  await expect(page.getByText("Approved")).toBeVisible();
  await checkAccessibility(page);

  await page.reload();
  await expect(page.getByText("Approved")).toBeVisible();
  await expect(page.getByRole("button", { name: "Approve company" })).toBeHidden();
  await page.getByLabel("Description").fill(`${GOOGLE.description} It is large.`);
  await press(page, "Extract concepts");
  await expect(page.getByRole("group", { name: "Which entity" })).toContainText("with another description");
  await expect(page.getByRole("button", { name: /^Approve/ })).toHaveCount(0);
  await press(page, "Replace this description");
  await expect(page.getByText("Approved")).toBeVisible();
  await press(page, "Approve multinational technology company");
  await expect(page.getByText("Approved")).toHaveCount(2);
  const { entities } = await api.graph(graph, "entities { nodes { concepts { totalCount } } }");
  expect(entities.nodes).toEqual([{ concepts: { totalCount: 2 } }]);
});

test("extracts from a bare title, and warns of a description in another language", async ({ page }) => {
  await open(page, await api.createGraph(), "extract");
  await page.getByLabel("Name", { exact: true }).fill("Acme Garden Hose, 20 m");
  await press(page, "Extract concepts");
  await expect(page.getByRole("button", { name: "Approve Garden Hose" })).toBeVisible();
  await page.getByLabel("Description").fill("Ein Schlauch für den Garten, mit einer Düse aus Messing.");
  await press(page, "Extract concepts");
  await expect(page.getByText("does not seem to be in English")).toBeVisible();
});

test("expands a set, excludes a member, and adds the ticked to two classes", async ({ page }) => {
  const graph = await api.createGraph();
  await api.importLines(graph, "entities", ATLAS_ENTITIES);
  await api.importLines(graph, "documents", ATLAS_DOCUMENTS);
  await api.train(graph, "SET_EXPANDER", { setExpander: { mining: false } });
  await open(page, graph, "expand");
  for (const seed of ["Ohio", "Texas", "Iowa"]) {
    await page.getByRole("combobox", { name: "Seed" }).fill(seed);
    await press(page, "Add");
  }
  await press(page, "Expand");
  await expect(page.getByRole("heading", { name: /states$/ })).toBeVisible();
  await expect(page.getByRole("checkbox", { checked: true })).toHaveCount(0);
  await page.getByRole("checkbox", { name: "Kansas" }).check();
  await press(page, "Exclude Utah");
  await expect(page.getByRole("checkbox", { name: "Utah" })).toHaveCount(0);
  async function addTo(label, outcome) {
    await page.getByLabel("Concept to add them to").fill(label);
    await press(page, "Add 3 seeds and 1 ticked");
    await expect(page.getByText(outcome)).toBeVisible();
  }
  await addTo("state", "Added 4 members to “state”.");
  await addTo("place", "Added 4 members to “place”.");
  await addTo("state", "Added 0 members to “state”. 4 were members already.");
  await checkAccessibility(page);
  const { concepts } = await api.graph(graph, "concepts { nodes { label entities { nodes { name } } } }");
  const entities = { nodes: ["Iowa", "Kansas", "Ohio", "Texas"].map((name) => ({ name })) };
  expect(concepts.nodes).toEqual(["place", "state"].map((label) => ({ label, entities })));
});

test("browses and edits, with a label made of HTML", async ({ page }) => {
  const html = "<img src=x onerror=alert(1)><b>bold</b>";
  const graph = await api.createGraph(GROCERIES);
  await open(page, graph, "browse");
  for (const name of [/^food/, /^fruit/]) await page.getByRole("treeitem", { name }).click();
  async function edit(action, field, text, verb = action) {
    await press(page, action);
    const dialog = page.getByRole("dialog");
    await dialog.getByLabel(field).first().fill(text);
    if (field !== "Label") await expect(dialog.getByRole("radio", { name: new RegExp(`^${text}`) })).toBeChecked();
    await press(dialog, verb);
    await expect(dialog).toHaveCount(0);
  }
  await expect(page.getByRole("heading", { name: "fruit" })).toBeVisible();
  await edit("Add a child", "Label", "fig", "Add");
  await expect(page.getByRole("heading", { name: "fig" })).toBeVisible();
  await edit("Edit labels and notes", "Label", html, "Save");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(html);
  await expect(page.getByRole("treeitem", { name: html })).toBeVisible();
  await expect(page.locator("main img, main b")).toHaveCount(0);
  await checkAccessibility(page);

  await edit("Move", "New parent", "cheese");
  await edit("Merge", "Merge into", "brie");
  await expect(page.getByRole("heading", { name: "brie" })).toBeVisible();
  await edit("Deprecate", "Replaced by", "feta");
  expect(await api.concept(graph, "brie", "synonyms replacedBy { key }")).toEqual({
    synonyms: [html],
    replacedBy: { key: "feta" },
  });
  await page.getByRole("searchbox").fill("chedar");
  await page
    .getByRole("link", { name: /^cheddar/ })
    .first()
    .click();
  await expect(page.getByRole("heading", { name: "cheddar" })).toBeVisible();
});

test("reads a long branch as it is scrolled", async ({ page }) => {
  const graph = await api.createGraph(
    ["id,label", ...Array.from({ length: 450 }, (_, index) => `${index},item ${index}`)].join("\n"),
  );
  await open(page, graph, "browse");
  await expect(async () => {
    await page.getByRole("tree").evaluate((tree) => tree.scrollTo(0, tree.scrollHeight));
    await expect(page.getByRole("treeitem", { name: "item 449" })).toBeVisible({ timeout: 300 });
  }).toPass();
  expect(await page.getByRole("treeitem").count()).toBeLessThan(60);
});

test("reconnects after the server restarts", async ({ page }) => {
  const graph = await api.createGraph();
  await open(page, graph, "browse");
  await expect(page.getByRole("link", { name: "Import a taxonomy" })).toBeVisible();
  await site.server.stop();
  await expect(page.getByText("Reconnecting")).toBeVisible();
  site.server = await serve({ ...settings, PORT: new URL(api.url).port });
  await expect(page.getByText("Reconnecting")).toHaveCount(0);
  await api.commit("createConcept", { graph, label: "after the restart" });
  await expect(page.getByRole("treeitem", { name: "after the restart" })).toBeVisible();
});

test("shows a change made between its first read and its subscription", async ({ page }) => {
  let release;
  const written = new Promise((resolve) => (release = resolve));
  await page.routeWebSocket(/graphql/, (socket) => {
    const upstream = socket.connectToServer();
    socket.onMessage(async (message) => {
      if (JSON.parse(message).type === "subscribe") await written;
      upstream.send(message);
    });
  });
  const graph = await api.createGraph();
  await open(page, graph, "browse");
  await expect(page.getByRole("link", { name: "Import a taxonomy" })).toBeVisible();
  await api.commit("createConcept", { graph, label: "in between" });
  release();
  await expect(page.getByRole("treeitem", { name: "in between" })).toBeVisible();
});
