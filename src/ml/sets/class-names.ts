// CGExpan's first two stages (Zhang et al., ACL 2020): propose names for a set's class, and rank them against the corpus.
import { append, chunks, mean, range, sum, unique } from "../../common/collections.js";
import { foldName, unitsOf } from "../../common/names.js";
import { RecentlyUsed } from "../../common/recently-used.js";
import type { Cloze, MaskedModel } from "../encoder/masked-model.js";
import type { Language } from "../language/language.js";
import type { Random } from "../random.js";
import { addInto, dot, meanOf, normalise, topIndices } from "../vectors.js";
import { clozeOf } from "./cloze-patterns.js";
import type { Encoders } from "./encoders.js";

const PROBES = 6;
const BEAM = 3;
/** The beam is filled from this many, since the likeliest are often vague. */
const OFFERED_WORDS = 8;
const MAX_WORDS = 3;
const KEPT_NAMES = 12;
/** The k of the paper. */
const BEST_CONTEXTS = 5;
const MEMBERS_PER_PROBE = 3;
const NEGATIVE_NAMES = 5;

/** What the models make of a class name. */
export interface ClassVectors {
  /** The paper's Xc: the vectors at the members' place in the patterns. */
  patterns: Float32Array[];
  /** Their mean, less what the same patterns give for any class. Most of each vector only says "an item of a list". */
  direction: Float32Array;
  text: Float32Array;
}

export class ClassNamer {
  readonly #vectors = new RecentlyUsed<string, ClassVectors>(2000);
  #anyClass: Float32Array | undefined;
  private readonly model: MaskedModel;
  private readonly language: Language;

  constructor(private readonly encoders: Encoders) {
    this.model = encoders.masks.model;
    this.language = encoders.language;
  }

  /** Noun phrases that fill the class's place in Hearst patterns, grown leftwards a word at a time. Commonest first. */
  async generate(members: readonly string[], random: Random): Promise<string[]> {
    const { hearstPatterns, space } = this.language;
    let beams = range(PROBES).map((probe) => {
      const list = this.language.list(random.sample(members, MEMBERS_PER_PROBE));
      return { ...clozeOf(hearstPatterns[probe % hearstPatterns.length], "Y", list), name: "" };
    });
    const found = new Map<string, string[]>();
    for (let length = 1; length <= MAX_WORDS; length++) {
      const words = await this.#words(beams.map(({ before, name, after }) => ({ before, after: name + after })));
      beams = beams
        .flatMap((beam, index) => words[index].map((word) => ({ ...beam, name: space + word + beam.name })))
        .filter(({ name }) => this.#isNounPhrase(name.trim(), length));
      for (const { name } of beams) append(found, name.trim(), name);
    }
    const own = new Set(members.map(foldName));
    const names = [...found.keys()].filter((name) => !own.has(foldName(name)));
    const counts = names.map((name) => found.get(name)?.length ?? 0);
    return topIndices(counts, KEPT_NAMES).map((index) => names[index]);
  }

  async vectors(names: readonly string[]): Promise<ClassVectors[]> {
    const anyClass = (this.#anyClass ??= meanOf((await this.#inPatterns(this.encoders.classWords.broad)).flat()));
    const missing = unique(names.filter((name) => !this.#vectors.get(name)));
    const texts = await this.encoders.texts.once(missing);
    (await this.#inPatterns(missing)).forEach((patterns, index) => {
      const direction = normalise(addInto(meanOf(patterns), anyClass, -1));
      this.#vectors.set(missing[index], { patterns, direction, text: texts[index] });
    });
    return names.map((name) => this.#vectors.get(name) as ClassVectors);
  }

  async #inPatterns(names: readonly string[]): Promise<Float32Array[][]> {
    const patterns = this.language.hearstPatterns;
    const clozes = names.flatMap((name) => patterns.map((pattern) => clozeOf(pattern, "X", name)));
    return [...chunks((await this.model.vectors(clozes)).map(normalise), patterns.length)];
  }

  /** For each sample, the vector at one more member's place in a pattern that holds the name and the sample. */
  async vectorsBeside(name: string, samples: readonly string[][]): Promise<Float32Array[]> {
    const patterns = this.language.hearstPatterns;
    const clozes = samples.map((sample, index) => {
      const { before, after } = clozeOf(patterns[index % patterns.length], "X", name);
      const [listed] = this.language.list([...sample, "\0"]).split("\0");
      return { before: before + listed, after };
    });
    return (await this.model.vectors(clozes)).map(normalise);
  }

  /** A word of several tokens is begun in several ways, and each is finished in its likeliest. */
  async #words(gaps: Cloze[]): Promise<string[][]> {
    const { tokensPerWord } = this.language;
    const firsts = await this.model.fill(
      gaps.map((gap) => ({ ...gap, masks: tokensPerWord })),
      OFFERED_WORDS,
    );
    const words = firsts.flatMap((tokens, gap) =>
      tokens
        .filter((token) => !this.#isVague(token))
        .slice(0, BEAM)
        .map((text) => ({ gap, text })),
    );
    for (let masks = tokensPerWord - 1; masks > 0; masks--) {
      const clozes = words.map(({ gap, text }) => ({ before: gaps[gap].before + text, after: gaps[gap].after, masks }));
      (await this.model.fill(clozes, 1)).forEach((tokens, index) => (words[index].text += tokens.join("")));
    }
    return gaps.map((_, index) => words.filter(({ gap }) => gap === index).map(({ text }) => text));
  }

  #isVague(word: string): boolean {
    return this.language.vagueWords.has(word) || this.encoders.classWords.idle.has(word);
  }

  #isNounPhrase(phrase: string, length: number): boolean {
    const words = this.language.words(phrase);
    const spellings = words.map(({ start, end }) => phrase.slice(start, end));
    return (
      words.length <= length &&
      new Set(spellings).size === words.length &&
      !spellings.some((word) => this.#isVague(word)) &&
      words.every(
        ({ tag }, index) => tag === "NOUN" || tag === "NAME" || (tag === "ADJECTIVE" && index < words.length - 1),
      )
    );
  }
}

/** The paper's M(e, c): how well an entity's best contexts fit any of a class's patterns. */
export function contextFit(contexts: readonly Float32Array[], patterns: readonly Float32Array[]): number {
  const fits = contexts.map((context) => Math.max(...patterns.map((pattern) => dot(context, pattern))));
  return mean(fits.sort((a, b) => b - a).slice(0, BEST_CONTEXTS));
}

export interface RankedNames {
  positive: string;
  negatives: string[];
}

/** The positive name has the highest sum of reciprocal ranks over the members. Negative ones fit every seed less well. */
export function rankNames(
  names: readonly string[],
  { seeds, members, given }: { seeds: readonly number[]; members: readonly number[]; given?: string },
  fitOf: (entity: number, name: string) => number,
): RankedNames {
  const rankings = members.map((member) => names.toSorted((a, b) => fitOf(member, b) - fitOf(member, a)));
  const votes = names.map((name) => sum(rankings.map((ranking) => 1 / (1 + ranking.indexOf(name)))));
  const ranked = topIndices(votes, names.length).map((index) => names[index]);
  const positive = given ?? ranked[0];
  // "Southern states" is no rival to "states". The last word, or in an unspaced script the last character, is the head.
  const head = (name: string): string | undefined => unitsOf(name).at(-1)?.folded;
  const isNegative = (name: string): boolean =>
    head(name) !== head(positive) && seeds.every((seed) => fitOf(seed, name) < fitOf(seed, positive));
  return { positive, negatives: ranked.filter(isNegative).slice(0, NEGATIVE_NAMES) };
}
