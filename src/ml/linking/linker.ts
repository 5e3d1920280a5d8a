// Links the words of a text to the concepts and entities that they name.
import { keyOfTarget, type Linkable, type LinkTarget } from "../../common/linkable.js";
import type { Stretch } from "../../common/names.js";
import { fitOf, isInLongerName } from "./fit.js";
import { Inflection } from "./inflection.js";
import { type Name, NameIndex } from "./name-index.js";
import { Passage, type Run } from "./passage.js";
import { type Casing, casingOf } from "./proper-names.js";
import { type Match, type Option, Senses } from "./senses.js";
import { Surnames } from "./surnames.js";

export type { Linkable };

export interface Link extends Stretch, LinkTarget {}

/** No text tells so many namesakes apart. */
const MAX_NAMESAKES = 50;

export class Linker {
  readonly #inflection: Inflection;
  readonly #index: NameIndex;
  readonly #senses: Senses;
  readonly #things = new Map<string, Linkable>();
  readonly #casings = new WeakMap<Name, Casing>();

  constructor(things: Iterable<Linkable>, language = "en") {
    this.#inflection = new Inflection(language);
    this.#index = new NameIndex(this.#inflection);
    this.#senses = new Senses(this.#inflection);
    for (const thing of things) this.set(thing);
  }

  /** Adds a thing, or replaces it. One with no names is gone. */
  set(thing: Linkable): void {
    const key = keyOfTarget(thing);
    const former = this.#things.get(key);
    if (former) this.#index.remove(former);
    this.#index.add(thing);
    this.#things.set(key, thing);
  }

  /** In reading order, and without overlaps. Words that could name several things, for all that the text shows, get no link. */
  link(text: string): Link[] {
    const passage = new Passage(text);
    const matches = this.#matchesIn(passage);
    return this.#senses
      .choose(passage, matches)
      .flatMap((thing, index) =>
        thing ? { ...passage.stretchOf(matches[index]), kind: thing.kind, id: thing.id } : [],
      );
  }

  /** All that have a phrase, in any form or case, as a name. */
  named(phrase: string): Linkable[] {
    const passage = new Passage(phrase);
    const whole = this.#index.namesAt(passage, 0).find(({ last }) => last === passage.words.length - 1);
    return [...new Set(whole?.names.map(({ thing }) => thing))];
  }

  /** Leftmost and longest: "New York Times" holds no mention of "York". */
  #matchesIn(passage: Passage): Match[] {
    const matches: Match[] = [];
    const surnames = new Surnames(passage, this.#inflection.language);
    for (let first = 0; first < passage.words.length; first++) {
      const named = this.#longestAt(passage, first);
      const isOneWord = !named || named.last === first;
      const match = (isOneWord ? surnames.at(first) : undefined) ?? named;
      if (!match) continue;
      matches.push(match);
      if (!isOneWord) surnames.note(match);
      first = match.last;
    }
    return matches.filter((match, index) => {
      // Beside a name that is linked itself, a word is still a name of its own: "Microsoft Windows".
      const isTaken = (word: number): boolean =>
        matches[index - 1]?.last === word || matches[index + 1]?.first === word;
      return match.options.length > 0 && !isInLongerName(passage, match, this.#inflection.language, isTaken);
    });
  }

  #longestAt(passage: Passage, first: number): Match | undefined {
    for (const { last, names } of this.#index.namesAt(passage, first)) {
      const run = { first, last };
      if (isContracted(passage, run) || passage.cutsWord(run)) continue;
      if (names.length > MAX_NAMESAKES) return { first, last, options: [] };
      const options = new Map<Linkable, Option>();
      for (const name of names) {
        const fit = fitOf(name, this.#casingOf(name), passage, run, this.#inflection.language);
        const { thing } = name;
        if (fit && fit.evidence >= (options.get(thing)?.evidence ?? 0)) options.set(thing, { ...fit, thing });
      }
      if (options.size > 0) return { first, last, options: [...options.values()] };
    }
    return undefined;
  }

  #casingOf(name: Name): Casing {
    const casing = this.#casings.get(name) ?? casingOf(name, this.#inflection.language);
    this.#casings.set(name, casing);
    return casing;
  }
}

/** As "don" is in "don't". */
function isContracted(passage: Passage, { last }: Run): boolean {
  return passage.folded(last + 1) === "'" && passage.folded(last + 2) === "t" && passage.gapBefore(last + 2) === "";
}
