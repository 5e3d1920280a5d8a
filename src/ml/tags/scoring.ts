// From signals to a probability for each concept. Learning, training and serving all score through this file.
//
// The concepts of a shortlist first compete, as the classifier's do. Then each gets a probability of its own, from its
// standing in that contest and from how much of the text speaks for it.
import { range, unique } from "../../common/collections.js";
import { SHORTLIST } from "../classes/scoring.js";
import { EXAMPLE_SIGNALS } from "../classes/signals.js";
import { sigmoid } from "../probability/calibration.js";
import { type Choice, fitChoices, scoreOption } from "../probability/choice-model.js";
import { addInto, logSumExp, topIndices } from "../vectors.js";
import { TEXT_SIGNALS, type TextSignals } from "./subjects.js";

const LEARNT_SIGNALS = [
  ...EXAMPLE_SIGNALS,
  "whitenedProfile",
  "closestRejected",
  // The cosine with its closest name, less what all documents and all names have in common.
  "centredName",
  // What the concept and its siblings together get of the n-gram model's scores.
  "branchShare",
] as const;
export const TAG_SIGNALS = [...TEXT_SIGNALS, ...LEARNT_SIGNALS];

export type LearntSignals = Partial<Record<(typeof LEARNT_SIGNALS)[number], Float32Array>>;
export type TagSignals = TextSignals & LearntSignals;

/** The signals that still count after the contest. */
const OWN_SIGNALS = [
  "passageShare",
  "digression",
  "closestPassage",
  "closestName",
  "namingRate",
  "ngrams",
  "otherSense",
] as const;
const OWN_COLUMNS = OWN_SIGNALS.map((signal) => TAG_SIGNALS.indexOf(signal));
export const STANDING = ["share", "shareOfRest", "logRank", "score", "constant", ...OWN_SIGNALS];

/** So many of the concepts that the text names most are in the shortlist, however they score. */
const MOST_NAMED = 20;
/** A fit takes so many of a document's concepts as the winner of a contest, and the probabilities of so many of its best. */
const FITTED = { contests: 3, probabilities: 25 };

export interface TagWeights {
  /** For each of `TAG_SIGNALS`, and last a constant that sets all concepts against "none of them". */
  contest: number[];
  /** For each of `STANDING`. */
  standing: number[];
}

export interface Shortlist {
  slots: number[];
  /** For each of those, in the order of the contest's weights. */
  options: number[][];
}

/** With the places in it that are right. */
export interface Case extends Shortlist {
  right: number[];
}

export function shortlistUnder({ contest }: TagWeights, signals: TagSignals, absentSlots: number[] = []): Shortlist {
  const columns = TAG_SIGNALS.map((signal) => signals[signal]);
  const scores = new Float32Array(signals.profile.length);
  columns.forEach((values, column) => values && addInto(scores, values, contest[column]));
  const isPresent = (slot: number): boolean => !absentSlots.includes(slot);
  const named = topIndices(signals.namingRate, MOST_NAMED, (slot) => signals.namingRate[slot] > 0 && isPresent(slot));
  const slots = unique([...topIndices(scores, SHORTLIST, isPresent), ...named]);
  return { slots, options: slots.map((slot) => [...columns.map((values) => values?.[slot] ?? 0), 1]) };
}

export function caseOf(shortlist: Shortlist, rightSlots: readonly number[]): Case {
  return { ...shortlist, right: shortlist.slots.flatMap((slot, place) => (rightSlots.includes(slot) ? place : [])) };
}

/** Each option's place and its features of `STANDING`, from the winner down. */
function standingsOf({ options }: Shortlist, contest: number[]): { place: number; features: number[] }[] {
  const scores = options.map((features) => scoreOption(contest, features));
  const order = topIndices(scores, scores.length);
  const scoreOfNone = 0;
  const sorted = Float32Array.from([...order.map((place) => scores[place]), scoreOfNone]);
  const total = logSumExp(sorted);
  return order.map((place, rank) => {
    const score = scores[place];
    const below = logSumExp(sorted.subarray(rank + 1));
    const own = OWN_COLUMNS.map((column) => options[place][column]);
    // As log odds: against all of the others, and against those that it beat.
    return { place, features: [score - (rank ? total : below), score - below, Math.log1p(rank), score, 1, ...own] };
  });
}

/** In the order of the shortlist. */
export function probabilitiesUnder(shortlist: Shortlist, { contest, standing }: TagWeights): number[] {
  const probabilities = shortlist.slots.map(() => 0);
  for (const { place, features } of standingsOf(shortlist, contest))
    probabilities[place] = sigmoid(scoreOption(standing, features));
  return probabilities;
}

/** With few cases, the weights stay near `usual`. */
export function fitTagWeights(cases: readonly Case[], usual: TagWeights, strength: number): TagWeights {
  const contests = cases.flatMap(({ options, right }): Choice[] => {
    const wrong = range(options.length).flatMap((place) => (right.includes(place) ? [] : [options[place]]));
    if (right.length === 0) return [{ options, right }];
    return right.slice(0, FITTED.contests).map((place) => ({ options: [options[place], ...wrong], right: [0] }));
  });
  const contest = fitChoices(contests, { mean: usual.contest, strength });
  const verdicts = cases.flatMap((one) =>
    standingsOf(one, contest)
      .slice(0, FITTED.probabilities)
      .map(({ place, features }): Choice => ({ options: [features], right: one.right.includes(place) ? [0] : [] })),
  );
  return { contest, standing: fitChoices(verdicts, { mean: usual.standing, strength }) };
}
