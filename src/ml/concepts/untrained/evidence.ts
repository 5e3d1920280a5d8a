// What the untrained extractor's three small models have in common.
import type { Wording } from "../../language/wording.js";
import type { Word } from "../item.js";

const MAX_MODIFIERS = 5;

/** Above this probability, a word of the name is trusted to say what the item is. */
export const LIKELY_NAME_HEAD = 0.3;

/** By name, so that a model's features and its weights are read side by side. */
export type Evidence = Record<string, number | boolean>;
export type Weights = Record<string, number | undefined>;

/** Whether the graph has a concept by this folded name, in the singular or the plural. */
export type IsLabel = (phrase: string) => boolean;

export function logOdds(evidence: Evidence, weights: Weights): number {
  return Object.entries(evidence).reduce((total, [name, value]) => total + Number(value) * (weights[name] ?? 0), 0);
}

export function probability(evidence: Evidence, weights: Weights): number {
  return 1 / (1 + Math.exp(-logOdds(evidence, weights)));
}

export function isContentWord(word: Word | undefined): boolean {
  return word !== undefined && word.tag !== "PUNCTUATION" && (word.tag !== "FUNCTION" || word.usualTag === "NOUN");
}

/** A colour, a size or the like. Folding puts spaces between a word's units, as in "men ' s" and "x - large". */
export function isAttribute({ folded }: Word, { attributes }: Wording): boolean {
  const withoutApostrophe = folded.replaceAll(" ' ", "");
  const lastPart = folded.split(" ").at(-1) ?? "";
  return attributes.has(withoutApostrophe) || attributes.has(lastPart);
}

export function isParticiple({ folded }: Word): boolean {
  return /..(ed|ing)$/.test(folded);
}

/** The runs of words that end at `head` and could be noun phrases, shortest first. */
export function phrasesEndingAt(words: readonly Word[], head: number): Word[][] {
  const phrases = [[words[head]]];
  for (let start = head - 1; start >= head - MAX_MODIFIERS && isContentWord(words[start]); start--)
    phrases.push(words.slice(start, head + 1));
  return phrases;
}
