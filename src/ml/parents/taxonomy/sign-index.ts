const SIGNS_PER_WORD = 32;

/** Finds roughly the nearest vectors by the signs of their columns, thirty-two at a time. */
export class SignIndex {
  #signs = new Int32Array(0);
  #count = 0;

  put(slot: number, vector: Float32Array): void {
    const signs = signsOf(vector);
    if (this.#signs.length < (slot + 1) * signs.length) {
      const grown = new Int32Array(2 * (slot + 1) * signs.length);
      grown.set(this.#signs);
      this.#signs = grown;
    }
    this.#signs.set(signs, slot * signs.length);
    this.#count = Math.max(this.#count, slot + 1);
  }

  /** By slot: minus the number of signs that differ, so higher is nearer. */
  agreement(vector: Float32Array): Float32Array {
    const query = signsOf(vector);
    const signs = this.#signs;
    const agreements = new Float32Array(this.#count);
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
