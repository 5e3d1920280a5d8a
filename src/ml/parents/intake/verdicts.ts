// From the evidence about a list of terms to the probability of each answer.
import { sum } from "../../../common/collections.js";
import { type ByCause, estimateShares, posteriorOf } from "../../probability/shares.js";

/** Why a term is on a list: it is new, a concept's name spelt otherwise, another name for one, or from elsewhere. */
type Cause = "new" | "respelt" | "renamed" | "foreign";

/** What is assumed of a term that comes alone. */
const USUAL_SHARES: ByCause<Cause> = { new: 0.7, respelt: 0.1, renamed: 0.05, foreign: 0.15 };
/** A list's own terms outweigh that once there are more than this many. */
const USUAL_SHARES_WEIGHT = 8;

/** Likelihood ratios: how many times likelier the term is under each cause than if it were new. */
export interface Evidence {
  matches: { conceptId: number; respelt: number; renamed: number }[];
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
export const NO_EVIDENCE: Evidence = { matches: [], foreign: 0 };

function likelihoodsOf({ matches, foreign }: Evidence): ByCause<Cause> {
  return {
    new: 1,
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
  const synonyms = evidence.matches.map(({ conceptId, respelt, renamed }) => ({
    conceptId,
    confidence: (posterior.new / shares.new) * (shares.respelt * respelt + shares.renamed * renamed),
  }));
  return {
    novelty: posterior.new,
    synonyms: synonyms.sort((a, b) => b.confidence - a.confidence),
    dismissal: posterior.foreign,
  };
}
