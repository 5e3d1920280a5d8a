// What CGExpan (cgexpan.ts) asks of the models about class names: words for a gap, and each name's vectors.
import { chunks, unique } from "../../common/collections.js";
import { RecentlyUsed } from "../../common/recently-used.js";
import type { Cloze, MaskedModel } from "../encoder/masked-model.js";
import type { Language } from "../language/language.js";
import type { Random } from "../random.js";
import { addInto, meanOf, normalise } from "../vectors.js";
import { generateClassNames } from "./cgexpan.js";
import { clozeOf } from "./cloze-patterns.js";
import type { Encoders } from "./encoders.js";

/** The words for a gap are chosen from this many, since the likeliest are often vague. */
const OFFERED_WORDS = 8;
const CACHED_NAMES = 2000;
/** Stands for one more item of a list. No name has it. */
const PLACEHOLDER = "\0";

/** What the models make of a class name. */
export interface ClassVectors {
  /** The paper's Xc: the vectors at the members' place in the patterns. */
  patterns: Float32Array[];
  /** Their mean, less what the same patterns give for any class. Most of each vector only says "an item of a list". */
  direction: Float32Array;
  /** The sentence vector of the name. */
  text: Float32Array;
}

export class ClassNamer {
  readonly #vectors = new RecentlyUsed<string, ClassVectors>(CACHED_NAMES);
  /** The mean vector of the patterns, over very different classes. */
  #anyClass: Float32Array | undefined;
  private readonly model: MaskedModel;
  readonly language: Language;

  constructor(private readonly encoders: Encoders) {
    this.model = encoders.masks.model;
    this.language = encoders.language;
  }

  /** CGExpan's first step alone: names for the class of these members, commonest first. */
  generate(members: readonly string[], random: Random): Promise<string[]> {
    return generateClassNames(this, members, random);
  }

  async vectors(names: readonly string[]): Promise<ClassVectors[]> {
    this.#anyClass ??= meanOf((await this.#inPatterns(this.encoders.classWords.broad)).flat());
    const anyClass = this.#anyClass;
    const missing = unique(names.filter((name) => !this.#vectors.get(name)));
    const texts = await this.encoders.texts.encode(missing);
    const patternsByName = await this.#inPatterns(missing);
    patternsByName.forEach((patterns, index) => {
      const direction = normalise(addInto(meanOf(patterns), anyClass, -1));
      this.#vectors.set(missing[index], { patterns, direction, text: texts[index] });
    });
    return names.map((name) => this.#vectors.get(name) as ClassVectors);
  }

  /** Each name's Xc. */
  async #inPatterns(names: readonly string[]): Promise<Float32Array[][]> {
    const patterns = this.language.hearstPatterns;
    const clozes = names.flatMap((name) => patterns.map((pattern) => clozeOf(pattern, "X", name)));
    const vectors = await this.model.vectors(clozes);
    return [...chunks(vectors.map(normalise), patterns.length)];
  }

  /** For each sample, the vector at one more member's place in a pattern that holds the name and the sample. */
  async vectorsBeside(name: string, samples: readonly string[][]): Promise<Float32Array[]> {
    const patterns = this.language.hearstPatterns;
    const clozes = samples.map((sample, index) => {
      const { before, after } = clozeOf(patterns[index % patterns.length], "X", name);
      // The list up to its last item: "Illinois, Texas, Ohio, and ".
      const [listed] = this.language.list([...sample, PLACEHOLDER]).split(PLACEHOLDER);
      return { before: before + listed, after };
    });
    return (await this.model.vectors(clozes)).map(normalise);
  }

  /** For each gap, up to `count` words that are not vague. A word of several tokens is finished in its likeliest way. */
  async likeliestWords(gaps: readonly Cloze[], count: number): Promise<string[][]> {
    const { tokensPerWord } = this.language;
    const wholeWordGaps = gaps.map((gap) => ({ ...gap, masks: tokensPerWord }));
    const firstTokens = await this.model.fill(wholeWordGaps, OFFERED_WORDS);
    const words = firstTokens.flatMap((tokens, gap) =>
      tokens
        .filter((token) => !this.#isVague(token))
        .slice(0, count)
        .map((text) => ({ gap, text })),
    );
    for (let masks = tokensPerWord - 1; masks > 0; masks--) {
      const clozes = words.map(({ gap, text }) => ({ before: gaps[gap].before + text, after: gaps[gap].after, masks }));
      const nextTokens = await this.model.fill(clozes, 1);
      nextTokens.forEach((tokens, index) => (words[index].text += tokens.join("")));
    }
    return gaps.map((_, index) => words.filter(({ gap }) => gap === index).map(({ text }) => text));
  }

  /** Nouns and adjectives that end in a noun, with no word that is vague or repeated. */
  isNounPhrase(phrase: string, maxWords: number): boolean {
    const words = this.language.words(phrase);
    const spellings = words.map(({ start, end }) => phrase.slice(start, end));
    return (
      words.length <= maxWords &&
      new Set(spellings).size === words.length &&
      !spellings.some((word) => this.#isVague(word)) &&
      words.every(
        ({ tag }, index) => tag === "NOUN" || tag === "NAME" || (tag === "ADJECTIVE" && index < words.length - 1),
      )
    );
  }

  #isVague(word: string): boolean {
    return this.language.vagueWords.has(word) || this.encoders.classWords.uninformative.has(word);
  }
}
