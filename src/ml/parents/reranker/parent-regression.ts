// A ridge regression from a concept's vector to its parents', in closed form, so that any one concept can be left out exactly.
// Shapes: N concepts, D the width of a vector, X the vectors with a 1 added for the intercept, P the means of their parents'.
import { crc32 } from "node:zlib";
import * as tf from "@tensorflow/tfjs-core";
import { chunks } from "../../../common/collections.js";
import { valuesOf } from "../../tensor/values.js";
import { bufferOf, readWeightParts, type TrainedModel } from "../../trained-model.js";
import { addInto, dot, meanOf, rowsOf, stack } from "../../vectors.js";
import type { TaxonomyNode } from "../taxonomy/taxonomy.js";

/** The ridge penalty, added to the diagonal of XᵀX. */
const PENALTY = 2;
const ROWS_PER_PRODUCT = 2048;

export type RegressionWeights = {
  /** [D + 1, D + 1]: the inverse of XᵀX, with the penalty. */
  inverse: Float32Array;
  /** [D, D + 1]: PᵀX. */
  parents: Float32Array;
  /** [N]: the concepts as they were when it was fitted. */
  fingerprints: Uint32Array;
};

export interface Regressed {
  /** What the query's parent should look like. */
  parent: Float32Array;
  /** The same regression's answer to "is it one of these?", from the sum of their vectors. */
  membership: (total: Float32Array, count: number) => number;
}

export async function fitRegression(
  nodes: readonly TaxonomyNode[],
  onProgress?: (fraction: number) => Promise<void>,
): Promise<RegressionWeights> {
  const width = nodes[0].strong.text.length;
  const gram = new Float32Array((width + 1) ** 2);
  const parents = new Float32Array(width * (width + 1));
  let done = 0;
  for (const batch of chunks(nodes, ROWS_PER_PRODUCT)) {
    tf.tidy(() => {
      const inputs = tf.tensor2d(stack(batch.map(({ strong }) => withIntercept(strong.text))), [
        batch.length,
        width + 1,
      ]);
      const targets = tf.tensor2d(stack(batch.map((node) => meanParent(node))), [batch.length, width]);
      addInto(gram, tf.matMul(tf.transpose(inputs), inputs).dataSync<"float32">());
      addInto(parents, tf.matMul(tf.transpose(targets), inputs).dataSync<"float32">());
    });
    done += batch.length;
    await onProgress?.(done / nodes.length);
  }
  const rows = rowsOf(gram, width + 1);
  rows.forEach((row, index) => (row[index] += PENALTY));
  invert(rows);
  return { inverse: gram, parents, fingerprints: Uint32Array.from(nodes, fingerprintOf) };
}

export function readRegression(parts: TrainedModel["parts"]): RegressionWeights {
  const { inverse, parents } = readWeightParts("regression", parts);
  return { inverse, parents, fingerprints: new Uint32Array(bufferOf(parts["regression/fingerprints"])) };
}

export class ParentRegression {
  readonly #inverse: tf.Tensor2D;
  readonly #parents: tf.Tensor2D;
  readonly #fitted: Set<number>;

  constructor({ inverse, parents, fingerprints }: RegressionWeights) {
    this.#fitted = new Set(fingerprints);
    const side = Math.sqrt(inverse.length);
    const transposed = (values: Float32Array): tf.Tensor2D =>
      tf.tidy(() => tf.transpose(tf.tensor2d(values, [values.length / side, side])));
    this.#inverse = transposed(inverse);
    this.#parents = transposed(parents);
  }

  /**
   * If the vector is that of `hidden`, the answers are those of a regression that never saw it. A concept that was added,
   * reworded or moved after the fit cannot be taken out of it, and counts as new.
   */
  of(vector: Float32Array, hidden?: TaxonomyNode): Regressed {
    const inputs = withIntercept(vector);
    const whitened = times(inputs, this.#inverse);
    // For a concept that was in the fit, this is how much its own parents count in its prediction.
    const leverage = dot(inputs, whitened);
    const parent = times(whitened, this.#parents);
    const isFitted = hidden && this.#fitted.has(fingerprintOf(hidden));
    const scale = isFitted ? 1 / (1 - leverage) : 1;
    return {
      parent: isFitted ? addInto(parent, meanParent(hidden), -leverage) : parent,
      membership: (total, count) => scale * (dot(total, whitened) + count * whitened[vector.length]),
    };
  }

  dispose(): void {
    tf.dispose([this.#inverse, this.#parents]);
  }
}

/** Zeros for a root. */
export function meanParent(node: TaxonomyNode, parents: readonly TaxonomyNode[] = node.parents): Float32Array {
  if (parents.length === 0) return new Float32Array(node.strong.label.length);
  return meanOf(parents.map(({ strong }) => strong.label));
}

function fingerprintOf({ label, definition, parents }: TaxonomyNode): number {
  return crc32([label, definition, ...parents.map((parent) => parent.label).sort()].join("\n"));
}

function withIntercept(vector: Float32Array): Float32Array {
  return stack([vector, Float32Array.of(1)]);
}

function times(row: Float32Array, matrix: tf.Tensor2D): Float32Array {
  return valuesOf(() => tf.matMul(tf.tensor2d(row, [1, row.length]), matrix));
}

/**
 * By Gauss-Jordan elimination. A positive definite matrix needs no choice of pivots. Unlike ml-matrix, this works in place on
 * the 32-bit rows that are stored.
 */
function invert(rows: Float32Array[]): void {
  rows.forEach((pivotRow, column) => {
    const pivot = pivotRow[column];
    pivotRow[column] = 1;
    for (let index = 0; index < pivotRow.length; index++) pivotRow[index] /= pivot;
    for (const row of rows) {
      if (row === pivotRow) continue;
      const factor = row[column];
      row[column] = 0;
      addInto(row, pivotRow, -factor);
    }
  });
}
