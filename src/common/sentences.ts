// Cuts running text into sentences. Intl.Segmenter cuts after "Dr." and inside "J. R. R. Tolkien", and is slow on long texts.
import type { Stretch } from "./names.js";

/** A sentence's last mark with the quotes that it closes, or else a line break. */
const POSSIBLE_END = /[.!?]["'”’)\]]{0,3}(?=\s)|[。！？]["”』」）]{0,3}|\n/g;
const TITLES = "Mr|Mrs|Ms|Dr|Prof|St|Mt|Ft|Gen|Col|Lt|Capt|Sgt|Adm|Gov|Sen|Rep|Rev|Hon|Fr|No|vs|ca|cf";
/** An initial, or a short form that stands before a name. */
const ABBREVIATION = new RegExp(String.raw`(?<![\p{L}\p{N}'’])(\p{L}\p{M}*|${TITLES})\.$`, "u");
const LONGEST_ABBREVIATION = 8;
/** The lengths of the lines of a text that was wrapped by hand. A heading or an item of a list is shorter. */
const WRAPPED_LINE = { least: 55, most: 125 };
/** Enough to see how the next sentence begins. */
const LOOKAHEAD = 20;

/** In order, and without the white space between them. */
export function sentencesOf(text: string): Stretch[] {
  const sentences: Stretch[] = [];
  let start = 0;
  function cut(end: number): void {
    const piece = text.slice(start, end);
    if (piece.trim()) sentences.push({ start: end - piece.trimStart().length, end: start + piece.trimEnd().length });
    start = end;
  }
  let lineStart = 0;
  for (const { 0: mark, index } of text.matchAll(POSSIBLE_END)) {
    const end = index + mark.length;
    const next = text.slice(end, end + LOOKAHEAD);
    if (mark === "\n") {
      if (endsAtBreak(index - lineStart, next)) cut(end);
      lineStart = end;
    } else if (
      !/^\s*\p{Ll}/u.test(next) &&
      !ABBREVIATION.test(text.slice(Math.max(0, end - LONGEST_ABBREVIATION), end))
    )
      cut(end);
  }
  cut(text.length);
  return sentences;
}

function endsAtBreak(lineLength: number, next: string): boolean {
  const opensBlock = /^[^\S\n]*(\n|[-*•#|]|\d+[.)]\s)/.test(next);
  const isWrapped = /^\s*\p{Ll}/u.test(next) || (lineLength >= WRAPPED_LINE.least && lineLength <= WRAPPED_LINE.most);
  return opensBlock || !isWrapped;
}
