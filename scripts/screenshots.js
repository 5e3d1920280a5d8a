// Takes the tutorial's screenshots by following it in Chromium. Run `npm run build` first.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";
import { serve } from "../tests/support/process.js";

const DOCS = fileURLToPath(new URL("../docs", import.meta.url));
const WINDOW = { width: 1100, height: 1200 };
const MARGIN = 12;

async function followTutorial(page, api) {
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const follow = (name) => page.getByRole("link", { name, exact: true }).click();
  /** The page without its menus, from its top down to the foot of `last`. */
  async function shoot(name, last) {
    await page.mouse.move(0, 0);
    const main = await page.getByRole("main").boundingBox();
    const { y, height } = await last.boundingBox();
    const clip = { ...main, height: y + height + MARGIN - main.y };
    await page.screenshot({ path: join(DOCS, "images", `${name}.png`), clip });
  }

  await api.commit("createGraph", { key: "shop", language: "en" });
  await page.goto(`${api.url}/g/shop/files`);
  await page.locator("input[type=file]").setInputFiles(join(DOCS, "tutorial.csv"));
  await page.getByRole("list", { name: "A sample of the tree" }).waitFor();
  await shoot("import", page.locator(".figures"));
  await press("Import");
  await page.getByText("Imported.").waitFor();

  await page.goto(`${api.url}/g/shop/browse/${await api.conceptId("shop", "woks")}`);
  await page.getByText("This concept is linked to no other.").waitFor();
  await page.getByRole("treeitem", { name: "Woks" }).waitFor();
  await shoot("browse", page.getByRole("region", { name: "Attributes" }));

  await follow("Quality");
  await page.getByRole("list", { name: "Findings" }).waitFor();
  await shoot("quality", page.getByRole("list", { name: "Findings" }));
  await press("Merge it into that sibling");
  await press("Dismiss");
  await follow("Write the translation");
  await page.getByRole("textbox", { name: "Label", exact: true }).fill("Messerschärfer");
  await press("Save");
  await press("Dismiss");

  await follow("Releases");
  await press("New release");
  await page.getByRole("textbox", { name: "Name", exact: true }).fill("1.0");
  await page.getByLabel("Notes").fill("The first catalogue");
  await page.getByLabel("Publish it at once").check();
  await press("Make and publish");
  await press("Dismiss");
  await api.commit("updateConcept", {
    conceptId: await api.conceptId("shop", "woks"),
    label: "Woks and stir-fry pans",
  });
  await page.getByRole("list", { name: "Differences" }).waitFor();
  await shoot("releases", page.getByRole("region", { name: "Compare" }));
}

const home = mkdtempSync(join(tmpdir(), "taxograft-screenshots-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  // Text with grey edges makes a smaller file.
  args: ["--disable-lcd-text"],
});
const server = await serve({ TAXOGRAFT_HOME: home });
try {
  await followTutorial(await browser.newPage({ viewport: WINDOW }), server.api);
} finally {
  await browser.close();
  await server.stop();
  rmSync(home, { recursive: true });
}
