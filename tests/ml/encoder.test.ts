import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { checkpointFolder } from "../../src/ml/encoder/checkpoint.js";
import { SentenceEncoder } from "../../src/ml/encoder/sentence-encoder.js";
import { Transformer } from "../../src/ml/encoder/transformer.js";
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

async function mockHub(handle) {
  const server = createServer(handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, cache: scratch() };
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

  it("loads from a folder, and reads text past the model's length", async () => {
    const encoder = await SentenceEncoder.load(await checkpointFolder(MINILM, source), source);
    const [vector] = await encoder.encode(["word ".repeat(2000)]);
    expect(dot(vector, vector)).toBeCloseTo(1);
  });
});

describe("getting a model", () => {
  it("downloads each file once, with progress", async () => {
    const requests = [];
    const hub = await mockHub((request, response) => response.end(String(requests.push(request.url))));
    const fractions = [];
    const onDownload = ({ fraction }) => fractions.push(fraction);
    const folder = await checkpointFolder("some/model", { hub, onDownload });
    await checkpointFolder("some/model", { hub, onDownload });
    expect(requests).toHaveLength(3);
    expect(requests[0]).toBe("/some/model/resolve/main/config.json");
    expect(readFileSync(join(folder, "config.json"), "utf8")).toBe("1");
    expect(fractions).toEqual([1]);
  });

  it("keeps nothing of a download that breaks off, and says where to put the files", async () => {
    const hub = await mockHub((_, response) => {
      response.writeHead(200, { "content-length": 100 }).write("half", () => response.destroy());
    });
    const folder = join(hub.cache, "some/model");
    await expect(checkpointFolder("some/model", { hub })).rejects.toThrow(`model.safetensors in ${folder}`);
    expect(readdirSync(folder)).toEqual([]);
  });

  it("names what a folder lacks, and what is wrong with its files", async () => {
    const folder = scratch();
    await expect(SentenceEncoder.load(folder, source)).rejects.toThrow("lacks config.json, tokenizer.json");
    for (const file of ["config.json", "tokenizer.json", "model.safetensors"]) writeFileSync(join(folder, file), "{}");
    await expect(SentenceEncoder.load(folder, source)).rejects.toThrow("only BERT, DistilBERT");
  });
});
