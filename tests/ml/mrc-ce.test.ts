import { beforeAll, expect, it } from "vitest";
import { candidatesOf, featureNames, featuresOf, Reader } from "../../src/ml/concepts/mrc-ce.js";
import { PassageEncoder } from "../../src/ml/concepts/passage.js";
import { labelPassage, readerEpochs } from "../../src/ml/concepts/train-reader.js";
import { english } from "../../src/ml/language/english.js";
import { Random } from "../../src/ml/random.js";
import { startBackend } from "../../src/ml/tensor/backend.js";
import { readConfig } from "../../src/server/config.js";
import { BIOGRAPHIES } from "../support/biographies.js";

let passage, candidates;

// The labels have two words, so that a start differs from an end.
beforeAll(async () => {
  await startBackend();
  const source = { hub: readConfig(process.env).hub };
  const encoder = await PassageEncoder.load("sentence-transformers/all-MiniLM-L6-v2", english, source);
  const examples = [];
  for (const { name, description, origin, concepts } of BIOGRAPHIES.slice(0, 30))
    examples.push(labelPassage(await encoder.encode(name, description), [`${origin} ${concepts[0]}`]));
  const reader = new Reader(encoder.width, 1);
  const epochs = readerEpochs(reader, examples, new Random(1));
  for (let epoch = 0; epoch < 3; epoch++) epochs.next();
  epochs.return();
  passage = await encoder.encode("Mira Voss", "Mira Voss was a Danish painter and teacher.");
  candidates = candidatesOf(passage, reader);
});

it("learns where a concept starts and where it ends, and sums the two as its confidence", () => {
  const [{ folded, startProbability, endProbability, confidence }] = candidates;
  expect(folded).toBe("danish painter");
  expect(Math.min(startProbability, endProbability)).toBeGreaterThan(0.5);
  expect(confidence).toBeCloseTo(startProbability + endProbability);
});

it("gives the selector the paper's five features", () => {
  const nested = ["danish painter", "painter"].map((phrase) => candidates.find(({ folded }) => folded === phrase));
  const lexicon = (folded) => ({ uses: Number(folded === "painter") });
  const scoresOf = (span) => [span.confidence, span.startProbability, span.endProbability];
  expect(featuresOf(featureNames("PAPER"), { passage, candidates: nested, lexicon })).toEqual([
    [...scoresOf(nested[0]), 0, 1],
    [...scoresOf(nested[1]), 1, 0],
  ]);
});
