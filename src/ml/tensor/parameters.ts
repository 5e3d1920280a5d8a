import * as tf from "@tensorflow/tfjs-core";
import { Refusal } from "../../common/refusal.js";
import type { Random } from "../random.js";

export type ParameterValues = Record<string, Float32Array>;

/** A network's trainable tensors, by name. */
export class Parameters {
  readonly #variables = new Map<string, tf.Variable>();

  add(name: string, shape: number[], initial: (index: number) => number): tf.Variable {
    const values = new Float32Array(tf.util.sizeFromShape(shape)).map((_, index) => initial(index));
    const variable = tf.tidy(() => tf.variable(tf.tensor(values, shape)));
    this.#variables.set(name, variable);
    return variable;
  }

  get variables(): tf.Variable[] {
    return [...this.#variables.values()];
  }

  values(): ParameterValues {
    return Object.fromEntries([...this.#variables].map(([name, variable]) => [name, variable.dataSync<"float32">()]));
  }

  assign(values: ParameterValues): void {
    tf.tidy(() => {
      for (const [name, variable] of this.#variables) variable.assign(tf.tensor(values[name], variable.shape));
    });
  }

  /** Takes one step down the loss, and returns the loss. */
  descend(optimiser: tf.Optimizer, loss: () => tf.Scalar): number {
    const value = tf.tidy(() => optimiser.minimize(loss, true, this.variables)?.dataSync()[0] ?? NaN);
    if (!Number.isFinite(value)) {
      throw new Refusal("INVALID", `Training diverged: the loss became ${value}. Try a lower learning rate.`);
    }
    return value;
  }

  dispose(): void {
    tf.dispose(this.variables);
  }
}

export type Dropout = (input: tf.Tensor) => tf.Tensor;

export const NO_DROPOUT: Dropout = (input) => input;

/** Inverted dropout that draws from our seeded generator. */
export function dropout(rate: number, random: Random): Dropout {
  return (input) => {
    const mask = new Float32Array(input.size);
    for (let index = 0; index < mask.length; index++) mask[index] = random.next() < rate ? 0 : 1 / (1 - rate);
    return tf.mul(input, tf.tensor(mask, input.shape));
  };
}
