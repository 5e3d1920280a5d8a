// What the console calls the kinds and the languages of texts.
import type { MatchKind, TextKind } from "../api/generated/graphql";

const PLAIN_NAMES: Partial<Record<TextKind | MatchKind, string>> = {
  PREFERRED_LABEL: "Label",
  ALTERNATIVE_LABEL: "Synonym",
};

/** Such as "Scope note" for `SCOPE_NOTE`. */
export function kindName(kind: TextKind | MatchKind): string {
  return PLAIN_NAMES[kind] ?? kind[0] + kind.slice(1).toLowerCase().replaceAll("_", " ");
}

const LANGUAGES = new Intl.DisplayNames("en", { type: "language", fallback: "none" });

/** The empty tag stands for untagged text. */
export function languageName(tag: string): string {
  if (!tag) return "No language";
  try {
    const name = LANGUAGES.of(tag);
    return name ? `${name} (${tag})` : tag;
  } catch {
    return tag; // A file may bring a tag that the browser cannot read.
  }
}

/** The tag as the server would write it, if `typed` is one. */
export function languageTag(typed: string): string | undefined {
  // By the letter of BCP 47, "German" would pass for a tag too.
  const startsLikeATag = /^[a-z]{2,3}(-|$)/i.test(typed.trim());
  if (!startsLikeATag) return undefined;
  try {
    return Intl.getCanonicalLocales(typed.trim())[0];
  } catch {
    return undefined;
  }
}
