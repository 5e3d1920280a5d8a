// Joining a second opinion to a calibrated model. The opinion gets a weight, and the model's probabilities share the rest.
import { range, sum } from "../../common/collections.js";

/** An opinion whose truth is known. */
export interface Outcome {
  /** The probability that the model alone gave to the answer that the opinion chose. */
  local: number;
  isRight: boolean;
  /** For a question that is easier than the real ones: how much of a right answer counts as right. The rest counts as wrong. */
  credit?: number;
}

const WEIGHTS = range(100).map((step) => (step + 0.5) / 100);
/** How much better than no weight at all the weights must explain the outcomes, on average, before any is given. */
const LEAST_BAYES_FACTOR = 10;
/** So that one lucky guess at what the model thought impossible earns no trust. */
const LEAST_LOCAL = 0.03;

/** The probability that the opinion's answer is right. Each other answer keeps `1 - weight` of its own. */
export function pooled(local: number, weight: number): number {
  return weight + (1 - weight) * local;
}

/** The posterior mean of the weight, under a flat prior. It is 0 unless the opinions have shown that they add something. */
export function weightOf(outcomes: readonly Outcome[]): number {
  const logLikelihood = (weight: number): number =>
    sum(
      outcomes.map(({ local, isRight, credit = 1 }) => {
        const probability = pooled(Math.min(1 - LEAST_LOCAL, Math.max(LEAST_LOCAL, local)), weight);
        const right = isRight ? credit : 0;
        return right * Math.log(probability) + (1 - right) * Math.log(1 - probability);
      }),
    );
  const logs = WEIGHTS.map(logLikelihood);
  const highest = Math.max(...logs);
  const likelihoods = logs.map((value) => Math.exp(value - highest));
  const logBayesFactor = highest + Math.log(sum(likelihoods) / WEIGHTS.length) - logLikelihood(0);
  if (logBayesFactor < Math.log(LEAST_BAYES_FACTOR)) return 0;
  return sum(WEIGHTS.map((weight, place) => weight * likelihoods[place])) / sum(likelihoods);
}
