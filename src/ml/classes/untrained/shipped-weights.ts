// The weights that ship. scripts/learn-filing.js learns them.
import ENGLISH from "./english-weights.json" with { type: "json" };
import MULTILINGUAL from "./multilingual-weights.json" with { type: "json" };
import type { Features } from "./title-features.js";

/** A concept with `n` names has `1 / (1 + this * ln n)` of its score from the word-by-word reading. */
const DOUBT_OF_SYNONYMS = 2;
/** In a taxonomy of broad classes, the log odds are multiplied by `slope`, and then `offset` is added. */
const AMONG_BROAD_CLASSES = { slope: 0.8, offset: -0.7 };

export interface ShippedWeights {
  /** These three have a weight for each feature, by its name. `plain` has only those that compare whole texts. */
  title: Features;
  plain: Features;
  category: Features;
  /** Caution begins at one generality of the leaves, and is full at the other. */
  broad: { from: number; to: number };
}

/** By the quick encoder that they were learnt with. */
export const SHIPPED_WEIGHTS = { english: ENGLISH, multilingual: MULTILINGUAL } satisfies Record<
  string,
  ShippedWeights
>;

export type WeightsName = keyof typeof SHIPPED_WEIGHTS;

export function weighed(features: Features, weights: Features): number {
  let score = 0;
  for (const name in weights) score += weights[name] * features[name];
  return score;
}

/**
 * The titles that the weights were learnt from lack two things that real taxonomies have. Among dozens of synonyms, some
 * share words with any title. And broad classes overlap, so that people file an item under one of several by convention.
 */
export function logOddsOf(features: Features, { title, plain, broad }: Omit<ShippedWeights, "category">): number {
  const share = 1 / (1 + DOUBT_OF_SYNONYMS * features.logNames);
  const logOdds = share * weighed(features, title) + (1 - share) * weighed(features, plain);
  const caution = Math.min(1, Math.max(0, (features.generality - broad.from) / (broad.to - broad.from)));
  return logOdds + caution * ((AMONG_BROAD_CLASSES.slope - 1) * logOdds + AMONG_BROAD_CLASSES.offset);
}
