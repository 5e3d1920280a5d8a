// Candidate names from a raw corpus: the proper names and noun phrases that recur.
import { groupBy, sum } from "../../common/collections.js";
import { foldName } from "../../common/names.js";
import type { Language, Word } from "../language/language.js";

const MAX_WORDS = 4;
const MAX_CHARACTERS = 60;
const LEAST_OCCURRENCES = 2;
const MAX_COUNTED = 1_000_000;

export class PhraseMiner {
  readonly #counts = new Map<string, number>();

  constructor(private readonly language: Language) {}

  read(text: string): void {
    for (const run of nounRuns(this.language.words(text), text)) {
      const [start, end] = [run[0].start, run[run.length - 1].end];
      if (run.length > MAX_WORDS || end - start > MAX_CHARACTERS) continue;
      const phrase = text.slice(start, end).normalize().replaceAll(/\s+/g, " ");
      if (phrase.length > 1 && /^\p{L}/u.test(phrase)) this.#counts.set(phrase, (this.#counts.get(phrase) ?? 0) + 1);
    }
    if (this.#counts.size > MAX_COUNTED) this.#forgetRarest();
  }

  /** The most frequent first, each in its most frequent spelling. */
  phrases(): string[] {
    const byCount = [...this.#counts].sort(([, a], [, b]) => b - a);
    return [...groupBy(byCount, ([phrase]) => foldName(phrase)).values()]
      .map((spellings) => ({ phrase: spellings[0][0], count: sum(spellings.map(([, count]) => count)) }))
      .filter(({ count }) => count >= LEAST_OCCURRENCES)
      .sort((a, b) => b.count - a.count)
      .map(({ phrase }) => phrase);
  }

  #forgetRarest(): void {
    for (let floor = 1; this.#counts.size > MAX_COUNTED / 2; floor++) {
      for (const [phrase, count] of this.#counts) if (count <= floor) this.#counts.delete(phrase);
    }
  }
}

/** Unbroken runs of names, and of common nouns. A hyphen does not break one; a new line does. */
function nounRuns(words: readonly Word[], text: string): Word[][] {
  const runs: Word[][] = [];
  for (const word of words.filter(({ tag }) => tag === "NAME" || tag === "NOUN")) {
    const run = runs.at(-1) ?? [];
    const last = run.at(-1);
    if (last?.tag === word.tag && /^[ -]?$/.test(text.slice(last.end, word.start))) run.push(word);
    else runs.push([word]);
  }
  return runs;
}
