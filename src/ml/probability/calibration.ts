// From scores to the probability that a parent is right.
import { mean, sum } from "../../common/collections.js";
import type { PrecisionAt } from "../trained-model.js";

const THRESHOLDS = [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95];
const BINS = 5;
const STEPS = 400;
/** With few answers, the fit stays near no correction at all. */
const PRIOR_ANSWERS = 2;

/** A query's first suggestion. */
export interface Answer {
  confidence: number;
  isRight: boolean;
}

/** Platt scaling of the log odds. It covers what a softmax cannot: a parent that is missing, and several that are right. */
export interface Calibration {
  slope: number;
  offset: number;
}

function logOdds(probability: number): number {
  const bounded = Math.min(1 - 1e-6, Math.max(1e-12, probability));
  return Math.log(bounded / (1 - bounded));
}

export function calibrated(probability: number, { slope, offset }: Calibration): number {
  return 1 / (1 + Math.exp(-slope * logOdds(probability) - offset));
}

export function fitCalibration(answers: readonly Answer[]): Calibration {
  const fit = { slope: 1, offset: 0 };
  const odds = answers.map(({ confidence }) => logOdds(confidence));
  for (let step = 0; step < STEPS; step++) {
    const errors = answers.map(({ confidence, isRight }) => calibrated(confidence, fit) - Number(isRight));
    const count = answers.length + PRIOR_ANSWERS;
    const slopeGradient = sum(errors.map((error, index) => error * odds[index])) + PRIOR_ANSWERS * (fit.slope - 1);
    fit.slope = Math.max(0.05, fit.slope - (0.3 * slopeGradient) / count);
    fit.offset -= (sum(errors) + PRIOR_ANSWERS * fit.offset) / count;
  }
  return fit;
}

/** Expected calibration error, over bins of equal width. */
export function calibrationError(answers: readonly Answer[]): number {
  const gaps = new Array<number>(BINS).fill(0);
  for (const { confidence, isRight } of answers)
    gaps[Math.min(BINS - 1, Math.floor(confidence * BINS))] += confidence - Number(isRight);
  return sum(gaps.map(Math.abs)) / (answers.length || 1);
}

export function precisionCurve(answers: readonly Answer[]): PrecisionAt[] {
  return THRESHOLDS.flatMap((threshold) => {
    const above = answers.filter(({ confidence }) => confidence >= threshold);
    if (above.length === 0) return [];
    return {
      threshold,
      precision: mean(above.map(({ isRight }) => Number(isRight))),
      coverage: above.length / answers.length,
    };
  });
}
