import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { checkpointFolder } from "../../src/ml/hub/checkpoint.js";
import { SentenceEncoder } from "../../src/ml/encoder/sentence-encoder.js";
import { openEncoder } from "../../src/ml/encoder/encoder.js";
import { storedPooling } from "../../src/ml/encoder/pooling.js";
import { Tokenizer } from "../../src/ml/encoder/tokenizer.js";
import { Transformer } from "../../src/ml/encoder/transformer.js";
import { CHECKPOINT_FILES } from "../../src/ml/hub/model-files.js";
import { dot, meanDirection, normalise } from "../../src/ml/vectors.js";
import { readConfig } from "../../src/server/config.js";
// Mean-pooled hidden states from PyTorch and Hugging Face's transformers, times 10,000.
import reference from "./pytorch-vectors.json";

const source = { hub: readConfig(process.env).hub };
const MINILM = "sentence-transformers/all-MiniLM-L6-v2";

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "taxograft-models-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

describe("the sentence encoder", () => {
  it.each(Object.entries(reference))("agrees with PyTorch on %s", async (model, expected) => {
    const vectors = await (await SentenceEncoder.load(model, source)).encode(Object.keys(expected));
    Object.values(expected).forEach((numbers, index) => {
      expect(dot(vectors[index], normalise(Float32Array.from(numbers.split(" "))))).toBeGreaterThan(0.9999);
    });
  });

  it("gives a text the same int8 vector whatever is encoded beside it", async () => {
    const transformer = await Transformer.load(MINILM, source, { precision: "int8" });
    const sequences = await transformer.tokenizer.sequences(["sushi bar", "loud red car", "a b c"], 128);
    const together = await transformer.encode(sequences, meanDirection);
    expect((await transformer.encode(sequences.slice(1, 2), meanDirection))[0]).toEqual(together[1]);
    const [exact] = await (await SentenceEncoder.load(MINILM, source)).encode(["sushi bar"]);
    expect(dot(exact, together[0])).toBeGreaterThan(0.99);
  });

  it("turns ONNX Runtime's telemetry off", async () => {
    await SentenceEncoder.load(MINILM, source);
    expect(process.env.ORT_DISABLE_TELEMETRY).toBe("1");
  });

  it("loads from a folder, and reads text past the model's length", async () => {
    const encoder = await SentenceEncoder.load(await checkpointFolder(MINILM, source), source);
    const [vector] = await encoder.encode(["word ".repeat(2000)]);
    expect(dot(vector, vector)).toBeCloseTo(1);
  });
});

describe("a custom encoder", () => {
  const MODULES = ["Transformer", "Pooling"].map((name) => ({ type: `sentence_transformers.models.${name}` }));

  /** MiniLM's weights, with another way to pool. */
  async function folderWith(pooling, modules = MODULES) {
    const [folder, original] = [scratch(), await checkpointFolder(MINILM, source)];
    for (const file of Object.values(CHECKPOINT_FILES)) symlinkSync(join(original, file), join(folder, file));
    mkdirSync(join(folder, "1_Pooling"));
    writeFileSync(join(folder, "1_Pooling/config.json"), JSON.stringify(pooling));
    writeFileSync(join(folder, "modules.json"), JSON.stringify(modules));
    return folder;
  }

  it("pools in its own way, except for a model that was trained on its mean", async () => {
    const transformer = await Transformer.load(MINILM, source, { precision: "fp32" });
    const [states] = await transformer.encode(await transformer.tokenizer.sequences(["sushi bar"], 128), (all) => all);
    const folder = await folderWith({ pooling_mode_cls_token: true, pooling_mode_mean_tokens: false });
    const sushiBar = async (parts) =>
      (await (await openEncoder(folder, source, "fp32", storedPooling(parts))).encode(["sushi bar"]))[0];
    expect(dot(await sushiBar({}), normalise(states[0].slice()))).toBeCloseTo(1, 3);
    expect(dot(await sushiBar({ "vectors/values": new Uint8Array() }), meanDirection(states))).toBeCloseTo(1, 3);
  });

  it.each([
    ["a Dense module", { pooling_mode: "mean" }, [...MODULES, { type: "sentence_transformers.models.Dense" }]],
    ["pools by cls and max", { pooling_mode_cls_token: true, pooling_mode_max_tokens: true }, MODULES],
  ])("is refused if it has %s", async (fault, pooling, modules) => {
    await expect(openEncoder(await folderWith(pooling, modules), source)).rejects.toThrow(fault);
  });

  it("gets its own special tokens, though its vocabulary has BERT's too", async () => {
    const tokenizer = new Tokenizer(await checkpointFolder("sentence-transformers/all-mpnet-base-v2", source));
    const { opening, between, closing } = await tokenizer.frame(2);
    const tokens = [...opening, tokenizer.maskId(), ...between, ...closing].map((id) => tokenizer.tokenOf(id));
    expect(tokens).toEqual(["<s>", "<mask>", "</s>", "</s>", "</s>"]);
  });

  it("names what a folder lacks, and what is wrong with its files", async () => {
    const folder = scratch();
    await expect(SentenceEncoder.load(folder, source)).rejects.toThrow("lacks config.json, tokenizer.json");
    for (const file of ["config.json", "tokenizer.json", "model.safetensors"]) writeFileSync(join(folder, file), "{}");
    await expect(SentenceEncoder.load(folder, source)).rejects.toThrow("only BERT, DistilBERT");
  });
});
