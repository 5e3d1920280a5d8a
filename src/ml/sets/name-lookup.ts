import { groupBy, range } from "../../common/collections.js";
import { foldName } from "../../common/names.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { spellingOf } from "../parents/spelling/spelling.js";
import { topIndices } from "../vectors.js";

/** A refusal offers this many names, if they share enough pairs of letters with the one that was typed. */
const NEAR_MATCHES = 3;
const LEAST_LIKENESS = 0.35;

/** Finds a name's place in a list as a person would type it: exactly, or else in any case and with any accents. */
export class NameLookup {
  readonly #folded: string[];
  readonly #places: Map<string, number[]>;

  constructor(private readonly names: readonly string[]) {
    this.#folded = names.map(foldName);
    this.#places = groupBy(range(names.length), (place) => this.#folded[place]);
  }

  find(name: string): number | undefined {
    const places = this.#places.get(foldName(name));
    return places?.find((place) => this.names[place] === name) ?? places?.[0];
  }

  /** For a name that is not in the list, nor in the documents. */
  refusal(name: string): Refusal {
    const wanted = pairsOf(foldName(name));
    const likenesses = this.#folded.map((other) => dice(wanted, pairsOf(other)));
    const near = topIndices(likenesses, NEAR_MATCHES).filter((other) => likenesses[other] >= LEAST_LIKENESS);
    const offer =
      near.length > 0 ? ` Did you mean ${near.map((other) => quoted(this.names[other])).join(" or ")}?` : "";
    return new Refusal("NOT_FOUND", `${quoted(name)} is not an entity, and is in no document.${offer}`);
  }
}

/** Not always a word, but the same for a name and its plural. */
export function singularOf(name: string): string {
  return spellingOf(name).stems.join(" ");
}

/** Each two neighbouring characters, with a space for the edge of the text. */
function pairsOf(text: string): Set<string> {
  return new Set(range(text.length + 1).map((index) => ` ${text} `.slice(index, index + 2)));
}

/** The Dice coefficient: 0 for sets with nothing in common, and 1 for equal ones. */
function dice(a: Set<string>, b: Set<string>): number {
  return (2 * [...a].filter((pair) => b.has(pair)).length) / (a.size + b.size);
}
