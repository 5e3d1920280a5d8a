// The weights that ship. scripts/learn-matcher.js learns them.
import { memoised } from "../../../common/collections.js";
import { type Scaling, withWeights } from "../../probability/shortlist-network.js";
import type { Signal } from "../settings.js";
import type { TermEncoding } from "../taxonomy/terms.js";
import { SIGNALS_OF_FEATURES } from "./features.js";
import { MatcherNetwork } from "./matcher.js";
import QUICK from "./quick-weights.json" with { type: "json" };
import STRONG from "./strong-weights.json" with { type: "json" };

export interface UsualMatcher {
  network: MatcherNetwork;
  /** The mean probability that it wrongly gives these causes, on hidden leaves of subjects that it did not learn from. */
  doubts: { renamed: number; foreign: number };
}

/** One was learnt with the strong encoder, and one with the quick encoder alone. */
const usualMatcher = memoised((encoders: "quick" | "strong"): UsualMatcher => {
  const { scaling, weights, doubts } = encoders === "quick" ? QUICK : STRONG;
  return { network: withWeights(new MatcherNetwork(scaling, weights.bias.length), weights), doubts };
});

export function usualMatcherFor({ encoder, strongEncoder = encoder }: TermEncoding): UsualMatcher {
  return usualMatcher(strongEncoder === encoder ? "quick" : "strong");
}

/** The usual scaling, for a network that sees only some signals. */
export function scalingFor(signals: readonly Signal[], { network: { scaling } }: UsualMatcher): Scaling {
  const only = ({ means, factors }: Scaling["pairs"]): Scaling["pairs"] => ({
    means,
    factors: factors.map((factor, column) =>
      column >= SIGNALS_OF_FEATURES.length || signals.includes(SIGNALS_OF_FEATURES[column]) ? factor : 0,
    ),
  });
  return { pairs: only(scaling.pairs), context: only(scaling.context) };
}
