// What stays the same when people spell one name in different ways, and the slips that they make.
import { range } from "../../../common/collections.js";
import { unitsOf } from "../../../common/names.js";
import { closeness } from "../../../common/same-name.js";

/** English only. In other languages the encoder has to see past such words. */
const FUNCTION_WORDS = new Set(["and", "of", "the"]);
/** "C++" is not "C", so symbols count and punctuation does not. */
const MEANINGFUL = /[\p{L}\p{N}\p{S}#%]/u;
/** In shorter words a slip too often makes another word: "trail" and "trial". */
const SHORTEST_SLIPPED_WORD = 6;
/** The work grows with the square of the length, and longer ones are sentences. */
const LONGEST_SLIPPED_NAME = 100;
/** "Gas" and "bus" are no plurals. */
const SHORTEST_PLURAL = 4;

export interface Spelling {
  /** As it was written. */
  text: string;
  /** Folded, with "&" as "and". */
  words: string[];
  /** The words with nothing between them. */
  letters: string;
  /** The words that are not function words, without plural endings. */
  stems: string[];
  /** "2.5 mm" is not "25 mm", though their letters are the same. */
  numbers: string;
}

export type Slip = "swapped" | "doubled" | "missing" | "extra" | "replaced";

export function spellingOf(name: string): Spelling {
  const units = unitsOf(name).map(({ folded }) => (folded === "&" ? "and" : folded));
  const meaningful = units.filter((unit) => MEANINGFUL.test(unit));
  const words = meaningful.length > 0 ? meaningful : units;
  const content = words.filter((word) => !FUNCTION_WORDS.has(word));
  return {
    text: name,
    words,
    letters: words.join(""),
    stems: (content.length > 0 ? content : words).map(withoutPlural),
    numbers: name.match(/\d+/g)?.join(" ") ?? "",
  };
}

/** Not always a word, but the same for a singular and its plural: "knife" and "knives" both give "knif". */
export function withoutPlural(word: string): string {
  if (word.length < SHORTEST_PLURAL) return word;
  return word
    .replace(/ies?$/, "y")
    .replace(/(?:ves?|fes?)$/, "f")
    .replace(/(?<=[aosxz]|[cs]h)es?$|(?<!s)s$/, "");
}

/** Names that share a key differ only in case, accents, spaces, punctuation, plurals or function words. */
export function spellingKeys({ letters, stems, numbers }: Spelling): string[] {
  return [`letters ${letters} ${numbers}`, `stems ${stems.join("")} ${numbers}`];
}

export function isSameSpelling(a: Spelling, b: Spelling): boolean {
  const isAlike = a.numbers === b.numbers && (a.letters === b.letters || a.stems.join("") === b.stems.join(""));
  return isAlike && !haveOtherAccents(a, b);
}

/** "Pâtes" and "pâtés" are two words. Where plurals or slips move the letters, only the first words are compared. */
export function haveOtherAccents(a: Spelling, b: Spelling): boolean {
  const [one, other] = [a, b].map(({ text }) =>
    a.letters === b.letters ? text.replaceAll("&", "and") : text.split(" ")[0],
  );
  return (a.letters === b.letters || a.stems[0] === b.stems[0]) && closeness(one, other) === 0;
}

/** What is left of two strings without the start and the end that they share. */
export function differenceOf(a: string, b: string): { at: number; first: string; second: string } {
  const shorter = Math.min(a.length, b.length);
  let start = 0;
  while (start < shorter && a[start] === b[start]) start++;
  let end = 0;
  while (end < shorter - start && a.at(-1 - end) === b.at(-1 - end)) end++;
  return { at: start, first: a.slice(start, a.length - end), second: b.slice(start, b.length - end) };
}

/** The one slip that makes `typed` of `meant`, if one does. */
export function slipBetween(typed: string, meant: string): Slip | undefined {
  const { at, first: got, second: wanted } = differenceOf(typed, meant);
  if (got.length === 2 && wanted === got[1] + got[0]) return "swapped";
  if (got.length === 1 && wanted.length === 1) return "replaced";
  if (got.length + wanted.length !== 1) return undefined;
  if (got + wanted === typed[at - 1]) return "doubled";
  return got ? "extra" : "missing";
}

/** The spellings that two swapped letters or a doubled one could have come from. These slips seldom make a real word. */
export function likelyOriginals({ words, numbers }: Spelling): Spelling[] {
  if (words.join("").length > LONGEST_SLIPPED_NAME) return [];
  return words.flatMap((word, place) => {
    if (word.length < SHORTEST_SLIPPED_WORD) return [];
    const mended = range(word.length - 2).map((index) => {
      const before = word.slice(0, index + 1);
      const left = word[index + 1];
      const right = word[index + 2];
      const after = word.slice(index + 3);
      return before + (left === right ? left : right + left) + after;
    });
    return mended
      .filter(({ length }) => length >= SHORTEST_SLIPPED_WORD)
      .map((original) => ({ ...spellingOf(words.with(place, original).join(" ")), numbers }));
  });
}
