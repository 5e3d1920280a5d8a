import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { startChatServer } from "../../tests/support/chat-server.js";
import { GROCERIES } from "../../tests/support/groceries.js";
import { physicists, SENTENCE } from "../../tests/support/physicists.js";
import { partsOf } from "../src/documents/parts.ts";
import { box, heading, holdBack, list, openDialog, region, rowsOf, submit } from "./browsing.js";
import { queueRows } from "./queue.js";
import { checkAccessibility, press, useConsole } from "./use-console.js";

const STUDIED = { reason: "It says so.", subject: "1", name: "studiedUnder", object: "2", status: "stated" };
const chat = await startChatServer(({ sentence }) => (sentence === SENTENCE ? { relations: [STUDIED] } : {}));
const { api, settings } = useConsole();
Object.assign(settings, chat.settings);
test.afterAll(() => chat.close());

const LUNCH = "🍽 Niels Bohr had <b>salmon</b> with tea.\nThe great Dane liked cheddar, and more tea.";

const spans = (page) => page.locator(".document-text").getByRole("button");
const meaning = (page) => region(page, "Text").getByRole("status").first();
const link = (scope, name) => scope.getByRole("link", { name, exact: true });

async function openDocument(page, text, search = "") {
  const graph = await api.createGraph(GROCERIES);
  await api.commit("createEntity", { graph, name: "Niels Bohr" });
  const conceptIds = [await api.conceptId(graph, "tea")];
  const { document } = await api.commit(
    "createDocument",
    { graph, title: "Lunch", text, conceptIds },
    "document { id }",
  );
  await page.goto(`${api.url}/g/${graph}/documents/${document.id}${search}`);
  return { graph, documentId: document.id };
}

/** Selects the first place of some words that have no span. */
function select(page, words) {
  return page.locator(".document-text").evaluate((element, words) => {
    const node = [...element.childNodes].find(({ data }) => data?.includes(words));
    const start = node.data.indexOf(words);
    element.ownerDocument.getSelection().setBaseAndExtent(node, start, node, start + words.length);
  }, words);
}

test("imports, finds, tags, edits, deletes and exports documents", async ({ page }) => {
  const graph = await api.createGraph(GROCERIES);
  await page.goto(`${api.url}/g/${graph}/documents`);
  await link(page, "Import").click();
  const lines = [
    { id: "brew", title: "<i>Brewing</i>", text: "Warm the pot for the tea.", concepts: ["tea"], author: "Lu Yu" },
    { id: "smoke", title: "Smoking salmon", text: "Salt the salmon, and smoke the salmon over oak." },
    ...Array.from({ length: 50 }, (_, index) => ({ id: `${index}`, text: `Vintage ${index}.`, concepts: ["wine"] })),
  ];
  const buffer = Buffer.from(lines.map((line) => JSON.stringify(line)).join("\n"));
  await page.locator("input[type=file]").setInputFiles({ name: "guides.jsonl", mimeType: "text/plain", buffer });
  await press(page, "Import");
  await link(page, "See the documents").waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Documents")]);
  expect(readFileSync(await download.path(), "utf8")).toContain("Warm the pot");
  await link(page, "See the documents").click();

  const rows = list(page, "Documents").locator("> li");
  await expect(rows).toHaveCount(50);
  await press(page, "Next page");
  await expect(rows).toHaveCount(2);
  await page.getByRole("searchbox").fill("pot");
  await page.keyboard.press("Enter");
  await expect(rows).toHaveText(["<i>Brewing</i>tea"]);
  await checkAccessibility(page);
  await press(page, "Keep to a concept…");
  await page.getByRole("dialog").getByRole("searchbox").fill("drink");
  await page.keyboard.press("Enter");
  await expect(page.getByText("51 documents under")).toBeVisible();
  await page.getByLabel("Untagged only").click();
  await expect(rows).toHaveText(["Smoking salmonUntagged"]);

  await link(page, "Smoking salmon").click();
  await press(page, "Approve salmon");
  await expect(rowsOf(page, "Its concepts")).toHaveText(["salmon×"]);
  await press(page, "Add a concept");
  await page.getByRole("searchbox").fill("tea");
  await page.keyboard.press("Enter");
  await expect(region(page, "Related documents")).toContainText("<i>Brewing</i>");
  await checkAccessibility(page);
  await press(page, "Remove tea");
  await expect(rowsOf(page, "Its concepts")).toHaveText(["salmon×"]);

  const dialog = await openDialog(page, "Edit");
  await box(dialog, "Text").fill("Tuna can be smoked too.");
  await box(dialog, "author").fill("Ada");
  const documentId = (await api.graph(graph, 'document(key: "smoke") { id }')).document.id;
  await api.commit("updateDocument", { documentId, title: "Smoking fish" });
  await expect(box(dialog, "Title (optional)")).toHaveValue("Smoking fish");
  await submit(dialog, "Save");
  await expect(spans(page)).toHaveText(["Tuna"]);
  await expect(region(page, "Attributes")).toContainText("Ada");
  await press(page, "Delete");
  await expect(heading(page)).toHaveText("There is no such document");
  await press(page.locator(".undoable", { hasText: "Deleted" }), "Undo");
  await expect(heading(page)).toHaveText("Smoking fish");

  await link(page, "All documents").click();
  await press(page, "Add a document");
  await box(dialog, "Title (optional)").fill("Cheese");
  await box(dialog, "Text").fill("Cheddar keeps.");
  await submit(dialog, "Add");
  await expect(heading(page)).toHaveText("Cheese");
});

test("marks spans, and corrects them by keyboard and by selection", async ({ page }) => {
  await openDocument(page, LUNCH);
  await expect(spans(page)).toHaveText(["Niels Bohr", "salmon", "tea", "cheddar", "tea"]);
  expect(await page.locator(".document-text").textContent()).toBe(LUNCH);
  await spans(page).first().click();
  await expect(meaning(page)).toHaveText("“Niels Bohr” names the entity Niels Bohr");
  await page.keyboard.press("ArrowRight");
  await expect(spans(page).nth(1)).toBeFocused();
  await page.keyboard.press("Enter");
  await page.getByRole("searchbox").fill("tuna");
  await page.keyboard.press("Enter");
  await expect(meaning(page)).toHaveText("“salmon” names the concept tuna corrected");
  await expect(spans(page).nth(1)).toBeFocused();
  await checkAccessibility(page);
  await page.keyboard.press("r");
  await expect(meaning(page)).toHaveText("“salmon” names the concept salmon");
  await page.keyboard.press("x");
  await expect(spans(page)).toHaveCount(4);
  await press(page.locator(".undoable", { hasText: "Unlinked" }), "Undo");
  await expect(spans(page)).toHaveCount(5);

  await select(page, " great Dane ");
  await page.getByRole("button", { name: /^Link words/ }).click();
  await page.getByLabel("An entity").check();
  await page.getByRole("searchbox").fill("bohr");
  await page.keyboard.press("Enter");
  await expect(meaning(page)).toHaveText("“great Dane” names the entity Niels Bohr corrected");
  await expect(spans(page).nth(3)).toBeFocused();

  await page.evaluate(() => globalThis.getSelection().removeAllRanges());
  await page.keyboard.press("l");
  await expect(page.getByLabel("Words, as the text has them")).toBeFocused();
  await page.keyboard.type("TEA");
  await page.getByRole("radiogroup", { name: "Places" }).getByRole("radio").last().check();
  await checkAccessibility(page);
  await page.getByLabel("Nothing").check();
  await submit(page.getByRole("dialog"), "Save");
  await expect(spans(page)).toHaveText(["Niels Bohr", "salmon", "tea", "great Dane", "cheddar"]);

  await spans(page).nth(2).click();
  await page.keyboard.press("o");
  await expect(region(page, "Documents")).toContainText("Lunch");
  await expect(rowsOf(page, "Mentions")).toHaveCount(1);
  await link(region(page, "Mentions"), "Lunch").click();
  await expect(spans(page).nth(2)).toBeFocused();

  await link(page, "History").click();
  await page.getByText('Linked "great Dane"').click();
  await expect(page.getByText("Added the corrected span great Dane in Lunch")).toBeVisible();
});

test("follows a colleague, and corrects nothing that it has not shown", async ({ page }) => {
  const { graph, documentId } = await openDocument(page, LUNCH);
  const start = LUNCH.indexOf("salmon");
  const correct = async (key) =>
    api.commit("setMention", { documentId, start, end: start + 6, conceptId: await api.conceptId(graph, key) });
  await spans(page).nth(1).click();
  await page.keyboard.press("c");
  await correct("tuna");
  await expect(region(page, "Changed meanwhile")).toContainText("names the concept tuna");
  await submit(page.getByRole("dialog"), "Cancel");

  const release = await holdBack(page, "DocumentMentions");
  await correct("wine");
  await page.keyboard.press("x");
  await expect(page.getByRole("alert")).toContainText("was changed meanwhile");
  release();
  await expect(meaning(page)).toContainText("names the concept wine");

  await page.keyboard.press("c");
  await api.commit("updateDocument", { documentId, text: `First, an apple. ${LUNCH}` });
  await expect(region(page, "Changed meanwhile")).toContainText("The text has been edited");
  await expect(page.getByRole("button", { name: "Save" })).toBeDisabled();
  await press(page, "Cancel");
  await expect(spans(page)).toHaveText(["apple", "Niels Bohr", "salmon", "tea", "cheddar", "tea"]);
});

test("opens a very long text at a place, and shows a part of it at a time", async ({ page }) => {
  const line =
    "On the next day they had tea, as they did on all the days of that long and very rainy summer of theirs.\n";
  const text = `${line.repeat(9500)}At last came Niels Bohr.`;
  await openDocument(page, text, `?at=${text.indexOf("Niels")}`);
  await expect(spans(page).last()).toBeFocused();
  await expect(spans(page).last()).toBeInViewport();
  await page.keyboard.press("x");
  await expect(spans(page).last()).toHaveText("tea");
  await press(page, "Previous part");
  const { start, end } = partsOf(text).at(-2);
  await expect(spans(page)).toHaveCount((end - start) / line.length);
  await page.setViewportSize({ width: 360, height: 740 });
  expect(await page.getByRole("main").evaluate((main) => main.scrollWidth)).toBeLessThanOrEqual(360);
});

test("cuts any text into parts that cover it, and cuts no character", () => {
  let seed = 1;
  const pick = (items) => items[(seed = (seed * 48271) % 2147483647) % items.length];
  for (const pieces of [["😀", "a"], ["字", "。"], ["word", " ", "\n", ". "], [""]]) {
    const text = Array.from({ length: 60_000 }, () => pick(pieces)).join("");
    const parts = partsOf(text).map(({ start, end }) => text.slice(start, end));
    expect(parts.join("")).toBe(text);
    expect(parts.every((part) => part.isWellFormed() && part.length <= 12_000)).toBe(true);
  }
});

test("starts the jobs, and decides on what they find", async ({ page }) => {
  const { graph } = await physicists(api);
  const curie = "Marie Curie was born in Warsaw. Among physicists, Marie Curie is one of the great physicists.";
  const chemists = "Physicists and chemists met. The chemists were Danes, and such chemists know physicists.";
  await api.importLines(graph, "documents", [
    { id: "curie", title: "Physicists", text: `${curie} She worked with chemists.` },
    { id: "met", title: "A meeting", text: `${chemists} Marie Curie came too.` },
  ]);
  const current = region(page, "Current suggestion");
  async function review(job, row) {
    await page.goto(`${api.url}/g/${graph}/documents`);
    await press(page, job);
    if (job === "Find relations") await submit(page.getByRole("dialog"), job);
    await link(page, "Review them").click();
    await queueRows(page).filter({ hasText: row }).first().click();
  }
  const read = (selection) => async () => JSON.stringify(await api.graph(graph, selection));

  await review("Tag all", "Physicistsabout Physicists");
  await expect(list(current, "Mentions")).toContainText("Among physicists");
  await checkAccessibility(page);
  await page.keyboard.press("a");
  await expect.poll(read('document(key: "curie") { concepts { nodes { key } } }')).toContain("physicist");

  await review("Find entities", "Marie Curie");
  await expect(current).toContainText("Named 3 times in 2 documents");
  await page.keyboard.press("e");
  await box(page, "Label").fill("Maria Curie");
  await submit(page.getByRole("dialog"), "Use this label");
  await page.keyboard.press("a");
  await expect.poll(read("entities { nodes { name } }")).toContain("Maria Curie");

  await review("Discover terms", /^chemist/i);
  await expect(current).toContainText("Used 4 times in 2 documents");

  await review("Find relations", "studiedUnder Ernest Rutherford");
  await expect(current.locator("mark")).toHaveText(SENTENCE);
  await page.keyboard.press("a");
  await expect.poll(read('entity(key: "nb") { relations { nodes { name } } }')).toContain("studiedUnder");

  await link(page, "Models").click();
  await expect(region(page, "Tagging")).toContainText("Not trained yet");
});
