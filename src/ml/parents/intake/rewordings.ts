// How a graph's own synonyms differ: which words stand for each other ("brain", "cerebral"), and which are left out.
import type { Name } from "./names.js";

/** Names that differ in more words than this on one side say nothing of any one of them. */
const MAX_DIFFERING = 2;
/** Of one concept. Every two of them are compared. */
const MAX_NAMES = 12;
/** Stands for the other word, where one is just left out. */
export const NO_WORD = "";

export function wordsOnlyIn(name: Name, other: Name): string[] {
  return name.spelling.stems.filter((stem) => !other.spelling.stems.includes(stem));
}

export class Rewordings {
  /** By pair of stems: the concepts that have two names which differ so. */
  readonly #concepts = new Map<string, Set<number>>();

  add(conceptId: number, names: readonly Name[]): void {
    for (const pair of pairsAmong(names))
      this.#concepts.set(pair, (this.#concepts.get(pair) ?? new Set()).add(conceptId));
  }

  remove(conceptId: number, names: readonly Name[]): void {
    for (const pair of pairsAmong(names)) this.#concepts.get(pair)?.delete(conceptId);
  }

  /** The number of concepts, beside those ignored, whose names have one word for the other. */
  count(word: string, other: string, ignoredIds: ReadonlySet<number>): number {
    const ids = this.#concepts.get(pairOf(word, other));
    return ids ? ids.size - [...ignoredIds].filter((id) => ids.has(id)).length : 0;
  }
}

function pairOf(word: string, other: string): string {
  return word < other ? `${word} ${other}` : `${other} ${word}`;
}

function* pairsAmong(allNames: readonly Name[]): Generator<string> {
  const names = allNames.slice(0, MAX_NAMES);
  for (const name of names) {
    for (const other of names) {
      const own = wordsOnlyIn(name, other);
      const theirs = wordsOnlyIn(other, name);
      if (Math.max(own.length, theirs.length) > MAX_DIFFERING) continue;
      const replacements = theirs.length > 0 ? theirs : [NO_WORD];
      for (const word of own) for (const replacement of replacements) yield pairOf(word, replacement);
    }
  }
}
