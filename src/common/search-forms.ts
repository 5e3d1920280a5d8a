// A search forgives more than `foldName` does. Nothing here is stored, so it can change without a migration.
import { PRINTABLE_ASCII, spacedName } from "./names.js";

const HIRAGANA_TO_KATAKANA = 0x60;
const run = (first: string, length: number): string[] =>
  Array.from({ length }, (_, index) => String.fromCharCode(first.charCodeAt(0) + index));

/** By what a search reads: the letters of a folded name that it reads so. */
const VARIANTS = new Map<string, string>([
  ...Object.entries({ d: "đð", h: "ħ", l: "ł", o: "ø", ae: "æ", oe: "œ", th: "þ", σ: "ς" }),
  ...Object.entries({ ا: "أإآٱ", ي: "یىئ", ك: "ک", ه: "ةۀہۃ", و: "ؤ" }),
  ...Object.entries({ כ: "ך", מ: "ם", נ: "ן", פ: "ף", צ: "ץ" }),
  ...run("0", 10).map((digit, value) => [digit, String.fromCharCode(0x660 + value, 0x6f0 + value)] as const),
  ...run("ぁ", 86).map((kana) => [String.fromCharCode(kana.charCodeAt(0) + HIRAGANA_TO_KATAKANA), kana] as const),
]);
const READINGS = new Map([...VARIANTS].flatMap(([read, letters]) => Array.from(letters, (one) => [one, read])));
const VARIANT = new RegExp(`[${[...READINGS.keys()].join("")}]`, "g");
/** Hebrew points, Arabic vowel marks, and the stroke that stretches an Arabic word. */
const POINT = String.raw`[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0610-\u061a\u064b-\u065f\u0670\u0640]`;
const POINTS = new RegExp(POINT, "g");
const TAKES_POINTS = /[\u05d0-\u05ea\u0621-\u06d3]/;
/** Persian parts a word with it, where others type a space or nothing. */
const HALF_SPACE = "\u200c";
const HALF_WIDTH_KANA = /[\uff61-\uff9f]+/g;
const SPELT_OUT: Record<string, string> = { ä: "ae", ö: "oe", ü: "ue", ø: "oe", å: "aa", [HALF_SPACE]: "" };
/** The letters that give a name a second form. */
export const RESPELT_LETTER = "[äöüøåÄÖÜØÅ\u200c]";
const RESPELT_LETTERS = new RegExp(RESPELT_LETTER, "g");
/** A letter, or two that may stand for one. */
const PIECE = /[aou]e|aa(?!e)|th|./gsu;

/** Half-width kana must be joined to their voicing marks before a text is split into units. */
export function withFullKana(text: string): string {
  return text.replaceAll(HALF_WIDTH_KANA, (kana) => kana.normalize("NFKC"));
}

/** A folded name as a search reads it. One that is nothing but points stays as it is. */
export function asSearched(folded: string): string {
  if (PRINTABLE_ASCII.test(folded)) return folded;
  const letters = folded.replaceAll(POINTS, "").replaceAll(VARIANT, (letter) => READINGS.get(letter) ?? letter);
  return letters.replaceAll(/[ \u200c]+/g, " ").trim() || folded;
}

/** As a search reads it, with a space between each two units. */
export function searchForm(text: string): string {
  return asSearched(spacedName(withFullKana(text)));
}

/** The usual form, and then any second one: "Kühl" is typed as "kuhl" or as "kuehl". */
export function searchForms(text: string): string[] {
  if (PRINTABLE_ASCII.test(text)) return [searchForm(text)];
  const respelt = text.normalize().replaceAll(RESPELT_LETTERS, (letter) => SPELT_OUT[letter.toLowerCase()]);
  return [...new Set([text, respelt.trim() || text].map(searchForm))];
}

/** With accents, for telling the very spelling from those that only fold like it. */
export function writtenForm(text: string): string {
  return text.toLowerCase().normalize().trim().replaceAll(/\s+/g, " ");
}

/**
 * A regular expression, for Postgres, that finds a searched text in folded names. With `respelt`, it also finds those
 * that may have it as their second form, since folding has dropped their umlauts.
 */
export function foldedPattern(searched: string, respelt = false): string {
  const pieces = searched.match(PIECE) ?? [];
  return pieces.map((piece, place) => piecePattern(piece, respelt, place === pieces.length - 1)).join("");
}

function piecePattern(piece: string, respelt: boolean, isLast: boolean): string {
  const [first, second] = Array.from(piece);
  if (second) {
    const spelt = piecePattern(first, false, false) + piecePattern(second, false, isLast);
    const mayBeUmlaut = respelt && piece !== "th";
    return `(?:${[mayBeUmlaut ? `${spelt}?` : spelt, ...(VARIANTS.get(piece) ?? "")].join("|")})`;
  }
  // A text may end in the middle of æ.
  const begun = isLast ? [...READINGS].flatMap(([letter, read]) => (read[0] === piece ? letter : [])) : [];
  const spellings = [piece, ...(VARIANTS.get(piece) ?? ""), ...begun].flatMap((one) => [one, one.normalize("NFD")]);
  const choices = `(?:${[...new Set(spellings)].map(escaped).join("|")})`;
  return TAKES_POINTS.test(piece) ? `${choices}(?:${POINT}| ${HALF_SPACE} ?)*` : choices;
}

function escaped(text: string): string {
  return text.replaceAll(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
