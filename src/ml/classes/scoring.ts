// From signals to probabilities. Training and serving both score through this file.
import { chunks, sum } from "../../common/collections.js";
import { giveWay } from "../../processes/turns.js";
import { scoreOption } from "../probability/choice-model.js";
import { softmax, topIndices } from "../vectors.js";
import type { EncodedItem } from "./items.js";
import type { Lessons } from "./lessons.js";
import { lessonSignals, ROUGH_WEIGHTS, SIGNALS, type Signals, TAXONOMY_SIGNALS, taxonomySignals } from "./signals.js";
import type { TitleReader } from "./untrained/title-reader.js";

/** The concepts that compete for an item. The others share the probability of "none of them". */
export const SHORTLIST = 100;
const ITEMS_PER_PRODUCT = 32;

/** A weight for each signal, and last a constant that sets all concepts against "none of them". */
export type Weights = number[];

/** These answer before any training. */
export const UNTRAINED_WEIGHTS: Weights = [...SIGNALS.map((signal) => Number(signal === "untrained")), 0];

/** Training starts from the untrained answer, with what the examples usually add to it. */
export const USUAL_WEIGHTS: Weights = [
  ...SIGNALS.map((signal, place) =>
    place < TAXONOMY_SIGNALS.length ? 0 : UNTRAINED_WEIGHTS[place] + ROUGH_WEIGHTS[signal],
  ),
  0,
];

export type Examiner = (items: readonly EncodedItem[]) => AsyncGenerator<Signals>;

/** A function that gives the signals of each item in turn. */
export async function examinerOf(reader: TitleReader, lessons?: Lessons): Promise<Examiner> {
  const { taxonomy } = reader;
  const fromLessons = lessons && (await lessonSignals(lessons, taxonomy));
  return async function* (items) {
    for (const some of chunks(items, ITEMS_PER_PRODUCT)) {
      const learnt = await fromLessons?.(some);
      const ofTaxonomy = await taxonomySignals(some, taxonomy);
      for (const [index, untrained] of (await reader.logOdds(some, ofTaxonomy)).entries())
        yield { ...ofTaxonomy[index], ...learnt?.[index], untrained };
      await giveWay();
    }
  };
}

export function shortlistOf(scores: Float32Array): number[] {
  return topIndices(scores, SHORTLIST);
}

/** In the order of `Weights`. The last is 1, for the constant. */
export function featuresOf(signals: Signals, slot: number): number[] {
  return [...SIGNALS.map((signal) => signals[signal]?.[slot] ?? 0), 1];
}

/** The probabilities add up to less than 1, since no option may be right. */
export function amongNone(scores: readonly number[]): number[] {
  const scoreOfNone = 0;
  return Array.from(softmax(Float32Array.from([scoreOfNone, ...scores])).subarray(1));
}

export function probabilitiesOf(options: readonly number[][], weights: Weights): number[] {
  return amongNone(options.map((features) => scoreOption(weights, features)));
}

/**
 * Training learns that a concept with no examples is seldom right, which says nothing of one that was added since. Such
 * a concept gets at least the probability that it would have with no training, and the others share what is left.
 */
export function allowingForNew(options: readonly number[][], weights: Weights, isNew: readonly boolean[]): number[] {
  const trained = probabilitiesOf(options, weights);
  if (!isNew.includes(true)) return trained;
  const untrained = probabilitiesOf(options, UNTRAINED_WEIGHTS).map((probability, place) =>
    isNew[place] ? probability : 0,
  );
  const left = 1 - sum(untrained);
  return trained.map((probability, place) => untrained[place] + left * probability);
}
