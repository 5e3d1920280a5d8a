// Vectors of length 1 in a byte a column, since a crosswalk keeps two for every concept of two taxonomies.

export interface SmallVector {
  bytes: Int8Array;
  /** What a byte of 1 stands for. */
  step: number;
}

export function smallVectorOf(vector: Float32Array): SmallVector {
  let largest = Number.MIN_VALUE;
  for (let index = 0; index < vector.length; index++) largest = Math.max(largest, Math.abs(vector[index]));
  const bytes = new Int8Array(vector.length);
  for (let index = 0; index < vector.length; index++) bytes[index] = Math.round((127 * vector[index]) / largest);
  return { bytes, step: largest / 127 };
}

/** Adds `weight` times the source to the target, in place. */
export function addSmall(target: Float32Array, { bytes, step }: SmallVector, weight = 1): Float32Array {
  for (let index = 0; index < target.length; index++) target[index] += weight * step * bytes[index];
  return target;
}

export function cosineOf({ bytes: a, step }: SmallVector, { bytes: b, step: otherStep }: SmallVector): number {
  let total = 0;
  for (let index = 0; index < a.length; index++) total = (total + a[index] * b[index]) | 0;
  return total * step * otherStep;
}
