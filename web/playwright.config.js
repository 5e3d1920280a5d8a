import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests",
  outputDir: "../test-results",
  workers: 1,
  // The first run downloads pretrained models.
  timeout: 300_000,
  expect: { timeout: 60_000 },
  reporter: "list",
  use: { actionTimeout: 60_000, launchOptions: { executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" } },
});
