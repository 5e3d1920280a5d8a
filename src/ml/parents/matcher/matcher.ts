// The matcher: one distribution over what a term is. It is the same as a concept, or goes under one, or is foreign.
//
// A network reads the term beside each concept of a shortlist, and gives a logit to each option. The usual network ships
// with Taxograft, and was learnt from lists as people word them. A graph's own network is learnt from concepts that are
// hidden by rule, so it only moves probability between parents: it has no say in whether a term is new.
//
// A term's options are, in order: the same as each concept, under each concept, and the four of UNLISTED.
import { range, sum } from "../../../common/collections.js";
import { IMPOSSIBLE, type Scaling, ShortlistNetwork, type Labelled } from "../../probability/shortlist-network.js";
import { logSumExp } from "../../vectors.js";
import { type Cause, USUAL_SHARES } from "./causes.js";
import type { Description } from "./features.js";

/** The options that name no concept of the shortlist: it may have missed the right one, and a foreign term has none. */
export const UNLISTED = ["renamed", "deeper", "wider", "foreign"] as const;

/** A lead of 0.1 in likeness to a dismissed term about doubles the odds of "foreign". No list that ships has such examples. */
const DISMISSED_WEIGHT = 7;

/** By option. */
export function causesOf({ isRespelling, isLeaf }: Description): Cause[] {
  return [
    ...isRespelling.map((is): Cause => (is ? "respelt" : "renamed")),
    ...isLeaf.map((is): Cause => (is ? "deeper" : "wider")),
    ...UNLISTED,
  ];
}

export type Example = Description & Labelled;

export class MatcherNetwork extends ShortlistNetwork {
  constructor(scaling: Scaling, width: number, seed = 0) {
    super(scaling, { width, relations: 2, unlisted: UNLISTED.length }, seed);
  }
}

/** What a graph adds to the usual network. */
export interface GraphFit {
  own?: MatcherNetwork;
  /** What TaxoExpan's score counts for, and whether it ranks the parents alone. */
  taxoExpan?: { weight: number; isAlone: boolean };
  /** Added to the logits of a cause, where the graph's own leaves show that the usual network leans too far. */
  leanings: Partial<Record<Cause, number>>;
}

/** For each term, by option: the logarithm of its likelihood, up to a constant. Times a list's shares, it is a probability. */
export function logLikelihoods(
  terms: readonly (Description & { taxoExpanScores?: Float32Array })[],
  usual: MatcherNetwork,
  { own, taxoExpan, leanings }: GraphFit,
): Float32Array[] {
  const ownLogits = own?.logits(terms);
  return usual.logits(terms).map((logits, index) => {
    const { isLeaf, isMarkedOtherwise, likeDismissed, taxoExpanScores } = terms[index];
    const causes = causesOf(terms[index]);
    const count = isLeaf.length;
    const parents = range(count).map((row) => count + row);
    const inner = parents.filter((option) => causes[option] === "wider");
    if (ownLogits) {
      const withHalfOfOwn = (option: number): number => logits[option] + ownLogits[index][option] / 2;
      // A hidden leaf is much like a real new sibling, so there the own network counts in full. An emptied family is less
      // like a real leaf, so elsewhere it counts half.
      redistribute(logits, causes, parents, withHalfOfOwn);
      redistribute(logits, causes, inner, withHalfOfOwn);
    }
    if (taxoExpan && taxoExpanScores) {
      const { weight, isAlone } = taxoExpan;
      // It remembers the families that it trained on, so how it does under a real leaf cannot be validated.
      redistribute(
        logits,
        causes,
        isAlone ? parents : inner,
        (option) => (isAlone ? 0 : logits[option]) + weight * taxoExpanScores[option - count],
      );
    }
    // The lists have too few names that differ only in a number or a symbol to teach that those are never the same.
    for (const row of range(count)) if (isMarkedOtherwise[row]) logits[row] = IMPOSSIBLE;
    logits[causes.indexOf("foreign")] += DISMISSED_WEIGHT * likeDismissed;
    return logits.map((logit, option) => logit + (leanings[causes[option]] ?? 0));
  });
}

/** Gives some options new logits, and leaves them together the probability that they had. */
function redistribute(
  logits: Float32Array,
  causes: Cause[],
  options: number[],
  logitOf: (option: number) => number,
): void {
  const total = (values: number[]): number =>
    logSumExp(Float32Array.from(values, (value, place) => value + Math.log(USUAL_SHARES[causes[options[place]]])));
  const next = options.map(logitOf);
  const shift = total(options.map((option) => logits[option])) - total(next);
  options.forEach((option, place) => (logits[option] = next[place] + shift));
}

/** By option: its probability, if its cause is as common as the shares say. */
export function probabilitiesOf(
  logits: Float32Array,
  causes: readonly Cause[],
  shares: Record<Cause, number>,
): number[] {
  const highest = Math.max(...logits);
  const weights = causes.map((cause, option) => shares[cause] * Math.exp(logits[option] - highest));
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}
