// A listwise ranker over a shortlist's features: a linear term, and one hidden layer for their interactions.
// Shapes: Q queries, K anchors of each, F features, H the hidden width.
import * as tf from "@tensorflow/tfjs-core";
import { chunks } from "../../../common/collections.js";
import { Random } from "../../random.js";
import { Parameters } from "../../tensor/parameters.js";
import { valuesOf } from "../../tensor/values.js";
import { rowsOf } from "../../vectors.js";

export const MAX_ANCHORS = 48;
const HIDDEN_WIDTH = 32;
const QUERIES_PER_BATCH = 32;
const LEARNING_RATE = 0.01;
/** A fit takes this many steps and one more for each example, up to the maximum. */
const BASE_STEPS = 40;
const MAX_STEPS = 3000;
/** Gaps to the best anchor are small beside the features themselves. The stored weights assume this scale. */
const GAP_SCALE = 3;
const WEIGHT_DECAY = 5;
/** The linear term is penalised less, so that with few examples it carries the model. */
const LINEAR_DECAY_SHARE = 0.1;
/** Finite, because -Infinity times a zero gradient is NaN. */
const MASKED = -1e4;

export interface ListwiseExample {
  /** [anchors, F] */
  features: Float32Array;
  /** Rows of the right parents. Empty if the shortlist missed them. */
  right: number[];
}

export class ListwiseNetwork {
  readonly parameters = new Parameters();
  readonly #weights: Record<"linear" | "hidden" | "bias" | "output", tf.Tensor>;

  constructor(
    private readonly width: number,
    seed = 0,
  ) {
    const random = new Random(seed);
    const normal = (name: string, shape: number[], deviation: number): tf.Tensor =>
      this.parameters.add(name, shape, () => deviation * random.normal());
    this.#weights = {
      linear: normal("linear", [2 * width, 1], 0),
      hidden: normal("hidden", [2 * width, HIDDEN_WIDTH], 1 / Math.sqrt(width)),
      bias: normal("bias", [HIDDEN_WIDTH], 0),
      output: normal("output", [HIDDEN_WIDTH, 1], 0.1),
    };
  }

  /** With weights that were kept as JSON. */
  static from(width: number, weights: Record<string, number[]>): ListwiseNetwork {
    const network = new ListwiseNetwork(width);
    const values = Object.entries(weights).map(([name, numbers]) => [name, Float32Array.from(numbers)] as const);
    network.parameters.assign(Object.fromEntries(values));
    return network;
  }

  /** One logit for each row of `inputsOf`. */
  score(inputs: Float32Array): Float32Array {
    return valuesOf(() => this.#logits(inputs));
  }

  async fit(
    examples: readonly ListwiseExample[],
    random: Random,
    onStep: (fraction: number) => Promise<void>,
  ): Promise<void> {
    const usable = examples.filter(({ right }) => right.length > 0);
    if (usable.length === 0) return;
    const optimiser = tf.train.adam(LEARNING_RATE);
    const steps = Math.min(MAX_STEPS, BASE_STEPS + usable.length);
    let step = 0;
    while (step < steps) {
      for (const batch of [...chunks(random.shuffled(usable), QUERIES_PER_BATCH)].slice(0, steps - step)) {
        Object.assign(optimiser, { learningRate: LEARNING_RATE * (1 - step / steps) });
        this.parameters.descend(optimiser, () => this.#loss(batch, WEIGHT_DECAY / usable.length));
        step++;
        await onStep(step / steps);
      }
    }
    optimiser.dispose();
  }

  #logits(inputs: Float32Array): tf.Tensor {
    const { linear, hidden, bias, output } = this.#weights;
    const rows = tf.tensor2d(inputs, [inputs.length / (2 * this.width), 2 * this.width]); // [QK, 2F]
    return tf.add(tf.matMul(rows, linear), tf.matMul(tf.relu(tf.add(tf.matMul(rows, hidden), bias)), output));
  }

  /** -ln of the probability of any right parent, and a penalty on large weights that fades as examples grow. */
  #loss(batch: ListwiseExample[], decay: number): tf.Scalar {
    const inputs = new Float32Array(batch.length * MAX_ANCHORS * 2 * this.width);
    // Masks to add to the logits: 0 for the rows that hold an anchor, and for those that hold a right one.
    const present = new Float32Array(batch.length * MAX_ANCHORS).fill(MASKED);
    const right = present.slice();
    batch.forEach((example, query) => {
      const firstRow = query * MAX_ANCHORS;
      const anchorCount = example.features.length / this.width;
      inputs.set(inputsOf(example.features, this.width), firstRow * 2 * this.width);
      present.fill(0, firstRow, firstRow + anchorCount);
      for (const row of example.right) right[firstRow + row] = 0;
    });
    const logits = tf.reshape(this.#logits(inputs), [batch.length, MAX_ANCHORS]);
    const among = (mask: Float32Array): tf.Tensor => tf.logSumExp(tf.add(logits, tf.tensor(mask, logits.shape)), 1);
    const { linear, hidden, output } = this.#weights;
    const squaredWeights = tf.addN(
      [hidden, output, tf.mul(linear, LINEAR_DECAY_SHARE ** 0.5)].map((weights) => tf.sum(tf.square(weights))),
    );
    return tf.add(tf.mean(tf.sub(among(present), among(right))), tf.mul(squaredWeights, decay));
  }
}

/** [anchors, 2F]: each feature, and how far it is behind the best on the shortlist. */
export function inputsOf(features: Float32Array, width: number): Float32Array {
  const rows = rowsOf(features, width);
  const best = new Float32Array(width).fill(-Infinity);
  for (const row of rows)
    for (let column = 0; column < width; column++) best[column] = Math.max(best[column], row[column]);
  const inputs = new Float32Array(2 * features.length);
  rows.forEach((row, index) => {
    inputs.set(row, 2 * index * width);
    for (let column = 0; column < width; column++)
      inputs[(2 * index + 1) * width + column] = GAP_SCALE * (row[column] - best[column]);
  });
  return inputs;
}
