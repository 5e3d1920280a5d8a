// How like a taxonomy's concepts some phrases are, in measures that mean the same for a large taxonomy and a small one.
import { Matrix, solve } from "ml-matrix";
import { mean, range } from "../../common/collections.js";
import { VectorIndex } from "../encoder/vector-index.js";
import { Random } from "../random.js";
import { addInto, dot, meanOf } from "../vectors.js";

const NEIGHBOURS = 5;
const COMPARED = 64;
const SAMPLED = 2000;
/** Added to each column's variance, as a multiple of the mean variance. */
const RIDGE = 3;

export interface Likeness {
  /** The cosine with the nearest concept, and the mean one with a few, less what the concepts have with each other. */
  nearest: number;
  neighbours: number;
  /** Along the direction that best tells concepts from phrases: 0 for the usual phrase, and 1 for the usual concept. */
  typicality: number;
}

export function likenessOf(phrases: readonly Float32Array[], concepts: readonly Float32Array[]): Likeness[] {
  const random = new Random(1);
  const index = new VectorIndex();
  concepts.forEach((vector, slot) => index.put(slot, vector));
  const cosinesOf = (vector: Float32Array, own?: number): number[] =>
    index.nearest(vector, NEIGHBOURS, (slot) => slot !== own, COMPARED).map(({ cosine }) => cosine);
  const usual = mean(
    random.sample(range(concepts.length), SAMPLED).map((slot) => mean(cosinesOf(concepts[slot], slot))),
  );
  const typicalityOf = discriminant(random.sample(phrases, SAMPLED), meanOf(concepts));
  return phrases.map((vector) => {
    const cosines = cosinesOf(vector);
    return { nearest: cosines[0] - usual, neighbours: mean(cosines) - usual, typicality: typicalityOf(vector) };
  });
}

/** Fisher's linear discriminant, with a ridge. */
function discriminant(phrases: readonly Float32Array[], target: Float32Array): (vector: Float32Array) => number {
  const centre = meanOf(phrases);
  const columns = range(centre.length).map((at) => Float32Array.from(phrases, (vector) => vector[at] - centre[at]));
  const covariance = columns.map((one, row) =>
    columns.map((other, at) => dot(one, other) / phrases.length + (row === at ? RIDGE / centre.length : 0)),
  );
  const difference = addInto(target.slice(), centre, -1);
  const direction = Float32Array.from(solve(new Matrix(covariance), Matrix.columnVector([...difference])).to1DArray());
  const [origin, unit] = [dot(centre, direction), dot(difference, direction) || 1];
  return (vector) => (dot(vector, direction) - origin) / unit;
}
