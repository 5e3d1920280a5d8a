// A linear model over the n-grams of an item's name and description.
import { range } from "../../common/collections.js";
import { giveWay } from "../../processes/turns.js";
import type { Random } from "../random.js";
import type { EncodedItem } from "./items.js";
import { Rarity, type SparseVector } from "./ngrams.js";
import { SparseTable } from "./sparse-table.js";

const EPOCHS = 3;
const LEARNING_RATE = 0.3;
/** An example's own classes should score at least this, and the others at most 0. */
const MARGIN = 2;

/** A class is a concept that has examples. Classes are numbered from 0. */
export interface Example extends EncodedItem {
  classes: number[];
}

export interface NgramModel {
  rarity: Rarity;
  /**
   * A row for each class. It has a weight only for the n-grams that its own examples have, so the table grows with the
   * examples, and not with the classes times the vocabulary.
   */
  weights: SparseTable;
}

function vectorOf({ nameGrams, descriptionGrams, emphasis }: EncodedItem, rarity: Rarity): SparseVector {
  const buckets = new Int32Array(nameGrams.length + descriptionGrams.length);
  const values = new Float32Array(buckets.length);
  buckets.set(nameGrams);
  buckets.set(descriptionGrams, nameGrams.length);
  values.set(rarity.vectorOf(nameGrams).values);
  values.set(rarity.vectorOf(descriptionGrams, emphasis).values, nameGrams.length);
  return { buckets, values };
}

/** For each class: from about 0, for no sign of it, to `MARGIN`. */
export function ngramScores({ rarity, weights }: NgramModel, item: EncodedItem): Float32Array {
  return weights.times(vectorOf(item, rarity));
}

/** Each class against the rest, by stochastic gradient descent on the squared hinge loss. */
export async function trainNgramModel(
  examples: readonly Example[],
  classCount: number,
  random: Random,
): Promise<NgramModel> {
  const rarity = Rarity.among(examples.flatMap(({ nameGrams, descriptionGrams }) => [nameGrams, descriptionGrams]));
  const rows = examples.map((example) => ({ classes: example.classes, vector: vectorOf(example, rarity) }));
  const byClass = range(classCount).map((): SparseVector[] => []);
  for (const { classes, vector } of rows) for (const classIndex of classes) byClass[classIndex].push(vector);
  // The examples only say which cells the table has. The weights start from 0.
  const weights = SparseTable.of(byClass);
  weights.values.fill(0);

  const steps = new Float32Array(classCount);
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const { classes, vector } of random.shuffled(rows)) {
      const scores = weights.times(vector);
      for (let row = 0; row < classCount; row++) steps[row] = -LEARNING_RATE * Math.max(0, scores[row]);
      for (const classIndex of classes) steps[classIndex] = LEARNING_RATE * Math.max(0, MARGIN - scores[classIndex]);
      weights.add(vector, steps);
      await giveWay();
    }
  }
  return { rarity, weights };
}
