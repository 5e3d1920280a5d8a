// All that a model sees of a concept or a query, and the encoders that turn it into vectors.
import { chunks, unique } from "../../../common/collections.js";
import { mapInTurns } from "../../../processes/turns.js";
import { type Encoder, openEncoder } from "../../encoder/encoder.js";
import type { Pooling } from "../../encoder/pooling.js";
import type { EncoderContext } from "../../encoder/vector-store.js";
import { adjectiveSensesOf, senseOf, sensesAbove, sensesOf } from "../../language/wordnet.js";
import { addInto, meanDirection, meanOf, normalise } from "../../vectors.js";
import { withoutPlural } from "../spelling/spelling.js";
import { type Phrase, phraseOf } from "./phrase.js";

/** The strong encoder is slow, and a definition says what a thing is in its first words. */
const STRONG_CHARACTERS = 240;
const GLOSS_CHARACTERS = 80;
const MAX_GLOSSES = 2;
/** How far up WordNet a single word is followed. */
const WORD_STEPS = 3;
/** The nearest steps of a term's own path say the most. */
const PATH_STEPS = 2;
const TERMS_PER_STEP = 2048;

export interface Term {
  label: string;
  definition?: string | null;
  synonyms?: readonly string[];
  /** Where it stands in its own source, from the top down, such as "Home > Kitchen". */
  path?: string;
}

export interface Word {
  stem: string;
  vector: Float32Array;
  /** From WordNet: its senses as a noun, those that it is a kind of, and its senses as an adjective. */
  senses: number[];
  above: number[];
  adjective?: ReturnType<typeof adjectiveSensesOf>;
}

/** A label or a synonym. */
export interface Name extends Omit<Phrase, "words"> {
  words: Word[];
  quick: Float32Array;
  strong: Float32Array;
}

export interface EncodedTerm extends Pick<Term, "label" | "definition"> {
  /** The frozen feature vector. The label counts apart from the definition, which would otherwise drown it. */
  vector: Float32Array;
  /** The label alone, and with the definition. With no strong encoder, they are the quick one's. */
  strong: { label: Float32Array; text: Float32Array };
  /** The label first. */
  names: Name[];
}

export interface EncodedQuery extends EncodedTerm {
  /** By the quick encoder: what WordNet says that it means, and its own path. */
  glosses?: { text: string; vector: Float32Array }[];
  pathVector?: Float32Array;
}

export interface TermEncoding {
  encoder: string;
  strongEncoder?: string;
  /** In place of the strong encoder's own. */
  strongPooling?: Pooling;
  /** Whether WordNet is looked in. */
  lexicon: boolean;
  /** Whether strong vectors lose what the first concepts have in common, as those of a plain transformer must. */
  centred?: boolean;
}

type Vectors = (text: string) => Float32Array;

export class TermEncoder {
  /** The words of concepts. Each is one object, so that comparisons with it can be remembered. */
  readonly #words = new Map<string, Word>();
  #centre: Float32Array | undefined;

  private constructor(
    readonly encoding: TermEncoding,
    readonly quick: Encoder,
    private readonly strong: Encoder | undefined,
  ) {}

  static async load(encoding: TermEncoding, context: EncoderContext): Promise<TermEncoder> {
    const { encoder, strongEncoder = encoder, strongPooling } = encoding;
    const strong =
      strongEncoder !== encoder ? await openEncoder(strongEncoder, context, "int8", strongPooling) : undefined;
    return new TermEncoder(encoding, await openEncoder(encoder, context), strong);
  }

  /** Concepts' vectors are stored. */
  async concepts<T extends Term>(
    concepts: readonly T[],
    onProgress?: (fraction: number) => Promise<void>,
  ): Promise<(T & EncodedTerm)[]> {
    const encoded: (T & EncodedTerm)[] = [];
    for (const step of chunks(concepts, TERMS_PER_STEP)) {
      encoded.push(...(await this.#encode(step, true)));
      await onProgress?.(encoded.length / concepts.length);
    }
    return encoded;
  }

  /** Queries' vectors are needed once. */
  async queries<T extends Term>(terms: readonly T[]): Promise<(T & EncodedQuery)[]> {
    const encoded = await this.#encode(terms, false);
    const glosses = encoded.map(glossesOf);
    const paths = terms.map(stepsAbove);
    const vectorOf = await vectorsOf(this.quick, [...glosses.flat(), ...paths.filter(Boolean)], false);
    return encoded.map((term, index) => ({
      ...term,
      glosses: glosses[index].map((text) => ({ text, vector: vectorOf(text) })),
      pathVector: paths[index] ? vectorOf(paths[index]) : undefined,
    }));
  }

  /** Texts as the names of concepts are indexed. */
  async labels(texts: readonly string[], { keep = false } = {}): Promise<Float32Array[]> {
    return texts.map((await this.#strongVectors(texts, keep)) ?? (await vectorsOf(this.quick, texts, keep)));
  }

  async #encode<T extends Term>(terms: readonly T[], keep: boolean): Promise<(T & EncodedTerm)[]> {
    const { lexicon } = this.encoding;
    const phrases = await mapInTurns(terms, ({ label, synonyms = [] }) =>
      unique([label, ...synonyms]).map((text) => phraseOf(text, lexicon)),
    );
    const names = phrases.flat().map(({ text }) => text);
    const unknown = unique(phrases.flat().flatMap(({ words }) => words)).filter((word) => !this.#words.has(word));
    const quick = await vectorsOf(this.quick, [...names, ...terms.map((term) => textOf(term)), ...unknown], keep);
    const strongText = (term: Term): string => textOf(term, this.strong && STRONG_CHARACTERS);
    const strong = (await this.#strongVectors([...names, ...terms.map(strongText)], keep)) ?? quick;

    const added = keep ? this.#words : new Map<string, Word>();
    for (const word of unknown) added.set(word, wordOf(word, quick(word), lexicon));
    const nameOf = ({ text, spelling, words, stems, joined, initials, marks, heads, readings }: Phrase): Name => ({
      text,
      spelling,
      stems,
      joined,
      initials,
      marks,
      heads,
      readings,
      words: words.map((word) => (this.#words.get(word) ?? added.get(word)) as Word),
      quick: quick(text),
      strong: strong(text),
    });
    return terms.map((term, index) => ({
      ...term,
      vector: term.definition ? meanDirection([quick(term.label), quick(textOf(term))]) : quick(term.label),
      strong: { label: strong(term.label), text: strong(strongText(term)) },
      names: phrases[index].map(nameOf),
    }));
  }

  async #strongVectors(texts: readonly string[], keep: boolean): Promise<Vectors | undefined> {
    if (!this.strong) return undefined;
    const vectorOf = await vectorsOf(this.strong, texts, keep);
    if (!this.encoding.centred || texts.length === 0) return vectorOf;
    const centre = (this.#centre ??= meanOf(texts.map(vectorOf)));
    const centred = new Map(texts.map((text) => [text, normalise(addInto(vectorOf(text).slice(), centre, -1))]));
    return (text) => centred.get(text) as Float32Array;
  }
}

/** A path may end with the term itself. */
function stepsAbove({ label, path = "" }: Term): string {
  const steps = path.split(/[>›»]|\s\/\s/).map((step) => step.trim());
  return steps
    .filter((step) => step && step !== label)
    .slice(-PATH_STEPS)
    .join(", ");
}

function wordOf(word: string, vector: Float32Array, lexicon: boolean): Word {
  const senses = lexicon ? sensesOf([word]) : [];
  const above = [...sensesAbove(senses, WORD_STEPS).keys()].slice(senses.length);
  return { stem: withoutPlural(word), vector, senses, above, adjective: lexicon ? adjectiveSensesOf(word) : undefined };
}

function textOf({ label, definition }: Term, length?: number): string {
  return definition ? `${label}: ${definition.slice(0, length).toWellFormed()}` : label;
}

/** A term that has a definition of its own needs none. */
function glossesOf({ definition, names: [{ readings }] }: EncodedTerm): string[] {
  const [{ senses, isEntry }] = readings;
  if (definition || !isEntry) return [];
  return senses.slice(0, MAX_GLOSSES).map((id) => senseOf(id).gloss.slice(0, GLOSS_CHARACTERS));
}

async function vectorsOf(encoder: Encoder, texts: readonly string[], keep: boolean): Promise<Vectors> {
  const distinct = unique(texts);
  const vectors = await encoder.encode(distinct, { keep });
  const byText = new Map(distinct.map((text, index) => [text, vectors[index]]));
  return (text) => byText.get(text) as Float32Array;
}
