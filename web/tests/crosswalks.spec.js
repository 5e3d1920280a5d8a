import { expect, test } from "@playwright/test";
import { parseGlobalId } from "../../src/common/global-id.js";
import { graphWithQueue, queueRows } from "./queue.js";
import { checkAccessibility, press, useConsole } from "./use-console.js";

const site = useConsole();
const { api } = site;

const SHOP = `id,parent,label
produce,,Produce
apples,produce,Apples
roots,produce,Root vegetables
dairy,,Dairy
drinks,,Drinks`;

const panel = (page) => page.getByRole("region", { name: "Current concept" });
const expectCurrent = (page, label) => expect(panel(page).getByRole("heading", { level: 2 })).toHaveText(label);
const type = (page, key) => page.keyboard.press(key);

async function mappingsOf(graph, key) {
  const { mappings } = await api.concept(graph, key, "mappings { relation targetKey }");
  return mappings.map(({ relation, targetKey }) => `${relation} ${targetKey}`);
}

/** No two of the concepts that wait are neighbours, so no decision scores another's answers again. */
async function groceriesToShop() {
  const target = await api.createGraph(SHOP);
  const graph = await graphWithQueue(site, async ({ graph, rowIds }) => {
    const graphId = parseGlobalId((await api.graph(graph, "id")).id).id;
    return [
      ["brie", "EXACT", "dairy", 0.9],
      ["beer", "BROAD", "dairy", 0.8],
      ["beer", "BROAD", "drinks", 0.15],
      ["apple", "EXACT", "apples", 0.7],
      ["cod", "BROAD", "produce", 0.6],
      ["carrot", "EXACT", "apples", 0.5],
    ].map(([label, relation, targetKey, confidence]) => {
      const proposal = { kind: "MAPPING", conceptId: rowIds[label], label, targetGraph: target, relation, targetKey };
      return { graphId, modelId: null, proposal, confidence, calibrated: true };
    });
  });
  return { graph, target, url: `${api.url}/g/${graph}/crosswalks/${target}` };
}

test("maps a supplier's tree, and proposes what the shop lacks", async ({ page }) => {
  const target = await api.createGraph(SHOP);
  const graph = await api.createGraph("id,parent,label\nd,,Drinks\nk,d,Kombucha");
  await page.goto(`${api.url}/g/${graph}/crosswalks`);
  await press(page, "Map to another graph");
  await page.getByLabel("Target").selectOption(target);
  await press(page, "Suggest mappings");
  await expect(panel(page)).toContainText("Same as Drinks?");
  await checkAccessibility(page);

  await type(page, "B");
  await page.getByRole("dialog", { name: "Approve in “Drinks” and below" }).getByRole("slider").fill("0");
  await press(page, "Approve 2 suggestions");
  await expect(page.getByRole("button", { name: "Waiting 0" })).toBeVisible();
  expect(await mappingsOf(graph, "d")).toEqual(["EXACT drinks"]);

  await page.getByRole("treeitem", { name: "Kombucha" }).click();
  await expectCurrent(page, "Kombucha");
  await page.getByRole("treeitem", { name: "Dairy" }).last().click();
  await press(page, "Falls under f");
  await press(page, "Propose 1 gap");
  await press(page, "Propose");
  await page.getByRole("link", { name: "Review them" }).click();
  await expect(queueRows(page)).toContainText(["Kombuchaunder Dairy"]);
});

test("is worked by keyboard, from one waiting concept to the next", async ({ page }) => {
  const { graph, url } = await groceriesToShop();
  await page.goto(url);
  for (const [label, ...keys] of [
    ["brie", "f"],
    ["beer", "1"],
    ["cod", "x"],
    ["apple", "a"],
    ["carrot", "t", "ArrowDown", "f"],
  ]) {
    await expectCurrent(page, label);
    for (const key of keys) await type(page, key);
  }
  await expect(page.getByRole("button", { name: "Only broader 3" })).toBeVisible();
  expect(await Promise.all(["brie", "beer", "cod", "apple", "carrot"].map((key) => mappingsOf(graph, key)))).toEqual([
    ["BROAD dairy"],
    ["BROAD drinks"],
    ["NONE null"],
    ["EXACT apples"],
    ["BROAD roots"],
  ]);

  await type(page, "u");
  await type(page, "u");
  await expect(panel(page)).toContainText("Same as Apples?");
  expect(await mappingsOf(graph, "apple")).toEqual([]);
  await press(page, "No match 1");
  await expect(page.getByRole("tree").first().getByRole("treeitem")).toContainText(["food", "fish", "cod"]);
  await expectCurrent(page, "cod");
  await type(page, "d");
  await expect.poll(() => mappingsOf(graph, "cod")).toEqual([]);
});

test("acts on nothing that it has not shown", async ({ page }) => {
  const { graph, target, url } = await groceriesToShop();
  await page.goto(`${url}?concept=beer`);
  await expect(panel(page)).toContainText("Falls under Dairy?");
  await panel(page).evaluate((element) => {
    const { MutationObserver, KeyboardEvent, document } = element.ownerDocument.defaultView;
    const observer = new MutationObserver(() => {
      if (element.textContent.includes("Falls under Dairy?")) return;
      observer.disconnect();
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "a", bubbles: true }));
    });
    observer.observe(element, { subtree: true, childList: true, characterData: true });
  });
  const { mappingSuggestions } = await api.concept(graph, "beer", `mappingSuggestions(target: "${target}") { id }`);
  await api.commit("rejectSuggestions", { ids: [mappingSuggestions[0].id] });
  await expect(page.getByText("The answer had just changed")).toBeVisible();
  expect(await mappingsOf(graph, "beer")).toEqual([]);

  await page.getByLabel(`Find in ${graph}`).fill("Gouda");
  await type(page, "Enter");
  await expectCurrent(page, "gouda");
  await type(page, "c");
  await page.getByPlaceholder("Search concepts").fill("Dairy");
  const conceptId = await api.conceptId(graph, "gouda");
  await api.commit("addMapping", { conceptId, targetGraph: target, relation: "NONE" });
  await type(page, "Enter");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("has changed");
  expect(await mappingsOf(graph, "gouda")).toEqual(["NONE null"]);
});

test("corrects mappings in the review queue", async ({ page }) => {
  const { graph, target } = await groceriesToShop();
  await page.goto(`${api.url}/g/${graph}/review`);
  await expect(queueRows(page).first()).toContainText(`same as Dairy in ${target}`);
  await type(page, "f");
  await type(page, "c");
  await page.getByPlaceholder("Search concepts").fill("Produce");
  await type(page, "Enter");
  await expect.poll(() => mappingsOf(graph, "beer")).toEqual(["BROAD produce"]);
  expect(await mappingsOf(graph, "brie")).toEqual(["BROAD dairy"]);
  await page.getByRole("link", { name: "See both trees" }).click();
  await expectCurrent(page, "apple");
});
