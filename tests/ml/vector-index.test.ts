import { expect, it } from "vitest";
import { range } from "../../src/common/collections.js";
import { VectorIndex } from "../../src/ml/encoder/vector-index.js";
import { Random } from "../../src/ml/random.js";
import { addInto, dot, normalise, topIndices } from "../../src/ml/vectors.js";

const WIDTH = 100;
const anyVector = (random) => normalise(Float32Array.from({ length: WIDTH }, () => random.next() - 0.5));

function indexOf(vectors) {
  const index = new VectorIndex();
  vectors.forEach((vector, slot) => index.put(slot, vector));
  return index;
}

it.each([1, 2, 3])("answers exactly while few vectors are allowed (seed %i)", (seed) => {
  const random = new Random(seed);
  const vectors = range(2000).map(() => anyVector(random));
  const query = anyVector(random);
  const allows = (slot) => slot % 10 === seed;
  const cosines = vectors.map((vector, slot) => (allows(slot) ? dot(query, vector) : -Infinity));
  const expected = topIndices(cosines, 20).map((slot) => ({ slot, cosine: cosines[slot] }));
  expect(indexOf(vectors).nearest(query, 20, allows)).toEqual(expected);
});

it("finds the vectors that are near among many that are not", () => {
  const random = new Random(1);
  const query = anyVector(random);
  const near = [7, 4000, 9999];
  const vectors = range(10_000).map((slot) =>
    normalise(addInto(anyVector(random), query, near.includes(slot) ? 1 : 0)),
  );
  const found = indexOf(vectors).nearest(query, 3);
  expect(found.map(({ slot }) => slot).sort((a, b) => a - b)).toEqual(near);
});

it("passes over empty slots, and follows a replacement", () => {
  const random = new Random(1);
  const [first, second] = [anyVector(random), anyVector(random)];
  const index = new VectorIndex();
  expect(index.nearest(first, 5)).toEqual([]);
  index.put(3, first);
  index.put(3, second);
  expect(index.nearest(second, 5)).toEqual([{ slot: 3, cosine: expect.closeTo(1) }]);
});
