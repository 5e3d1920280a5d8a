// Tells English from other languages, by its script and its dictionary.
import { sum } from "../../common/collections.js";
import { wordSet } from "./wording.js";

/** Function words, but only those that no neighbouring language has. */
const ENGLISH = wordSet("the and with this that these from are it its your you our which by has have or not");
/** Of German, Dutch, the Romance and Nordic languages, Polish, Turkish and Malay. */
const FOREIGN =
  wordSet(`der die das und ist ein eine einen einem mit für von aus zum zur nicht auf im den dem het een van
  voor en zijn le la les un une des du de et est pour avec dans sur au aux el los las una es y para con por del que il di
  della che è per uno em um uma com não é och är att med som på og er til av jest się na dla ve bir için ile dan yang untuk`);
/** What a word's vote counts for. An English word votes below 0, and a foreign or unknown one above. */
const WEIGHTS = { functionWord: 2, known: 0.5, unknown: 1, unknownCapitalised: 0.25 };
/** A rare word or two are no evidence. */
const LEAST_EVIDENCE = 2.6;
/** A shorter word could be of any language. */
const SHORTEST_TELLING_WORD = 3;
const LATIN_WORDS = /(?<![\p{L}\p{N}])\p{sc=Latin}+(?![\p{L}\p{N}])/gu;
const NON_LATIN_LETTERS = /[^\P{L}\p{sc=Latin}]/gu;

export function couldBeEnglish(text: string, isKnown: (word: string) => boolean): boolean {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  // An ideograph says about as much as two letters.
  const otherScripts = count(NON_LATIN_LETTERS) + count(/\p{sc=Han}/gu);
  if (otherScripts > count(/\p{sc=Latin}/gu)) return false;

  const words = text.normalize().match(LATIN_WORDS) ?? [];
  const votes = words.map((word) => {
    const lower = word.toLowerCase();
    if (ENGLISH.has(lower)) return -WEIGHTS.functionWord;
    // With a capital it may be part of a name: "Los Angeles".
    if (FOREIGN.has(word)) return WEIGHTS.functionWord;
    if (word.length < SHORTEST_TELLING_WORD) return 0;
    if (isKnown(lower)) return -WEIGHTS.known;
    return word === lower ? WEIGHTS.unknown : WEIGHTS.unknownCapitalised;
  });
  return sum(votes) < LEAST_EVIDENCE;
}
