// Whether some words that are spelt as a name can be that name, by their case, accents and neighbours.
import { closeness } from "../../common/same-name.js";
import { ENGLISH_WORDS } from "../language/english-wording.js";
import { wordSet } from "../language/wording.js";
import { isUsedAsNoun, usualTag } from "./english-nouns.js";
import type { Name } from "./name-index.js";
import { isCapitalised, type Passage, type Run } from "./passage.js";
import type { Casing } from "./proper-names.js";

/** What the very form of a name, or a capital, is worth as evidence. A clue right beside the words is worth 1. */
const WORTH = { sameForm: 0.15, capital: 0.5 };
const ACRONYM = /^[\p{Lu}\d]{1,5}(?=s?$)/u;
const INITIALS = /\b[A-Z]{1,3}\b/g;
const PLAIN_NAME = /^\p{Lu}\p{Ll}+$/u;
/** With one of these before it, a name is another name. */
export const PLACE_WORDS =
  wordSet(`new north south east west northern southern upper lower great greater little old united central
  san santa los las saint st lake mount fort port cape`);
const TITLES =
  wordSet(`mr mrs ms miss dr prof professor sir dame lord lady president chancellor senator governor minister
  king queen prince princess pope general captain judge`);

export interface Fit {
  /** What speaks for it before the context is read. */
  evidence: number;
  /** It is a common noun with the capital of a name, as "Apple" is for the fruit, so the context must vouch for it. */
  isDoubtful: boolean;
}

export function fitOf(name: Name, casing: Casing, passage: Passage, run: Run, language: string): Fit | undefined {
  const { text, words, thing } = name;
  const written = passage.written(run.first, run.last);
  const isOneWord = words.length === 1;
  const isSameForm = words.every((word, offset) => word === passage.folded(run.first + offset));
  const isLowerCase = written === written.toLowerCase();
  const evidence = isSameForm ? WORTH.sameForm : 0;
  if (isSameForm && closeness(text, written) === 0) return undefined;

  // In a taxonomy that is all in capitals, they mark no acronym.
  const isShouted = /\p{Lu}{5}/u.test(thing.context) && !/\p{Ll}/u.test(thing.context.split("\n", 1)[0]);
  const acronym = isShouted ? undefined : ACRONYM.exec(text)?.[0];
  if (acronym && text !== text.toLowerCase()) {
    const isWord = acronym.length === 1 && !passage.hasTellingCapital(run.first);
    const isSame = written === acronym || written === `${acronym}s`;
    return isSame && !isWord && written !== "I" ? { evidence: WORTH.capital, isDoubtful: false } : undefined;
  }
  if (language === "de") {
    // Every noun has a capital, so a word without one is a verb or an adjective.
    return isLowerCase && isCapitalised(text) ? undefined : { evidence, isDoubtful: false };
  }
  if (casing === "proper" && isLowerCase) return undefined;
  // As in "Vitamin A" and "IT services".
  const lacksCapitals = (letters: string): boolean =>
    !written.includes(letters) && usualTag(letters.toLowerCase()) === "FUNCTION";
  if (language === "en" && !isOneWord && /\p{Ll}/u.test(text) && text.match(INITIALS)?.some(lacksCapitals))
    return undefined;
  if (language === "en" && isOneWord) {
    // "Williams" is no plural of "William".
    if (casing === "proper" && !isSameForm && PLAIN_NAME.test(text)) return undefined;
    const mayBeAnotherPart = casing !== "proper" || usualTag(words[0]) === "FUNCTION";
    if (mayBeAnotherPart && !isUsedAsNoun(passage, run.first, words[0]) && !opensAsName(passage, run)) return undefined;
  }
  const isNamed = !isLowerCase && passage.hasTellingCapital(run.first);
  return {
    evidence: evidence + (isNamed && casing === "proper" ? WORTH.capital : 0),
    isDoubtful: isNamed && isOneWord && casing === "common",
  };
}

/** "May was cold", but not "May I". */
function opensAsName(passage: Passage, { first }: Run): boolean {
  return isCapitalised(passage.written(first)) && /^(?:is|was|has|had|\d+)$/.test(passage.folded(first + 1));
}

/** Whether a capitalised word beside it makes another name of it: "New York", "Harald Bohr", "Paris Hilton". */
export function isInLongerName(
  passage: Passage,
  { first, last }: Run,
  language: string,
  isTaken: (index: number) => boolean,
): boolean {
  if (language === "de" || !isCapitalised(passage.written(first))) return false;
  const joins = (index: number, gap: string): boolean =>
    gap === " " && /^\p{Lu}\p{Ll}/u.test(passage.written(index)) && !isTaken(index);
  const before = passage.folded(first - 1);
  // A title or an office leaves the name as it is: "Queen Victoria", "Emperor Nero".
  const isNamePart = (): boolean => {
    if (TITLES.has(before)) return false;
    if (language === "en" && usualTag(before) === "NAME") return true;
    return !passage.opensSentence(first - 1) && !ENGLISH_WORDS.agentNoun.test(before);
  };
  const goesOn = joins(last + 1, passage.gapBefore(last + 1));
  const hasBegun =
    first === last && joins(first - 1, passage.gapBefore(first)) && (PLACE_WORDS.has(before) || isNamePart());
  return (goesOn || hasBegun) && passage.isRunningText(first);
}
