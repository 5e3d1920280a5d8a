import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "@playwright/test";
import { Client } from "../../tests/support/client.js";
import { serve } from "../../tests/support/process.js";

/** A server for the tests of one file. A test fails if its page throws, or reaches for another host. */
export function useConsole() {
  const settings = { TAXOGRAFT_STRONG_ENCODER: "sentence-transformers/all-MiniLM-L6-v2" };
  const site = { api: new Client(), settings, server: undefined };
  let faults;

  test.beforeAll(async () => {
    settings.TAXOGRAFT_HOME = mkdtempSync(join(tmpdir(), "taxograft-console-"));
    site.server = await serve(settings);
    site.api.url = site.server.api.url;
  });
  test.afterAll(async () => {
    await site.server.stop();
    rmSync(settings.TAXOGRAFT_HOME, { recursive: true });
  });

  test.beforeEach(({ page }) => {
    faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(site.api.url) || faults.push(request.url()));
  });
  test.afterEach(() => expect(faults).toEqual([]));
  return site;
}

export const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();

export async function checkAccessibility(page) {
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page }).analyze();
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  }
}
