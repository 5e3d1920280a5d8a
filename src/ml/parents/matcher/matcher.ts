// The matcher: one distribution over what a term is. It is the same as a concept, or goes under one, or is foreign.
//
// A network reads the term beside each concept of a shortlist, and gives a logit to each option. The usual network ships
// with Taxograft, and was learnt from lists as people word them. A graph's own network is learnt from concepts that are
// hidden by rule, so it only moves probability between parents: it has no say in whether a term is new.
//
// Shapes: Q terms, K concepts of each, F features of a pair, C of a term's context, H the hidden width.
// A term's options are, in order: the same as each concept, under each concept, and the four of UNLISTED.
import * as tf from "@tensorflow/tfjs-core";
import { chunks, range, sum } from "../../../common/collections.js";
import { Random } from "../../random.js";
import { Parameters } from "../../tensor/parameters.js";
import { valuesOf } from "../../tensor/values.js";
import { logSumExp } from "../../vectors.js";
import { type Cause, USUAL_SHARES } from "./causes.js";
import type { Description } from "./features.js";

/** The options that name no concept of the shortlist: it may have missed the right one, and a foreign term has none. */
export const UNLISTED = ["renamed", "deeper", "wider", "foreign"] as const;

const TERMS_PER_BATCH = 64;
const LEARNING_RATE = 0.003;
const WEIGHT_DECAY = 0.15;
/** Of the features, which overlap. Each is dropped for all of a term's concepts at once. */
const DROPOUT = 0.1;
/** A lead of 0.1 in likeness to a dismissed term about doubles the odds of "foreign". No list that ships has such examples. */
const DISMISSED_WEIGHT = 7;
/** Finite, because -Infinity times a zero gradient is NaN. */
export const IMPOSSIBLE = -1e4;

/** By option. */
export function causesOf({ isRespelling, isLeaf }: Description): Cause[] {
  return [
    ...isRespelling.map((is): Cause => (is ? "respelt" : "renamed")),
    ...isLeaf.map((is): Cause => (is ? "deeper" : "wider")),
    ...UNLISTED,
  ];
}

export interface Example extends Description {
  /** The options that are right. */
  right: number[];
  /** By option: added to its logit, and not learnt. With the log share of its cause here, the network learns likelihoods. */
  offsets: Float32Array;
}

/** Brings the features to a mean of 0 and similar sizes. A factor of 0 leaves a feature out. */
export type Scaling = Record<"pairs" | "context", { means: number[]; factors: number[] }>;

export class MatcherNetwork {
  readonly parameters = new Parameters();
  readonly #weights: Record<"pair" | "context" | "bias" | "ofPair" | "direct" | "ofContext" | "unlisted", tf.Tensor>;

  /** It starts with every logit at 0. */
  constructor(
    readonly scaling: Scaling,
    readonly width: number,
    seed = 0,
  ) {
    const random = new Random(seed);
    const [pairs, context] = [scaling.pairs.means.length, scaling.context.means.length];
    const add = (name: string, shape: number[], deviation = 0): tf.Tensor =>
      this.parameters.add(name, shape, () => deviation * random.normal());
    this.#weights = {
      pair: add("pair", [pairs, width], 1 / Math.sqrt(pairs)),
      context: add("context", [context, width], 0.5 / Math.sqrt(context)),
      bias: add("bias", [width]),
      ofPair: add("ofPair", [width, 2]),
      direct: add("direct", [pairs, 2]),
      ofContext: add("ofContext", [width + context, UNLISTED.length]),
      unlisted: add("unlisted", [UNLISTED.length]),
    };
  }

  /** [Q, 2K + 4]. `keeps` says for each feature what it is multiplied by. */
  #forward(batch: readonly Description[], concepts: number, keeps: () => number = () => 1): tf.Tensor {
    const { pair, context, bias, ofPair, direct, ofContext, unlisted } = this.#weights;
    const pairs = scaled(
      batch.map((term) => term.pairs),
      concepts,
      this.scaling.pairs,
      keeps,
    ); // [QK, F]
    const contexts = scaled(
      batch.map((term) => term.context),
      1,
      this.scaling.context,
      keeps,
    ); // [Q, C]
    const ofTerm = tf.add(tf.matMul(contexts, context), bias); // [Q, H]
    const ofConcept = tf.reshape(tf.matMul(pairs, pair), [batch.length, concepts, this.width]); // [Q, K, H]
    const hidden = tf.reshape(tf.relu(tf.add(ofConcept, tf.expandDims(ofTerm, 1))), [-1, this.width]); // [QK, H]
    const sameAndUnder = tf.add(tf.matMul(hidden, ofPair), tf.matMul(pairs, direct)); // [QK, 2]
    const listed = tf.transpose(tf.reshape(sameAndUnder, [batch.length, concepts, 2]), [0, 2, 1]); // [Q, 2, K]
    const others = tf.add(tf.matMul(tf.concat([tf.relu(ofTerm), contexts], 1), ofContext), unlisted); // [Q, 4]
    return tf.concat([tf.reshape(listed, [batch.length, 2 * concepts]), others], 1);
  }

  /** For each term, by option. */
  logits(terms: readonly Description[]): Float32Array[] {
    return [...chunks(terms, TERMS_PER_BATCH)].flatMap((batch) => {
      const { concepts, columns } = layoutOf(batch);
      const values = valuesOf(() => this.#forward(batch, concepts));
      return columns.map((ofTerm) => Float32Array.from(ofTerm, (column) => values[column]));
    });
  }

  /** -ln of the probability of any right option. */
  #loss(batch: readonly Example[], random: Random): tf.Scalar {
    const { concepts, columns } = layoutOf(batch);
    const logits = this.#forward(batch, concepts, () => (random.next() < DROPOUT ? 0 : 1 / (1 - DROPOUT)));
    const among = (optionsOf: (example: Example) => Iterable<number>): tf.Tensor => {
      const offsets = new Float32Array(logits.size).fill(IMPOSSIBLE);
      batch.forEach((example, term) => {
        for (const option of optionsOf(example)) offsets[columns[term][option]] = example.offsets[option];
      });
      return tf.logSumExp(tf.add(logits, tf.tensor(offsets, logits.shape)), 1);
    };
    return tf.mean(
      tf.sub(
        among(({ offsets }) => offsets.keys()),
        among(({ right }) => right),
      ),
    );
  }

  /** A `pace` below 1 is for a network that has been fitted before. */
  async fit(
    examples: readonly Example[],
    { epochs, pace = 1, termsPerStep = TERMS_PER_BATCH }: { epochs: number; pace?: number; termsPerStep?: number },
    random: Random,
    onStep?: (fraction: number) => Promise<void>,
  ): Promise<void> {
    const optimiser = tf.train.adam(LEARNING_RATE);
    const batches = range(epochs).flatMap(() => [...chunks(random.shuffled(examples), termsPerStep)]);
    for (const [step, batch] of batches.entries()) {
      const learningRate = pace * LEARNING_RATE * (1 - step / batches.length);
      Object.assign(optimiser, { learningRate });
      this.parameters.descend(optimiser, () => this.#loss(batch, random));
      tf.tidy(() =>
        this.parameters.variables.forEach((weights) =>
          weights.assign(tf.mul(weights, 1 - learningRate * WEIGHT_DECAY)),
        ),
      );
      await onStep?.((step + 1) / batches.length);
    }
    optimiser.dispose();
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

/** A batch is padded to its longest shortlist. `columns` says where each term's options stand in the network's output. */
function layoutOf(batch: readonly Description[]): { concepts: number; columns: number[][] } {
  const concepts = Math.max(...batch.map(({ isLeaf }) => isLeaf.length));
  const columns = batch.map(({ isLeaf: { length } }, term) =>
    range(2 * length + UNLISTED.length).map(
      (option) =>
        term * (2 * concepts + UNLISTED.length) +
        option +
        (Number(option >= length) + Number(option >= 2 * length)) * (concepts - length),
    ),
  );
  return { concepts, columns };
}

/** The terms' rows as one matrix, with `rows` for each. */
function scaled(
  terms: Float32Array[],
  rows: number,
  { means, factors }: Scaling["pairs"],
  keeps: () => number,
): tf.Tensor2D {
  const width = means.length;
  const values = new Float32Array(terms.length * rows * width);
  terms.forEach((features, term) => {
    for (let column = 0; column < width; column++) {
      const [factor, mean, start] = [factors[column] * keeps(), means[column], term * rows * width];
      for (let at = column; at < features.length; at += width) values[start + at] = factor * (features[at] - mean);
    }
  });
  return tf.tensor2d(values, [terms.length * rows, width]);
}
