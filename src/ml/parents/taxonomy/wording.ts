// How terms are spelt, and how alike two spellings are under TF-IDF.
import { unique } from "../../../common/collections.js";
import { unitsOf } from "../../../common/names.js";
import type { Term } from "./terms.js";

const DEFINITION_WORDS = 40;

export interface Wording {
  /** Stems, or the characters of an unspaced script. */
  label: string[];
  definition: string[];
  /** The label's stems with a space before, between and after them, to test for containment. */
  spaced: string;
  /** The last stem, and the last two. */
  head: string;
  longHead: string;
}

/** Only plurals, and only roughly: both sides of every comparison are treated alike. */
function stem(word: string): string {
  return word.length > 3 ? word.replace(/ies$/, "y").replace(/(?<=[sxz]|[cs]h)es$|(?<![su])s$/, "") : word;
}

function stemsOf(text: string): string[] {
  return unitsOf(text)
    .filter(({ folded }) => /[\p{L}\p{N}]/u.test(folded))
    .map(({ folded }) => stem(folded));
}

export function spaced(stems: readonly string[]): string {
  return ` ${stems.join(" ")} `;
}

export function wordingOf({ label, definition }: Term): Wording {
  const stems = stemsOf(label);
  return {
    label: stems,
    definition: stemsOf(definition?.slice(0, 10 * DEFINITION_WORDS) ?? "").slice(0, DEFINITION_WORDS),
    spaced: spaced(stems),
    head: stems.at(-1) ?? "",
    longHead: stems.slice(-2).join(" "),
  };
}

/** The label's words, and each two neighbours: in an unspaced script, most words are such pairs. */
export function labelWords({ label }: Wording): string[] {
  return unique([...label, ...label.slice(1).map((word, index) => `${label[index]} ${word}`)]);
}

export function allWords(wording: Wording): string[] {
  return unique([...labelWords(wording), ...wording.definition]);
}

export function characterGrams({ spaced }: Wording): string[] {
  return unique(
    [3, 4].flatMap((size) =>
      Array.from({ length: spaced.length - size + 1 }, (_, start) => spaced.slice(start, start + size)),
    ),
  );
}

/** One way of cutting terms into tokens, with the slots of the concepts that have each token. */
export class TokenSpace {
  readonly #ids = new Map<string, number>();
  readonly #holders: number[][] = [];
  readonly #tokens: number[][] = [];
  /** By slot. They depend on every concept, so any edit clears them. */
  #lengths = new Map<number, number>();
  #size = 0;

  constructor(private readonly tokenise: (wording: Wording) => string[]) {}

  /** With no wording, the slot is emptied. */
  put(slot: number, wording: Wording | undefined): void {
    const old = this.#tokens.at(slot) ?? [];
    for (const id of old) this.#holders[id].splice(this.#holders[id].indexOf(slot), 1);
    const tokens = (wording ? this.tokenise(wording) : []).map((token) => {
      if (!this.#ids.has(token)) this.#ids.set(token, this.#holders.push([]) - 1);
      return this.#ids.get(token) as number;
    });
    for (const id of tokens) this.#holders[id].push(slot);
    this.#tokens[slot] = tokens;
    this.#size += Math.sign(tokens.length) - Math.sign(old.length);
    if (this.#lengths.size > 0) this.#lengths = new Map();
  }

  holders(token: string): readonly number[] {
    return this.#holders[this.#ids.get(token) ?? -1] ?? [];
  }

  rarity(token: string): number {
    return this.#rarity(this.holders(token).length);
  }

  /** A function from a slot to its cosine with the wording. */
  cosineWith(wording: Wording): (slot: number) => number {
    const tokens = this.tokenise(wording);
    const squares = new Map(tokens.map((token) => [this.#ids.get(token) ?? -1, this.rarity(token) ** 2]));
    const length = Math.hypot(...tokens.map((token) => this.rarity(token)));
    return (slot) => {
      let shared = 0;
      for (const id of this.#tokens[slot]) shared += squares.get(id) ?? 0;
      return shared && shared / length / this.#length(slot);
    };
  }

  /** A token that one concept has counts as one that none has, so that a hidden concept looks like a new term. */
  #rarity(holders: number): number {
    return Math.log(1 + this.#size / Math.max(1, holders));
  }

  #length(slot: number): number {
    let length = this.#lengths.get(slot);
    if (length === undefined) {
      length = Math.hypot(...this.#tokens[slot].map((id) => this.#rarity(this.#holders[id].length)));
      this.#lengths.set(slot, length);
    }
    return length;
  }
}
