// Most users train on tfjs-node. `npm run test:native` builds it first.
import { resolve } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { GROCERIES } from "../support/groceries.js";
import { serve } from "../support/process.js";
import { createDatabase } from "../support/server.js";

const PARENTS = {
  sardine: "fish",
  "goat cheese": "cheese",
  apricot: "fruit",
  cauliflower: "vegetable",
  "iced tea": "tea",
};

let [native, wasm] = [];
beforeAll(async () => {
  const DATABASE_URL = await createDatabase();
  native = await serve({
    DATABASE_URL,
    NODE_OPTIONS: `--import ${new URL("built-tfjs-node.js", import.meta.url)}`,
    // conda-forge's libtensorflow needs a newer libstdc++ than the one that Node may have loaded.
    LD_PRELOAD: resolve("node_modules/.cache/tfjs-node/tensorflow/lib/libstdc++.so.6"),
  });
  const NODE_OPTIONS = `--import ${new URL("../support/broken-natives.js", import.meta.url)}`;
  wasm = await serve({ DATABASE_URL, NODE_OPTIONS }, { args: ["serve", "--no-worker"] });
});
afterAll(() => Promise.all([native?.stop(), wasm?.stop()]));

it("trains the default ranker on tfjs-node, and it answers rightly there and on WASM", async () => {
  const { api } = native;
  const graph = await api.createGraph(GROCERIES);
  const { epochs } = await api.train(graph, "PARENT_RANKER");
  const { model } = await api.graph(graph, "model(kind: PARENT_RANKER) { id backend }");
  expect(model.backend, native.output).toBe("tfjs-node");
  expect(epochs.at(-1).loss).toBeLessThan(epochs[0].loss);

  const selection = "suggestions { confidence model { id } parent { key } }";
  for (const [label, key] of Object.entries(PARENTS)) {
    const bestOf = async (server) =>
      (await server.api.ask("suggestParents", { graph, label }, selection)).suggestions[0];
    const best = await bestOf(native);
    expect(best).toMatchObject({ parent: { key }, model: { id: model.id } });
    expect(await bestOf(wasm)).toEqual({ ...best, confidence: expect.closeTo(best.confidence, 1) });
  }
});
