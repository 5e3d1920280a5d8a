/** Probabilities well below one in this many all look alike. */
const RESOLUTION = 1000;
/** About the logarithm of the resolution. Stored weights assume both numbers. */
const LOG_RANGE = 7;

/** A probability as a feature, on a logarithmic scale: from 0, for next to nothing, to about 1. */
export function logShare(probability: number): number {
  return Math.log1p(RESOLUTION * probability) / LOG_RANGE;
}
