import { expect, test } from "@playwright/test";
import { heading, holdBack, openConcept, openDialog, SHOP } from "./browsing.js";
import { checkAccessibility, press, useConsole } from "./use-console.js";

const { api } = useConsole();

const parts = (count) => Array.from({ length: count }, (_, index) => `p${index},parts,Part ${index}`);
const withParts = (count) => [SHOP, "parts,,Parts", ...parts(count)].join("\n");
const matches = (page) => page.getByRole("list", { name: "Matches" }).getByRole("link");
const row = (page, name) => page.getByRole("treeitem", { name: new RegExp(`^${name}\\b`) });

test("counts matches, lists them all, and filters them", async ({ page }) => {
  const { id } = await openConcept(api, page, "light", withParts(30));
  await api.commit("deprecateConcept", { conceptId: id.p0 });
  await api.commit("updateConcept", { conceptId: id.bulb, language: "de", addSynonyms: ["Partylicht"] });
  await page.getByRole("searchbox").fill("part");
  await expect(page.getByText("31 matches")).toBeVisible();
  await expect(matches(page)).toHaveCount(20);
  await press(page, "Show more matches");
  await expect(matches(page).nth(20)).toBeFocused();
  await expect(matches(page)).toHaveCount(31);

  await page.getByLabel("Deprecated too").check();
  await expect(matches(page).filter({ hasText: "deprecated" })).toHaveText(/^Part 0/);
  await page.getByLabel("Only within Lighting").check();
  await expect(matches(page)).toHaveText([/^Bulb Synonym \(de\): Partylicht/]);
  await expect(page.getByText("1 match")).toBeVisible();
  await checkAccessibility(page);
  await page.getByLabel("Language").fill("fr");
  await expect(page.getByText("No concept matches.")).toBeVisible();
});

test("says that it is searching, and follows Down and Enter", async ({ page }) => {
  await openConcept(api, page, "home");
  const search = page.getByRole("searchbox");
  await search.fill("qqqq");
  await expect(page.getByText("No concept matches.")).toBeVisible();
  const answer = await holdBack(page, "Matches");
  await search.fill("bulb");
  await search.press("Enter");
  await expect(page.getByText("Searching…")).toBeVisible();
  await expect(page.getByText("No concept matches.")).toHaveCount(0);
  answer();
  await expect(heading(page)).toHaveText("Bulb");
  await expect(row(page, "Bulb")).toBeVisible();

  await search.fill("lamp");
  await search.press("ArrowDown");
  await expect(matches(page).first()).toBeFocused();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(heading(page)).toHaveText("Desk lamp");
  await expect(heading(page)).toBeFocused();
  await page.getByLabel("By meaning").check();
  await page.goBack();
  await expect(search).toHaveValue("lamp");
  await expect(page.getByLabel("By meaning")).not.toBeChecked();
});

test("reveals a concept far down a branch, and then stays where it is put", async ({ page }) => {
  const { graph } = await openConcept(api, page, "p1250", withParts(1300));
  await expect(row(page, "Part 1250")).toBeInViewport();
  const tree = page.getByRole("tree");
  await tree.evaluate((element) => element.scrollTo(0, 0));
  await row(page, "Home").locator(".twisty").click();
  await expect(row(page, "Lighting")).toBeInViewport();

  await tree.evaluate((element) => element.scrollTo(0, 3000));
  const { y } = await row(page, "Part 100").boundingBox();
  await api.commit("createConcept", { graph, label: "Art" });
  await expect.poll(() => tree.evaluate((element) => element.scrollTop)).toBe(3030);
  await expect.poll(async () => (await row(page, "Part 100").boundingBox()).y).toBe(y);
});

test("does not show another graph's concept as this graph's", async ({ page }) => {
  const { graph, id } = await openConcept(api, page, "lamp");
  await page.goto(`${api.url}/g/${await api.createGraph(SHOP)}/browse/${id.lamp}`);
  await expect(heading(page)).toHaveText("This concept is in another graph");
  await page.getByRole("link", { name: `Open it in “${graph}”` }).click();
  await expect(heading(page)).toHaveText("Lamp");
});

test("follows the deletion and the return of a concept, and of the graph", async ({ page }) => {
  const { graph, id } = await openConcept(api, page, "bulb");
  const { change } = await api.commit("deleteConcept", { conceptId: id.bulb }, "change { id }");
  await expect(heading(page)).toHaveText("This concept no longer exists");
  await api.commit("undoChange", { changeId: change.id });
  await expect(heading(page)).toHaveText("Bulb");

  await api.commit("deleteGraph", { graph });
  await expect(page.getByText("There is no graph")).toBeVisible();
  await api.commit("createGraph", { key: graph });
  await expect(page.getByText("This graph has no concepts yet")).toBeVisible();
  await api.import(graph, SHOP);
  await expect(row(page, "Home")).toBeVisible();
});

test("fits every screen to a phone", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  const { graph } = await openConcept(api, page, "long", `${SHOP}\nlong,light,${"Lampenschirm".repeat(8)}`);
  /** What reaches past the screen's edge, or makes the page scroll sideways. */
  const tooWide = () =>
    page
      .locator("html, main, .page, dialog")
      .evaluateAll((elements) =>
        elements
          .filter((one) => one.scrollWidth > one.clientWidth + 1 || one.getBoundingClientRect().width > 360)
          .map((one) => `${one.baseURI} ${one.tagName}`),
      );
  const { height } = await page.getByRole("group", { name: "Parents and children" }).getByRole("link").boundingBox();
  expect(height).toBeGreaterThan(13);
  expect(await tooWide()).toEqual([]);
  for (const name of ["Edit labels and notes", "Deprecate"]) {
    const dialog = await openDialog(page, name);
    expect(await tooWide()).toEqual([]);
    await press(dialog, "Cancel");
  }
  for (const link of await page.getByRole("navigation").getByRole("link").all()) {
    await link.click();
    await expect(link).toHaveAttribute("aria-current", "page");
    await expect(page.locator(".loading")).toHaveCount(0);
    expect(await tooWide()).toEqual([]);
  }
  await page.getByRole("link", { name: "Taxograft" }).click();
  await expect(page.getByRole("link", { name: graph })).toBeVisible();
  expect(await tooWide()).toEqual([]);
});

test("keeps the first page under 300 kB of compressed script", async ({ page }) => {
  await page.goto(api.url);
  await expect(heading(page)).toBeVisible();
  const sizes = await page.evaluate(() =>
    performance
      .getEntriesByType("resource")
      .filter(({ name }) => name.endsWith(".js"))
      .map(({ encodedBodySize }) => encodedBodySize),
  );
  expect(Math.min(...sizes)).toBeGreaterThan(0);
  expect(sizes.reduce((total, size) => total + size)).toBeLessThan(300_000);
});
