// A long text is shown a part at a time, so that its size costs the page nothing.
import type { WordsInContext } from "./MentionList";

export interface TextRange {
  start: number;
  end: number;
}

const MAX_PART_LENGTH = 12_000;
/** Where a part would best end, best first. */
const BREAKS = ["\n\n", "\n", ". ", "。", " "];

/** They cover the text without a gap. An empty text has one. */
export function partsOf(text: string): TextRange[] {
  const parts: TextRange[] = [];
  let start = 0;
  while (text.length - start > MAX_PART_LENGTH) {
    const end = breakBetween(text, start + MAX_PART_LENGTH / 2, start + MAX_PART_LENGTH);
    parts.push({ start, end });
    start = end;
  }
  return [...parts, { start, end: text.length }];
}

function breakBetween(text: string, earliest: number, latest: number): number {
  const stretch = text.slice(earliest, latest);
  const found = BREAKS.find((mark) => stretch.includes(mark));
  if (found) return earliest + stretch.lastIndexOf(found) + found.length;
  // Not between the halves of a character.
  return /[\uD800-\uDBFF]$/.test(stretch) ? latest - 1 : latest;
}

/** Where some words stand in a stretch of the text, in any case and with any spaces between them. */
export function placesOf(words: string, text: string, { start, end }: TextRange): TextRange[] {
  if (!words.trim()) return [];
  const pattern = words
    .trim()
    .replaceAll(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replaceAll(/\s+/g, "\\s+");
  return [...text.slice(start, end).matchAll(new RegExp(pattern, "giu"))].map(({ index, 0: found }) => ({
    start: start + index,
    end: start + index + found.length,
  }));
}

/** A stretch with up to `length` characters on each side, as the API gives a mention. */
export function inContext(text: string, { start, end }: TextRange, length: number): WordsInContext {
  const span = { start, text: text.slice(start, end) };
  return { before: text.slice(Math.max(0, start - length), start), span, after: text.slice(end, end + length) };
}
