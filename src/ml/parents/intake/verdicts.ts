// From the evidence about a list of terms to the probability of each answer.
import { sum } from "../../../common/collections.js";
import { type ByCause, estimateShares, posteriorOf } from "../../probability/shares.js";

/**
 * Why a term is on a list:
 * - new: it is like the graph's own leaves.
 * - qualified: it is new too, as one of the graph's names with a word that the graph lacks.
 * - respelt: it is a concept's name, spelt otherwise.
 * - renamed: it is another name for a concept.
 * - foreign: it belongs in another taxonomy.
 */
type Cause = "new" | "qualified" | "respelt" | "renamed" | "foreign";

/** What is assumed of a term that comes alone. */
const USUAL_SHARES: ByCause<Cause> = { new: 0.55, qualified: 0.15, respelt: 0.1, renamed: 0.05, foreign: 0.15 };
/** A list's own terms outweigh that once there are more than this many. */
const USUAL_SHARES_WEIGHT = 20;
/**
 * A kind of thing that the graph lacks altogether looks foreign, and the graph can give no examples of that. So of a
 * dismissal's probability above this, half is left to the term's being new.
 */
const DOUBTED_DISMISSAL = 0.75;

/** Likelihood ratios: how many times likelier the term is under each cause than if it were new. */
export interface Evidence {
  matches: { conceptId: number; respelt: number; renamed: number }[];
  qualified: number;
  foreign: number;
}

/** Probabilities, which add up to 1. */
export interface Verdict {
  novelty: number;
  /** Surest first. */
  synonyms: { conceptId: number; confidence: number }[];
  dismissal: number;
}

/** For a concept of the graph, which is only to be placed. */
export const NO_EVIDENCE: Evidence = { matches: [], qualified: 0, foreign: 0 };

function likelihoodsOf({ matches, qualified, foreign }: Evidence): ByCause<Cause> {
  return {
    new: 1,
    qualified,
    respelt: sum(matches.map(({ respelt }) => respelt)),
    renamed: sum(matches.map(({ renamed }) => renamed)),
    foreign,
  };
}

/** One list may be all new and another mostly duplicates, so each has shares of its own. */
export function sharesOfList(list: readonly Evidence[]): ByCause<Cause> {
  return estimateShares(list.map(likelihoodsOf), USUAL_SHARES, USUAL_SHARES_WEIGHT);
}

export function verdictOn(evidence: Evidence, shares = USUAL_SHARES): Verdict {
  const posterior = posteriorOf(likelihoodsOf(evidence), shares);
  // The likelihood of "new" is 1, so this is one over the denominator of Bayes' rule.
  const normaliser = posterior.new / shares.new;
  const synonyms = evidence.matches.map(({ conceptId, respelt, renamed }) => ({
    conceptId,
    confidence: normaliser * (shares.respelt * respelt + shares.renamed * renamed),
  }));
  const doubt = Math.max(0, posterior.foreign - DOUBTED_DISMISSAL) / 2;
  return {
    novelty: posterior.new + posterior.qualified + doubt,
    synonyms: synonyms.sort((a, b) => b.confidence - a.confidence),
    dismissal: posterior.foreign - doubt,
  };
}
