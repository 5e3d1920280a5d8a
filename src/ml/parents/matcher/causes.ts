// Why a term is on a list, and how common each cause is. One list is all new and another mostly duplicates, so the matcher
// gives likelihoods, and each list has shares of its own.
import { type ByCause, estimateShares, posteriorOf } from "../../probability/shares.js";

/**
 * - respelt: it is a concept's name, spelt otherwise.
 * - renamed: it is another name for a concept.
 * - deeper: it is new, under a concept that has no children yet.
 * - wider: it is new, beside a concept's children.
 * - foreign: it belongs in another taxonomy.
 */
export const CAUSES = ["respelt", "renamed", "deeper", "wider", "foreign"] as const;
export type Cause = (typeof CAUSES)[number];

/** What is assumed of a term that comes alone. */
export const USUAL_SHARES: ByCause<Cause> = { respelt: 0.08, renamed: 0.17, deeper: 0.22, wider: 0.36, foreign: 0.17 };
/** The same, for a term that is known to be new. */
export const NEW_TERM_SHARES: ByCause<Cause> = { ...USUAL_SHARES, respelt: 0, renamed: 0, foreign: 0 };
/** A list's own terms outweigh that once there are more than this many. */
const USUAL_SHARES_WEIGHT = 20;
/** The estimate feeds on itself, so a small bias in the likelihoods could take over a long list. This much more of each holds it back. */
const DOUBTED_SHARE = 0.15;

/** All that an answer's confidence follows from, beside the shares of its list. */
export interface Odds {
  cause: Cause;
  /** The probability of this answer, if that is the term's cause. */
  givenCause: number;
  /** Of the term under each cause, up to a common factor. All of a term's answers have the same. */
  likelihoods: ByCause<Cause>;
}

export const isNew = ({ cause }: { cause: Cause }): boolean => cause === "deeper" || cause === "wider";

export function sharesOfList(terms: readonly ByCause<Cause>[]): ByCause<Cause> {
  return estimateShares(terms, USUAL_SHARES, USUAL_SHARES_WEIGHT + DOUBTED_SHARE * terms.length);
}

export function confidenceOf({ cause, givenCause, likelihoods }: Odds, shares: ByCause<Cause>): number {
  return posteriorOf(likelihoods, shares)[cause] * givenCause;
}

/** Keeps a term's likelihoods from all being 0, when people rule out all that the matcher thought possible. */
const LEAST_LIKELIHOOD = 1e-12;

/** A term's likelihoods, given the answers that were rejected, and the causes that an approval leaves, if there is one. */
export function likelihoodsAfter(
  likelihoods: ByCause<Cause>,
  { rejected, causes }: { rejected: readonly Odds[]; causes: readonly Cause[] },
): ByCause<Cause> {
  const left = { ...likelihoods };
  for (const { cause, givenCause } of rejected) left[cause] -= givenCause * likelihoods[cause];
  for (const cause of CAUSES) {
    const isRuledOut = causes.length > 0 && !causes.includes(cause);
    left[cause] = isRuledOut ? 0 : Math.max(LEAST_LIKELIHOOD, left[cause]);
  }
  return left;
}
