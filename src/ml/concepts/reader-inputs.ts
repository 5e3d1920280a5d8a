// What the reader is given for each unit of a passage: the encoder's state, and some cues.
import * as tf from "@tensorflow/tfjs-core";
import { TAGS } from "../language/language.js";
import { contains } from "./item.js";
import { type Passage, STATE_STEP } from "./passage.js";

/** One for each tag, three more flags, three for the unit's place, and two from the untrained pointer. */
export const CUE_COUNT = TAGS.length + 3 + 3 + 2;
/** Lets a few cues be heard beside hundreds of state columns. */
const CUE_SCALE = 3;
/** Brings the logarithm of a count of units to about 1. */
const LOG_UNITS_SCALE = 4;
/** A definition mostly stands within about this many units of the beginning. */
const OPENING_UNITS = 16;

export interface UnitRef {
  passage: Passage;
  index: number;
}

/** [units, width + CUE_COUNT] */
export function readerInputs(units: readonly UnitRef[], width: number): tf.Tensor2D {
  const columns = width + CUE_COUNT;
  const inputs = new Float32Array(units.length * columns);
  units.forEach(({ passage, index }, row) => {
    const from = index * width;
    const to = row * columns;
    for (let column = 0; column < width; column++) inputs[to + column] = passage.states[from + column] * STATE_STEP;
    inputs.set(cuesOf(passage, index), to + width);
  });
  return tf.tensor2d(inputs, [units.length, columns]);
}

/** What the tagger and the untrained pointer say, which a head with few examples would not learn by itself. */
function cuesOf({ units, nameSpans, prior }: Passage, index: number): number[] {
  const { tag, startsWord, endsWord } = units[index];
  const isInName = nameSpans.some((span) => contains(span, { first: index, last: index }));
  const flags = [...TAGS.map((other) => other === tag), startsWord, endsWord, isInName];
  const lateness = Math.log1p(index) / LOG_UNITS_SCALE;
  const earliness = Math.exp(-index / OPENING_UNITS);
  const textLength = Math.log(units.length) / LOG_UNITS_SCALE;
  const cues = [...flags.map(Number), lateness, earliness, textLength, prior.start[index], prior.end[index]];
  return cues.map((cue) => CUE_SCALE * cue);
}
