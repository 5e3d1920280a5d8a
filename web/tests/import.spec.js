import { utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "@playwright/test";
import writeWorkbook from "write-excel-file/node";
import { checkAccessibility, press, useConsole } from "./use-console.js";

const { api, settings } = useConsole();
const HEADER = "id,parent,label\n";
const SHOP = `${HEADER}food,,Food\nfruit,food,Fruit\nveg,food,Vegetables\ntomato,veg,Tomato`;

const fileInput = (page) => page.locator("input[type=file]");
const importButton = (page) => page.getByRole("button", { name: "Import", exact: true });
const choose = (page, content, name = "shop.csv") =>
  fileInput(page).setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(content) });

async function openImport(page, csv) {
  const graph = await api.createGraph(csv);
  await page.goto(`${api.url}/g/${graph}/files`);
  return graph;
}

async function confirm(page) {
  await press(page, "Import");
  await expect(page.getByText("Imported.")).toBeVisible();
}

/** As from a file manager: the input gets no click, and the browser says nothing if it holds that file already. */
async function drop(page, path) {
  test.skip(page.context().browser().browserType().name() !== "chromium", "Only Chromium can be told to drag a file.");
  const { x, y } = await fileInput(page).boundingBox();
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await browser.send("Input.dispatchDragEvent", { type, x: x + 20, y: y + 20, data });
}

test("checks a mended file again when it is dropped again", async ({ page }) => {
  const graph = await openImport(page);
  const path = join(settings.TAXOGRAFT_HOME, "cycle.csv");
  const warnings = page.getByRole("list", { name: "Warnings" });
  writeFileSync(path, `${HEADER}a,b,A\nb,a,B`);
  await drop(page, path);
  await expect(warnings).toContainText("cycle");

  writeFileSync(path, `${HEADER}a,,A\nb,a,B\nc,b,C`);
  await drop(page, path);
  await expect(warnings).toBeHidden();
  await confirm(page);
  expect(await api.edges(graph)).toEqual(["a>b", "b>c"]);
});

test("imports only a file that was checked, and forgets the tick that removes", async ({ page }) => {
  const graph = await openImport(page, SHOP);
  const remove = page.getByLabel("Remove what the file no longer has");
  await remove.check();
  await choose(page, SHOP);
  await expect(importButton(page)).toBeVisible();
  await expect(remove).toBeChecked();

  await page.route("**/imports?*", (route) => route.abort());
  await choose(page, `${HEADER}other,,Other`, "other.csv");
  await expect(page.getByRole("alert")).toBeVisible();
  await expect(remove).not.toBeChecked();
  await expect(page.getByRole("button", { name: "Check again" })).toBeVisible();
  await expect(importButton(page)).toBeHidden();

  await page.unroute("**/imports?*");
  await press(page, "Check again");
  await confirm(page);
  expect((await api.graph(graph)).conceptCount).toBe(5);
});

test("previews the changes, and replaces parents unless told otherwise", async ({ page }) => {
  const graph = await openImport(page, SHOP);
  const list = (name) => page.getByRole("list", { name, exact: true });
  const replace = page.getByLabel("Replace the parents");
  await choose(page, `${HEADER}food,,Food\nfruit,food,Fruits\ntomato,fruit,Tomato\nkiwi,fruit,<b>Kiwi</b>`);
  await expect(list("Moved")).toHaveText('Tomato: was under "Vegetables", now under "Fruits"');
  await expect(list("Changed")).toContainText('the label "Fruit" becomes "Fruits"');
  await expect(list("New")).toContainText("<b>Kiwi</b>");
  await expect(list("A sample of the tree")).toContainText("Fruits (2 children)");
  await expect(list("Removed")).toBeHidden();

  await replace.uncheck();
  await expect(list("Moved")).toContainText('now under "Fruits" and "Vegetables"');
  await replace.check();
  await page.getByLabel("Remove what the file no longer has").check();
  await expect(list("Removed")).toContainText("Vegetables");
  await checkAccessibility(page);
  await confirm(page);
  expect(await api.edges(graph)).toEqual(["food>fruit", "fruit>kiwi", "fruit>tomato"]);
  await expect(page.getByLabel("Remove what the file no longer has")).not.toBeChecked();
});

test("imports nothing once the graph has changed since the preview, and checks again", async ({ page }) => {
  const graph = await openImport(page, SHOP);
  await page.getByLabel("Remove what the file no longer has").check();
  await choose(page, SHOP);
  await expect(page.getByText("This file would change nothing.")).toBeVisible();
  await api.commit("createConcept", { graph, key: "fish", label: "Fish" });
  await press(page, "Import");
  await expect(page.getByRole("alert")).toContainText("changed since the preview");
  expect((await api.graph(graph)).conceptCount).toBe(5);
  await press(page, "Check again");
  await expect(page.getByRole("list", { name: "Removed", exact: true })).toContainText("Fish");
});

test("says so when the file has changed since its check", async ({ page }) => {
  const graph = await openImport(page);
  const path = join(settings.TAXOGRAFT_HOME, "edited.csv");
  writeFileSync(path, SHOP);
  await drop(page, path);
  await expect(importButton(page)).toBeVisible();
  writeFileSync(path, `${HEADER}other,,Other`);
  utimesSync(path, new Date(), new Date(Date.now() + 60_000));
  await press(page, "Import");
  await expect(page.getByRole("alert")).toContainText("The file has changed");
  expect((await api.graph(graph)).conceptCount).toBe(0);
});

test("checks the file again with a corrected format", async ({ page }) => {
  await openImport(page);
  await choose(page, "Food > Fruit\nFood > Fish", "shop.ttl");
  await expect(page.getByRole("alert")).toBeVisible();
  await page.getByLabel("Format").selectOption("paths");
  await expect(page.getByRole("list", { name: "A sample of the tree" })).toContainText("Food (2 children)");
  await press(page, "Undo my corrections");
  await expect(page.getByRole("alert")).toBeVisible();
  await expect(importButton(page)).toBeHidden();
});

test("lets the user say what the columns of a refused sheet hold", async ({ page }) => {
  const graph = await openImport(page);
  await choose(page, "Made in May\nAlpha,Beta,Gamma,Delta\nfood,,Essen,x\nfruit,food,Obst,y");
  await expect(page.getByRole("alert")).toBeVisible();
  await page.getByLabel("Header row").fill("2");
  await page.getByLabel("Header row").press("Enter");
  await page.getByLabel("Role of Alpha").selectOption("id");
  await page.getByLabel("Role of Beta").selectOption("parent");
  await page.getByLabel("Role of Delta").selectOption("label");
  await page.getByLabel("Role of Gamma").selectOption("label");
  await expect(page.getByLabel("Role of Delta")).toHaveValue("ignored");
  await page.getByLabel("Language of Gamma").fill("de");
  await page.getByLabel("Language of Gamma").press("Enter");
  await expect(page.getByRole("list", { name: "A sample of the tree" })).toContainText("Essen (1 child)");
  await expect(page.getByLabel("Language of Gamma")).toBeFocused();
  await checkAccessibility(page);
  await confirm(page);
  expect(String(await api.export(graph, "csv"))).toMatch(/label@de.*fruit,food,.*Obst/s);
});

test("checks the file again with another sheet, hierarchy or encoding", async ({ page }) => {
  await openImport(page);
  const tree = page.getByRole("list", { name: "A sample of the tree" });
  const sheetOf = (sheet, csv) => ({ sheet, data: csv.split("\n").map((row) => row.split(",")) });
  const sheets = [sheetOf("Shop", SHOP), sheetOf("Tools", "code,name\n1,Tools\n1.1,Saws\n1.2,Drills")];
  await choose(page, await writeWorkbook(sheets).toBuffer(), "shop.xlsx");
  await expect(tree).toContainText("Food");
  await page.getByRole("combobox", { name: /^Sheet/ }).selectOption("Tools");
  await expect(tree).toContainText("Tools (2 children)");
  await page.getByLabel("Parents come from").selectOption("none");
  await expect(page.getByText("3 concepts at the top")).toBeVisible();

  await choose(page, Buffer.from(`${HEADER}a,,\xD7\xE0\xE9`, "latin1"));
  await page.getByLabel("Encoding").selectOption("windows-1251");
  await expect(tree).toContainText("Чай");
});

test("shows the columns of a list with no header, and turns them round", async ({ page }) => {
  await openImport(page);
  await choose(page, "Fruit\tFood\nFish\tFood\nKiwi\tFruit\nFig\tFruit", "pairs.tsv");
  await expect(page.getByText("1 concept at the top")).toBeVisible();
  await page.getByLabel("Role of Column 1").selectOption("parent");
  await page.getByLabel("Role of Column 2").selectOption("label");
  await expect(page.getByText("3 concepts at the top")).toBeVisible();
});

test("maps columns to an attribute, a relation, the slug and the position", async ({ page }) => {
  const graph = await openImport(page);
  await choose(page, "id,label,Mass: g,Pairing,Web,Rank\nfig,Fig,50,tea,figs,2\ntea,Tea,,,teas,1");
  await page.getByLabel("Role of Mass").selectOption("attribute");
  await page.getByLabel("Type of Mass").selectOption("Number");
  await page.getByLabel("Mass: g is inherited").uncheck();
  await page.getByLabel("Role of Pairing").selectOption("relation");
  await page.getByLabel("Name of the relation in Pairing").fill("served with");
  await page.getByLabel("Inverse of Pairing").fill("goes with");
  await page.keyboard.press("Enter");
  await page.getByLabel("Role of Web").selectOption("slug");
  await page.getByLabel("Role of Rank").selectOption("position");
  await expect(importButton(page)).toBeVisible();
  await checkAccessibility(page);
  await confirm(page);
  expect(
    await api.graph(graph, "attributes { name type inherited } roots { nodes { slug relations { nodes { type } } } }"),
  ).toEqual({
    attributes: [{ name: "Mass g", type: "NUMBER", inherited: false }],
    roots: {
      nodes: [
        { slug: "teas", relations: { nodes: [{ type: "goes with" }] } },
        { slug: "figs", relations: { nodes: [{ type: "served with" }] } },
      ],
    },
  });
});

test.describe("from a source", () => {
  const NEXT = `${HEADER}food,,Foods\nfruit,food,Fruits\nveg,food,Veg\ntomato,veg,Tomato`;
  const conflict = (page, name) => page.getByRole("group", { name });

  /** Both sides have renamed Fruit and Vegetables. Only the source has renamed Food, and only the graph Tomato. */
  async function previewMerge(page) {
    const graph = await openImport(page);
    await api.import(graph, SHOP, { source: "grocer" });
    for (const [key, label] of Object.entries({ fruit: "Fresh fruit", veg: "Greens", tomato: "Tomatoes" }))
      await api.commit("updateConcept", { conceptId: await api.conceptId(graph, key), label });
    await page.getByLabel("Source").fill("grocer");
    await page.keyboard.press("Enter");
    await choose(page, NEXT);
    await expect(importButton(page)).toBeDisabled();
    return graph;
  }
  const labelsOf = async (graph) =>
    (await api.graph(graph, "concepts { nodes { label } }")).concepts.nodes.map(({ label }) => label).sort();

  test("lists what is applied and kept, and imports once each conflict is decided", async ({ page }) => {
    const graph = await previewMerge(page);
    await expect(page.getByRole("list", { name: "Applied from" })).toHaveText("Food: label “Foods”, was “Food”");
    await expect(page.getByRole("list", { name: "Kept as edited" })).toContainText("Tomatoes");
    await conflict(page, "Fresh fruit").getByLabel("Keep mine: “Fresh fruit”").check();
    await expect(page.getByText("Decide 1 conflict before")).toBeVisible();
    await expect(importButton(page)).toBeDisabled();
    const last = conflict(page, "Greens").getByLabel("Take theirs: “Veg”");
    await last.check();
    await expect(page.getByRole("list", { name: "Changed", exact: true })).toContainText('becomes "Veg"');
    await expect(last).toBeFocused();
    await checkAccessibility(page);
    await confirm(page);
    expect(await labelsOf(graph)).toEqual(["Foods", "Fresh fruit", "Tomatoes", "Veg"]);
  });

  test("decides all conflicts at once, and then one the other way", async ({ page }) => {
    const graph = await previewMerge(page);
    await press(page, "Take all theirs");
    await conflict(page, "Greens").getByLabel("Keep mine").check();
    await confirm(page);
    expect(await labelsOf(graph)).toEqual(["Foods", "Fruits", "Greens", "Tomatoes"]);
  });
});

test("keeps a feed's columns, removes what it lacks, and edits a value", async ({ page }) => {
  const graph = await openImport(page, SHOP);
  await api.import(graph, "key,name\na,Kiwi\nb,Leek", { kind: "entities", train: false });
  await page.getByLabel("The file holds").selectOption("entities");
  await page.getByLabel("Keep as attributes").fill("price");
  await page.getByLabel("Remove what the file no longer has").check();
  await choose(page, "key,name,price\na,Kiwi,0.40");
  await expect(page.getByRole("list", { name: "Warnings" })).toContainText('removed: "Leek"');
  await confirm(page);

  await page.getByRole("link", { name: "See the entities" }).click();
  await press(page, "Edit Kiwi, a");
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByLabel("price")).toHaveValue("0.4");
  await dialog.getByLabel("price").fill("0.5");
  await press(dialog, "Save");
  await expect(dialog).toBeHidden();
  const { entities } = await api.graph(graph, "entities { nodes { attributes { number } } }");
  expect(entities.nodes).toEqual([{ attributes: [{ number: 0.5 }] }]);
});

test("imports mappings, files a feed through them, and exports for the other graph", async ({ page }) => {
  const shop = await api.createGraph(SHOP);
  const supplier = await openImport(page, `${HEADER}1,,Greens`);
  await page.getByLabel("The file holds").selectOption("mappings");
  await page.getByLabel("Graph that the mappings lead to").selectOption(shop);
  await choose(page, "subject_id\tpredicate_id\tobject_id\n1\tskos:exactMatch\tshop:veg", "set.tsv");
  await confirm(page);
  const saving = page.waitForEvent("download");
  await press(page, "Only the mappings to it");
  expect(await text(await (await saving).createReadStream())).toContain(`${shop}:veg\tVegetables`);
  await checkAccessibility(page);

  await page.goto(`${api.url}/g/${shop}/files?kind=entities`);
  await page.getByLabel("Through a supplier’s graph").selectOption(supplier);
  await choose(page, "sku,title,category\na,Kale,Greens\nb,Pear,Fruit");
  await expect(page.getByText("waiting for a mapping")).toBeVisible();
  await confirm(page);
  await expect(page.getByRole("link", { name: "Review them" })).toHaveAttribute("href", new RegExp(`/${supplier}/`));
});
