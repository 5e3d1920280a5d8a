// Cutting a text into passages, and choosing the few that the encoder has time to read.
import { range } from "../../common/collections.js";
import type { Stretch } from "../../common/names.js";
import type { Grams } from "../classes/ngrams.js";
import { topIndices } from "../vectors.js";

/** In UTF-8 bytes, which follow the number of tokens better than characters do. */
const LONGEST = 400;
/** Of the longest. */
const SHORTEST_SHARE = 0.25;
/** Where a passage may end, best first: at its first line break, after its last sentence, or after its last word. */
const ENDINGS = [/^[^\n]*\n/, /^.*(?:[.!?]["'”’)]?\s|[。！？।؟])/s, /^.*\s/s];
const ENCODED = { least: 5, most: 32, byRootOfCount: 0.6 };

export function* passagesOf(text: string): Generator<Stretch> {
  const nextWord = /\S/g;
  for (let start = text.search(nextWord); start >= 0; start = nextWord.exec(text)?.index ?? -1) {
    nextWord.lastIndex = start + lengthOfPassage(text.slice(start, start + LONGEST + 1));
    yield { start, end: nextWord.lastIndex };
  }
}

function lengthOfPassage(ahead: string): number {
  const longest = Math.floor((LONGEST * ahead.length) / Buffer.byteLength(ahead));
  const shortest = Math.floor(SHORTEST_SHARE * longest);
  const rest = ahead.slice(shortest, longest);
  for (const ending of ahead.length > longest ? ENDINGS : ENDINGS.slice(0, 1)) {
    const found = ending.exec(rest);
    if (found) return shortest + found[0].length;
  }
  return Math.min(ahead.length, longest);
}

/**
 * The places of the first passage, and of one in each of some equal sections of the rest: the one that has the most of
 * its section's wording, not counting what the passages before it had.
 */
export function chooseToEncode(passages: readonly Grams[]): number[] {
  const { least, most, byRootOfCount } = ENCODED;
  const count = Math.min(most, Math.max(least, Math.round(byRootOfCount * Math.sqrt(passages.length))));
  if (passages.length <= count) return range(passages.length);
  const startOf = (section: number): number => 1 + Math.floor((section * (passages.length - 1)) / (count - 1));
  const chosen = [0];
  const seen = new Set(passages[0]);
  for (const section of range(count - 1)) {
    const candidates = passages.slice(startOf(section), startOf(section + 1));
    const counts = countsOf(candidates);
    const news = candidates.map((grams) =>
      grams.reduce((total, bucket) => total + (seen.has(bucket) ? 0 : Math.log1p(counts.get(bucket) as number) ** 2), 0),
    );
    const [best] = topIndices(news, 1);
    for (const bucket of candidates[best]) seen.add(bucket);
    chosen.push(startOf(section) + best);
  }
  return chosen;
}

/** By bucket: how many of the passages have it. */
export function countsOf(passages: readonly Grams[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const grams of passages) for (const bucket of grams) counts.set(bucket, (counts.get(bucket) ?? 0) + 1);
  return counts;
}
