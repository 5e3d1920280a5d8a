// Fitting the matcher to one graph, from its hidden concepts.
import { mean, range, sum } from "../../../common/collections.js";
import { IMPOSSIBLE } from "../../probability/shortlist-network.js";
import type { Random } from "../../random.js";
import { addInto, topIndices } from "../../vectors.js";
import { type Placement, placementOf } from "../evaluation.js";
import { rankedParents } from "./candidates.js";
import { NEW_TERM_SHARES, USUAL_SHARES } from "./causes.js";
import { examplesOf, rightOptions, type Solved } from "./examples.js";
import { causesOf, type GraphFit, logLikelihoods, type MatcherNetwork, probabilitiesOf, UNLISTED } from "./matcher.js";
import type { UsualMatcher } from "./usual-matcher.js";

export const OWN_WIDTH = 32;
const TERMS_PER_STEP = 32;
const LEANING_STEPS = 12;
/** Only this much of a lean is corrected, since graphs do differ. It is halved again for a graph with few leaves. */
const CORRECTED_SHARE = 0.6;
const LEANING_PRIOR = 20;
/** The weights that are tried for TaxoExpan's score, beside the networks' and alone. */
const TAXOEXPAN_WEIGHTS = { beside: range(5).map((step) => step / 10), alone: range(8).map((step) => (step + 1) / 4) };
/** In standard errors. A smaller gain is as likely to be luck, since several epochs and weights are tried. */
const LEAST_GAIN = 2.5;

/** The own network learns what the usual one gets wrong. */
export async function fitOwnNetwork(
  own: MatcherNetwork,
  { network }: UsualMatcher,
  hidden: readonly Solved[],
  schedule: { epochs: number; pace?: number },
  random: Random,
  onStep: (fraction: number) => Promise<void>,
): Promise<void> {
  // It only chooses among the parents of the shortlist.
  const examples = examplesOf(
    hidden.filter(({ anchors, concepts }) => anchors.some((anchor) => concepts.includes(anchor))),
  );
  network
    .logits(examples)
    .forEach((logits, index) => addInto(examples[index].offsets, logits).fill(IMPOSSIBLE, -UNLISTED.length));
  await own.fit(examples, { ...schedule, termsPerStep: TERMS_PER_STEP }, random, onStep);
}

/** The mean probability of a cause that none of the hidden concepts has. */
export function doubtOf(
  hidden: readonly Solved[],
  logits: readonly Float32Array[],
  cause: keyof UsualMatcher["doubts"],
  lean = 0,
): number {
  const shares = { ...USUAL_SHARES, [cause]: USUAL_SHARES[cause] * Math.exp(lean) };
  return mean(
    hidden.map((term, index) => {
      const causes = causesOf(term);
      return sum(probabilitiesOf(logits[index], causes, shares).filter((_, option) => causes[option] === cause));
    }),
  );
}

/** The graph's leaves are neither other names nor foreign. Where they are taken for such more than usual, those causes are lowered. */
export function leaningsOf({ network, doubts }: UsualMatcher, hidden: readonly Solved[]): GraphFit["leanings"] {
  if (hidden.length === 0) return {};
  const logits = network.logits(hidden);
  const leanOf = (cause: keyof UsualMatcher["doubts"]): number => {
    let lean = 0;
    for (let step = 0; step < LEANING_STEPS; step++) {
      const excess = doubtOf(hidden, logits, cause, lean) / doubts[cause];
      if (excess <= 1) break;
      lean -= Math.log(excess);
    }
    return (CORRECTED_SHARE * lean * hidden.length) / (hidden.length + LEANING_PRIOR);
  };
  return { renamed: leanOf("renamed"), foreign: leanOf("foreign") };
}

/**
 * The weight under which the right parents are likeliest. Beside the networks, it is 0 unless it also puts clearly more of
 * them first, and `gain` says how clearly. Nothing must have trained on the concepts.
 */
export function weighTaxoExpan(
  heldOut: readonly Solved[],
  usual: UsualMatcher,
  fit: GraphFit,
  isAlone: boolean,
): { weight: number; gain: number } {
  const weights = TAXOEXPAN_WEIGHTS[isAlone ? "alone" : "beside"];
  const fitAt = (weight: number): GraphFit => ({ ...fit, taxoExpan: { weight, isAlone } });
  const totals = weights.map((weight) =>
    sum(
      logLikelihoods(heldOut, usual.network, fitAt(weight)).map((logits, index) => {
        const probabilities = probabilitiesOf(logits, causesOf(heldOut[index]), NEW_TERM_SHARES);
        return Math.log(Number.EPSILON + sum(rightOptions(heldOut[index]).map((option) => probabilities[option])));
      }),
    ),
  );
  const weight = weights[topIndices(totals, 1)[0]];
  const [without, beside] = [0, weight].map((one) =>
    placementsOf(heldOut, usual, fitAt(one)).map(({ rank }) => Number(rank === 1)),
  );
  const changes = beside.map((isRight, index) => isRight - without[index]);
  const gain = sum(changes) / Math.sqrt(sum(changes.map(Math.abs)) || 1);
  return isAlone || gain >= LEAST_GAIN ? { weight, gain } : { weight: 0, gain: 0 };
}

export function placementsOf(hidden: readonly Solved[], { network }: UsualMatcher, fit: GraphFit): Placement[] {
  return logLikelihoods(hidden, network, fit).map((logits, index) =>
    placementOf(rankedParents(hidden[index], logits), hidden[index].concepts),
  );
}
