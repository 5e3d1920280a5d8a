import { dot, topIndices } from "../vectors.js";

const SIGNS_PER_WORD = 32;
/** How many vectors are compared exactly: this many for each that is asked for, and no fewer than the least. */
const COMPARED_PER_RESULT = 8;
const LEAST_COMPARED = 256;

export interface Neighbour {
  slot: number;
  cosine: number;
}

/** Finds the nearest vectors of length 1. It sifts them by the signs of their columns, thirty-two at a time. */
export class VectorIndex {
  readonly #vectors: (Float32Array | undefined)[] = [];
  #signs = new Int32Array(0);

  /** The vector is not copied. It replaces the one in its slot. */
  put(slot: number, vector: Float32Array): void {
    const signs = signsOf(vector);
    if (this.#signs.length < (slot + 1) * signs.length) {
      const grown = new Int32Array(2 * (slot + 1) * signs.length);
      grown.set(this.#signs);
      this.#signs = grown;
    }
    this.#signs.set(signs, slot * signs.length);
    this.#vectors[slot] = vector;
  }

  /** Nearest first. The `wanted` whose signs agree best are ranked by their cosines, so a large index may miss one. */
  nearest(
    vector: Float32Array,
    count: number,
    allows: (slot: number) => boolean = () => true,
    wanted = Math.max(LEAST_COMPARED, COMPARED_PER_RESULT * count),
  ): Neighbour[] {
    if (count < 1) return [];
    const agreements = this.agreement(vector);
    const slotsDifferingBy = new Int32Array(vector.length + 1);
    // The bar rises as good vectors are met, so `allows` is asked about few of the others.
    let mostDiffering = vector.length;
    let passed = 0;
    for (let slot = 0; slot < agreements.length; slot++) {
      if (-agreements[slot] <= mostDiffering && this.#vectors[slot] && allows(slot)) {
        slotsDifferingBy[-agreements[slot]]++;
        passed++;
        while (passed - slotsDifferingBy[mostDiffering] >= wanted) passed -= slotsDifferingBy[mostDiffering--];
      } else agreements[slot] = -Infinity;
    }

    const compared: Neighbour[] = [];
    for (let slot = 0; slot < agreements.length; slot++) {
      if (-agreements[slot] <= mostDiffering)
        compared.push({ slot, cosine: dot(vector, this.#vectors[slot] as Float32Array) });
    }
    const cosines = compared.map(({ cosine }) => cosine);
    return topIndices(cosines, count).map((place) => compared[place]);
  }

  /** By slot: minus the number of signs that differ, so higher is nearer. */
  agreement(vector: Float32Array): Float32Array {
    const query = signsOf(vector);
    const signs = this.#signs;
    const agreements = new Float32Array(this.#vectors.length);
    for (let slot = 0, at = 0; slot < agreements.length; slot++) {
      let differing = 0;
      for (let word = 0; word < query.length; word++) differing += countBits(query[word] ^ signs[at++]);
      agreements[slot] = -differing;
    }
    return agreements;
  }
}

function signsOf(vector: Float32Array): Int32Array {
  const signs = new Int32Array(Math.ceil(vector.length / SIGNS_PER_WORD));
  for (let column = 0; column < vector.length; column++) {
    const word = Math.floor(column / SIGNS_PER_WORD);
    if (vector[column] > 0) signs[word] |= 1 << (column % SIGNS_PER_WORD);
  }
  return signs;
}

/** The number of bits that are set: summed in pairs, then in fours, then over the bytes. */
function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
