// How far to trust each signal. That is learnt on items which the lessons behind the signals did not include.
import { mean } from "../../common/collections.js";
import { type Answer, calibrationError, precisionCurve } from "../probability/calibration.js";
import { type Choice, fitChoices } from "../probability/choice-model.js";
import type { Random } from "../random.js";
import type { Figures, PrecisionAt } from "../trained-model.js";
import { topIndices } from "../vectors.js";
import { type FoldedMaterial, heldOutTrials, type Trial } from "./held-out.js";
import type { EncodedItem } from "./items.js";
import { examinerOf, featuresOf, probabilitiesOf, shortlistOf, USUAL_WEIGHTS, type Weights } from "./scoring.js";
import { roughScores, type Signals } from "./signals.js";
import type { TitleReader } from "./untrained/title-reader.js";

const PRIOR = { mean: USUAL_WEIGHTS, strength: 0.2 };

export function heldOutChoices(
  material: FoldedMaterial<EncodedItem>,
  reader: TitleReader,
  random: Random,
): Promise<Trial<Choice>[]> {
  const slotCount = reader.taxonomy.concepts.length;
  return heldOutTrials(
    material,
    {
      examinerWith: (lessons) => examinerOf(reader, lessons),
      caseOf: (signals, rightSlots, absentSlots) => choiceAmong(signals, slotCount, rightSlots, absentSlots),
    },
    random,
  );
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

/** What a model made of a held-out item's shortlist, and the places in that which are right. */
export interface Outcome {
  probabilities: number[];
  right: number[];
}

/** Each half of the items, under weights that were fitted on the other half. */
export function crossValidated<Case extends { right: number[] }, Fit>(
  trials: readonly Trial<Case>[],
  fit: (cases: Case[]) => Fit,
  probabilitiesUnder: (one: Case, weights: Fit) => number[],
): Outcome[] {
  const halves = [0, 1].map((half) => trials.filter((_, index) => index % 2 === half));
  const fits = halves.map((half) => fit(half.flat()));
  return halves.flatMap((half, index) =>
    half.map(([one]) => ({ right: one.right, probabilities: probabilitiesUnder(one, fits[1 - index]) })),
  );
}

export function figuresOf(outcomes: readonly Outcome[]): { validation: Figures; thresholds: PrecisionAt[] } {
  const answers = outcomes.map(({ probabilities, right }): Answer & { rank: number } => {
    const order = topIndices(probabilities, probabilities.length);
    // From 1, or 0 if the shortlist has no right concept.
    const rank = order.findIndex((place) => right.includes(place)) + 1;
    return { rank, isRight: rank === 1, confidence: probabilities[order[0]] };
  });
  const figures = {
    hit1: mean(answers.map(({ isRight }) => Number(isRight))),
    hit5: mean(answers.map(({ rank }) => Number(rank >= 1 && rank <= 5))),
    mrr: mean(answers.map(({ rank }) => (rank === 0 ? 0 : 1 / rank))),
    calibrationError: calibrationError(answers),
  };
  return {
    validation: { examples: answers.length, ...(answers.length > 0 && figures) },
    thresholds: precisionCurve(answers),
  };
}

export function fitWeights(trials: readonly Trial<Choice>[]): {
  weights: Weights;
  validation: Figures;
  thresholds: PrecisionAt[];
} {
  const fit = (choices: Choice[]): Weights => fitChoices(choices, PRIOR);
  const outcomes = crossValidated(trials, fit, ({ options }, weights) => probabilitiesOf(options, weights));
  return { weights: fit(trials.flat()), ...figuresOf(outcomes) };
}
