// How alike two texts are under TF-IDF.
import { memoised } from "../../../common/collections.js";
import { topIndices } from "../../vectors.js";

/** A token in more slots than this points at none of them. */
const MAX_HOLDERS = 2000;

/** What a token space holds, less some hidden slots. */
export interface TokenCounts {
  count(token: string): number;
  rarity(token: string): number;
  /** A function from a slot to its cosine with the tokens. */
  cosineWith(tokens: readonly string[]): (slot: number) => number;
  /** Roughly the slots that are most like the tokens. */
  sharing(tokens: readonly string[], count: number, allows: (slot: number) => boolean): number[];
}

/** The tokens of each slot, and the slots that have each token. */
export class TokenSpace {
  readonly #ids = new Map<string, number>();
  /** By token id: the slots that have it. */
  readonly #holders: number[][] = [];
  /** By slot: the ids of its tokens. */
  readonly #tokens: number[][] = [];
  /** Their numbers, side by side in memory, since a search reads thousands. */
  readonly #tokenCounts: number[] = [];
  /** The number of slots that have any token. */
  #size = 0;
  /** Kept until the next edit, for the lengths that it has worked out. */
  #whole: TokenCounts | undefined;
  /** By slot, and all zero between searches. A new one for each search would cost as much as the taxonomy is large. */
  #shared = new Float32Array(0);

  /** The tokens must be distinct. */
  put(slot: number, tokens: readonly string[]): void {
    const old = this.#tokens.at(slot) ?? [];
    for (const id of old) this.#holders[id].splice(this.#holders[id].indexOf(slot), 1);
    this.#tokens[slot] = tokens.map((token) => this.#obtainId(token));
    this.#tokenCounts[slot] = tokens.length;
    for (const id of this.#tokens[slot]) this.#holders[id].push(slot);
    this.#size += Math.sign(tokens.length) - Math.sign(old.length);
    this.#whole = undefined;
  }

  without(hiddenSlots: readonly number[]): TokenCounts {
    if (hiddenSlots.length > 0) return this.#counts(hiddenSlots);
    return (this.#whole ??= this.#counts([]));
  }

  #obtainId(token: string): number {
    const id = this.#ids.get(token) ?? this.#holders.push([]) - 1;
    this.#ids.set(token, id);
    return id;
  }

  #counts(hidden: readonly number[]): TokenCounts {
    const hiddenCounts = new Map<number, number>();
    let size = this.#size;
    for (const slot of hidden) {
      for (const id of this.#tokens[slot]) hiddenCounts.set(id, (hiddenCounts.get(id) ?? 0) + 1);
      size -= Math.sign(this.#tokens[slot].length);
    }
    const idOf = (token: string): number => this.#ids.get(token) ?? -1;
    const countOf = (id: number): number => (id < 0 ? 0 : this.#holders[id].length - (hiddenCounts.get(id) ?? 0));
    const rarityOf = (id: number): number => Math.log(1 + size / Math.max(1, countOf(id)));
    const lengthOf = (ids: readonly number[]): number => Math.sqrt(ids.reduce((sum, id) => sum + rarityOf(id) ** 2, 0));
    const lengthAt = memoised((slot: number) => lengthOf(this.#tokens[slot]));
    return {
      count: (token) => countOf(idOf(token)),
      rarity: (token) => rarityOf(idOf(token)),
      cosineWith: (tokens) => {
        const ids = tokens.map(idOf);
        const squares = new Map(ids.map((id) => [id, rarityOf(id) ** 2]));
        const length = lengthOf(ids);
        return (slot) => {
          let shared = 0;
          for (const id of this.#tokens[slot]) shared += squares.get(id) ?? 0;
          return shared === 0 ? 0 : shared / length / lengthAt(slot);
        };
      },
      sharing: (tokens, count, allows) => {
        if (this.#shared.length < this.#tokens.length) this.#shared = new Float32Array(2 * this.#tokens.length);
        const shared = this.#shared;
        const sharers: number[] = [];
        for (const id of tokens.map(idOf)) {
          if (id < 0 || countOf(id) > MAX_HOLDERS) continue;
          const square = rarityOf(id) ** 2;
          for (const slot of this.#holders[id]) {
            if (shared[slot] === 0) sharers.push(slot);
            shared[slot] += square;
          }
        }
        const scores = sharers.map((slot) => shared[slot] / Math.sqrt(this.#tokenCounts[slot]));
        for (const slot of sharers) shared[slot] = 0;
        return topIndices(scores, count, (place) => allows(sharers[place])).map((place) => sharers[place]);
      },
    };
  }
}
