import { execFileSync, spawnSync } from "node:child_process";
import { checkpointFolder } from "../dist/ml/hub/checkpoint.js";
import { Transformer } from "../dist/ml/encoder/transformer.js";
import { readerFor } from "../dist/models/pretrained.js";
import { readConfig } from "../dist/server/config.js";
import { gigabytes, peakGigabytes, printFigures, readLines, report, seconds, Skipped, withServer } from "./harness.js";

const MAX_TOKENS = 256;
const EXTRACTIONS = 10_000;
const readRows = (set, file) => readLines("extraction", set, `${file}.jsonl`).map((line) => JSON.parse(line));

export async function encoder() {
  const python = process.env.BENCH_PYTHON ?? "python3";
  if (spawnSync(python, ["-c", "import torch, transformers"]).status !== 0) {
    throw new Skipped("set BENCH_PYTHON to a Python that has torch and transformers.");
  }
  const source = { hub: readConfig(process.env).hub };
  const folder = await checkpointFolder(readerFor("en", {}), source);
  const texts = readRows("probase-en", "train")
    .slice(0, 64)
    .map(({ description }) => description);
  const script = new URL("pytorch-encoder.py", import.meta.url).pathname;
  const theirs = Number(
    execFileSync(python, [script, folder, `${MAX_TOKENS}`], { input: JSON.stringify(texts), stdio: "pipe" }),
  );
  for (const [precision, target] of [["int8", { atLeast: 1 }], ["fp32"]]) {
    const transformer = await Transformer.load(folder, source, { precision });
    const ours = await seconds(async () =>
      transformer.encode(await transformer.tokenizer.sequences(texts, MAX_TOKENS), () => null),
    );
    report(`speed in ${precision} over PyTorch in fp32`, theirs / ours, target);
  }
}

export function extraction() {
  return withServer(async (server) => {
    const { api } = server;
    const graph = await api.createGraph();
    const rows = ["train", "reviewed"].flatMap((file) => readRows("probase-en", file));
    await api.importLines(graph, "entities", rows);
    let elapsed;
    const peak = await peakGigabytes(
      server,
      async () => (elapsed = await seconds(() => api.train(graph, "CONCEPT_EXTRACTOR"))),
    );
    report("training on probase-en", elapsed / 60, { atMost: 20, unit: "min" });
    report("peak memory", peak, { atMost: 3, unit: "GB" });

    const extract = (name, description, stages) =>
      api.ask("extractConcepts", { graph, name, description, ...stages }, "suggestions { span { text } }");
    await reportStages(extract);

    const memory = [];
    for (let count = 1; count <= EXTRACTIONS; count++) {
      const { name, description } = rows[count % rows.length];
      await extract(name, `${description.slice(0, 40 + (count % 41)).toWellFormed()} ${count}`);
      if (count % 100 === 0) memory.push(gigabytes(server));
    }
    report(
      "peak memory in the last 2,000 of 10,000 extractions over the second 2,000",
      Math.max(...memory.slice(80)) / Math.max(...memory.slice(20, 40)),
      { atMost: 1.1 },
    );
  });
}

/** Scores the test rows with each stage switched on in turn. Nothing is chosen by these figures. */
async function reportStages(extract) {
  for (const stages of [{ selector: false, pruner: false }, { selector: false }, { pruner: false }, {}]) {
    const total = { right: 0, wrong: 0, unjudged: 0, gold: 0 };
    for (const row of readRows("probase-en", "test")) {
      const [right, wrong, disputed] = [row.concepts, row.rejectedConcepts, row.disputed].map(
        (texts = []) => new Set(texts.map((text) => text.toLowerCase())),
      );
      total.gold += right.size;
      for (const { span } of (await extract(row.name, row.description, stages)).suggestions) {
        const text = span.text.toLowerCase();
        if (right.has(text)) total.right++;
        else if (wrong.has(text)) total.wrong++;
        else if (!disputed.has(text)) total.unjudged++;
      }
    }
    const [precision, recall] = [total.right / (total.right + total.wrong), total.right / total.gold];
    const figures = {
      precision,
      recall,
      f1: (2 * precision * recall) / (precision + recall),
      strictF1: (2 * total.right) / (total.right + total.wrong + total.unjudged + total.gold),
      unjudged: total.unjudged / (total.right + total.wrong + total.unjudged),
    };
    printFigures(JSON.stringify(stages), figures);
  }
}
