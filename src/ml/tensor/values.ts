import * as tf from "@tensorflow/tfjs-core";

/** An array returned from `tf.tidy` is searched for tensors number by number, so this reads it outside. */
export function valuesOf(compute: () => tf.Tensor): Float32Array {
  const tensor = tf.tidy(compute);
  const values = tensor.dataSync<"float32">();
  tensor.dispose();
  return values;
}
