import { mean, sum } from "../../../common/collections.js";
import { asLikelihoodRatio, type Choice, fitChoicesInTurns, scoreOption } from "../../probability/choice-model.js";
import type { IntakeExamples } from "./examples.js";
import { FEATURES_OF, type IntakeModel, type IntakeWeights, type RivalCause, weightsInOrder } from "./intake-model.js";
import USUAL_WEIGHTS from "./usual-weights.json" with { type: "json" };

const PRIOR_STRENGTH = 0.5;
/** Of the leaves of hidden branches. The rest look so much at home without their branch that nobody would call them foreign. */
const FOREIGN_SHARE = 2 / 3;

/** Starts from weights that suit taxonomies at large, and keeps them where the graph has no examples. */
export async function trainIntake(examples: IntakeExamples, dismissed: string[]): Promise<IntakeModel> {
  const weights = await fitIntakeWeights([examples], USUAL_WEIGHTS);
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

export async function fitIntakeWeights(
  graphs: readonly IntakeExamples[],
  prior: IntakeWeights,
): Promise<IntakeWeights> {
  const fit = (cause: RivalCause, positiveOf: (examples: IntakeExamples) => Choice[]): Promise<number[]> =>
    fitChoicesInTurns(
      graphs.flatMap((examples) => asLikelihoodRatio(positiveOf(examples), examples.negative[cause])),
      { mean: weightsInOrder(prior, cause), strength: PRIOR_STRENGTH },
    );
  const roughWeights = await fit("foreign", ({ hiddenBranchLeaves }) => hiddenBranchLeaves);
  const strangest = (leaves: readonly Choice[]): Choice[] =>
    leaves
      .toSorted((a, b) => scoreOption(roughWeights, b.options[0]) - scoreOption(roughWeights, a.options[0]))
      .slice(0, Math.ceil(FOREIGN_SHARE * leaves.length));

  const namedWeights = async (cause: RivalCause): Promise<Record<string, number>> => {
    const weights = await fit(cause, ({ positive, hiddenBranchLeaves }) => [
      ...positive[cause],
      ...(cause === "foreign" ? strangest(hiddenBranchLeaves) : []),
    ]);
    return Object.fromEntries(FEATURES_OF[cause].map((name, index) => [name, weights[index]]));
  };
  return {
    respelt: await namedWeights("respelt"),
    renamed: await namedWeights("renamed"),
    qualified: await namedWeights("qualified"),
    foreign: await namedWeights("foreign"),
  };
}
