// Candidate names from a raw corpus: the proper names and common nouns that recur, or that stand in lists.
import { groupBy, sum } from "../../common/collections.js";
import { foldName } from "../../common/names.js";
import type { Language, Word } from "../language/language.js";

const MAX_WORDS = 4;
const MAX_CHARACTERS = 60;
/** A phrase's weight is the count of its occurrences. One that occurs only once is no candidate. */
const LEAST_WEIGHT = 2;
/** A place in a list counts as this many occurrences. Members of classes stand in lists, and "way" or "time" seldom do. */
const LISTED_WEIGHT = 10;
export const SHORTEST_LIST = 3;
/** Bounds the memory: beyond this many phrases, the rarest are forgotten. */
const MAX_COUNTED = 1_000_000;

export class PhraseMiner {
  readonly #weights = new Map<string, number>();

  constructor(private readonly language: Language) {}

  read(text: string): void {
    const runs = nounRuns(this.language.words(text), text);
    for (const list of listsOf(runs, text, this.language)) {
      for (const run of list) {
        this.#count(run, text, list.length >= SHORTEST_LIST ? LISTED_WEIGHT : 1);
        // "Roast beef" is beef, though "New York" is not York.
        if (run.length > 1 && run[0].tag === "NOUN") this.#count(run.slice(-1), text, 1);
      }
    }
    forgetRarest(this.#weights, MAX_COUNTED, (weight) => weight);
  }

  /** By falling weight, each in the spelling that has the most. */
  phrases(): string[] {
    const byWeight = [...this.#weights].sort(([, a], [, b]) => b - a);
    return [...groupBy(byWeight, ([phrase]) => foldName(phrase)).values()]
      .map((spellings) => ({ phrase: spellings[0][0], weight: sum(spellings.map(([, weight]) => weight)) }))
      .filter(({ weight }) => weight >= LEAST_WEIGHT)
      .sort((a, b) => b.weight - a.weight)
      .map(({ phrase }) => phrase);
  }

  #count(run: readonly Word[], text: string, weight: number): void {
    const start = run[0].start;
    const end = run[run.length - 1].end;
    if (run.length > MAX_WORDS || end - start > MAX_CHARACTERS) return;
    const phrase = text.slice(start, end).normalize().replaceAll(/\s+/g, " ");
    if (phrase.length > 1 && /^\p{L}/u.test(phrase))
      this.#weights.set(phrase, (this.#weights.get(phrase) ?? 0) + weight);
  }
}

/** Past `most` entries, keeps the weightier half. */
export function forgetRarest<T>(counted: Map<string, T>, most: number, weightOf: (entry: T) => number): void {
  if (counted.size <= most) return;
  for (let floor = 1; counted.size > most / 2; floor++) {
    for (const [key, entry] of counted) if (weightOf(entry) <= floor) counted.delete(key);
  }
}

/** Unbroken runs of names, and of common nouns. */
function nounRuns(words: readonly Word[], text: string): Word[][] {
  const nouns = words.filter(({ tag }) => tag === "NAME" || tag === "NOUN");
  return runsOf(nouns, text, (last, next) => last.tag === next.tag);
}

/** The words that follow each other in the text, and that `joins` allows to. A hyphen does not break a run; a new line does. */
export function runsOf<W extends Word>(words: readonly W[], text: string, joins: (last: W, next: W) => boolean): W[][] {
  const runs: W[][] = [];
  for (const word of words) {
    const run = runs.at(-1) ?? [];
    const last = run.at(-1);
    if (last && /^[ -]?$/.test(text.slice(last.end, word.start)) && joins(last, word)) run.push(word);
    else runs.push([word]);
  }
  return runs;
}

/** A run that is listed with no other is a list of one. */
export function listsOf<W extends Word>(runs: readonly W[][], text: string, { listSeparator }: Language): W[][][] {
  const lists: W[][][] = [];
  for (const run of runs) {
    const list = lists.at(-1) ?? [];
    const previous = list.at(-1)?.at(-1);
    if (previous && listSeparator.test(text.slice(previous.end, run[0].start))) list.push(run);
    else lists.push([run]);
  }
  return lists;
}
