// How alike two wordings are under TF-IDF.
import { memoised } from "../../../common/collections.js";
import type { Wording } from "./wording.js";

/** What a token space holds, less some hidden slots. */
export interface TokenCounts {
  count(token: string): number;
  /** The slots of the wordings that have the token. */
  holders(token: string): readonly number[];
  rarity(token: string): number;
  /** A function from a slot to its cosine with the wording. */
  cosineWith(wording: Wording): (slot: number) => number;
}

/** One way of cutting wordings into tokens, with the slots of the wordings that have each token. */
export class TokenSpace {
  readonly #ids = new Map<string, number>();
  /** By token id: the slots that have it. */
  readonly #holders: number[][] = [];
  /** By slot: the ids of its tokens. */
  readonly #tokens: number[][] = [];
  /** The number of slots that have any token. */
  #size = 0;
  /** Kept until the next edit, for the lengths that it has worked out. */
  #whole: TokenCounts | undefined;

  constructor(private readonly tokenise: (wording: Wording) => string[]) {}

  /** With no wording, the slot is emptied. */
  put(slot: number, wording: Wording | undefined): void {
    const old = this.#tokens.at(slot) ?? [];
    for (const id of old) this.#holders[id].splice(this.#holders[id].indexOf(slot), 1);
    const tokens = (wording ? this.tokenise(wording) : []).map((token) => this.#obtainId(token));
    for (const id of tokens) this.#holders[id].push(slot);
    this.#tokens[slot] = tokens;
    this.#size += Math.sign(tokens.length) - Math.sign(old.length);
    this.#whole = undefined;
  }

  without(hiddenSlots: readonly number[]): TokenCounts {
    if (hiddenSlots.length > 0) return this.#counts(new Set(hiddenSlots));
    return (this.#whole ??= this.#counts(new Set()));
  }

  #obtainId(token: string): number {
    const known = this.#ids.get(token);
    if (known !== undefined) return known;
    const id = this.#holders.length;
    this.#holders.push([]);
    this.#ids.set(token, id);
    return id;
  }

  #counts(hidden: ReadonlySet<number>): TokenCounts {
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
      holders: (token) => {
        const id = idOf(token);
        const all = id < 0 ? [] : this.#holders[id];
        return hiddenCounts.has(id) ? all.filter((slot) => !hidden.has(slot)) : all;
      },
      cosineWith: (wording) => {
        const ids = this.tokenise(wording).map(idOf);
        const squares = new Map(ids.map((id) => [id, rarityOf(id) ** 2]));
        const length = lengthOf(ids);
        return (slot) => {
          let shared = 0;
          for (const id of this.#tokens[slot]) shared += squares.get(id) ?? 0;
          return shared === 0 ? 0 : shared / length / lengthAt(slot);
        };
      },
    };
  }
}
