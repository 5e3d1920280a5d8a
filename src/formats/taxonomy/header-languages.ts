// The language that a header names, as in "label-en_US", "Description_FR", "Name (German)" or "nameDe".
import { headerKey } from "../sheet.js";

const MAX_HEADER_LENGTH = 100;
/** Each splits a header into its name and its language. */
export const LANGUAGE_AFTER = [
  // A tag, with perhaps a script and a region: "label-en_US".
  /^(?<name>.+?)[\s_.:@([-]+(?<language>[a-z]{2,3}(?:[_-][a-z]{4})?(?:[_-](?:[a-z]{2}|\d{3}))?)[)\]]?$/i,
  // A word: "Name (German)".
  /^(?<name>.+?)[\s_.:@([-]+(?<language>\p{L}+)[)\]]?$/u,
  // Camel case: "nameDe".
  /^(?<name>.+[a-z])(?<language>[A-Z][a-zA-Z])$/,
];
/** As in "English name" or "de_label". */
export const LANGUAGE_BEFORE = [/^(?<language>\p{L}+)[\s_.:-]+(?<name>.+)$/u];
const WORD_OR_TAG = /^(\p{L}{2,20}|[a-z]{2}[_-][a-z]{2})$/iu;
/** These head a column of numbers, not one in Norwegian or Ndebele. */
const NUMBER_HEADER = /^(no|nr)$/i;
/** Most three-letter codes are ordinary words or abbreviations too. */
const LONG_CODES = "eng deu ger fra fre spa ita por nld rus zho jpn kor ara swe".split(" ");

let codes: Map<string, string> | undefined;

/** By code, English name and own name. */
function languageCodes(): Map<string, string> {
  if (codes) return codes;
  codes = new Map(LONG_CODES.map((code) => [code, Intl.getCanonicalLocales(code)[0]]));
  const letters = "abcdefghijklmnopqrstuvwxyz".split("");
  const english = new Intl.DisplayNames("en", { type: "language" });
  const letterPairs = letters.flatMap((first) => letters.map((second) => first + second));
  for (const code of Intl.Collator.supportedLocalesOf(letterPairs)) {
    const own = new Intl.DisplayNames(code, { type: "language" });
    for (const name of [code, english.of(code), own.of(code)]) codes.set(headerKey(name ?? code), code);
  }
  // "Category ID" is not in Indonesian.
  codes.delete("id");
  return codes;
}

function languageOf(text: string): string | undefined {
  const [first, ...rest] = text.split(/[_-]/);
  const code = first.toLowerCase() === "id" && rest.length > 0 ? "id" : languageCodes().get(headerKey(first));
  return code && Intl.getCanonicalLocales([code, ...rest].join("-"))[0];
}

/** `key` is the rest of the header, as `headerKey` spells it, and `isKnown` says whether that means anything. */
export function localised(
  header: string,
  patterns: RegExp[],
  isKnown: (key: string) => boolean,
): { key: string; language: string } | undefined {
  if (header.length > MAX_HEADER_LENGTH) return undefined;
  for (const pattern of patterns) {
    const parts = pattern.exec(header.trim())?.groups;
    const language = parts && isKnown(headerKey(parts.name)) && languageOf(parts.language);
    if (language) return { key: headerKey(parts.name), language };
  }
  return undefined;
}

/** Of a header that is nothing but a language, such as "de", "pt_BR" or "French". */
export function bareLanguage(header: string): string | undefined {
  const text = header.trim();
  return WORD_OR_TAG.test(text) && !NUMBER_HEADER.test(text) ? languageOf(text) : undefined;
}
