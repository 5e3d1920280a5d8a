// Whether a name is written with a capital wherever it stands. A label does not show that: "Turkey" may be the bird.
import type { Linkable } from "../../common/linkable.js";
import { senseOf, sensesAbove, sensesOf } from "../language/wordnet.js";
import { usualTag } from "./english-nouns.js";
import type { Name } from "./name-index.js";
import { Passage } from "./passage.js";

export type Casing = "proper" | "common" | "unknown";

const HYPERNYM_STEPS = 6;
const MAX_CONTEXT_WORDS = 30;
/** Being a kind of a word of the context counts as this many words shared with the gloss. */
const HYPERNYM_WEIGHT = 2;

const hasCapital = (text: string): boolean => text !== text.toLowerCase();

export function casingOf({ text, words, thing }: Name, language: string): Casing {
  if (!hasCapital(text)) return text === text.toUpperCase() ? "unknown" : "common";
  const bySense = language === "en" && words.length === 1 ? casingOfSense(words[0], thing) : undefined;
  // Where the labels around it are in lower case, a capital is meant.
  return bySense ?? (thing.kind === "entity" || /^\p{Ll}/u.test(thing.context) ? "proper" : "unknown");
}

/** By the sense in WordNet that the thing's context fits best, if one stands out. */
function casingOfSense(word: string, { names, context }: Linkable): Casing | undefined {
  const senses = sensesOf([word]);
  if (senses.length === 0) return undefined;
  const clues = contentWords(`${names.join(" ")} ${context}`)
    .filter((clue) => clue !== word)
    .slice(0, MAX_CONTEXT_WORDS)
    .map((clue) => sensesOf([clue]).filter((id) => !senses.includes(id)));
  // What is filed under a name, such as Europe, is likely to be one.
  const isUnderName = clues.length > 0 && clues[0].length > 0 && clues[0].every((id) => senseOf(id).isName);
  const best = { proper: 0, common: 0 };
  for (const id of senses) {
    const { gloss, isName } = senseOf(id);
    const above = sensesAbove([id], HYPERNYM_STEPS);
    const inGloss = new Set(contentWords(gloss).flatMap((glossWord) => sensesOf([glossWord])));
    const sharing = (ids: { has(id: number): boolean }): number =>
      clues.filter((clue) => clue.some((sense) => ids.has(sense))).length;
    const casing = isName ? "proper" : "common";
    const score = HYPERNYM_WEIGHT * sharing(above) + sharing(inGloss) + Number(isName && isUnderName);
    best[casing] = Math.max(best[casing], score);
  }
  if (best.proper === best.common) return undefined;
  return best.proper > best.common ? "proper" : "common";
}

function contentWords(text: string): string[] {
  const words = new Passage(text).words.map(({ folded }) => folded);
  return words.filter((word) => !["FUNCTION", "PUNCTUATION"].includes(usualTag(word)));
}
