// Runs the model over a text, a window of whole sentences at a time.
import { chunks, sum, unique } from "../../common/collections.js";
import { type Stretch, type Unit, unitsOf } from "../../common/names.js";
import { Refusal } from "../../common/refusal.js";
import { sentencesOf } from "../../common/sentences.js";
import { TokenClassifier } from "../encoder/token-classifier.js";
import { type EncoderContext, NO_STORE, type VectorStore } from "../encoder/vector-store.js";
import { english } from "../language/english.js";
import { decodeNames, type FoundName, typeOfLabel } from "./decode.js";

/** Sentences are read together up to this many tokens. */
const WINDOW_TOKENS = 200;
/** A longer sentence is cut. The model has 512 positions. */
const MAX_SENTENCE_TOKENS = 400;
const MAX_WORD_TOKENS = 16;
const WINDOWS_PER_STEP = 16;
/** Raise it when the same window would give other names, so that the stored ones are passed over. */
const READING = 1;

export interface NameModel {
  model: string;
  /** It reads only English, so other texts are not given to it. */
  isEnglish: boolean;
}

type Word = Unit & { tokens: number[] };
/** Its sentences. */
type Window = Word[][];

export interface ReadOptions {
  /** Stores what is found, so that the same sentences are not read again. It is for a graph's own documents. */
  keep?: boolean;
  maxTokens?: number;
  onProgress?: (fraction: number) => Promise<void>;
}

export class NameReader {
  private constructor(
    private readonly classifier: TokenClassifier,
    private readonly isEnglish: boolean,
    private readonly store: VectorStore,
    private readonly signal?: AbortSignal,
  ) {}

  static async load(
    { model, isEnglish }: NameModel,
    context: EncoderContext & { signal?: AbortSignal },
  ): Promise<NameReader> {
    const classifier = await TokenClassifier.load(model, context);
    if (classifier.labels.some((label) => (typeOfLabel(label) ?? "OTHER") !== "OTHER"))
      return new NameReader(classifier, isEnglish, context.vectorStore ?? NO_STORE, context.signal);
    throw new Refusal("MODEL_UNAVAILABLE", `${model} does not find names: it has no label such as B-PER or B-LOC.`);
  }

  /** In the order of the text. */
  async read(text: string, { keep = false, maxTokens = Infinity, onProgress }: ReadOptions = {}): Promise<FoundName[]> {
    const windows = packed(await this.#sentencesIn(text));
    const tokenCount = tokensIn(windows.flat(2));
    if (tokenCount > maxTokens) {
      const message = `The text makes ${tokenCount} of the model's tokens, and the limit is ${maxTokens}. Send it in parts.`;
      throw new Refusal("INVALID", message, ["text"]);
    }
    const key = `names ${READING} ${this.classifier.fingerprint}`;
    const found: FoundName[][] = [];
    for (const step of chunks(windows, WINDOWS_PER_STEP)) {
      const stretches = step.map(stretchOf);
      const texts = stretches.map(({ start, end }) => text.slice(start, end));
      const stored = await this.store.read(key, texts, keep);
      const results: Uint8Array[] = [];
      for (const [index, window] of step.entries()) {
        const { start } = stretches[index];
        results.push(stored[index] ?? Buffer.from(JSON.stringify(shifted(await this.#namesIn(window), -start))));
        found.push(shifted(JSON.parse(Buffer.from(results[index]).toString()) as FoundName[], start));
      }
      if (keep && stored.includes(null)) await this.store.write(key, texts, results);
      await onProgress?.(found.length / windows.length);
    }
    return found.flat();
  }

  /** Each word is tokenised alone, as in the model's training. So no name ends inside a word, and offsets are the text's own. */
  async #sentencesIn(text: string): Promise<Word[][]> {
    const sentences = sentencesOf(text)
      .map(({ start, end }) => ({ start, text: text.slice(start, end) }))
      .filter((sentence) => !this.isEnglish || mayHoldName(sentence.text))
      .map((sentence) => shifted(unitsOf(sentence.text), sentence.start));
    const spelling = ({ start, end }: Stretch): string => text.slice(start, end);
    const spellings = unique(sentences.flat().map(spelling));
    const ids = await this.classifier.tokenizer.ids(spellings.map(plain));
    const tokensOf = new Map(spellings.map((word, index) => [word, ids[index].slice(0, MAX_WORD_TOKENS)]));
    return sentences
      .map((units) => units.map((unit) => ({ ...unit, tokens: tokensOf.get(spelling(unit)) ?? [] })))
      .flatMap((words) => cutToLength(words.filter(({ tokens }) => tokens.length > 0)));
  }

  async #namesIn(window: Window): Promise<FoundName[]> {
    this.signal?.throwIfAborted();
    const logits = await this.classifier.logits(window.flat().map(({ tokens }) => tokens));
    return window.flatMap((words) => decodeNames(words, logits.splice(0, words.length), this.classifier.labels));
  }
}

/** "It was cold." does not, and "Bohr was cold." does. */
function mayHoldName(sentence: string): boolean {
  const [, first = "", rest = sentence] = /^\P{L}*(\p{L}+)(.*)$/su.exec(sentence) ?? [];
  if (/\p{Lu}/u.test(first.slice(1) + rest)) return true;
  return /^\p{Lu}/u.test(first) && !["FUNCTION", "ADVERB"].includes(english.wording.usualTag(first.toLowerCase()));
}

/** The model has learnt from news in plain characters. */
function plain(word: string): string {
  return word.normalize("NFKC").replaceAll(/[‘’]/g, "'").replaceAll(/[“”]/g, '"').replaceAll(/[‐‑]/g, "-");
}

function shifted<T extends Stretch>(stretches: readonly T[], by: number): T[] {
  return stretches.map((stretch) => ({ ...stretch, start: stretch.start + by, end: stretch.end + by }));
}

function tokensIn(words: readonly Word[]): number {
  return sum(words.map(({ tokens }) => tokens.length));
}

function stretchOf(window: Window): Stretch {
  const words = window.flat();
  return { start: words[0].start, end: words[words.length - 1].end };
}

/** A sentence that is too long is cut after a comma if it can be, which is seldom inside a name. */
function cutToLength(words: readonly Word[]): Word[][] {
  const parts: Word[][] = [];
  let length = Infinity;
  for (const [index, word] of words.entries()) {
    const isGoodPlace = length > WINDOW_TOKENS && [",", ";"].includes(words[index - 1]?.folded);
    if (isGoodPlace || length + word.tokens.length > MAX_SENTENCE_TOKENS) {
      parts.push([]);
      length = 0;
    }
    parts[parts.length - 1].push(word);
    length += word.tokens.length;
  }
  return parts;
}

function packed(sentences: readonly Word[][]): Window[] {
  const windows: Window[] = [];
  let length = Infinity;
  for (const sentence of sentences) {
    if (length + tokensIn(sentence) > WINDOW_TOKENS) {
      windows.push([]);
      length = 0;
    }
    windows[windows.length - 1].push(sentence);
    length += tokensIn(sentence);
  }
  return windows;
}
