// Arithmetic on plain arrays, for work too small or too irregular to be worth a tensor.

export function dot(a: Float32Array, b: Float32Array): number {
  // Four sums, because each addition to one would wait for the one before.
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  let index = 0;
  for (const end = a.length - 3; index < end; index += 4) {
    first += a[index] * b[index];
    second += a[index + 1] * b[index + 1];
    third += a[index + 2] * b[index + 2];
    fourth += a[index + 3] * b[index + 3];
  }
  for (; index < a.length; index++) first += a[index] * b[index];
  return first + second + third + fourth;
}

/** Adds `weight` times the source to the target, in place. */
export function addInto(target: Float32Array, source: Float32Array, weight = 1): Float32Array {
  for (let index = 0; index < target.length; index++) target[index] += weight * source[index];
  return target;
}

/** Scales the vector to length 1, in place. */
export function normalise(vector: Float32Array): Float32Array {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  for (let index = 0; index < vector.length; index++) vector[index] /= length;
  return vector;
}

export function meanOf(vectors: readonly Float32Array[]): Float32Array {
  return vectors.reduce(
    (total, vector) => addInto(total, vector, 1 / vectors.length),
    new Float32Array(vectors[0].length),
  );
}

export function meanDirection(vectors: readonly Float32Array[]): Float32Array {
  return normalise(meanOf(vectors));
}

/** Views of the rows of a row-major matrix. */
export function rowsOf(matrix: Float32Array, width: number): Float32Array[] {
  return Array.from({ length: matrix.length / width }, (_, row) => matrix.subarray(row * width, (row + 1) * width));
}

/** The rows end to end, as one row-major matrix. */
export function stack(rows: readonly Float32Array[]): Float32Array {
  const matrix = new Float32Array(rows.reduce((size, row) => size + row.length, 0));
  let offset = 0;
  for (const row of rows) {
    matrix.set(row, offset);
    offset += row.length;
  }
  return matrix;
}

export function logSumExp(values: Float32Array, scale = 1): number {
  let highest = -Infinity;
  for (let index = 0; index < values.length; index++) highest = Math.max(highest, values[index]);
  let total = 0;
  for (let index = 0; index < values.length; index++) total += Math.exp((values[index] - highest) * scale);
  return highest * scale + Math.log(total);
}

/** Positions of the `count` highest finite scores, best first. Ties go to the earlier position. */
export function topIndices(scores: ArrayLike<number>, count: number, allows?: (index: number) => boolean): number[] {
  const best: number[] = [];
  let floor = -Infinity;
  for (let index = 0; index < scores.length; index++) {
    // Negated, so that NaN is skipped too.
    if (!(scores[index] > floor) || allows?.(index) === false) continue;
    let place = Math.min(best.length, count - 1);
    for (; place > 0 && scores[best[place - 1]] < scores[index]; place--) best[place] = best[place - 1];
    best[place] = index;
    if (best.length === count) floor = scores[best[count - 1]];
  }
  return best;
}

export function softmax(values: Float32Array): Float32Array {
  const total = logSumExp(values);
  return values.map((value) => Math.exp(value - total));
}
