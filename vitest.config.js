import { defineConfig } from "vitest/config";

const project = (name, test) => ({ extends: true, test: { name, ...test } });

const WITH_POSTGRES = {
  globalSetup: "tests/support/postgres.ts",
  // Loading the server's modules anew for each file would take longer than most tests do.
  isolate: false,
  restoreMocks: true,
  unstubEnvs: true,
};

export default defineConfig({
  // graphql ships two builds, and a schema from one is not accepted by the other. Node loads this one.
  resolve: { alias: [{ find: /^graphql$/, replacement: "graphql/index.js" }] },
  test: {
    projects: [
      project("main", {
        include: ["tests/**/*.test.ts"],
        exclude: ["tests/{faults,llama,native,package}/**"],
        ...WITH_POSTGRES,
      }),
      project("native", { include: ["tests/native/*.test.ts"], ...WITH_POSTGRES }),
      project("llama", { include: ["tests/llama/*.test.ts"], ...WITH_POSTGRES }),
      project("faults", { include: ["tests/faults/*.test.ts"] }),
      project("package", { include: ["tests/package/*.test.ts"] }),
    ],
    maxWorkers: 2,
    // A small model in place of the large one, except where a test asks for that.
    env: { TAXOGRAFT_STRONG_ENCODER: "sentence-transformers/all-MiniLM-L6-v2", TAXOGRAFT_OPEN: "true" },
    // The first run downloads pretrained models.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
