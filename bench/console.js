import { existsSync } from "node:fs";
import { chromium } from "@playwright/test";
import { BROWSER_SETTINGS } from "../web/playwright.config.js";
import { medianSeconds, report, Skipped, withServer } from "./harness.js";
import { syntheticTaxonomy, toCsv } from "./taxonomies.js";

export async function opening() {
  const { launchOptions } = BROWSER_SETTINGS.chromium;
  if (!existsSync(launchOptions.executablePath)) throw new Skipped("set CHROMIUM to a Chromium.");
  const browser = await chromium.launch(launchOptions);
  await withServer(async ({ api }) => {
    const page = await browser.newPage();
    const scripts = [];
    page.on("requestfinished", (request) => request.resourceType() === "script" && scripts.push(request.sizes()));
    await page.goto(api.url, { waitUntil: "networkidle" });
    const bytes = (await Promise.all(scripts)).reduce((total, { responseBodySize }) => total + responseBodySize, 0);
    report("compressed script on the first page", bytes / 1000, { atMost: 300, unit: "kB" });
    page.removeAllListeners("requestfinished");

    const graphs = [];
    for (const size of [1000, 100_000]) graphs.push(await api.createGraph(toCsv(syntheticTaxonomy(size))));
    const openTime = (graph) =>
      medianSeconds(21, async () => {
        await page.goto(`${api.url}/g/${graph}/browse`);
        await page.waitForFunction(() => globalThis.document.querySelector("[role=treeitem]"));
      });
    const small = await openTime(graphs[0]);
    report("opening 100,000 concepts over 1,000", (await openTime(graphs[1])) / small, { atMost: 2 });
  }).finally(() => browser.close());
}
