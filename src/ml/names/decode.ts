// From the labels that a model gives words, such as B-PER, I-PER and O, to names.
import { mean, sum } from "../../common/collections.js";
import { NAME_TYPES, type NameType } from "../../common/name-types.js";
import type { Stretch, Unit } from "../../common/names.js";
import { softmax, topIndices } from "../vectors.js";

const TYPE_OF_LABEL: [RegExp, NameType][] = [
  [/^(.-)?PER/i, "PERSON"],
  [/^(.-)?(LOC|GPE|FAC|PLACE)/i, "PLACE"],
  [/^(.-)?ORG/i, "ORGANIZATION"],
];
/** These labels mark no name: outside, and the dates and amounts that some models find too. */
const NO_NAME = /^(O$|(.-)?(DATE|TIME|MONEY|PERCENT|QUANTITY|ORDINAL|CARDINAL))/i;
/** No name ends in one. */
const LINKING_WORDS = ["of", "and", "the", "for"];
const MAX_NAME_LENGTH = 200;
/** The full stop after "U.S" or "Acme Inc" is part of the name. */
const ABBREVIATED_END = / (\. \p{L}|jr|sr|inc|ltd|co|corp)$/u;

export interface FoundName extends Stretch {
  type: NameType;
  /** The model's own probability for its bounds and its type, which is too high. */
  probability: number;
}

/** What the model says of one word. */
interface Labelled extends Unit {
  /** The probability that it is part of a name. */
  inside: number;
  /** The probability that it begins one, if it is. */
  begins: number;
  /** For each of `NAME_TYPES`. */
  types: number[];
}

/** The words `first` to `last` inclusive. */
type Run = { first: number; last: number };

export function typeOfLabel(label: string): NameType | undefined {
  if (NO_NAME.test(label)) return undefined;
  return TYPE_OF_LABEL.find(([pattern]) => pattern.test(label))?.[1] ?? "OTHER";
}

/** The names in one sentence. */
export function decodeNames(
  units: readonly Unit[],
  logits: readonly Float32Array[],
  labels: readonly string[],
): FoundName[] {
  const types = labels.map(typeOfLabel);
  const words = units.map((unit, index): Labelled => {
    const probabilities = softmax(logits[index]);
    const share = (counts: (label: number) => boolean): number =>
      sum(probabilities.filter((_, label) => counts(label)));
    const inside = share((label) => types[label] !== undefined);
    return {
      ...unit,
      inside,
      begins: share((label) => types[label] !== undefined && /^[BSU]-/.test(labels[label])) / inside,
      types: NAME_TYPES.map((type) => share((label) => types[label] === type) / inside),
    };
  });

  const runs: Run[] = [];
  for (const [index, word] of words.entries()) {
    if (word.inside < 0.5) continue;
    const run = runs.at(-1);
    if (run && goesOn(run, words, index)) run.last = index;
    else runs.push({ first: index, last: index });
  }
  return runs.flatMap(({ first, last }) => nameOf(words, first, last) ?? []);
}

const isWord = (unit: Unit | undefined): boolean => /^[\p{L}\p{N}]/u.test(unit?.folded ?? "");

/** Whether a word of a name belongs to the run before it. The model often leaves out the marks within a name. */
function goesOn({ first, last }: Run, words: readonly Labelled[], index: number): boolean {
  const word = words[index];
  const between = words[index - 1];
  const isTight = between.end === word.start && words[index - 2]?.end === between.start;
  // "O'Brien" and "U.K." are one word.
  if (isTight && last >= index - 2 && ["'", ".", "&"].includes(between.folded)) return true;
  // "Verna Magee-Shepherd" is one name, and "the Bohr-Einstein debates" has two.
  if (isTight && last === index - 2 && between.folded === "-")
    return typeOf([word]) === typeOf([words[last]]) && (word.begins < 0.5 || first < last);
  return last === index - 1 && word.begins < 0.5;
}

/** Its place in `NAME_TYPES`. */
function typeOf(words: readonly Labelled[]): number {
  return topIndices(
    NAME_TYPES.map((_, type) => sum(words.map(({ types }) => types[type]))),
    1,
  )[0];
}

function nameOf(words: readonly Labelled[], first: number, last: number): FoundName | undefined {
  while (first <= last && !isWord(words[first])) first++;
  while (first <= last && (!isWord(words[last]) || LINKING_WORDS.includes(words[last].folded))) last--;
  if (first > last || words[last].end - words[first].start > MAX_NAME_LENGTH) return undefined;
  const own = words.slice(first, last + 1);
  if (own.length === 1 && /^[a-z\d]$/.test(own[0].folded)) return undefined;
  const proper = own.filter(isWord);
  const type = typeOf(proper);
  const [before, after] = [words[first - 1], words[last + 1]] as (Labelled | undefined)[];
  const doubts = [
    ...proper.map(({ inside }) => 1 - inside),
    before && isWord(before) ? before.inside * (1 - own[0].begins) : 0,
    after && isWord(after) ? after.inside * (1 - after.begins) : 0,
  ];
  const isAbbreviated = ABBREVIATED_END.test(own.map(({ folded }) => folded).join(" "));
  return {
    start: words[first].start,
    end: isAbbreviated && after?.folded === "." ? after.end : words[last].end,
    type: NAME_TYPES[type],
    probability: mean(proper.map(({ types }) => types[type])) * (1 - Math.max(...doubts)),
  };
}
