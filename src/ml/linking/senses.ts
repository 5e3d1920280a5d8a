// Chooses among namesakes, by the words of their contexts that stand near the mention.
import { createRequire } from "node:module";
import { append, memoised, sum } from "../../common/collections.js";
import type { Linkable } from "../../common/linkable.js";
import { fold } from "../../common/names.js";
import { usualTag } from "./english-nouns.js";
import type { Fit } from "./fit.js";
import type { Inflection } from "./inflection.js";
import { isUnspaced, Passage, type Run } from "./passage.js";

/** A clue this many words away counts half. */
const HALF_WORTH_AT = 12;
/** The best sense needs this many times the evidence of the next, and this much more. */
const LEAD = { ratio: 1.5, margin: 0.05 };
const MAX_CONTEXT_LENGTH = 1000;
const SHORTEST_CLUE = 3;

export interface Option extends Fit {
  thing: Linkable;
}

export interface Match extends Run {
  options: Option[];
}

export const isPlain = ({ options }: Match): boolean => options.length === 1 && !options[0].isDoubtful;

export class Senses {
  readonly #clues = new WeakMap<Linkable, Set<string>>();
  readonly #kinds = new WeakMap<Linkable, Set<string>>();
  readonly #isStopWord: (folded: string) => boolean;

  constructor(private readonly inflection: Inflection) {
    const lists = createRequire(import.meta.url)("stopwords-iso") as Record<string, string[] | undefined>;
    const stopWords = new Set(lists[inflection.language]?.map(fold));
    // The English list has nouns such as "interest" and "fire".
    this.#isStopWord = (word) => (inflection.language === "en" ? usualTag(word) === "FUNCTION" : stopWords.has(word));
  }

  /** What each match names. It is undefined where the text does not show it. */
  choose(passage: Passage, matches: readonly Match[]): (Linkable | undefined)[] {
    if (matches.every(isPlain)) return matches.map(({ options }) => options[0].thing);
    const places = this.#placesOfClues(passage, matches);
    const cluesInText = memoised((thing: Linkable) => [...this.#cluesOf(thing)].filter((clue) => places.has(clue)));
    const chosen = matches.map((match) => {
      if (isPlain(match)) return match.options[0].thing;
      const { first, last, options } = match;
      const own = new Set(this.#cluesIn(new Passage(passage.written(first, last))));
      const isTelling = (clue: string): boolean =>
        !own.has(clue) && (options.length === 1 || !options.every(({ thing }) => this.#cluesOf(thing).has(clue)));
      const scored = options.flatMap(({ thing, evidence, isDoubtful }) => {
        const clues = cluesInText(thing).filter(isTelling);
        const context = sum(clues.map((clue) => 1 / (1 + distance(places.get(clue) ?? [], first) / HALF_WORTH_AT)));
        return isDoubtful && context < LEAD.margin ? [] : { thing, score: evidence + context };
      });
      const [best, next] = [0, 1].map((rank) => scored.sort((a, b) => b.score - a.score).at(rank));
      return !next || (best && best.score >= LEAD.ratio * next.score + LEAD.margin) ? best?.thing : undefined;
    });
    // A text mostly keeps to one sense of a spelling.
    const meanings = new Map<string, Linkable[]>();
    const spellingOf = ({ first, last }: Run): string => passage.written(first, last);
    chosen.forEach((thing, index) => thing && append(meanings, spellingOf(matches[index]), thing));
    const onlyMeaning = memoised((spelling: string) => [...new Set(meanings.get(spelling))]);
    return chosen.map((thing, index) => {
      const [meant, ...others] = thing ? [thing] : onlyMeaning(spellingOf(matches[index]));
      return others.length === 0 && matches[index].options.some((option) => option.thing === meant) ? meant : undefined;
    });
  }

  /** In ascending order. A mention also stands for what its thing is filed under: "Venus" is a clue to planets. */
  #placesOfClues(passage: Passage, matches: readonly Match[]): Map<string, number[]> {
    const mentioned = new Map(matches.filter(isPlain).map(({ first, options }) => [first, options[0].thing]));
    // A thing cannot vouch for itself: "turkey" does not make a bird of "Turkey".
    const inQuestion = new Set(
      matches.flatMap((match) => (isPlain(match) ? [] : match.options.map(({ thing }) => thing))),
    );
    const places = new Map<string, number[]>();
    for (const [index, clue] of this.#cluesIn(passage).entries()) {
      if (clue) append(places, clue, index);
      const thing = mentioned.get(index);
      if (thing && !inQuestion.has(thing)) for (const kind of this.#kindsOf(thing)) append(places, kind, index);
    }
    return places;
  }

  #cluesOf(thing: Linkable): Set<string> {
    return this.#remembered(this.#clues, thing, () => `${thing.names.join("\n")}\n${thing.context}`);
  }

  #kindsOf(thing: Linkable): Set<string> {
    return this.#remembered(this.#kinds, thing, () => `${thing.names[0]}\n${thing.context.split("\n", 1)[0]}`);
  }

  #remembered(known: WeakMap<Linkable, Set<string>>, thing: Linkable, textOf: () => string): Set<string> {
    let clues = known.get(thing);
    if (!clues) {
      const passage = new Passage(textOf().slice(0, MAX_CONTEXT_LENGTH));
      clues = new Set(this.#cluesIn(passage).filter((clue, index) => clue && !this.#isStopWord(passage.folded(index))));
      known.set(thing, clues);
    }
    return clues;
  }

  /** For each word: its stem, or in an unspaced script the pair of characters that it begins. */
  #cluesIn(passage: Passage): string[] {
    return passage.words.map(({ folded }, index) => {
      if (isUnspaced(folded)) return isUnspaced(passage.folded(index + 1)) ? folded + passage.folded(index + 1) : "";
      return folded.length >= SHORTEST_CLUE ? this.inflection.stemOf(passage.written(index)) : "";
    });
  }
}

/** To the nearest of some ascending places. */
function distance(places: readonly number[], from: number): number {
  let [low, high] = [0, places.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (places[middle] < from) low = middle + 1;
    else high = middle;
  }
  return Math.min(Math.abs(places[low] - from), Math.abs((places[low - 1] ?? Infinity) - from));
}
