// What a classifier keeps from the items that people filed, and from the filings that they rejected.
import { range } from "../../common/collections.js";
import type { Random } from "../random.js";
import { addInto, meanOf, stack } from "../vectors.js";
import { type Example, type NgramModel, trainNgramModel } from "./ngram-model.js";
import { fitWhitening, type Whitening } from "./whitening.js";

/** Items' vectors, as the rows of a matrix, and the class of each. */
export interface Exemplars {
  vectors: Float32Array;
  classes: Int32Array;
}

export interface Lessons {
  /** By class: the key of its concept. */
  keys: string[];
  ngrams: NgramModel;
  whitening: Whitening;
  filed: Exemplars;
  rejected: Exemplars;
}

/** What lessons are learnt from. A class is a concept that has examples. */
export interface Material {
  keys: string[];
  /** By class: its concept's profile. */
  profiles: Float32Array[];
  filed: readonly Example[];
  rejected: readonly Example[];
}

/** Each class's mean. Its profile counts as one more item, which steadies a class that has few. */
export function classMeans(profiles: readonly Float32Array[], { vectors, classes }: Exemplars): Float32Array[] {
  const sums = profiles.map((profile) => profile.slice());
  const counts = profiles.map(() => 1);
  classes.forEach((classIndex, row) => {
    const { length } = sums[classIndex];
    addInto(sums[classIndex], vectors.subarray(row * length, (row + 1) * length));
    counts[classIndex]++;
  });
  return range(sums.length).map((classIndex) => sums[classIndex].map((value) => value / counts[classIndex]));
}

function exemplarsOf(examples: readonly Example[]): Exemplars {
  return {
    vectors: stack(examples.flatMap(({ vector, classes }) => classes.map(() => vector))),
    classes: Int32Array.from(examples.flatMap(({ classes }) => classes)),
  };
}

export async function learn({ keys, profiles, filed, rejected }: Material, random: Random): Promise<Lessons> {
  const exemplars = exemplarsOf(filed);
  const means = classMeans(profiles, exemplars);
  const residuals = filed.map(({ vector, classes: [classIndex] }) => addInto(vector.slice(), means[classIndex], -1));
  return {
    keys,
    ngrams: await trainNgramModel(filed, keys.length, random),
    whitening: await fitWhitening(residuals, meanOf(filed.map(({ vector }) => vector))),
    filed: exemplars,
    rejected: exemplarsOf(rejected),
  };
}
