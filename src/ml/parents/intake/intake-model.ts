// Intake tells whether a term is new, already in the graph, or foreign to it. It has a small model for each of the
// causes in verdicts.ts, which weighs that cause against "new".
import { scoreOption } from "../../probability/choice-model.js";
import { MATCH_FEATURES, matchesOf } from "./matches.js";
import type { Surroundings } from "./name-index.js";
import type { Name } from "./names.js";
import { STRANGENESS_FEATURES, strangenessOf } from "./strangeness.js";
import { type Evidence, NO_EVIDENCE } from "./verdicts.js";

export const FEATURES_OF = {
  respelt: MATCH_FEATURES,
  renamed: MATCH_FEATURES,
  qualified: STRANGENESS_FEATURES,
  foreign: STRANGENESS_FEATURES,
};

/** Any cause but "new". */
export type RivalCause = keyof typeof FEATURES_OF;

/** By name, so that a stored model keeps its features when others are added. */
export type IntakeWeights = Record<RivalCause, Partial<Record<string, number>>>;

export interface IntakeModel {
  weights: IntakeWeights;
  /** A few concepts cannot show that anything else is foreign, so a small graph's likelihood ratios are capped. */
  strongestGuess: number;
  /** Terms whose dismissal people approved. */
  dismissed: string[];
}

export function weightsInOrder(weights: IntakeWeights, cause: RivalCause): number[] {
  return FEATURES_OF[cause].map((name) => weights[cause][name] ?? 0);
}

export function evidenceOf(around: Surroundings, model: IntakeModel, dismissed: readonly Name[]): Evidence {
  if (around.byMeaning.length === 0) return NO_EVIDENCE;
  const ratio = (cause: RivalCause, features: number[]): number =>
    Math.exp(scoreOption(weightsInOrder(model.weights, cause), features));
  const strangeness = strangenessOf(around, dismissed);
  return {
    matches: matchesOf(around).map(({ conceptId, features }) => ({
      conceptId,
      respelt: ratio("respelt", features),
      renamed: Math.min(model.strongestGuess, ratio("renamed", features)),
    })),
    qualified: ratio("qualified", strangeness),
    foreign: Math.min(model.strongestGuess, ratio("foreign", strangeness)),
  };
}
