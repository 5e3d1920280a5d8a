import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { expect, test } from "@playwright/test";
import { box, list, openDialog, region, rowsOf, SHOP, submit } from "./browsing.js";
import { checkAccessibility, press, useConsole } from "./use-console.js";

const { api, settings } = useConsole();
settings.TAXOGRAFT_PRIVATE_WEBHOOKS = "true";

const open = (page, graph) => page.goto(`${api.url}/g/${graph}/releases`);
const published = async (graph) => (await api.graph(graph, "publishedRelease { name }")).publishedRelease?.name;

async function downloaded(page, scope, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(scope, button)]);
  return readFileSync(await download.path(), "utf8");
}

test("makes and publishes a release, goes back to an earlier one, and undoes that", async ({ page }) => {
  const graph = await api.createGraph(SHOP);
  await api.commit("createRelease", { graph, name: "1.0", publish: true });
  await open(page, graph);
  const dialog = await openDialog(page, "New release");
  await expect(list(dialog, "Findings")).toHaveText("Missing definition: 6");
  await box(dialog, "Name").fill("1.0");
  await box(dialog, "Notes").fill("<b>Spring</b>");
  await dialog.getByLabel("Publish it at once").check();
  await press(dialog, "Make and publish");
  await expect(dialog.getByRole("alert")).toContainText("none is used twice");
  await checkAccessibility(page);
  await box(dialog, "Name").fill("2.0");
  await submit(dialog, "Make and publish");
  await expect(rowsOf(page, "Releases")).toHaveText([/^2.0 Published<b>Spring<\/b>6 concepts/, /^1.0.*Last published/]);

  await press(page, "Publish 1.0");
  await expect(page.getByText('Published the release "1.0".')).toBeVisible();
  expect(await published(graph)).toBe("1.0");
  await press(page, "Undo");
  await expect(page.getByRole("button", { name: "Publish 1.0" })).toBeVisible();
  expect(await published(graph)).toBe("2.0");

  await page.getByRole("link", { name: "History" }).click();
  await page.getByRole("button", { name: /^Made and published the release "2.0"/ }).click();
  await expect(page.getByText("Added the release 2.0")).toBeVisible();
});

test("withdraws the published release, and undoes that", async ({ page }) => {
  const graph = await api.createGraph(SHOP);
  for (const name of ["1.0", "2.0"]) await api.commit("createRelease", { graph, name, publish: true });
  await open(page, graph);
  await submit(await openDialog(page, "Withdraw 2.0"), "Withdraw");
  await expect(rowsOf(page, "Releases")).toHaveText([/^2.0 Withdrawn/, /^1.0 Published/]);
  await press(page, "Undo");
  await expect(rowsOf(page, "Releases").first()).toHaveText(/^2.0 Published/);
});

test("compares releases and the draft, a page at a time, and exports them", async ({ page }) => {
  const graph = await api.createGraph(SHOP);
  const name = "spring & 100%";
  await api.commit("createRelease", { graph, name, publish: true });
  const [lamp, bulb, desk] = await Promise.all(["lamp", "bulb", "desk"].map((key) => api.conceptId(graph, key)));
  await api.commit("updateConcept", { conceptId: lamp, label: "Lamps" });
  await api.commit("mergeConcept", { conceptId: desk, intoId: bulb });
  await api.commit("createRelease", { graph, name: "summer" });
  const added = Array.from({ length: 30 }, (_, index) => `new${index},sale,Offer ${index}`);
  await api.import(graph, ["id,parent,label", ...added].join("\n"));

  await open(page, graph);
  const compare = region(page, "Compare");
  const rows = rowsOf(page, "Differences");
  await press(compare, "Added 30");
  await expect(rows).toHaveCount(25);
  await press(compare, "Next page");
  await expect(rows).toHaveCount(5);
  await expect(rows.first()).toContainText("under “Sale”");
  await press(compare, "Merged 1");
  await expect(rows).toHaveText([/Desk lamp.*Use the key bulb instead/]);

  await compare.getByRole("combobox", { name: "To" }).selectOption("summer");
  await expect(rows.filter({ hasText: "Renamed" }).getByRole("cell")).toHaveText(["Lamp", "Lamps"]);
  await expect(compare.getByRole("button", { name: /^Added/ })).toHaveCount(0);
  await checkAccessibility(page);
  const sheet = await downloaded(page, compare, "Download as a sheet");
  expect(sheet).toContain("merged,desk,bulb");
  expect(sheet).not.toContain("Offer");

  const dialog = await openDialog(page, `Export ${name}`);
  await dialog.getByLabel("Paths").check();
  expect(await downloaded(page, dialog, "Export")).toContain("Lighting > Lamp > Desk lamp");
});

test("sets public access, shows a webhook's secret once, and then its last error", async ({ page }) => {
  const receiver = createServer((_, response) => response.writeHead(503).end()).listen(0, "127.0.0.1");
  await once(receiver, "listening");
  try {
    const url = `http://127.0.0.1:${receiver.address().port}/hook`;
    const graph = await api.createGraph(SHOP);
    await open(page, graph);
    await submit(await openDialog(page, "Make public"), "Make public");
    await expect(page.getByRole("heading", { name: "Public access on" })).toBeVisible();
    await press(page, "Make private");
    await expect(page.getByRole("heading", { name: "Public access off" })).toBeVisible();

    const dialog = await openDialog(page, "Add a webhook");
    await box(dialog, "URL").fill(url);
    await submit(dialog, "Add");
    await expect(page.getByLabel("Its secret")).toHaveValue(/^whsec_/);
    await page.reload();
    await expect(page.getByText("Nothing has been sent yet.")).toBeVisible();
    await expect(page.getByLabel("Its secret")).toHaveCount(0);

    await api.commit("createRelease", { graph, name: "1.0", publish: true });
    await expect(region(page, "Webhooks")).toContainText(/Failed .*503/);
    await checkAccessibility(page);
    await submit(await openDialog(page, `Remove ${url}`), "Remove");
    await expect(page.getByText(url)).toHaveCount(0);
  } finally {
    receiver.close();
  }
});
