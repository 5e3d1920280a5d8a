import { mean, sum } from "../../../common/collections.js";
import { asLikelihoodRatio, type Choice, fitChoices, scoreOption } from "../../probability/choice-model.js";
import type { IntakeExamples } from "./examples.js";
import { FEATURES_OF, type IntakeModel, type IntakeWeights, type RivalCause, weightsInOrder } from "./intake-model.js";
import USUAL_WEIGHTS from "./usual-weights.json" with { type: "json" };

const PRIOR_STRENGTH = 0.5;
/** The rest look so much at home without their branch that nobody would call them foreign. */
const FOREIGN_SHARE_OF_EXILES = 2 / 3;

/** Starts from weights that suit taxonomies at large, and keeps them where the graph has no examples. */
export function trainIntake(examples: IntakeExamples, dismissed: string[]): IntakeModel {
  const weights = fitIntakeWeights([examples], USUAL_WEIGHTS);
  for (const cause of ["renamed", "foreign"] as const) {
    const excess = meanRatio(weightsInOrder(weights, cause), examples.negative[cause]);
    weights[cause].constant = (weights[cause].constant ?? 0) - Math.log(Math.max(1, excess));
  }
  return { weights, strongestGuess: (1 + examples.negative.foreign.length) / 2, dismissed };
}

/** Over new terms, a true likelihood ratio has a mean of 1. More shows weights that are too eager for this graph. */
function meanRatio(weights: number[], newTerms: readonly Choice[]): number {
  return mean(newTerms.map(({ options }) => sum(options.map((features) => Math.exp(scoreOption(weights, features))))));
}

export function fitIntakeWeights(graphs: readonly IntakeExamples[], prior: IntakeWeights): IntakeWeights {
  const fit = (cause: RivalCause, positiveOf: (examples: IntakeExamples) => Choice[]): number[] =>
    fitChoices(
      graphs.flatMap((examples) => asLikelihoodRatio(positiveOf(examples), examples.negative[cause])),
      { mean: weightsInOrder(prior, cause), strength: PRIOR_STRENGTH },
    );
  const named = (cause: RivalCause, weights: number[]): Record<string, number> =>
    Object.fromEntries(FEATURES_OF[cause].map((name, index) => [name, weights[index]]));

  const rough = fit("foreign", ({ exiles }) => exiles);
  const strangest = (exiles: readonly Choice[]): Choice[] =>
    exiles
      .toSorted((a, b) => scoreOption(rough, b.options[0]) - scoreOption(rough, a.options[0]))
      .slice(0, Math.ceil(FOREIGN_SHARE_OF_EXILES * exiles.length));
  return {
    respelt: named(
      "respelt",
      fit("respelt", ({ positive }) => positive.respelt),
    ),
    renamed: named(
      "renamed",
      fit("renamed", ({ positive }) => positive.renamed),
    ),
    qualified: named(
      "qualified",
      fit("qualified", ({ positive }) => positive.qualified),
    ),
    foreign: named(
      "foreign",
      fit("foreign", ({ positive, exiles }) => [...positive.foreign, ...strangest(exiles)]),
    ),
  };
}
