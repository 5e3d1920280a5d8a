// MRC-CE (Yuan et al., ISWC 2021) finds an entity's concepts in its description, nested ones included:
//   1. Extractor: a network above BERT reads `[CLS] question [SEP] description`, and points at candidate spans.
//      We call it the reader, and all three stages together the extractor.
//   2. Selector: a random forest, which learns from people's decisions, chooses among the candidates.
//   3. Pruner: rules drop what no score should let through.
// extract-concepts.ts runs the stages for a query, and train-extractor.ts fits the first two.
// Shapes: U units, S spans, D the encoder's width, H the hidden width.
// Departure: spans are made of units, where the paper's are of tokens. A unit is a word, a mark or an ideograph.
import * as tf from "@tensorflow/tfjs-core";
import { range } from "../../common/collections.js";
import { foldName } from "../../common/names.js";
import { predict, type Tree } from "../forest.js";
import { isHyphen, isNominal, phraseStarts } from "../language/language.js";
import { Random } from "../random.js";
import { type Dropout, NO_DROPOUT, Parameters } from "../tensor/parameters.js";
import { indices } from "../tensor/values.js";
import { topIndices } from "../vectors.js";
import { contains, distinctPhrases, foldSpan, type Item, lengthOf, type ScoredSpan, type Span } from "./item.js";
import type { Passage, Pointer } from "./passage.js";
import { CUE_COUNT, readerInputs, type UnitRef } from "./reader-inputs.js";
import { EXTRA_FEATURES, type Features, type SelectorInput } from "./selector.js";
import type { ExtractorSettings } from "./settings.js";
import { Guesser } from "./untrained/guess.js";

// 1. Extractor: the network

const HIDDEN_WIDTH = 128;
/** Spans of more units than this share the last length embedding. */
const EMBEDDED_LENGTHS = 12;
/** Few units start or end a concept, so the pointer begins at a probability of about 0.02. */
const INITIAL_POINTER_BIAS = -4;

/** A span whose `first` and `last` are rows of a hidden matrix. Training skips units, so they do not give its length. */
interface SpanRows extends Span {
  length: number;
}

/** What the reader makes of one passage. */
interface Reading extends Pointer {
  spanProbabilities(spans: readonly Span[]): Float32Array;
}

/** Departure: BERT stays frozen (passage.ts runs it), and one hidden layer above it learns, so two cores are enough. */
export class Reader {
  readonly parameters = new Parameters();
  readonly #weights: {
    hidden: tf.Tensor; // [D + cues, H]
    bias: tf.Tensor; // [H]
    pointer: tf.Tensor; // [H, 2]
    pointerBias: tf.Tensor; // [2]
    first: tf.Tensor; // [H, H]
    last: tf.Tensor; // [H, H]
    length: tf.Tensor; // [12, H]
    span: tf.Tensor; // [H, 1]
  };

  constructor(
    private readonly width: number,
    seed: number,
  ) {
    const random = new Random(seed);
    const dense = (name: string, rows: number, columns: number): tf.Tensor =>
      this.parameters.add(name, [rows, columns], () => random.normal() / Math.sqrt(rows));
    this.#weights = {
      hidden: dense("hidden", width + CUE_COUNT, HIDDEN_WIDTH),
      bias: this.parameters.add("bias", [HIDDEN_WIDTH], () => 0),
      pointer: dense("pointer", HIDDEN_WIDTH, 2),
      pointerBias: this.parameters.add("pointerBias", [2], () => INITIAL_POINTER_BIAS),
      first: dense("first", HIDDEN_WIDTH, HIDDEN_WIDTH),
      last: dense("last", HIDDEN_WIDTH, HIDDEN_WIDTH),
      length: dense("length", EMBEDDED_LENGTHS, HIDDEN_WIDTH),
      span: dense("span", HIDDEN_WIDTH, 1),
    };
  }

  /** Departure: beside BERT's state, each unit has cues, such as its part of speech and its place in the text. */
  hidden(units: readonly UnitRef[], dropout: Dropout = NO_DROPOUT): tf.Tensor {
    const inputs = readerInputs(units, this.width); // [U, D + cues]
    return dropout(tf.relu(tf.add(tf.matMul(inputs, this.#weights.hidden), this.#weights.bias))); // [U, H]
  }

  /** The pointer head: start and end logits. Each unit is judged alone, so it may start or end several spans. */
  pointerLogits(hidden: tf.Tensor): tf.Tensor {
    return tf.add(tf.matMul(hidden, this.#weights.pointer), this.#weights.pointerBias); // [U, 2]
  }

  /** The span head: whether the two ends belong together. */
  spanLogits(hidden: tf.Tensor, spans: readonly SpanRows[]): tf.Tensor {
    const firstRows = indices(spans.map(({ first }) => first));
    const lastRows = indices(spans.map(({ last }) => last));
    const lengthRows = indices(spans.map(({ length }) => Math.min(EMBEDDED_LENGTHS, length) - 1));
    const fromFirst = tf.matMul(tf.gather(hidden, firstRows), this.#weights.first); // [S, H]
    const fromLast = tf.matMul(tf.gather(hidden, lastRows), this.#weights.last); // [S, H]
    const fromLength = tf.gather(this.#weights.length, lengthRows); // [S, H]
    return tf.matMul(tf.relu(tf.addN([fromFirst, fromLast, fromLength])), this.#weights.span); // [S, 1]
  }

  /** `use` must not keep the reading: its tensors are freed afterwards. */
  read<T>(passage: Passage, use: (reading: Reading) => T): T {
    let result: T | undefined;
    tf.tidy(() => {
      const hidden = this.hidden(range(passage.units.length).map((index) => ({ passage, index })));
      const pointer = tf.transpose(tf.sigmoid(this.pointerLogits(hidden))); // [2, U]
      const [start, end] = tf.unstack(pointer).map((row) => row.dataSync<"float32">());
      const spanProbabilities = (spans: readonly Span[]): Float32Array => {
        const rows = spans.map((span) => ({ first: span.first, last: span.last, length: lengthOf(span) }));
        return tf.sigmoid(this.spanLogits(hidden, rows)).dataSync<"float32">();
      };
      result = use({ start, end, spanProbabilities });
    });
    return result as T;
  }
}

// 1. Extractor: the loss

const ALPHA = 0.3;
const BETA = 0.25;

/** The labels are the entities' concepts in the graph, where they stand in the descriptions. */
export interface ReaderBatch {
  passageCount: number;
  units: UnitRef[];
  /** [U, 2]: start and end. */
  pointer: { targets: number[]; weights: number[] };
  spans: (SpanRows & { target: number })[];
}

/**
 * α·start + β·end + (1 − α − β)·span, each a cross-entropy, as a mean over the passages.
 * Departure: the pointer's terms have weights (train-reader.ts sets them). Units far from a label are sampled and
 * weighed up, and a longer phrase with a label's head counts as neither right nor wrong.
 */
export function readerLoss(reader: Reader, batch: ReaderBatch, dropout: Dropout): tf.Scalar {
  const hidden = reader.hidden(batch.units, dropout); // [U, H]

  const pointerLogits = reader.pointerLogits(hidden); // [U, 2]
  const weights = batch.pointer.weights.map((weight, cell) => {
    const isStart = cell % 2 === 0;
    return weight * (isStart ? ALPHA : BETA);
  });
  const pointerLosses = crossEntropy(pointerLogits, batch.pointer.targets); // [U, 2]
  const weightedPointerLosses = tf.mul(pointerLosses, tf.tensor(weights, pointerLogits.shape));

  const spanTargets = batch.spans.map(({ target }) => target);
  const spanLosses = crossEntropy(reader.spanLogits(hidden, batch.spans), spanTargets); // [S, 1]

  const total = tf.add(tf.sum(weightedPointerLosses), tf.mul(tf.sum(spanLosses), 1 - ALPHA - BETA));
  return tf.div(total, batch.passageCount);
}

/** Of each logit's sigmoid, against a target of 0 or 1. */
function crossEntropy(logits: tf.Tensor, targets: number[]): tf.Tensor {
  return tf.sub(tf.softplus(logits), tf.mul(logits, tf.tensor(targets, logits.shape)));
}

// 1. Extractor: the candidates

const KEPT_SPANS = 20;
const MAX_SPAN_UNITS = 30;
const KEPT_HEADS = 8;
const LEAST_HEAD_PROBABILITY = 0.02;
const PHRASES_PER_HEAD = 7;
/** The untrained pointer's probability of a head is divided by this, since the trained one knows the graph better. */
const UNTRAINED_DISCOUNT = 4;
/** The least probability at which the untrained models' phrase is a candidate. */
const LEAST_GUESS = 0.1;

export interface Candidate extends Span {
  folded: string;
  startProbability: number;
  endProbability: number;
  spanProbability: number;
  /** The sum of the start and end probabilities. */
  confidence: number;
  /** The untrained models' probabilities of the phrase, and of its head. */
  guess: number;
  guessedHead: number;
  /** As in `ScoredSpan`. */
  isDisowned: boolean;
}

/**
 * The spans worth judging, each phrase once, surest first. None contains the entity's own name.
 * Departure: a graph's labels are mostly bare nouns, so the pointer alone would miss the fine concepts. The noun phrases
 * of likely heads are candidates too, as are the untrained models' guesses and `labelled`, the graph's own concepts.
 */
export function candidatesOf(passage: Passage, reader: Reader, labelled: readonly Span[] = []): Candidate[] {
  if (passage.units.length === 0) return [];
  const guesser = new Guesser(passage);
  const guesses = guesser.fromDescription(passage.answers);
  const guessByPhrase = new Map(guesses.map((guess) => [guess.folded, guess]));
  const guessed = guesses.filter(({ score }) => score >= LEAST_GUESS).map(({ first, last }) => ({ first, last }));

  const candidates = reader.read(passage, (reading) => {
    const { start, end } = reading;
    const spans = [...surestSpans(reading), ...phrasesOfLikelyHeads(passage, reading), ...guessed, ...labelled];
    const spanProbabilities = reading.spanProbabilities(spans);
    return spans.map((span, index) => {
      const folded = foldSpan(passage, span);
      return {
        ...span,
        folded,
        startProbability: start[span.first],
        endProbability: end[span.last],
        spanProbability: spanProbabilities[index],
        confidence: start[span.first] + end[span.last],
        guess: guessByPhrase.get(folded)?.score ?? 0,
        guessedHead: guessByPhrase.get(folded)?.endProbability ?? 0,
        isDisowned: guesser.isDisowned(span),
      };
    });
  });
  return distinctPhrases(
    candidates
      .filter((span) => !passage.nameSpans.some((name) => contains(span, name)))
      .sort((a, b) => b.confidence - a.confidence),
  );
}

/** The paper's candidates: the pairs of a start and an end with the highest confidence. */
function surestSpans({ start, end }: Pointer): Span[] {
  const firsts = topIndices(start, KEPT_SPANS);
  const lasts = topIndices(end, KEPT_SPANS);
  const spans = firsts.flatMap((first) =>
    lasts.filter((last) => last >= first && last < first + MAX_SPAN_UNITS).map((last) => ({ first, last })),
  );
  const confidences = spans.map(({ first, last }) => start[first] + end[last]);
  // Departure: the likeliest end is also a span by itself, so that there is one even if no pair fits.
  const likeliestEnd = { first: lasts[0], last: lasts[0] };
  return [likeliestEnd, ...topIndices(confidences, KEPT_SPANS).map((index) => spans[index])];
}

/** "company", "technology company" and "multinational technology company", from the head "company". */
function phrasesOfLikelyHeads({ units, prior }: Passage, { end }: Pointer): Span[] {
  const asHead = end.map((probability, index) => Math.max(probability, prior.end[index] / UNTRAINED_DISCOUNT));
  const heads = topIndices(asHead, KEPT_HEADS).filter((head) => asHead[head] >= LEAST_HEAD_PROBABILITY);
  const phrases = heads.flatMap((last) => {
    const firsts = phraseStarts(units, last).slice(0, PHRASES_PER_HEAD);
    return firsts.map((first) => ({ first, last }));
  });
  return phrases.filter((phrase) => lengthOf(phrase) <= MAX_SPAN_UNITS);
}

/** A candidate's score when the selector is switched off: its confidence, brought to between 0 and 1. */
export function readerScore({ confidence }: Candidate): number {
  return confidence / 2;
}

// 2. Selector

const PAPER_FEATURES: Features = {
  confidence: ({ span }) => span.confidence,
  startProbability: ({ span }) => span.startProbability,
  endProbability: ({ span }) => span.endProbability,
  isKnownConcept: ({ span, lexicon }) => lexicon(span.folded).uses > 0,
  containsCandidate: ({ span, candidates }) => candidates.some((other) => other !== span && contains(span, other)),
};

/** Departure: by default the forest has the features of selector.ts too, and 100 trees where the paper has 50. */
const ALL_FEATURES: Features = { ...PAPER_FEATURES, ...EXTRA_FEATURES };

export function featureNames(set: ExtractorSettings["selectorFeatures"]): string[] {
  return Object.keys(set === "PAPER" ? PAPER_FEATURES : ALL_FEATURES);
}

/** [candidates, features]. They are asked for by name, so that a stored forest keeps its own when others are added. */
export function featuresOf(names: readonly string[], input: SelectorInput): number[][] {
  return input.candidates.map((span) => {
    const subject = { ...input, span };
    return names.map((name) => Number(ALL_FEATURES[name](subject)));
  });
}

/**
 * For each candidate, the forest's probability that a person would accept it.
 * Departure: until people have decided on enough entities, the forest also learns from held-out labels (examples.ts).
 */
export function selectorScores(forest: { featureNames: string[]; trees: Tree[] }, input: SelectorInput): number[] {
  return featuresOf(forest.featureNames, input).map((features) => predict(forest.trees, features));
}

// 3. Pruner

/** Departure: a word that the reader itself takes for a head is no bare modifier, whatever follows it. */
const HEAD_PROBABILITY = 0.3;

/** Two concepts that no entity has both of. */
export type ExclusivePair = readonly [string, string];

/** `selected` is surest first. */
export function prune<S extends ScoredSpan>(
  item: Item,
  selected: readonly S[],
  exclusivePairs: readonly ExclusivePair[],
): S[] {
  const sound = selected.filter(
    (span) =>
      // Departure: what the text denies of the entity, or only relates to it, is dropped too.
      !span.isDisowned &&
      !hasFunctionWordAtAnEnd(item, span) &&
      !isBareModifier(item, span, selected) &&
      !followsPrivative(item, span),
  );
  return withoutExclusivePairs(sound, exclusivePairs);
}

/** "is ancient costume drama" */
function hasFunctionWordAtAnEnd({ units }: Item, { first, last }: ScoredSpan): boolean {
  return [units[first], units[last]].some(({ tag }) => tag === "FUNCTION" || tag === "PUNCTUATION");
}

/** "railway", from "railway station" */
function isBareModifier({ units }: Item, span: ScoredSpan, selected: readonly ScoredSpan[]): boolean {
  const modifies = isNominal(units.at(span.last + 1)) || isHyphen(units, span.last + 1);
  const isInLonger = selected.some((other) => other.last > span.last && contains(other, span));
  return modifies && isInLonger && span.endProbability < HEAD_PROBABILITY;
}

/** "president", from "vice president": an exclusive pair that no graph has to list. */
function followsPrivative({ units, language }: Item, { first }: ScoredSpan): boolean {
  const wordBefore = first - (isHyphen(units, first - 1) ? 2 : 1);
  return wordBefore >= 0 && language.privatives.includes(units[wordBefore].folded);
}

/** Of each pair, the longer stays if it contains the other, and else the surer. */
function withoutExclusivePairs<S extends ScoredSpan>(spans: readonly S[], pairs: readonly ExclusivePair[]): S[] {
  const dropped = new Set<S>();
  for (const pair of pairs) {
    const phrases = pair.map(foldName);
    const found = spans.filter(({ folded }) => phrases.includes(folded));
    if (found.length !== 2) continue;
    const [surer, lessSure] = found;
    dropped.add(lessSure.folded.includes(surer.folded) ? surer : lessSure);
  }
  return spans.filter((span) => !dropped.has(span));
}
