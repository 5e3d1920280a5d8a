// From a candidate's features to the probability that it belongs in the taxonomy.
import { sum } from "../../common/collections.js";
import { sigmoid } from "../probability/calibration.js";
import type { Candidate } from "./candidates.js";

/** Of a logistic regression, by feature. scripts/learn-discovery.js learns them. */
export interface Weights {
  bias: number;
  byFeature: Partial<Record<string, number>>;
}

type Ranked = Candidate & { belonging: number };

/** The best first. Of two terms that belong alike, the one that more documents use is worth more. */
export function ranked(candidates: readonly Candidate[], { bias, byFeature }: Weights): Ranked[] {
  return candidates
    .map((candidate) => {
      const score = sum(Object.entries(candidate.features).map(([name, value]) => (byFeature[name] ?? 0) * value));
      return { ...candidate, belonging: sigmoid(bias + score) };
    })
    .sort((a, b) => worthOf(b) - worthOf(a));
}

function worthOf({ belonging, phrase }: Ranked): number {
  return belonging * Math.log1p(phrase.documentCount);
}
