// Texts as sparse vectors of hashed character and word n-grams.
import { unitsOf } from "../../common/names.js";
import { stem } from "../parents/taxonomy/wording.js";
import { DESCRIPTION_LENGTH } from "./settings.js";

const BUCKET_BITS = 20;
export const BUCKETS = 2 ** BUCKET_BITS;
const FNV_OFFSET_BASIS = 0x811c9dc5;
const FNV_PRIME = 0x01000193;
const GRAM_SIZES = [3, 4];

/** The buckets of a text's n-grams, each once. */
export type Grams = Int32Array;

export interface SparseVector {
  buckets: Grams;
  values: Float32Array;
}

/** FNV-1a. Stored models depend on it. */
function bucketOf(text: string, start = 0, end = text.length): number {
  let hash = FNV_OFFSET_BASIS;
  for (let index = start; index < end; index++) hash = Math.imul(hash ^ text.charCodeAt(index), FNV_PRIME);
  return (hash ^ (hash >>> BUCKET_BITS)) & (BUCKETS - 1);
}

function stemsOf(text: string): string[] {
  return unitsOf(text.slice(0, DESCRIPTION_LENGTH))
    .filter(({ folded }) => /[\p{L}\p{N}]/u.test(folded))
    .map(({ folded }) => stem(folded));
}

/** Each word, and each two neighbours: in an unspaced script, most words are such pairs. */
function wordBuckets(stems: readonly string[]): number[] {
  return stems.flatMap((word, index) => [bucketOf(`#${word}`), bucketOf(`#${word} ${stems[index + 1] ?? ""}`)]);
}

export function nameGrams(name: string): Grams {
  const stems = stemsOf(name);
  const buckets = new Set(wordBuckets(stems));
  for (const word of stems) {
    const padded = ` ${word} `;
    for (const size of GRAM_SIZES)
      for (let start = 0; start + size <= padded.length; start++) buckets.add(bucketOf(padded, start, start + size));
  }
  return Int32Array.from(buckets);
}

export function descriptionGrams(description: string): Grams {
  return Int32Array.from(new Set(wordBuckets(stemsOf(description))));
}

/** Without the pairs. */
export function wordGrams(text: string): Grams {
  return Int32Array.from(new Set(stemsOf(text).map((word) => bucketOf(`#${word}`))));
}

/** Inverse document frequency: the fewer texts have an n-gram, the more it says. */
export class Rarity {
  constructor(readonly byBucket: Float32Array) {}

  static among(texts: readonly Grams[]): Rarity {
    const counts = new Int32Array(BUCKETS);
    for (const grams of texts) for (const bucket of grams) counts[bucket]++;
    const byBucket = new Float32Array(BUCKETS).fill(1 + Math.log(1 + texts.length));
    for (let bucket = 0; bucket < BUCKETS; bucket++)
      if (counts[bucket]) byBucket[bucket] -= Math.log(1 + counts[bucket]);
    return new Rarity(byBucket);
  }

  /** TF-IDF, of length 1. Without `emphasis`, each n-gram counts once. */
  vectorOf(buckets: Grams, emphasis?: Float32Array): SparseVector {
    const values = new Float32Array(buckets.length);
    let squares = 0;
    for (let index = 0; index < buckets.length; index++) {
      values[index] = this.byBucket[buckets[index]] * (emphasis?.[index] ?? 1);
      squares += values[index] ** 2;
    }
    const length = Math.sqrt(squares);
    return { buckets, values: values.map((value) => value / length) };
  }
}
