import fc from "fast-check";
import { expect, it } from "vitest";
import { mean, range, sum } from "../../src/common/collections.js";
import { calibrated, calibrationError, fitCalibration, precisionCurve } from "../../src/ml/probability/calibration.js";
import { fitChoices } from "../../src/ml/probability/choice-model.js";
import { estimateShares } from "../../src/ml/probability/shares.js";
import { Random } from "../../src/ml/random.js";
import { SEEDED } from "../support/arbitraries.js";

it("calibrates overconfident answers", () => {
  const random = new Random(1);
  const draw = () =>
    range(3000).map(() => {
      const confidence = 0.01 + 0.98 * random.next();
      return { confidence, isRight: random.next() < calibrated(confidence, { slope: 0.5, offset: -0.7 }) };
    });
  const [fit, fresh] = [fitCalibration(draw()), draw()];
  const corrected = fresh.map((answer) => ({ ...answer, confidence: calibrated(answer.confidence, fit) }));
  expect(calibrationError(fresh)).toBeGreaterThan(0.1);
  expect(calibrationError(corrected)).toBeLessThan(0.03);
  for (const { threshold, precision } of precisionCurve(corrected)) expect(precision).toBeGreaterThan(threshold - 0.1);
});

it("calibrates answers however sure they were, and however few were right", () => {
  const property = fc.property(
    fc.integer({ min: 1, max: 14 }),
    fc.integer({ min: 3, max: 9 }),
    (logOdds, rightInTen) => {
      const confidence = 1 / (1 + Math.exp(-logOdds));
      const answers = range(1000).map((index) => ({ confidence, isRight: index % 10 < rightInTen }));
      expect(Math.abs(calibrated(confidence, fitCalibration(answers)) - rightInTen / 10)).toBeLessThan(0.02);
    },
  );
  fc.assert(property, { ...SEEDED, numRuns: 40 });
});

it("finds the weights that made some choices", () => {
  const random = new Random(1);
  const truth = [1.5, -2];
  const choices = range(4000).map(() => {
    const options = range(3).map(() => [random.normal(), random.normal()]);
    const odds = options.map(([first, second]) => Math.exp(truth[0] * first + truth[1] * second));
    let draw = random.next() * (1 + sum(odds));
    const chosen = odds.findIndex((weight) => (draw -= weight) < 0);
    return { options, right: chosen < 0 ? [] : [chosen] };
  });
  const weights = fitChoices(choices, { mean: [50, 50], strength: 0.001 });
  expect(mean(weights.map((weight, index) => Math.abs(weight - truth[index])))).toBeLessThan(0.1);
});

it.each([0, 0.3, 0.9])("estimates a share of %d from evidence that overlaps", (share) => {
  const random = new Random(1);
  const items = range(2000).map((index) => {
    const value = random.normal() + (index < 2000 * share ? 1 : -1);
    return { usual: 1, odd: Math.exp(2 * value) };
  });
  expect(Math.abs(estimateShares(items, { usual: 0.8, odd: 0.2 }, 8).odd - share)).toBeLessThan(0.04);
});
