// An item's name, read as a shop's title: what the thing is, and then what it is for, comes with or measures.
import { ENGLISH_WORDS } from "../../language/english-wording.js";
import { spellingOf, withoutPlural } from "../../parents/spelling/spelling.js";

const { prepositions, attributes, articles } = ENGLISH_WORDS;
/** Later words of a long title are mostly there for search engines. */
const MAX_WORDS = 20;
/** A shorter opening is more often a brand than the thing itself. */
const SHORTEST_CORE = 2;
const BREAK = /[,|(:;，（]|\s[-–—+/]\s/;

export interface Title {
  /** Folded, without numbers, model codes and function words. */
  words: string[];
  stems: string[];
  /** How many of the first words say what the thing is. The last of those is its head. */
  coreLength: number;
}

function isTelling(word: string): boolean {
  return /^[\p{L}\p{M}]+$/u.test(word) && word !== "and" && !prepositions.has(word) && !articles.has(word);
}

export function titleOf(name: string): Title {
  const all: string[] = [];
  const breaks: number[] = [];
  for (const part of name.split(BREAK)) {
    for (const word of spellingOf(part).words) {
      if (prepositions.has(word)) breaks.push(all.length);
      if (isTelling(word)) all.push(word);
    }
    breaks.push(all.length);
  }
  const words = all.slice(0, MAX_WORDS);
  let coreLength = Math.min(words.length, breaks.find((place) => place >= SHORTEST_CORE) ?? words.length);
  while (coreLength > 1 && attributes.has(words[coreLength - 1])) coreLength--;
  return { words, stems: words.map(withoutPlural), coreLength };
}
