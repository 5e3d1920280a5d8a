// Language tags: which are accepted, and which mean the same.
import { quoted, Refusal } from "./refusal.js";

/** BCP 47 lets a language follow its family, as in zh-yue. `Intl` knows only the short form, yue. */
const FAMILY_PREFIX = /^(?:ar|kok|lv|ms|sgn|sw|uz|zh)-(?=([a-z]{3})(?:-|$))/i;
/** Requests can bring any number of tags, so the cache of their meanings is emptied at this size. */
const MAX_REMEMBERED = 1000;
/** How well one tag serves a reader who wants another of the same language. */
const FIT = { none: 0, otherScript: 1, otherRegion: 2, anyRegion: 3, exact: Infinity };

const ENGLISH_NAMES = new Intl.DisplayNames("en", { type: "language", fallback: "none" });

/** What a tag stands for. */
interface Meaning {
  /** In its canonical form, and in lower case. */
  tag: string;
  language: string;
  /** The one that it names, or else the usual one for its language and region. */
  script?: string;
  /** It names neither a script nor a region. */
  isBare: boolean;
}

const meanings = new Map<string, Meaning>();
let codesByName: Map<string, string> | undefined;

/** The canonical form of a tag, or undefined for what is no tag. */
export function parseLanguage(tag: string): string | undefined {
  try {
    const familyMember = FAMILY_PREFIX.exec(tag)?.[1].toLowerCase();
    const shortForm = familyMember && ENGLISH_NAMES.of(familyMember) ? tag.replace(FAMILY_PREFIX, "") : tag;
    const locale = new Intl.Locale(shortForm);
    // The grammar allows words of up to eight letters, but no language has such a code.
    return /^[a-z]{4}/.test(locale.baseName) ? undefined : locale.toString();
  } catch {
    return undefined;
  }
}

/** Says that a text is no tag, and what may have been meant. */
export function notATag(text: string): string {
  const meant = parseLanguage(text.replaceAll("_", "-")) ?? codeOfName(text);
  const fault = `${quoted(text)} is not a BCP 47 language tag`;
  return meant ? `${fault}. Did you mean "${meant}"?` : `${fault}, such as "en" or "pt-BR".`;
}

/** Refuses what is no tag, unless it is `inUse` already: texts that were stored under it must stay editable. */
export function canonicalLanguage(tag: string, inUse: readonly (string | undefined)[] = []): string {
  const language = inUse.find((stored) => stored?.toLowerCase() === tag.toLowerCase()) ?? parseLanguage(tag);
  if (language) return language;
  throw new Refusal("INVALID", notATag(tag), ["language"]);
}

/** By the language's English name, or its own. */
function codeOfName(name: string): string | undefined {
  codesByName ??= twoLetterCodesByName();
  return codesByName.get(name.trim().toLowerCase());
}

/** `Intl` cannot list its languages, so it is asked about every pair of letters. */
function twoLetterCodesByName(): Map<string, string> {
  const letters = "abcdefghijklmnopqrstuvwxyz".split("");
  const pairs = letters.flatMap((first) => letters.map((second) => first + second));
  const codes = new Map<string, string>();
  for (const code of Intl.Collator.supportedLocalesOf(pairs)) {
    const ownNames = new Intl.DisplayNames(code, { type: "language" });
    for (const names of [ENGLISH_NAMES, ownNames]) codes.set((names.of(code) ?? code).toLowerCase(), code);
  }
  return codes;
}

/** Takes any text, since files bring odd tags, and reading refuses none. */
function meaningOf(given: string): Meaning {
  let meaning = meanings.get(given);
  if (meaning) return meaning;
  const tag = parseLanguage(given) ?? codeOfName(given);
  if (tag) {
    const locale = new Intl.Locale(tag);
    const isBare = !locale.script && !locale.region;
    meaning = { tag: tag.toLowerCase(), language: tag.split("-")[0], script: locale.maximize().script, isBare };
  } else meaning = { tag: given.toLowerCase(), language: given.split("-")[0].toLowerCase(), isBare: true };
  if (meanings.size === MAX_REMEMBERED) meanings.clear();
  meanings.set(given, meaning);
  return meaning;
}

/** The language without its script or region, under its present code: `he` for `iw-IL`. */
export function baseLanguage(tag: string): string {
  return meaningOf(tag).language;
}

/** "German" for `de`. */
export function languageName(tag: string): string {
  const language = parseLanguage(baseLanguage(tag));
  return (language && ENGLISH_NAMES.of(language)) ?? tag;
}

/** How well text with a tag serves a reader who wants another. Higher is better, and 0 is not at all. */
export function fitOf(tag: string, wanted: string): number {
  const has = meaningOf(tag);
  const wants = meaningOf(wanted);
  if (has.language !== wants.language) return FIT.none;
  // Plain zh leaves the script open, and zh-TW does not.
  if (has.script && wants.script && has.script !== wants.script) return wants.isBare ? FIT.otherScript : FIT.none;
  if (tag.toLowerCase() === wanted.toLowerCase()) return FIT.exact;
  // A shorter form of the wanted tag is better still, and a longer one is closer.
  const isShorterForm = `${wants.tag}-`.startsWith(`${has.tag}-`);
  if (isShorterForm) return FIT.anyRegion + has.tag.length;
  // A tag with no region, such as zh-Hant, is meant for all of them.
  return has.tag === `${has.language}-${has.script}`.toLowerCase() ? FIT.anyRegion : FIT.otherRegion;
}
