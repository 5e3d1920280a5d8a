// Tells another name for a concept from a misspelling, or a mere variant, of a name that it has.
import pluralize from "pluralize";
import { isSameSpelling, likelyOriginals, slipBetween, type Spelling, spellingOf } from "./spelling.js";

/** Whether English has a word. Other languages have no dictionary here. */
export type Dictionary = (word: string) => boolean;

/** One letter is too much of a shorter word: "TV" and "TVR". */
const SHORTEST_MEANT_WORD = 4;
/** "MP4" is no slip for "MP3". */
const LETTERS_ONLY = /^\p{L}+$/u;
/** British spellings and their American forms, for the words that the dictionary has in only one. */
const REGIONAL: [RegExp, string][] = [
  [/(?<=...)our/, "or"],
  [/(?<=...[iy])s(?=e|ing|ation|able)/, "z"],
  [/(?<=fib|lit|met|cent)re/, "er"],
  [/(?<=[hpn])ae|oe(?=s[ot]|de)/, "e"],
  [/(?<=..e)ll(?=ed|er|ing)/, "l"],
];

/** Those of the new names that add something to the ones shown, and to each other. */
export function namesWorthShowing(names: readonly string[], shown: readonly string[], isWord?: Dictionary): string[] {
  const unknownWordsIn = (name: string): number => spellingOf(name).words.filter((word) => !isWord?.(word)).length;
  const known = shown.map(spellingOf);
  const worthShowing: string[] = [];
  // Of two spellings of a new name, the right one must come first.
  for (const name of isWord ? names.toSorted((a, b) => unknownWordsIn(a) - unknownWordsIn(b)) : names) {
    const spelling = spellingOf(name);
    if (known.some((other) => isVariant(spelling, other, isWord)) || isMisspelt(spelling, known, isWord)) continue;
    known.push(spelling);
    worthShowing.push(name);
  }
  return worthShowing;
}

/** It differs only in spaces, punctuation, plurals or function words. */
function isVariant(name: Spelling, other: Spelling, isWord?: Dictionary): boolean {
  const singular = ({ words }: Spelling): string => words.map((word) => pluralize.singular(word)).join(" ");
  return isSameSpelling(name, other) || (isWord !== undefined && singular(name) === singular(other));
}

/** It has a word that no dictionary or known name has, and that is a slip away from one that they do have. */
function isMisspelt(name: Spelling, known: readonly Spelling[], isWord?: Dictionary): boolean {
  const knownWords = known.flatMap(({ words }) => words).flatMap((word) => (isWord ? formsOf(word) : word));
  const isRight = (word: string): boolean =>
    knownWords.includes(word) ||
    (isWord !== undefined &&
      (isWord(word) || isWord(american(word)) || knownWords.map(american).includes(american(word))));
  return name.words
    .filter((word) => LETTERS_ONLY.test(word) && !isRight(word))
    .some(
      (word) =>
        knownWords.some((meant) => meant.length >= SHORTEST_MEANT_WORD && slipBetween(word, meant)) ||
        likelyOriginals(spellingOf(word)).some(({ letters }) => isWord?.(letters)),
    );
}

function formsOf(word: string): string[] {
  return [word, pluralize.singular(word), pluralize.plural(word)];
}

function american(word: string): string {
  return REGIONAL.reduce((spelt, [british, form]) => spelt.replace(british, form), word);
}
