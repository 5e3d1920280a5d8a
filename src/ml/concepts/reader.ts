// MRC-CE's extractor (Yuan et al., ISWC 2021): a pointer head and a span head, above the frozen encoder.
// Shapes: U units, S spans, H the hidden width.
import * as tf from "@tensorflow/tfjs-core";
import { range } from "../../common/collections.js";
import { TAGS } from "../language/language.js";
import { Random } from "../random.js";
import { Parameters } from "../tensor/parameters.js";
import { contains, type Span } from "./item.js";
import { type Passage, type Pointer, STATE_STEP } from "./passage.js";

const HIDDEN = 128;
const LENGTHS = 12;
const CUES = TAGS.length + 8;

export interface UnitRef {
  passage: Passage;
  index: number;
}

/** What the reader makes of one passage. */
export interface Reading extends Pointer {
  spanProbabilities(spans: readonly Span[]): Float32Array;
}

export class Reader {
  readonly parameters = new Parameters();
  readonly #weights: Record<
    "hidden" | "bias" | "pointer" | "pointerBias" | "first" | "last" | "length" | "span",
    tf.Tensor
  >;

  constructor(
    private readonly width: number,
    seed: number,
  ) {
    const random = new Random(seed);
    const dense = (name: string, rows: number, columns: number): tf.Tensor =>
      this.parameters.add(name, [rows, columns], () => random.normal() / Math.sqrt(rows));
    this.#weights = {
      hidden: dense("hidden", width + CUES, HIDDEN),
      bias: this.parameters.add("bias", [HIDDEN], () => 0),
      pointer: dense("pointer", HIDDEN, 2),
      pointerBias: this.parameters.add("pointerBias", [2], () => -4),
      first: dense("first", HIDDEN, HIDDEN),
      last: dense("last", HIDDEN, HIDDEN),
      length: dense("length", LENGTHS, HIDDEN),
      span: dense("span", HIDDEN, 1),
    };
  }

  /** [U, H] */
  hidden(units: readonly UnitRef[], dropout = (input: tf.Tensor): tf.Tensor => input): tf.Tensor {
    const columns = this.width + CUES;
    const inputs = new Float32Array(units.length * columns);
    units.forEach(({ passage, index }, row) => {
      const from = index * this.width;
      const to = row * columns;
      for (let column = 0; column < this.width; column++)
        inputs[to + column] = passage.states[from + column] * STATE_STEP;
      inputs.set(cuesOf(passage, index), to + this.width);
    });
    const { hidden, bias } = this.#weights;
    return dropout(tf.relu(tf.add(tf.matMul(tf.tensor2d(inputs, [units.length, columns]), hidden), bias)));
  }

  /** Start and end logits, [U, 2]. Each unit is judged alone, so it may start or end several spans. */
  pointerLogits(hidden: tf.Tensor): tf.Tensor {
    return tf.add(tf.matMul(hidden, this.#weights.pointer), this.#weights.pointerBias);
  }

  /** [S, 1]. `first` and `last` are rows of `hidden`. */
  spanLogits(hidden: tf.Tensor, spans: readonly (Span & { length: number })[]): tf.Tensor {
    const rows = (table: tf.Tensor, pick: (span: (typeof spans)[number]) => number): tf.Tensor =>
      tf.gather(table, tf.tensor1d(spans.map(pick), "int32"));
    const { first, last, length, span: output } = this.#weights;
    const joined = tf.addN([
      tf.matMul(
        rows(hidden, (span) => span.first),
        first,
      ),
      tf.matMul(
        rows(hidden, (span) => span.last),
        last,
      ),
      rows(length, (span) => Math.min(LENGTHS, span.length) - 1),
    ]);
    return tf.matMul(tf.relu(joined), output);
  }

  /** `use` must not keep the reading: its tensors are freed afterwards. */
  read<T>(passage: Passage, use: (reading: Reading) => T): T {
    let result: T | undefined;
    tf.tidy(() => {
      const hidden = this.hidden(range(passage.units.length).map((index) => ({ passage, index })));
      const [start, end] = tf
        .unstack(tf.transpose(tf.sigmoid(this.pointerLogits(hidden))))
        .map((row) => row.dataSync<"float32">());
      const spanProbabilities = (spans: readonly Span[]): Float32Array => {
        const measured = spans.map(({ first, last }) => ({ first, last, length: last - first + 1 }));
        return tf.sigmoid(this.spanLogits(hidden, measured)).dataSync<"float32">();
      };
      result = use({ start, end, spanProbabilities });
    });
    return result as T;
  }
}

/** What the tagger and the untrained pointer say, which a head with few examples would not learn by itself. */
function cuesOf({ units, nameSpans, prior }: Passage, index: number): number[] {
  const { tag, startsWord, endsWord } = units[index];
  const inName = nameSpans.some((span) => contains(span, { first: index, last: index }));
  const flags = [...TAGS.map((other) => other === tag), startsWord, endsWord, inName];
  const place = [Math.log1p(index) / 4, Math.exp(-index / 16), Math.log(units.length) / 4];
  // Scaled up, to be heard beside hundreds of state columns.
  return [...flags.map(Number), ...place, prior.start[index], prior.end[index]].map((value) => 3 * value);
}
