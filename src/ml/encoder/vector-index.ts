import { dot, topIndices } from "../vectors.js";

const SIGNS_PER_WORD = 32;
/** How many vectors are compared exactly: this many for each that is asked for, and no fewer than the least. */
const COMPARED_PER_RESULT = 8;
const LEAST_COMPARED = 256;
/** A vector is left after this share of its signs, if more of them differ than chance explains: by about 2.5 deviations. */
const GLANCED_SHARE = 1 / 3;
const LEEWAY = 1;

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
    const compared = this.#sift(vector, wanted, allows);
    const cosines = compared.map((slot) => dot(vector, this.#vectors[slot] as Float32Array));
    return topIndices(cosines, count).map((place) => ({ slot: compared[place], cosine: cosines[place] }));
  }

  /** The slots of about `wanted` vectors with the fewest signs that differ. */
  #sift(vector: Float32Array, wanted: number, allows: (slot: number) => boolean): number[] {
    const [query, signs, vectors] = [signsOf(vector), this.#signs, this.#vectors];
    const glanced = Math.ceil(GLANCED_SHARE * query.length);
    const leeway = LEEWAY * Math.sqrt(glanced * SIGNS_PER_WORD);
    const passed: { slot: number; differing: number }[] = [];
    const slotsDifferingBy = new Int32Array(vector.length + 1);
    // The bar rises as good vectors are met, so most are left at a glance, and `allows` is asked about few.
    let [mostDiffering, mostAtGlance, withinBar] = [vector.length, vector.length, 0];
    for (let slot = 0; slot < vectors.length; slot++) {
      const at = slot * query.length;
      let differing = 0;
      for (let word = 0; word < glanced; word++) differing += countBits(query[word] ^ signs[at + word]);
      if (differing > mostAtGlance) continue;
      for (let word = glanced; word < query.length; word++) differing += countBits(query[word] ^ signs[at + word]);
      if (differing > mostDiffering || !vectors[slot] || !allows(slot)) continue;

      passed.push({ slot, differing });
      slotsDifferingBy[differing]++;
      withinBar++;
      while (withinBar - slotsDifferingBy[mostDiffering] >= wanted) withinBar -= slotsDifferingBy[mostDiffering--];
      mostAtGlance = Math.ceil((mostDiffering * glanced) / query.length + leeway);
    }
    return passed.filter(({ differing }) => differing <= mostDiffering).map(({ slot }) => slot);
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
