import { copyFileSync, mkdtempSync, openSync, closeSync, rmSync, statSync, symlinkSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { range } from "../../src/common/collections.js";
import { openEncoder } from "../../src/ml/encoder/encoder.js";
import { checkpointFolder } from "../../src/ml/hub/checkpoint.js";
import { CHECKPOINT_FILES } from "../../src/ml/hub/model-files.js";
import { deleteUnusedVectors, vectorsInPostgres } from "../../src/models/vector-store.js";
import { readConfig } from "../../src/server/config.js";
import { GROCERIES } from "../support/groceries.js";
import { useServer } from "../support/server.js";

const MINILM = "sentence-transformers/all-MiniLM-L6-v2";
const { hub } = readConfig(process.env);
const api = useServer();

const storedCount = () => api.services.db.textVector.count();
const context = () => ({ hub, vectorStore: vectorsInPostgres(api.services.db) });

/** Progress is reported only for what has to be encoded. */
async function encodes(encoder, texts, keep = false) {
  let hasEncoded = false;
  await encoder.encode(texts, { keep, onProgress: async () => void (hasEncoded = true) });
  return hasEncoded;
}

describe("an encoder", () => {
  it("gives a text the same vector whether it is fresh, stored or has no store", async () => {
    const texts = ["wok", "", "nul\0", "\ud800", "\ud801", "long ".repeat(5000), "wok"];
    const encoder = await openEncoder(MINILM, context());
    const before = await storedCount();
    const unkept = await encoder.encode(texts);
    expect(await storedCount()).toBe(before);

    expect(await encoder.encode(texts, { keep: true })).toEqual(unkept);
    expect(await storedCount()).toBe(before + new Set(texts).size);
    const another = await openEncoder(MINILM, context());
    expect(await encodes(another, texts)).toBe(false);
    expect(await another.encode(texts.toReversed())).toEqual(unkept.toReversed());
    expect(await (await openEncoder(MINILM, { hub })).encode(texts)).toEqual(unkept);
  });

  it("shares vectors only with one that has the same weights, precision and pooling", async () => {
    const original = await checkpointFolder(MINILM, { hub });
    function copy(isChanged) {
      const folder = mkdtempSync(join(tmpdir(), "taxograft-models-"));
      onTestFinished(() => rmSync(folder, { recursive: true }));
      for (const file of Object.values(CHECKPOINT_FILES))
        (isChanged ? copyFileSync : symlinkSync)(join(original, file), join(folder, file));
      if (!isChanged) return folder;
      const weights = join(folder, CHECKPOINT_FILES.weights);
      const descriptor = openSync(weights, "r+");
      writeSync(descriptor, Float32Array.of(0.5), 0, 4, statSync(weights).size - 4);
      closeSync(descriptor);
      return folder;
    }
    await (await openEncoder(MINILM, context())).encode(["ladle"], { keep: true });
    const needsEncoding = async (model, ...how) => encodes(await openEncoder(model, context(), ...how), ["ladle"]);
    expect(await needsEncoding(copy(false))).toBe(false);
    expect(await needsEncoding(copy(true))).toBe(true);
    expect(await needsEncoding(MINILM, "int8")).toBe(true);
    expect(await needsEncoding(MINILM, "fp32", "cls")).toBe(true);
  });
});

describe("the store", () => {
  it("takes the same texts from several writers at once", async () => {
    const { vectorStore } = context();
    const texts = range(1000).map(String);
    const orders = [texts, texts.toReversed(), texts.toSorted()];
    const bytesOf = (some) => some.map((text) => new TextEncoder().encode(text));
    await Promise.all(
      orders.map((some, own) => vectorStore.write("racing", [...some, `${own}!`], bytesOf([...some, `${own}!`]))),
    );
    const all = [...texts, "0!", "1!", "2!"];
    expect(await vectorStore.read("racing", all, false)).toEqual(bytesOf(all));
  });

  it("deletes what no model has loaded for months, whatever queries asked for", async () => {
    const { db } = api.services;
    const { vectorStore } = context();
    const texts = ["loaded", "queried", "forgotten"];
    const bytes = Uint8Array.of(1);
    await vectorStore.write("ageing", texts, [bytes, bytes, bytes]);
    await db.$executeRaw`UPDATE text_vectors SET used_on = used_on - 100 WHERE encoder = 'ageing'`;
    await vectorStore.read("ageing", ["loaded"], true);
    await vectorStore.read("ageing", ["queried"], false);
    await deleteUnusedVectors(db);
    expect(await vectorStore.read("ageing", texts, false)).toEqual([bytes, null, null]);
  });
});

describe("models", () => {
  it("store a graph's texts as it changes, after the task that loaded them has ended, and never a query's", async () => {
    const graph = await api.createGraph(GROCERIES);
    const classify = (name) => api.ask("classify", { graph, name }, "suggestions { concept { label } }");
    await classify("Smoked cheddar");
    const before = await storedCount();
    await classify("Tinned sardines");
    expect(await storedCount()).toBe(before);

    await api.commit("createConcept", { graph, label: "Kombucha" });
    expect((await classify("Kombucha")).suggestions[0].concept.label).toBe("Kombucha");
    // Its label, and the label's one word.
    expect(await storedCount()).toBe(before + 2);
  });

  it.each(["CLASSIFIER", "SET_EXPANDER"])(
    "of the kind %s hold no sentence vectors, and encode a text once",
    async (kind) => {
      const graph = await api.createGraph(GROCERIES);
      const entities = range(30).map((n) => ({ name: `${kind} ${n}`, concepts: [n % 2 ? "apple" : "cheddar"] }));
      await api.importLines(graph, "entities", entities);
      const before = await storedCount();
      await api.train(graph, kind);
      const trained = await storedCount();
      expect(trained).toBeGreaterThanOrEqual(before + entities.length);
      await api.train(graph, kind);
      expect(await storedCount()).toBe(trained);
      expect(await api.services.db.modelChunk.count({ where: { part: { startsWith: "vectors/" } } })).toBe(0);
    },
  );
});
