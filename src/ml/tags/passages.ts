// Cutting a text into passages, and choosing the few that the encoder has time to read.
import { groupBy, range } from "../../common/collections.js";
import type { Stretch } from "../../common/names.js";
import { sentencesOf } from "../../common/sentences.js";
import type { Grams } from "../classes/ngrams.js";
import { topIndices } from "../vectors.js";

/** In UTF-8 bytes, which follow the number of tokens better than characters do. */
const LONGEST = 400;
/** A paragraph that is shorter, such as a heading, joins the next. */
const SHORTEST = 100;
/** A sentence that is too long to encode is cut into such pieces, after a word where it has spaces. */
const PIECE = /\S.{0,499}(?!\S)|\S.{0,149}/gsu;
const ENCODED = { least: 5, most: 32, byRootOfCount: 0.6 };
/** A word that at most so many passages have is rare in the text. */
const RARE = 2;
/** Added to a passage's length, so that a heading of two rare words does not stand out. */
const FEW_WORDS = 10;
/** What each naming of one concept adds to a passage's share of rare words, and how many of them count. */
const PER_NAMING = 0.15;
const MAX_NAMINGS = 3;

/** Runs of whole sentences. */
export function passagesOf(text: string): Stretch[] {
  const pieces = sentencesOf(text).flatMap(({ start, end }) =>
    Array.from(text.slice(start, end).matchAll(PIECE), ({ 0: piece, index }) => ({
      start: start + index,
      end: start + index + piece.length,
    })),
  );
  const bytes = (start: number, end: number): number => Buffer.byteLength(text.slice(start, end));
  const passages: Stretch[] = [];
  for (const piece of pieces) {
    const last = passages.at(-1);
    const goesOn =
      last &&
      (bytes(last.start, last.end) < SHORTEST ||
        (bytes(last.start, piece.end) <= LONGEST && !text.slice(last.end, piece.start).includes("\n")));
    if (goesOn) last.end = piece.end;
    else passages.push(piece);
  }
  return passages;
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
      grams.reduce(
        (total, bucket) => total + (seen.has(bucket) ? 0 : Math.log1p(counts.get(bucket) as number) ** 2),
        0,
      ),
    );
    const [best] = topIndices(news, 1);
    for (const bucket of candidates[best]) seen.add(bucket);
    chosen.push(startOf(section) + best);
  }
  return chosen;
}

/**
 * The places of a few more, where a subject may come up briefly. They have the most words that the rest of the text lacks,
 * and name a concept that no chosen passage does. `namedSlots` has each passage's concepts, as often as it names them.
 */
export function chooseAsides(words: readonly Grams[], namedSlots: readonly number[][], chosen: number[]): number[] {
  const counts = countsOf(words);
  const read = new Set(chosen.flatMap((place) => namedSlots[place]));
  const oddness = words.map((grams, place) => {
    const rare = grams.filter((bucket) => (counts.get(bucket) as number) <= RARE);
    const unread = [...groupBy(namedSlots[place], (slot) => slot)].filter(([slot]) => !read.has(slot));
    const mostNamed = Math.max(0, ...unread.map(([, namings]) => namings.length));
    return rare.length / (grams.length + FEW_WORDS) + PER_NAMING * Math.min(mostNamed, MAX_NAMINGS);
  });
  return topIndices(oddness, Math.ceil(chosen.length / ENCODED.least), (place) => !chosen.includes(place));
}

/** By bucket: how many of the passages have it. */
export function countsOf(passages: readonly Grams[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const grams of passages) for (const bucket of grams) counts.set(bucket, (counts.get(bucket) ?? 0) + 1);
  return counts;
}
