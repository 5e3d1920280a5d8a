// From plain arrays to tensors, and back.
import * as tf from "@tensorflow/tfjs-core";
import { stack } from "../vectors.js";

export function matrix(rows: readonly Float32Array[]): tf.Tensor2D {
  return tf.tensor2d(stack(rows), [rows.length, rows[0].length]);
}

/** For `tf.gather` and `tf.unsortedSegmentSum`. */
export function indices(values: readonly number[]): tf.Tensor1D {
  return tf.tensor1d(Int32Array.from(values), "int32");
}

/** An array returned from `tf.tidy` is searched for tensors number by number, so this reads it outside. */
export function valuesOf(compute: () => tf.Tensor): Float32Array {
  const tensor = tf.tidy(compute);
  const values = tensor.dataSync<"float32">();
  tensor.dispose();
  return values;
}
