// From signals to probabilities. Training and serving both score through this file.
import { chunks, sum } from "../../common/collections.js";
import { giveWay } from "../../processes/turns.js";
import { scoreOption } from "../probability/choice-model.js";
import { addInto, softmax, topIndices } from "../vectors.js";
import type { ConceptProfiles } from "./concept-profiles.js";
import type { EncodedItem } from "./items.js";
import type { Lessons } from "./lessons.js";
import { lessonSignals, type Signal, SIGNALS, type Signals, TAXONOMY_SIGNALS, taxonomySignals } from "./signals.js";

/** The concepts that compete for an item. The others share the probability of "none of them". */
export const SHORTLIST = 100;
const ITEMS_PER_PRODUCT = 32;

/** A weight for each signal, and last a constant that sets all concepts against "none of them". */
export type Weights = number[];

const USUAL_BY_SIGNAL: Record<Signal, number> = {
  closestName: 3,
  profile: 8,
  parentBranch: 2,
  nameInName: 2,
  nameInDescription: 3,
  isLeaf: 1.5,
  ngrams: 1.5,
  ngramShare: 2,
  closestExample: 1,
  exampleMean: 4,
  logExamples: 0.4,
  hasExamples: -0.5,
  whitenedProfile: 0,
  closestRejected: -5,
};
const USUAL_CONSTANT = -9;

/** These weights choose the shortlist, answer before any training, and are where training starts from. */
export const USUAL_WEIGHTS: Weights = [...SIGNALS.map((signal) => USUAL_BY_SIGNAL[signal]), USUAL_CONSTANT];

/** The usual weights, with 0 for each signal that comes from training. */
const TAXONOMY_WEIGHTS: Weights = USUAL_WEIGHTS.map((weight, place) =>
  place < TAXONOMY_SIGNALS.length || place === SIGNALS.length ? weight : 0,
);

export type Examiner = (items: readonly EncodedItem[]) => AsyncGenerator<Signals>;

/** A function that gives the signals of each item in turn. */
export async function examinerOf(taxonomy: ConceptProfiles, lessons?: Lessons): Promise<Examiner> {
  const fromLessons = lessons && (await lessonSignals(lessons, taxonomy));
  return async function* (items) {
    for (const some of chunks(items, ITEMS_PER_PRODUCT)) {
      const learnt = await fromLessons?.(some);
      for (const [index, signals] of (await taxonomySignals(some, taxonomy)).entries())
        yield { ...signals, ...learnt?.[index] };
      await giveWay();
    }
  };
}

/** Every concept's score under the usual weights. */
export function roughScores(signals: Signals, slotCount: number): Float32Array {
  const scores = new Float32Array(slotCount);
  for (const signal of SIGNALS) if (signals[signal]) addInto(scores, signals[signal], USUAL_BY_SIGNAL[signal]);
  return scores;
}

export function shortlistOf(scores: Float32Array): number[] {
  return topIndices(scores, SHORTLIST);
}

/** In the order of `Weights`. The last is 1, for the constant. */
export function featuresOf(signals: Signals, slot: number): number[] {
  return [...SIGNALS.map((signal) => signals[signal]?.[slot] ?? 0), 1];
}

/** The probabilities add up to less than 1, since no option may be right. */
export function probabilitiesOf(options: readonly number[][], weights: Weights): number[] {
  const scoreOfNone = 0;
  const scores = Float32Array.from([scoreOfNone, ...options.map((features) => scoreOption(weights, features))]);
  return Array.from(softmax(scores).subarray(1));
}

/**
 * Training learns that a concept with no examples is seldom right, which says nothing of one that was added since. Such
 * a concept gets at least the probability that it would have with no training, and the others share what is left.
 */
export function allowingForNew(options: readonly number[][], weights: Weights, isNew: readonly boolean[]): number[] {
  const trained = probabilitiesOf(options, weights);
  if (!isNew.includes(true)) return trained;
  const untrained = probabilitiesOf(options, TAXONOMY_WEIGHTS).map((probability, place) =>
    isNew[place] ? probability : 0,
  );
  const left = 1 - sum(untrained);
  return trained.map((probability, place) => untrained[place] + left * probability);
}
