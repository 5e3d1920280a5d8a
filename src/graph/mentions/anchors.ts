// How some words are found again once their text has been edited.
import type { Stretch } from "../../common/names.js";

/** How much is kept of the text on each side, and how much of it must still be there to know the place by. */
const SURROUNDINGS = { kept: 40, telling: 12 };
const LETTER = /[\p{LC}\p{N}]/u;

// A type rather than an interface, so that it counts as JSON.
export type Anchor = {
  words: string;
  before: string;
  after: string;
  /** Which of the places of these words it was, and how many the text had. */
  place: number;
  places: number;
};

export function anchorOf(text: string, { start, end }: Stretch): Anchor {
  const around = {
    words: text.slice(start, end),
    before: text.slice(Math.max(0, start - SURROUNDINGS.kept), start).toWellFormed(),
    after: text.slice(end, end + SURROUNDINGS.kept).toWellFormed(),
  };
  const starts = startsOf(around, text);
  return { ...around, place: starts.indexOf(start), places: starts.length };
}

/** The place whose surroundings are most as they were. If they are all new, the words must stand as often as they did. */
export function locate(anchor: Anchor, text: string): Stretch | undefined {
  const { words, before, after, place, places } = anchor;
  const starts = startsOf(anchor, text);
  const likenessAt = (start: number): number => {
    let [left, right] = [0, 0];
    while (left < before.length && before[before.length - 1 - left] === text[start - 1 - left]) left++;
    while (right < after.length && after[right] === text[start + words.length + right]) right++;
    return left + right;
  };
  let best = starts.length === places ? starts.at(place) : undefined;
  let bestLikeness = Math.max(SURROUNDINGS.telling - 1, best === undefined ? 0 : likenessAt(best));
  for (const start of starts) {
    const likeness = likenessAt(start);
    if (likeness > bestLikeness) [best, bestLikeness] = [start, likeness];
  }
  return best === undefined ? undefined : { start: best, end: best + words.length };
}

/** Words that stood alone are not looked for inside others. */
function startsOf({ words, before, after }: Pick<Anchor, "words" | "before" | "after">, text: string): number[] {
  const [mayFollowLetter, mayPrecedeLetter] = [LETTER.test(before.slice(-1)), LETTER.test(after.charAt(0))];
  const starts: number[] = [];
  for (let start = text.indexOf(words); start >= 0; start = text.indexOf(words, start + 1)) {
    if (!mayFollowLetter && LETTER.test(text.charAt(start - 1))) continue;
    if (mayPrecedeLetter || !LETTER.test(text.charAt(start + words.length))) starts.push(start);
  }
  return starts;
}

export function overlap(one: Stretch, other: Stretch): boolean {
  return one.start < other.end && other.start < one.end;
}
