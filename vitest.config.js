import { defineConfig } from "vitest/config";

export default defineConfig({
  // graphql ships two builds, and a schema from one is not accepted by the other. Node loads this one.
  resolve: { alias: [{ find: /^graphql$/, replacement: "graphql/index.js" }] },
  test: {
    include: ["tests/**/*.test.ts"],
    globalSetup: "tests/support/postgres.ts",
    maxWorkers: 2,
    // The first run downloads pretrained models.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
