// A network that reads a term beside each concept of its shortlist, and gives a logit to each option.
//
// Shapes: Q terms, K concepts of each, F features of a pair, C of a term's context, H the hidden width.
// A term's options are, in order: each of R relations to each concept, and then U that name no concept.
import * as tf from "@tensorflow/tfjs-core";
import { chunks, range } from "../../common/collections.js";
import { Random } from "../random.js";
import { Parameters } from "../tensor/parameters.js";
import { valuesOf } from "../tensor/values.js";

const TERMS_PER_BATCH = 64;
const LEARNING_RATE = 0.003;
const WEIGHT_DECAY = 0.15;
/** Of the features, which overlap. Each is dropped for all of a term's concepts at once. */
const DROPOUT = 0.1;
/** Finite, because -Infinity times a zero gradient is NaN. */
export const IMPOSSIBLE = -1e4;

export interface Described {
  /** [K, F] */
  pairs: Float32Array;
  /** [C] */
  context: Float32Array;
}

export interface Labelled extends Described {
  /** The options that are right. */
  right: number[];
  /** By option: added to its logit, and not learnt. With the log share of its cause here, the network learns likelihoods. */
  offsets: Float32Array;
}

/** Brings the features to a mean of 0 and similar sizes. A factor of 0 leaves a feature out. */
export type Scaling = Record<"pairs" | "context", { means: number[]; factors: number[] }>;

export class ShortlistNetwork {
  readonly parameters = new Parameters();
  readonly #weights: Record<"pair" | "context" | "bias" | "ofPair" | "direct" | "ofContext" | "unlisted", tf.Tensor>;

  /** It starts with every logit at 0. */
  constructor(
    readonly scaling: Scaling,
    readonly shape: { width: number; relations: number; unlisted: number },
    seed = 0,
  ) {
    const { width, relations, unlisted } = shape;
    const random = new Random(seed);
    const [pairs, context] = [scaling.pairs.means.length, scaling.context.means.length];
    const add = (name: string, shape: number[], deviation = 0): tf.Tensor =>
      this.parameters.add(name, shape, () => deviation * random.normal());
    this.#weights = {
      pair: add("pair", [pairs, width], 1 / Math.sqrt(pairs)),
      context: add("context", [context, width], 0.5 / Math.sqrt(context)),
      bias: add("bias", [width]),
      ofPair: add("ofPair", [width, relations]),
      direct: add("direct", [pairs, relations]),
      ofContext: add("ofContext", [width + context, unlisted]),
      unlisted: add("unlisted", [unlisted]),
    };
  }

  /** [Q, RK + U]. `keeps` says for each feature what it is multiplied by. */
  #forward(batch: readonly Described[], concepts: number, keeps: () => number = () => 1): tf.Tensor {
    const { pair, context, bias, ofPair, direct, ofContext, unlisted } = this.#weights;
    const { width, relations } = this.shape;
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
    const ofConcept = tf.reshape(tf.matMul(pairs, pair), [batch.length, concepts, width]); // [Q, K, H]
    const hidden = tf.reshape(tf.relu(tf.add(ofConcept, tf.expandDims(ofTerm, 1))), [-1, width]); // [QK, H]
    const related = tf.add(tf.matMul(hidden, ofPair), tf.matMul(pairs, direct)); // [QK, R]
    const listed = tf.transpose(tf.reshape(related, [batch.length, concepts, relations]), [0, 2, 1]); // [Q, R, K]
    const others = tf.add(tf.matMul(tf.concat([tf.relu(ofTerm), contexts], 1), ofContext), unlisted); // [Q, U]
    return tf.concat([tf.reshape(listed, [batch.length, relations * concepts]), others], 1);
  }

  /** A batch is padded to its longest shortlist. `columns` says where each term's options stand in the output. */
  #layoutOf(batch: readonly Described[]): { concepts: number; columns: number[][] } {
    const { relations, unlisted } = this.shape;
    const lengths = batch.map(({ pairs }) => pairs.length / this.scaling.pairs.means.length);
    const concepts = Math.max(...lengths);
    const columns = lengths.map((length, term) =>
      range(relations * length + unlisted).map((option) => {
        const paddings = option < relations * length ? Math.floor(option / length) : relations;
        return term * (relations * concepts + unlisted) + option + paddings * (concepts - length);
      }),
    );
    return { concepts, columns };
  }

  /** For each term, by option. */
  logits(terms: readonly Described[]): Float32Array[] {
    return [...chunks(terms, TERMS_PER_BATCH)].flatMap((batch) => {
      const { concepts, columns } = this.#layoutOf(batch);
      const values = valuesOf(() => this.#forward(batch, concepts));
      return columns.map((ofTerm) => Float32Array.from(ofTerm, (column) => values[column]));
    });
  }

  /** -ln of the probability of any right option. */
  #loss(batch: readonly Labelled[], random: Random): tf.Scalar {
    const { concepts, columns } = this.#layoutOf(batch);
    const logits = this.#forward(batch, concepts, () => (random.next() < DROPOUT ? 0 : 1 / (1 - DROPOUT)));
    const among = (optionsOf: (example: Labelled) => Iterable<number>): tf.Tensor => {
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
    examples: readonly Labelled[],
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

/** A network with weights that a script has learnt. */
export function withWeights<Network extends ShortlistNetwork>(
  network: Network,
  weights: Record<string, number[]>,
): Network {
  network.parameters.assign(
    Object.fromEntries(Object.entries(weights).map(([name, values]) => [name, Float32Array.from(values)])),
  );
  return network;
}
