import { defineConfig } from "@playwright/test";

const { BROWSERS = "chromium", CHROMIUM = "/usr/bin/chromium", FIREFOX } = process.env;

// Firefox and WebKit are Playwright's own builds, unless FIREFOX names an ordinary one, which it drives over WebDriver BiDi.
export const BROWSER_SETTINGS = {
  chromium: { launchOptions: { executablePath: CHROMIUM } },
  firefox: FIREFOX ? { channel: "moz-firefox", launchOptions: { executablePath: FIREFOX } } : {},
  webkit: {},
};

export default defineConfig({
  testDir: "tests",
  outputDir: "../test-results",
  workers: 1,
  // The first run downloads pretrained models.
  timeout: 300_000,
  expect: { timeout: 60_000 },
  reporter: "list",
  use: { actionTimeout: 60_000, screenshot: "only-on-failure" },
  projects: BROWSERS.split(",").map((name) => ({ name, use: { browserName: name, ...BROWSER_SETTINGS[name] } })),
});
