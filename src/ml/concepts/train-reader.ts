// Labels passages, samples the reader's batches from them, and runs its epochs. The loss is in mrc-ce.ts.
import * as tf from "@tensorflow/tfjs-core";
import { chunks, mean, range, unique } from "../../common/collections.js";
import { NameFinder } from "../../common/names.js";
import { phraseStarts } from "../language/language.js";
import type { Random } from "../random.js";
import { dropout } from "../tensor/parameters.js";
import { contains, lengthOf, type Span } from "./item.js";
import { type Reader, type ReaderBatch, readerLoss } from "./mrc-ce.js";
import type { Passage } from "./passage.js";

const PASSAGES_PER_BATCH = 16;
/** A few dozen examples still need many steps, so their batches are smaller. */
const STEPS_PER_SMALL_EPOCH = 30;
const LEARNING_RATE = 0.001;
const DROPOUT = 0.2;
/** Most units of a description are plain negatives, so each batch takes a sample of them and weighs it up. */
const NEGATIVES_PER_PASSAGE = 40;
/** The units this near to a label are the hard negatives, and are never left to the sample. */
const NEAR_LABEL = { before: 4, after: 2 };
const WRONG_SPANS_PER_LABEL = 6;
const MAX_WRONG_SPAN_UNITS = 12;

export interface ReaderExample {
  passage: Passage;
  /** One for each concept of the entity that stands in its description. */
  spans: Span[];
  /** Other places where those concepts stand: neither right nor wrong. */
  repeats: Span[];
}

/** Takes each concept's first mention outside the entity's name as its label. */
export function labelPassage(passage: Passage, concepts: readonly string[]): ReaderExample {
  const matches = [...new NameFinder(concepts.map((concept) => [concept, concept])).matches(passage.units)];
  const spans = concepts.flatMap((concept) => {
    const mentions = matches.filter(({ values }) => values.includes(concept));
    const outsideName = mentions.find((match) => !passage.nameSpans.some((name) => contains(name, match)));
    return outsideName ?? mentions.slice(0, 1);
  });
  return { passage, spans: unique(spans), repeats: matches.filter((match) => !spans.includes(match)) };
}

/** The noun phrases that have the same head as one of the spans, and more modifiers. */
export function longerPhrases({ units }: Passage, spans: readonly Span[]): Span[] {
  return spans.flatMap(({ first, last }) =>
    phraseStarts(units, last)
      .filter((start) => start < first)
      .map((start) => ({ first: start, last })),
  );
}

function batchOf(examples: readonly ReaderExample[], random: Random): ReaderBatch {
  const batch: ReaderBatch = {
    passageCount: examples.length,
    units: [],
    pointer: { targets: [], weights: [] },
    spans: [],
  };
  for (const example of examples) addExample(batch, example, random);
  return batch;
}

function addExample(batch: ReaderBatch, { passage, spans: labels, repeats }: ReaderExample, random: Random): void {
  const near = unitsNear(labels, passage.units.length);
  const far = range(passage.units.length).filter((index) => !near.includes(index));
  const sampled = random.sample(far, NEGATIVES_PER_PASSAGE);
  const chosen = [...near, ...sampled];

  // A graph's labels are mostly head nouns, so a longer phrase with the same head is not a true negative.
  const unknown = [...repeats, ...longerPhrases(passage, labels)];
  for (const index of chosen) {
    const weight = near.includes(index) ? 1 : far.length / sampled.length;
    for (const side of ["first", "last"] as const) {
      const isLabel = labels.some((span) => span[side] === index);
      const isUnknown = !isLabel && unknown.some((span) => span[side] === index);
      batch.pointer.targets.push(Number(isLabel));
      batch.pointer.weights.push(isUnknown ? 0 : weight);
    }
  }

  const notWrong = [...labels, ...unknown];
  const wrong = random
    .sample(spansBetween(chosen), WRONG_SPANS_PER_LABEL * labels.length)
    .filter((span) => !notWrong.some(({ first, last }) => first === span.first && last === span.last));
  const rowOf = (index: number): number => batch.units.length + chosen.indexOf(index);
  for (const span of [...labels, ...wrong]) {
    batch.spans.push({
      first: rowOf(span.first),
      last: rowOf(span.last),
      length: lengthOf(span),
      target: Number(labels.includes(span)),
    });
  }
  batch.units.push(...chosen.map((index) => ({ passage, index })));
}

/** The labels' own units, and those just around them. */
function unitsNear(labels: readonly Span[], unitCount: number): number[] {
  const near = labels.flatMap((label) => {
    const count = NEAR_LABEL.before + lengthOf(label) + NEAR_LABEL.after;
    return range(count).map((offset) => label.first - NEAR_LABEL.before + offset);
  });
  return unique(near.filter((index) => index >= 0 && index < unitCount));
}

/** Every short span that starts and ends at one of these units. */
function spansBetween(units: readonly number[]): Span[] {
  return units.flatMap((first) =>
    units.filter((last) => last >= first && last < first + MAX_WRONG_SPAN_UNITS).map((last) => ({ first, last })),
  );
}

/** Yields the mean loss after each epoch, for as long as it is asked to. */
export function* readerEpochs(reader: Reader, examples: readonly ReaderExample[], random: Random): Generator<number> {
  const optimiser = tf.train.adam(LEARNING_RATE);
  const size = Math.min(PASSAGES_PER_BATCH, Math.ceil(examples.length / STEPS_PER_SMALL_EPOCH));
  const step = (some: readonly ReaderExample[]): number =>
    reader.parameters.descend(optimiser, () => readerLoss(reader, batchOf(some, random), dropout(DROPOUT, random)));
  try {
    for (;;) {
      const batches = [...chunks(random.shuffled(examples), size)];
      yield mean(batches.map(step));
    }
  } finally {
    optimiser.dispose();
  }
}
