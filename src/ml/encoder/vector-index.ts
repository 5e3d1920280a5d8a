import { dot, topIndices } from "../vectors.js";

const SIGNS_PER_WORD = 32;
/** How many vectors are compared exactly: this many for each that is asked for, and no fewer than the least. */
const COMPARED_PER_RESULT = 8;
const LEAST_COMPARED = 256;
/** Signs are compared in stages. After each, a vector is left if more differ than chance explains, by this many deviations. */
const WORDS_PER_STAGE = 4;
const LEEWAY = 2.5;
/** By a number of sixteen bits: how many of them are set. */
const BITS_SET = new Uint8Array(2 ** 16);
for (let number = 1; number < BITS_SET.length; number++) BITS_SET[number] = BITS_SET[number >> 1] + (number & 1);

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
    const stages = query.length / WORDS_PER_STAGE;
    const passed: { slot: number; differing: number }[] = [];
    const slotsDifferingBy = new Int32Array(vector.length + 1);
    // The bar rises as good vectors are met, so most are left early, and `allows` is asked about few.
    let [mostDiffering, withinBar] = [vector.length, 0];
    let bars = barsFor(mostDiffering, stages);
    slots: for (let slot = 0; slot < vectors.length; slot++) {
      let differing = 0;
      for (
        let stage = 0, word = 0, at = slot * query.length;
        stage < stages;
        stage++, word += WORDS_PER_STAGE, at += WORDS_PER_STAGE
      ) {
        differing +=
          countBits(query[word] ^ signs[at]) +
          countBits(query[word + 1] ^ signs[at + 1]) +
          countBits(query[word + 2] ^ signs[at + 2]) +
          countBits(query[word + 3] ^ signs[at + 3]);
        if (differing > bars[stage]) continue slots;
      }
      if (!vectors[slot] || !allows(slot)) continue;

      passed.push({ slot, differing });
      slotsDifferingBy[differing]++;
      withinBar++;
      const before = mostDiffering;
      while (withinBar - slotsDifferingBy[mostDiffering] >= wanted) withinBar -= slotsDifferingBy[mostDiffering--];
      if (mostDiffering < before) bars = barsFor(mostDiffering, stages);
    }
    return passed.filter(({ differing }) => differing <= mostDiffering).map(({ slot }) => slot);
  }
}

/** By stage: how many signs may differ by its end, in a vector that is to have no more than `most` in all. */
function barsFor(most: number, stages: number): Int32Array {
  return new Int32Array(stages).map((_, stage) => {
    const share = (stage + 1) / stages;
    const deviation = Math.sqrt((stage + 1) * WORDS_PER_STAGE * SIGNS_PER_WORD * (1 - share)) / 2;
    return Math.ceil(most * share + LEEWAY * deviation);
  });
}

function signsOf(vector: Float32Array): Int32Array {
  const signs = new Int32Array(WORDS_PER_STAGE * Math.ceil(vector.length / SIGNS_PER_WORD / WORDS_PER_STAGE));
  for (let column = 0; column < vector.length; column++) {
    const word = Math.floor(column / SIGNS_PER_WORD);
    if (vector[column] > 0) signs[word] |= 1 << (column % SIGNS_PER_WORD);
  }
  return signs;
}

function countBits(word: number): number {
  return BITS_SET[word & 0xffff] + BITS_SET[word >>> 16];
}
