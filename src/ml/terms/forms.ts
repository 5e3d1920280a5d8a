// What the forms of a term have in common, and which of them becomes its label.
import pluralize from "pluralize";
import { mean } from "../../common/collections.js";
import type { Language } from "../language/language.js";
import { spellingOf, withoutPlural } from "../parents/spelling/spelling.js";

/** "Physics" and "molasses" only look like plurals. */
const NO_PLURAL = /(?:ics|sses|[isu]s)$/;
const LAST_WORD = /\p{L}+$/u;

/** The same for every inflection, case and spacing of a phrase: "Egg plants" and "eggplant". It is its words' keys, joined. */
export function keyOf(phrase: string): string {
  return spellingOf(phrase)
    .words.map((word) => withoutPlural(pluralize.singular(word)))
    .join("");
}

export function isCapitalised(word: string): boolean {
  return /^\p{Lu}/u.test(word);
}

function isPlural(phrase: string): boolean {
  const word = LAST_WORD.exec(phrase.toLowerCase())?.[0] ?? "";
  return pluralize.singular(word) !== word;
}

/** From the spellings that the documents have of a term, the commonest first, to a label that is worded as these are. */
export function labellerLike(labels: readonly string[], language: Language): (spellings: readonly string[]) => string {
  const isUsual = (some: readonly string[], holds: (text: string) => boolean): boolean =>
    mean(some.map((text) => Number(holds(text)))) > 0.5;
  const wantsPlural = isUsual(labels, isPlural);
  const laterWords = labels.flatMap((label) => label.match(/(?<= )\p{L}{4,}/gu) ?? []);
  const capitals = isUsual(laterWords, isCapitalised) ? /(?<=^| )\p{Ll}/gu : /^\p{Ll}/u;
  const wantsCapital = isUsual(labels, isCapitalised);
  return (spellings) => {
    // A noun that no document has in the plural may have none: "rice".
    const seen = spellings.find((spelling) => isPlural(spelling) === wantsPlural);
    const label = seen ?? (wantsPlural ? spellings[0] : singularOf(spellings[0], language));
    return wantsCapital ? label.replace(capitals, (letter) => letter.toUpperCase()) : label;
  };
}

/** The phrase as it is, unless the dictionary has its singular. */
function singularOf(phrase: string, { wording }: Language): string {
  return phrase.replace(LAST_WORD, (word) => {
    const singular = pluralize.singular(word);
    return NO_PLURAL.test(word) || wording.usualTag(singular) === "NAME" ? word : singular;
  });
}
