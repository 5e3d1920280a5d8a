import fc from "fast-check";
import { expect, it } from "vitest";
import { mean, range } from "../../src/common/collections.js";
import { calibrationError } from "../../src/ml/probability/calibration.js";
import { pooled, weightOf } from "../../src/ml/probability/pooling.js";
import { Random } from "../../src/ml/random.js";
import { SEEDED } from "../support/arbitraries.js";

const OPTIONS = 12;

/** A calibrated model's options, and a judge that knows the truth with this probability, and otherwise calls `guess`. */
function outcomes(random, count, accuracy, guess = () => random.below(OPTIONS)) {
  return range(count).map(() => {
    const best = 0.2 + 0.7 * random.next();
    const truth = random.next() < best ? 0 : 1 + random.below(OPTIONS - 1);
    const chosen = random.next() < accuracy ? truth : guess();
    return { local: chosen === 0 ? best : (1 - best) / (OPTIONS - 1), isRight: chosen === truth };
  });
}

const overpromise = (answers) => mean(answers.map(({ confidence, isRight }) => confidence - Number(isRight)));

it.each([
  ["answers at random", undefined],
  ["repeats the local model", () => 0],
])("nearly always gives no weight to a judge that %s", (_, guess) => {
  const weights = range(300).map((seed) => weightOf(outcomes(new Random(seed + 1), 60, 0, guess)));
  expect(weights.filter((weight) => weight > 0).length).toBeLessThanOrEqual(6);
  expect(mean(weights)).toBeLessThan(0.01);
});

it("gives no weight without evidence, or for one lucky guess", () => {
  expect(weightOf([])).toBe(0);
  expect(weightOf([...outcomes(new Random(1), 10, 0), { local: 1e-9, isRight: true }])).toBe(0);
});

it("gives the choices of a judge that knows something roughly calibrated probabilities, and keeps its sure promises", () => {
  const property = fc.property(fc.integer({ min: 1 }), fc.integer({ min: 3, max: 10 }), (seed, tenths) => {
    const random = new Random(seed);
    const weight = weightOf(outcomes(random, 1000, tenths / 10));
    const fresh = outcomes(random, 3000, tenths / 10);
    const answers = fresh.map(({ local, isRight }) => ({ confidence: pooled(local, weight), isRight }));
    // One weight serves both where the judge agrees with the model and where it does not, so this cannot be exact.
    expect(calibrationError(answers)).toBeLessThan(0.15);
    expect(overpromise(answers)).toBeLessThan(0.04);
    expect(overpromise(answers.filter(({ confidence }) => confidence >= 0.8))).toBeLessThan(0.04);
  });
  fc.assert(property, { ...SEEDED, numRuns: 25 });
});
