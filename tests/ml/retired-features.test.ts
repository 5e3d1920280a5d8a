import { beforeAll, expect, it } from "vitest";
import { range, sum } from "../../src/common/collections.js";
import { featureNames } from "../../src/ml/parents/reranker/features.js";
import { Reranker } from "../../src/ml/parents/reranker/reranker.js";
import { currentNames, currentWeights } from "../../src/ml/parents/reranker/retired-features.js";
import RETIRED from "../../src/ml/parents/reranker/retired-features.json" with { type: "json" };
import USUAL from "../../src/ml/parents/reranker/usual-weights.json" with { type: "json" };
import { SIGNAL_NAMES } from "../../src/ml/parents/settings.js";
import { Random } from "../../src/ml/random.js";
import { startBackend } from "../../src/ml/tensor/backend.js";
import { softmax } from "../../src/ml/vectors.js";

beforeAll(startBackend);

const CURRENT = featureNames(SIGNAL_NAMES);

function randomWeights(width, random) {
  const values = Object.entries(new Reranker(width).parameters.values());
  return Object.fromEntries(values.map(([name, { length }]) => [name, range(length).map(() => random.normal() / 5)]));
}

const asStored = (width, weights) => Reranker.from(width, weights).parameters.values();

it("reads only features that are computed, in the stand-ins and in the weights that ship", () => {
  expect(CURRENT).toEqual(expect.arrayContaining(currentNames(Object.keys(RETIRED))));
  expect(CURRENT).toEqual(expect.arrayContaining(USUAL.featureNames));
  expect(CURRENT.filter((name) => name in RETIRED)).toEqual([]);
});

it("leaves a reranker with no retired feature as it is", () => {
  const stored = asStored(CURRENT.length, randomWeights(CURRENT.length, new Random(1)));
  expect(currentNames(CURRENT)).toEqual(CURRENT);
  expect(currentWeights(CURRENT, stored)).toEqual(stored);
});

it.each([
  ["every feature", [...Object.keys(RETIRED), ...CURRENT]],
  ["none of the stand-ins", ["label.anchor", "endsQuery", "depth"]],
])("answers as the stored reranker would, were the stand-ins exact, if it had %s", (_, storedNames) => {
  const random = new Random(1);
  const weights = randomWeights(storedNames.length, random);
  const names = currentNames(storedNames);
  const converted = new Reranker(names.length);
  converted.parameters.assign(currentWeights(storedNames, asStored(storedNames.length, weights)));

  const anchors = range(5).map(() => range(2).map(() => names.map(() => random.next())));
  const asBefore = (values, intercept) =>
    storedNames.map((name) => {
      const valueOf = (current) => values[names.indexOf(current)];
      if (!(name in RETIRED)) return valueOf(name);
      const terms = Object.entries<number>(RETIRED[name].weights).map(([other, weight]) => weight * valueOf(other));
      return RETIRED[name][intercept] + sum(terms);
    });
  const inputs = anchors.flatMap(([features, gaps]) => [
    ...asBefore(features, "offset"),
    ...asBefore(gaps, "gapOffset"),
  ]);
  const before = softmax(Reranker.from(storedNames.length, weights).score(Float32Array.from(inputs)));
  const after = softmax(converted.score(Float32Array.from(anchors.flat(2))));
  before.forEach((probability, row) => expect(after[row]).toBeCloseTo(probability, 4));
});
