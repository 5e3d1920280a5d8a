// Terms as plain runs of stems, which adoption, nesting and grouping compare.
import { unitsOf } from "../../../common/names.js";
import type { Term } from "./terms.js";

const DEFINITION_WORDS = 40;
/** Enough for that many words. A long definition is cut before it is split, which saves time. */
const DEFINITION_CHARACTERS = 10 * DEFINITION_WORDS;
/** Words that stand this far into a definition count half. */
const HALF_EARLINESS_AT = 6;

export interface Wording {
  /** Stems, or the characters of an unspaced script. */
  label: string[];
  definition: string[];
  /** The label's stems with a space before, between and after them, to test for containment. */
  spaced: string;
  /** The last stem. */
  head: string;
}

/** Only plurals, and only roughly: both sides of every comparison are treated alike. */
export function stem(word: string): string {
  return word.length > 3 ? word.replace(/ies$/, "y").replace(/(?<=[sxz]|[cs]h)es$|(?<![su])s$/, "") : word;
}

function stemsOf(text: string): string[] {
  return unitsOf(text)
    .filter(({ folded }) => /[\p{L}\p{N}]/u.test(folded))
    .map(({ folded }) => stem(folded));
}

export function spaced(stems: readonly string[]): string {
  return ` ${stems.join(" ")} `;
}

export function wordingOf({ label, definition }: Term): Wording {
  const stems = stemsOf(label);
  return {
    label: stems,
    definition: stemsOf(definition?.slice(0, DEFINITION_CHARACTERS) ?? "").slice(0, DEFINITION_WORDS),
    spaced: spaced(stems),
    head: stems.at(-1) ?? "",
  };
}

/** 1 at the start of a definition, falling from there; 0 if the words are not in it. */
export function earliness(words: string[], { definition }: Wording, from = 0): number {
  const at = definition.findIndex(
    (_, start) => start >= from && words.every((word, offset) => definition[start + offset] === word),
  );
  return at < 0 || words.length === 0 ? 0 : 1 / (1 + (at - from) / HALF_EARLINESS_AT);
}
