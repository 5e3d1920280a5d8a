// Finding "schuhe" in "Damenschuhe". In English the same would find "ring" in "Catering", so it goes by the name's language.
import { baseLanguage } from "../../common/languages.js";

/** They write a compound as one word or, as Arabic does, join the article to it. */
export const JOINING_LANGUAGES = "af ar da de et fi fo fy hu is lb nb nl nn no sv".split(" ");
const SHORTEST_FIRST_PART = 2;
export const SHORTEST_LATER_PART = 3;

export function joinsWords(language: string): boolean {
  return JOINING_LANGUAGES.includes(baseLanguage(language));
}

/** The shortest parts are inside too many words, so they count only at the very end. */
export function hasLaterPart(word: string, part: string): boolean {
  if (part.length < SHORTEST_LATER_PART || !word.includes(part, SHORTEST_FIRST_PART)) return false;
  return part.length > SHORTEST_LATER_PART || word.endsWith(part);
}
