// How a name is compared with what was typed.
import type { ConceptText } from "../../common/concept-texts.js";
import { baseLanguage } from "../../common/languages.js";
import { searchForms } from "../../common/search-forms.js";

export const MAX_EDITS = 2;
const MAX_WORDS = 12;

/** Typed text, in the forms that names are compared in. */
export interface Typed {
  /** As `searchForm` gives it. */
  spaced: string;
  /** Each must begin a word of the name. */
  words: string[];
  /** As `lettersOf` gives them. */
  letters: string;
}

/** One for each form of the text, the usual one first. */
export function readingsOf(text: string): Typed[] {
  return searchForms(text).map(typedOf);
}

export function typedOf(spaced: string): Typed {
  const units = spaced.split(" ").slice(0, MAX_WORDS);
  const words = units.filter((unit) => /[\p{L}\p{N}]/u.test(unit));
  return { spaced, words: words.length > 0 ? words : units, letters: lettersOf(spaced) };
}

export function lettersOf(spaced: string): string {
  return spaced.replaceAll(" ", "");
}

export function beginsWords({ words }: Typed, spaced: string): boolean {
  return words.every((word) => ` ${spaced}`.includes(` ${word}`));
}

/** An untagged text counts as being in the graph's language. */
export function isInLanguage(text: Pick<ConceptText, "language">, wanted: string, graphLanguage: string): boolean {
  return baseLanguage(text.language ?? graphLanguage) === baseLanguage(wanted);
}

/** Letters put in, left out, replaced or swapped. Infinity past `MAX_EDITS`, or where they would change most of a name. */
export function editsBetween(a: string, b: string): number {
  const halfOfLonger = Math.floor(Math.max(a.length, b.length) / 2);
  const most = Math.min(MAX_EDITS, halfOfLonger);
  for (let edits = 0; edits <= most; edits++) if (isWithin(a, b, edits)) return edits;
  return Infinity;
}

/** Tries each edit at the first difference. With so few, that is quicker than the usual table, and counts overlapping ones. */
function isWithin(a: string, b: string, edits: number): boolean {
  if (edits === 0 || a === b) return a === b;
  if (Math.abs(a.length - b.length) > edits) return false;
  let start = 0;
  while (a[start] === b[start]) start++;
  const left = a.slice(start);
  const right = b.slice(start);
  const swapped = (text: string): string => text.charAt(1) + text.charAt(0) + text.slice(2);
  return (
    isWithin(left.slice(1), right.slice(1), edits - 1) ||
    isWithin(left.slice(1), right, edits - 1) ||
    isWithin(left, right.slice(1), edits - 1) ||
    isWithin(swapped(left), right, edits - 1) ||
    isWithin(left, swapped(right), edits - 1)
  );
}
