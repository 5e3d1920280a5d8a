// A description as the frozen encoder reads it: `[CLS] question [SEP] description [SEP]`, in windows.
import type { CheckpointSource } from "../hub/hub.js";
import type { PretrainedWeights } from "../encoder/pretrained-weights.js";
import type { Token } from "../encoder/tokenizer.js";
import { Transformer } from "../encoder/transformer.js";
import { headAfter, type Language, phraseStarts, type TaggedUnit } from "../language/language.js";
import { addInto, dot, rowsOf, softmax } from "../vectors.js";
import { type Item, readItem } from "./item.js";

/** In tokens, as the authors of MRC-CE have them. */
const WINDOW = 256;
const STRIDE = 128;
const MAX_QUESTION_TOKENS = 48;
/** The output layer of a checkpoint that was tuned to answer questions. */
const ANSWER_HEAD = "qa_outputs";
/** The logit of a unit that has no token, so that no answer starts there. */
const NO_ANSWER = -1e4;
/** An answer's start that is less likely is not worth finding the head of. */
const LEAST_ANSWER_PROBABILITY = 0.01;
/** How sure the prior is of a noun that a definition gives its subject: "X is a *singer*". */
const DEFINING_HEAD = 0.7;
/** Each further word to the left of a head multiplies the prior's probability by this. */
const LONGER_PHRASE = 0.85;

/** States are kept as whole multiples of this, in 16 bits, which halves the memory of a training. */
export const STATE_STEP = 1 / 1024;
const MAX_INT16 = 32767;

/** For each unit, the probability that a concept starts there, and that one ends there. */
export interface Pointer {
  start: Float32Array;
  end: Float32Array;
}

export interface Passage extends Item {
  /** [units, width] */
  states: Int16Array;
  /** For each unit, the probability that it heads the encoder's own answer. All 0 if the encoder answers no questions. */
  answers: Float32Array;
  /** The untrained pointer, from those answers and the grammar. The reader has it among its inputs. */
  prior: Pointer;
}

export class PassageEncoder {
  /** The start vector of a checkpoint that was tuned to answer questions. */
  readonly #answerStart: Float32Array | undefined;

  private constructor(
    private readonly transformer: Transformer,
    readonly language: Language,
  ) {
    const { weights, width } = transformer;
    if (answersQuestions(weights)) this.#answerStart = rowsOf(weights.affine(ANSWER_HEAD).weight.data, width)[0];
  }

  static async load(model: string, language: Language, source: CheckpointSource): Promise<PassageEncoder> {
    // The top layers serve the checkpoint's own task, so the reader builds on those two thirds of the way up.
    const depths = (weights: PretrainedWeights): number[] => {
      const { depth } = weights.architecture;
      return [Math.ceil((2 * depth) / 3), ...(answersQuestions(weights) ? [depth] : [])];
    };
    return new PassageEncoder(await Transformer.load(model, source, { precision: "int8", depths }), language);
  }

  get width(): number {
    return this.transformer.width;
  }

  async encode(name: string, description: string): Promise<Passage> {
    const item = readItem(name, description, this.language);
    const { states, answerLogits } = await this.#readUnits(name, description, item.units);
    const answers = this.#answers(item.units, answerLogits);
    return { ...item, states, answers, prior: this.#prior(item.units, answers) };
  }

  /** Each unit's state is the mean of its tokens'. */
  async #readUnits(
    name: string,
    description: string,
    units: readonly TaggedUnit[],
  ): Promise<{ states: Int16Array; answerLogits: Float32Array }> {
    const { width } = this;
    const tokens = await this.transformer.tokenizer.tokens(description);
    const tokenStates = await this.#readInWindows(name, tokens);

    const states = new Int16Array(units.length * width);
    const answerLogits = new Float32Array(units.length).fill(NO_ANSWER);
    let firstToken = 0;
    units.forEach((unit, index) => {
      while (firstToken < tokens.length && tokens[firstToken].end <= unit.start) firstToken++;
      let endToken = firstToken;
      while (endToken < tokens.length && tokens[endToken].start < unit.end) endToken++;
      const own = tokenStates.slice(firstToken, endToken);

      const meanInSteps = new Float32Array(width);
      for (const state of own) addInto(meanInSteps, state, 1 / own.length / STATE_STEP);
      for (let column = 0; column < width; column++) {
        states[index * width + column] = Math.max(-MAX_INT16, Math.min(MAX_INT16, meanInSteps[column]));
      }

      if (this.#answerStart && own.length > 0) {
        // A token's state is the reader's layer and then the top one, end to end.
        const topLayer = own[0].subarray(width);
        answerLogits[index] = dot(this.#answerStart, topLayer);
      }
    });
    return { states, answerLogits };
  }

  /** One state for each token, from the window in which it has the most context. */
  async #readInWindows(name: string, tokens: Token[]): Promise<Float32Array[]> {
    const { tokenizer } = this.transformer;
    const question = (await tokenizer.tokens(this.language.question(name))).slice(0, MAX_QUESTION_TOKENS);
    const frame = await tokenizer.frame(2);
    const opening = [...frame.opening, ...question.map(({ id }) => id), ...frame.between];
    // How many of the description's tokens a window holds.
    const room = WINDOW - opening.length - frame.closing.length;
    const windowCount = 1 + Math.max(0, Math.ceil((tokens.length - room) / STRIDE));
    const windows = Array.from({ length: windowCount }, (_, index) => {
      const piece = tokens.slice(index * STRIDE, index * STRIDE + room);
      return { ids: [...opening, ...piece.map(({ id }) => id), ...frame.closing], secondFrom: opening.length };
    });

    // Each window gives its middle. The first also gives its beginning, and the last its end.
    const margin = Math.floor((room - STRIDE) / 2);
    const kept = await this.transformer.encode(windows, (states, index) => {
      const from = opening.length + (index > 0 ? margin : 0);
      const to = index < windowCount - 1 ? opening.length + margin + STRIDE : -frame.closing.length;
      return states.slice(from, to);
    });
    return kept.flat();
  }

  #answers(units: readonly TaggedUnit[], answerLogits: Float32Array): Float32Array {
    const answers = new Float32Array(units.length);
    if (!this.#answerStart) return answers;
    softmax(answerLogits).forEach((probability, index) => {
      const head = probability > LEAST_ANSWER_PROBABILITY ? headAfter(units, index) : undefined;
      if (head !== undefined) answers[head] += probability;
    });
    return answers;
  }

  /** Points at the noun that heads the encoder's answer, at those that the grammar defines by, and at their phrases. */
  #prior(units: readonly TaggedUnit[], answers: Float32Array): Pointer {
    const start = new Float32Array(units.length);
    const end = answers.slice();
    for (const head of this.language.definingHeads(units)) end[head] += (1 - end[head]) * DEFINING_HEAD;
    end.forEach((probability, head) => {
      if (probability === 0) return;
      phraseStarts(units, head).forEach((first, extraWords) => {
        start[first] = Math.max(start[first], probability * LONGER_PHRASE ** extraWords);
      });
    });
    return { start, end };
  }
}

function answersQuestions(weights: PretrainedWeights): boolean {
  return weights.has(`${ANSWER_HEAD}.weight`);
}
