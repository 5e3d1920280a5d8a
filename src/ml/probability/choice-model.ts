// Conditional logit: each option scores a weighted sum of its features, "none of them" scores 0, and a softmax chooses.
// With one option it is logistic regression.
import { Matrix, solve } from "ml-matrix";
import { sum } from "../../common/collections.js";
import { mapInTurns } from "../../processes/turns.js";

const MAX_STEPS = 100;
const MAX_HALVINGS = 30;
/** In nats, over all the choices. */
const NEGLIGIBLE_GAIN = 1e-8;
/** An option this much less likely than the best is left out of the curvature. That changes the steps, and not where they end. */
const NEGLIGIBLE_PROBABILITY = 1e-3;

export interface Choice {
  /** Each option's features. */
  options: number[][];
  /** The options that are right. Empty when none is. */
  right: number[];
  /** Added to every option's score, and not learnt. */
  offset?: number;
}

/** A normal prior. With few examples the weights stay near its mean, and they are finite however the examples fall. */
export interface Prior {
  mean: number[];
  /** One over the variance. */
  strength: number;
}

export function scoreOption(weights: readonly number[], features: readonly number[]): number {
  let score = 0;
  for (let index = 0; index < features.length; index++) score += weights[index] * features[index];
  return score;
}

/**
 * Choices whose fitted odds are a likelihood ratio: the offset accounts for how many examples there are of each sort,
 * so the weights say nothing of how common either is. Without both sorts there is nothing to learn.
 */
export function asLikelihoodRatio(positive: readonly Choice[], negative: readonly Choice[]): Choice[] {
  if (positive.length === 0 || negative.length === 0) return [];
  const offset = Math.log(positive.length / negative.length);
  return [...positive, ...negative].map((choice) => ({ ...choice, offset }));
}

/** The most probable weights. */
export function fitChoices(choices: readonly Choice[], prior: Prior): number[] {
  return [...newtonSteps(choices, prior)].at(-1) ?? prior.mean;
}

/** The same, for a fit that is large enough to hold up other tasks. */
export async function fitChoicesInTurns(choices: readonly Choice[], prior: Prior): Promise<number[]> {
  return (await mapInTurns(newtonSteps(choices, prior), (weights) => weights)).at(-1) ?? prior.mean;
}

/** The weights after each step of Newton's method. A step is halved until it lowers the loss, so the fit cannot diverge. */
function* newtonSteps(choices: readonly Choice[], prior: Prior): Generator<number[]> {
  let weights = prior.mean;
  let loss = lossAt(weights, choices, prior);
  for (let step = 0; step < MAX_STEPS; step++) {
    const from = { weights, loss };
    const direction = newtonDirection(weights, choices, prior);
    for (let halvings = 0; halvings < MAX_HALVINGS && loss === from.loss; halvings++) {
      const trial = from.weights.map((weight, index) => weight - direction[index] / 2 ** halvings);
      const trialLoss = lossAt(trial, choices, prior);
      if (trialLoss < loss) {
        weights = trial;
        loss = trialLoss;
      }
    }
    yield weights;
    if (from.loss - loss < NEGLIGIBLE_GAIN) return;
  }
}

function logSumExp(scores: readonly number[]): number {
  const highest = Math.max(...scores);
  return highest + Math.log(sum(scores.map((score) => Math.exp(score - highest))));
}

/** The negative log likelihood of the right options, plus the prior's penalty. */
function lossAt(weights: readonly number[], choices: readonly Choice[], { mean, strength }: Prior): number {
  const surprises = choices.map(({ options, right, offset = 0 }) => {
    const scores = options.map((features) => offset + scoreOption(weights, features));
    return logSumExp([0, ...scores]) - (right.length > 0 ? logSumExp(right.map((row) => scores[row])) : 0);
  });
  return sum(surprises) + (strength / 2) * sum(weights.map((weight, index) => (weight - mean[index]) ** 2));
}

function newtonDirection(weights: readonly number[], choices: readonly Choice[], { mean, strength }: Prior): number[] {
  const gradient = weights.map((weight, index) => strength * (weight - mean[index]));
  const curvature = Matrix.eye(weights.length, weights.length, strength).to2DArray();
  function addOuterProduct(features: readonly number[], share: number): void {
    for (let row = 0; row < features.length; row++) {
      if (features[row] === 0) continue;
      const cells = curvature[row];
      for (let column = 0; column < features.length; column++)
        cells[column] += share * features[row] * features[column];
    }
  }

  for (const { options, right, offset = 0 } of choices) {
    const scores = options.map((features) => offset + scoreOption(weights, features));
    const logTotal = logSumExp([0, ...scores]);
    const logTotalOfRight = logSumExp(right.map((row) => scores[row]));
    const likeliest = Math.exp(Math.max(...scores) - logTotal);
    const expected = weights.map(() => 0);
    options.forEach((features, row) => {
      const probability = Math.exp(scores[row] - logTotal);
      const target = right.includes(row) ? Math.exp(scores[row] - logTotalOfRight) : 0;
      for (let index = 0; index < features.length; index++) gradient[index] += (probability - target) * features[index];
      if (probability < NEGLIGIBLE_PROBABILITY * likeliest) return;
      for (let index = 0; index < features.length; index++) expected[index] += probability * features[index];
      addOuterProduct(features, probability);
    });
    addOuterProduct(expected, -1);
  }
  return solve(curvature, Matrix.columnVector(gradient)).to1DArray();
}
