// How far to trust each signal. That is learnt on items which the lessons behind the signals did not include.
import { mean } from "../../common/collections.js";
import { calibrationError, precisionCurve } from "../probability/calibration.js";
import { type Choice, fitChoices } from "../probability/choice-model.js";
import type { Random } from "../random.js";
import type { Figures, PrecisionAt } from "../trained-model.js";
import { normalise, topIndices } from "../vectors.js";
import { learn, type Material } from "./lessons.js";
import type { Example } from "./ngram-model.js";
import { examinerOf, featuresOf, probabilitiesOf, shortlistOf, USUAL_WEIGHTS, type Weights } from "./scoring.js";
import { EXAMPLE_SIGNALS, roughScores, type Signals } from "./signals.js";
import type { TitleReader } from "./untrained/title-reader.js";

/** The examples are dealt into this many parts, and one part at a time is held out. */
export const FOLDS = 5;
const MAX_HELD_OUT = 2000;
/** Another fold costs another training, which is not worth it past this many items. */
const ENOUGH_HELD_OUT = 1000;
/**
 * The filed items seldom show what later ones will: a concept with no examples, and an item that has no concept here.
 * So up to one held-out item in this many is tried again with its concept's examples hidden. No concept has two such
 * turns, because it is the rare ones that lack examples.
 */
const ONE_HIDDEN_IN = 10;
/** A cap, so that many real items outweigh these trials. */
const MAX_HIDDEN = 45;
/** Of the items that are tried so, one in this many is also tried as if the graph lacked its concept. */
const ONE_FOREIGN_IN = 3;
const PRIOR = { mean: USUAL_WEIGHTS, strength: 0.2 };

export interface FoldedExample extends Example {
  fold: number;
  /** An earlier model was sure of it, perhaps wrongly, so it teaches but is no test. */
  isSuggested: boolean;
}

interface FoldedMaterial extends Material {
  filed: readonly FoldedExample[];
  rejected: readonly FoldedExample[];
  /** By class: its concept's slot. */
  classSlots: number[];
}

/** One held-out item: as it is, then perhaps without its concept's examples, then perhaps without its concept. */
type Trial = [Choice, ...Choice[]];

export async function heldOutChoices(material: FoldedMaterial, reader: TitleReader, random: Random): Promise<Trial[]> {
  const trials: Trial[] = [];
  const hiddenSlots = new Set<number>();
  for (let fold = 0; fold < FOLDS && trials.length < ENOUGH_HELD_OUT; fold++) {
    const isOutside = (example: FoldedExample): boolean => example.fold !== fold;
    const filed = material.filed.filter(isOutside);
    const tests = material.filed.filter((example) => !isOutside(example) && !example.isSuggested);
    if (filed.length === 0 || tests.length === 0) continue;
    const lessons = await learn({ ...material, filed, rejected: material.rejected.filter(isOutside) }, random);
    const examine = await examinerOf(reader, lessons);
    const heldOut = random.sample(tests, MAX_HELD_OUT - trials.length);
    let place = 0;
    for await (const signals of examine(heldOut)) {
      const rightSlots = heldOut[place++].classes.map((classIndex) => material.classSlots[classIndex]);
      const choose = (seen: Signals, absentSlots: number[] = []): Choice =>
        choiceAmong(seen, reader.taxonomy.concepts.length, rightSlots, absentSlots);
      const trial: Trial = [choose(signals)];
      const isDueToHide = hiddenSlots.size <= Math.min(MAX_HIDDEN, trials.length / ONE_HIDDEN_IN);
      if (isDueToHide && !hiddenSlots.has(rightSlots[0])) {
        hiddenSlots.add(rightSlots[0]);
        const hidden = withoutExamples(signals, rightSlots);
        trial.push(choose(hidden));
        if (hiddenSlots.size % ONE_FOREIGN_IN === 0) trial.push(choose(hidden, rightSlots));
      }
      trials.push(trial);
    }
  }
  return trials;
}

function choiceAmong(signals: Signals, slotCount: number, rightSlots: number[], absentSlots: number[]): Choice {
  const scores = roughScores(signals, slotCount);
  for (const slot of absentSlots) scores[slot] = -Infinity;
  const slots = shortlistOf(scores);
  return {
    options: slots.map((slot) => featuresOf(signals, slot)),
    right: slots.flatMap((slot, place) => (rightSlots.includes(slot) ? place : [])),
  };
}

function withoutExamples(signals: Signals, slots: readonly number[]): Signals {
  const hidden = { ...signals };
  for (const signal of EXAMPLE_SIGNALS)
    hidden[signal] = signals[signal]?.map((value, slot) => (slots.includes(slot) ? 0 : value));
  // The other concepts' shares grow when one has none.
  return { ...hidden, ngramShare: hidden.ngrams && normalise(hidden.ngrams.slice()) };
}

/** The figures are of each half of the items, under weights that were fitted on the other half. */
export function fitWeights(trials: readonly Trial[]): {
  weights: Weights;
  validation: Figures;
  thresholds: PrecisionAt[];
} {
  const halves = [0, 1].map((half) => trials.filter((_, index) => index % 2 === half));
  const fits = halves.map((half) => fitChoices(half.flat(), PRIOR));
  const answers = halves.flatMap((half, index) =>
    half.map(([{ options, right }]) => {
      const probabilities = probabilitiesOf(options, fits[1 - index]);
      const order = topIndices(probabilities, probabilities.length);
      // From 1, or 0 if the shortlist has no right concept.
      const rank = order.findIndex((place) => right.includes(place)) + 1;
      return { rank, isRight: rank === 1, confidence: probabilities[order[0]] };
    }),
  );
  const figures = {
    hit1: mean(answers.map(({ isRight }) => Number(isRight))),
    hit5: mean(answers.map(({ rank }) => Number(rank >= 1 && rank <= 5))),
    mrr: mean(answers.map(({ rank }) => (rank === 0 ? 0 : 1 / rank))),
    calibrationError: calibrationError(answers),
  };
  return {
    weights: fitChoices(trials.flat(), PRIOR),
    validation: { examples: answers.length, ...(answers.length > 0 && figures) },
    thresholds: precisionCurve(answers),
  };
}
