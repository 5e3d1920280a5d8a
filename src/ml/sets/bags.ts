// Counts of words, which cost next to nothing beside a transformer, and so can cover many more of a name's mentions.
import { crc32 } from "node:zlib";
import { unique } from "../../common/collections.js";
import { type Unit, unitsOf } from "../../common/names.js";
import type { Cloze } from "../encoder/masked-model.js";
import { bufferOf, bytesOf } from "../trained-model.js";
import { normalise } from "../vectors.js";

/** How many different hashes and counts there are. One of each fits a 32-bit number together. */
const HASHES = 2 ** 21;
const COUNTS = 2 ** 8;

/** Each number is a term's hash times `COUNTS`, plus how often the term occurs. */
export type Bag = Uint32Array;
export const EMPTY_BAG: Bag = new Uint32Array();

/** TF-IDF, of length 1. */
export interface WeighedBag {
  /** Places in a vocabulary. */
  terms: Uint32Array;
  weights: Float32Array;
}

/** The words right beside the mentions, such as "the River _": they tell what kind of thing is named. */
export function patternBag(windows: readonly Cloze[]): Bag {
  return bagOf(
    windows.flatMap(({ before, after }) => {
      const [left = "", farLeft = ""] = foldedUnits(before).reverse();
      const [right = "", farRight = ""] = foldedUnits(after);
      return [`${left} _`, `_ ${right}`, `${left} _ ${right}`, `${farLeft} ${left} _`, `_ ${right} ${farRight}`];
    }),
  );
}

/** The words around the mentions: they tell the topic, such as a region or a field of work. */
export function topicBag(windows: readonly Cloze[]): Bag {
  return bagOf(windows.flatMap(({ before, after }) => unique([...wordsOf(before), ...wordsOf(after)])));
}

export function wordBag(text: string): Bag {
  return bagOf(wordsOf(text));
}

function foldedUnits(text: string): string[] {
  return unitsOf(text).map(({ folded }) => folded);
}

/** In an unspaced script, most words are two characters that touch. */
function wordsOf(text: string): string[] {
  const units = unitsOf(text).filter(({ folded }) => /[\p{L}\p{N}]/u.test(folded));
  return units.flatMap(({ folded, end }, index) => {
    const next: Unit | undefined = units.at(index + 1);
    return next?.start === end ? [folded, folded + next.folded] : folded;
  });
}

function bagOf(terms: readonly string[]): Bag {
  const counts = new Map<number, number>();
  for (const term of terms) {
    const hash = crc32(term) % HASHES;
    counts.set(hash, (counts.get(hash) ?? 0) + 1);
  }
  return Uint32Array.from(counts, ([hash, count]) => hash * COUNTS + Math.min(count, COUNTS - 1));
}

/** The terms of some bags, and how rare each is. One that only one bag has is left out, since it can match nothing. */
export class Vocabulary {
  /** By hash: the term's place, or 0 if it is left out. */
  readonly #places = new Uint32Array(HASHES);
  /** By place: the inverse document frequency. Place 0 is no term's. */
  readonly #rarities = [0];

  constructor(bags: readonly Bag[]) {
    const bagCounts = new Uint32Array(HASHES);
    const inSeveralBags: number[] = [];
    for (const bag of bags) {
      for (const entry of bag) {
        const hash = hashOf(entry);
        bagCounts[hash]++;
        if (bagCounts[hash] === 2) inSeveralBags.push(hash);
      }
    }
    for (const hash of inSeveralBags) {
      this.#places[hash] = this.#rarities.length;
      this.#rarities.push(Math.log(bags.length / bagCounts[hash]));
    }
  }

  weigh(bag: Bag): WeighedBag {
    const known = bag.filter((entry) => this.#places[hashOf(entry)] > 0);
    const terms = known.map((entry) => this.#places[hashOf(entry)]);
    const weights = new Float32Array(terms.length).map(
      (_, index) => Math.log1p(countOf(known[index])) * this.#rarities[terms[index]],
    );
    return { terms, weights: normalise(weights) };
  }

  /** Gives any bag's mean cosine with these. */
  cosineWith(bags: readonly WeighedBag[]): (bag: WeighedBag) => number {
    const mean = new Float32Array(this.#rarities.length);
    for (const { terms, weights } of bags) {
      terms.forEach((term, index) => (mean[term] += weights[index] / bags.length));
    }
    return ({ terms, weights }) => {
      let total = 0;
      for (let index = 0; index < terms.length; index++) total += weights[index] * mean[terms[index]];
      return total;
    };
  }
}

function hashOf(entry: number): number {
  return Math.floor(entry / COUNTS);
}

function countOf(entry: number): number {
  return entry % COUNTS;
}

/** The bags as a stored part of a model. Each follows its size. */
export function bagsPart(bags: readonly Bag[]): Uint8Array {
  return Buffer.concat(bags.flatMap((bag) => [bytesOf(Uint32Array.of(bag.length)), bytesOf(bag)]));
}

export function readBagsPart(part: Uint8Array): Bag[] {
  const numbers = new Uint32Array(bufferOf(part));
  const bags: Bag[] = [];
  let start = 0;
  while (start < numbers.length) {
    const size = numbers[start];
    bags.push(numbers.subarray(start + 1, start + 1 + size));
    start += 1 + size;
  }
  return bags;
}
