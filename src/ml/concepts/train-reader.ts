import * as tf from "@tensorflow/tfjs-core";
import { chunks, mean, range, unique } from "../../common/collections.js";
import { NameFinder } from "../../common/names.js";
import { phraseStarts } from "../language/language.js";
import type { Random } from "../random.js";
import { dropout } from "../tensor/parameters.js";
import { contains, type Span } from "./item.js";
import type { Passage } from "./passage.js";
import type { Reader, UnitRef } from "./reader.js";

/** The loss is α·start + β·end + (1 − α − β)·span. */
const ALPHA = 0.3;
const BETA = 0.25;
const PASSAGES_PER_BATCH = 16;
const LEARNING_RATE = 0.001;
const DROPOUT = 0.2;
/** Most units of a description are plain negatives, so each batch takes a sample of them and weighs it up. */
const NEGATIVES_PER_PASSAGE = 40;
const WRONG_SPANS_PER_LABEL = 6;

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
    const own = matches.filter(({ values }) => values.includes(concept));
    return own.find((match) => !passage.nameSpans.some((name) => contains(name, match))) ?? own.slice(0, 1);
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

interface Batch {
  units: UnitRef[];
  /** [units, 2]: start and end. */
  pointer: { targets: number[]; weights: number[] };
  spans: (Span & { length: number; target: number })[];
}

function addExample(batch: Batch, { passage, spans, repeats }: ReaderExample, random: Random): void {
  const { units } = passage;
  const near = spans.flatMap(({ first, last }) => range(last - first + 7).map((offset) => first - 4 + offset));
  const certain = unique(near.filter((index) => index >= 0 && index < units.length));
  const others = range(units.length).filter((index) => !certain.includes(index));
  const sampled = random.sample(others, NEGATIVES_PER_PASSAGE);
  const chosen = [...certain, ...sampled];
  const rowOf = (index: number): number => batch.units.length + chosen.indexOf(index);

  // A graph's labels are mostly head nouns, so a longer phrase with the same head is not a true negative.
  const unknown = [...repeats, ...longerPhrases(passage, spans)];
  for (const index of chosen) {
    const weight = certain.includes(index) ? 1 : others.length / sampled.length;
    for (const side of ["first", "last"] as const) {
      const isLabel = spans.some((span) => span[side] === index);
      batch.pointer.targets.push(Number(isLabel));
      batch.pointer.weights.push(isLabel || !unknown.some((span) => span[side] === index) ? weight : 0);
    }
  }

  const same =
    (a: Span) =>
    (b: Span): boolean =>
      a.first === b.first && a.last === b.last;
  const pairs = chosen.flatMap((first) =>
    chosen.filter((last) => last >= first && last < first + 12).map((last) => ({ first, last })),
  );
  const wrong = random
    .sample(pairs, WRONG_SPANS_PER_LABEL * spans.length)
    .filter((span) => ![...spans, ...unknown].some(same(span)));
  for (const span of [...spans, ...wrong]) {
    const length = span.last - span.first + 1;
    batch.spans.push({
      first: rowOf(span.first),
      last: rowOf(span.last),
      length,
      target: Number(spans.includes(span)),
    });
  }
  batch.units.push(...chosen.map((index) => ({ passage, index })));
}

function crossEntropy(logits: tf.Tensor, targets: number[]): tf.Tensor {
  return tf.sub(tf.softplus(logits), tf.mul(logits, tf.tensor(targets, logits.shape)));
}

function readerLoss(reader: Reader, examples: readonly ReaderExample[], random: Random): tf.Scalar {
  const batch: Batch = { units: [], pointer: { targets: [], weights: [] }, spans: [] };
  for (const example of examples) addExample(batch, example, random);
  const hidden = reader.hidden(batch.units, dropout(DROPOUT, random));
  const pointerLogits = reader.pointerLogits(hidden);
  const weights = batch.pointer.weights.map((weight, cell) => weight * (cell % 2 === 0 ? ALPHA : BETA));
  const pointer = tf.mul(crossEntropy(pointerLogits, batch.pointer.targets), tf.tensor(weights, pointerLogits.shape));
  const span = crossEntropy(
    reader.spanLogits(hidden, batch.spans),
    batch.spans.map(({ target }) => target),
  );
  return tf.div(tf.add(tf.sum(pointer), tf.mul(tf.sum(span), 1 - ALPHA - BETA)), examples.length);
}

/** Yields the mean loss after each epoch, for as long as it is asked to. */
export function* readerEpochs(reader: Reader, examples: readonly ReaderExample[], random: Random): Generator<number> {
  const optimiser = tf.train.adam(LEARNING_RATE);
  // A few dozen examples still need many steps.
  const size = Math.min(PASSAGES_PER_BATCH, Math.ceil(examples.length / 30));
  try {
    for (;;) {
      const batches = [...chunks(random.shuffled(examples), size)];
      yield mean(batches.map((batch) => reader.parameters.descend(optimiser, () => readerLoss(reader, batch, random))));
    }
  } finally {
    optimiser.dispose();
  }
}
