// From scores to the probability that a suggestion is right.
import { mean, sum } from "../../common/collections.js";
import type { PrecisionAt } from "../trained-model.js";
import { fitChoices, type Prior } from "./choice-model.js";

const THRESHOLDS = [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95];
const BINS = 5;
/** With few answers, the fit stays near this slope and offset, which err low. */
const CAUTIOUS_PRIOR = { mean: [0.8, -0.4], strength: 2 };
/** A slope of zero or less would lose the order of the suggestions. */
const LEAST_SLOPE = 0.05;

/** Bounds that keep the log odds finite. */
export const LEAST_PROBABILITY = 1e-12;
export const GREATEST_PROBABILITY = 1 - 1e-6;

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

export const UNCORRECTED: Calibration = { slope: 1, offset: 0 };

function logOdds(probability: number): number {
  const bounded = Math.min(GREATEST_PROBABILITY, Math.max(LEAST_PROBABILITY, probability));
  return Math.log(bounded / (1 - bounded));
}

export function sigmoid(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

export function calibrated(probability: number, { slope, offset }: Calibration): number {
  return sigmoid(slope * logOdds(probability) + offset);
}

/** The answers must be to queries that the scorer did not train on. */
export function fitCalibration(answers: readonly Answer[], prior: Prior = CAUTIOUS_PRIOR): Calibration {
  const choices = answers.map(({ confidence, isRight }) => ({
    options: [[logOdds(confidence), 1]],
    right: isRight ? [0] : [],
  }));
  const [slope, offset] = fitChoices(choices, prior);
  if (slope >= LEAST_SLOPE) return { slope, offset };
  // That offset made up for the slope that it was fitted with, so it is fitted again.
  const flattened = choices.map(({ right }, index) => ({
    options: [[1]],
    right,
    offset: LEAST_SLOPE * logOdds(answers[index].confidence),
  }));
  const [refitted] = fitChoices(flattened, { ...prior, mean: prior.mean.slice(1) });
  return { slope: LEAST_SLOPE, offset: refitted };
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
