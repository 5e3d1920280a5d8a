import { expect, it, onTestFinished } from "vitest";
import { GROCERIES } from "../support/groceries.js";
import { serve } from "../support/process.js";
import { createDatabase } from "../support/server.js";

it("trains and encodes on WASM where the native packages are broken, and logs that at the start", async () => {
  const server = await serve({
    DATABASE_URL: await createDatabase(),
    NODE_OPTIONS: `--import ${new URL("../support/broken-natives.js", import.meta.url)}`,
  });
  onTestFinished(() => server.stop());
  const logged = () => server.output.split("\n").find((line) => line.includes("model backends"));
  await expect.poll(logged).toBeDefined();
  expect(JSON.parse(logged())).toMatchObject({ training: "wasm", encoding: "wasm" });

  const { api } = server;
  const graph = await api.createGraph(GROCERIES);
  await api.train(graph, "PARENT_RANKER", { parentRanker: { maxEpochs: 1, reranker: false } });
  expect(await api.graph(graph, "model(kind: PARENT_RANKER) { backend }")).toEqual({ model: { backend: "wasm" } });
  const { suggestions } = await api.ask("suggestParents", { graph, label: "sardine" }, "suggestions { id }");
  expect(suggestions).not.toEqual([]);
});
