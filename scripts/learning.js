// What the scripts that fit a shortlist network share.
import { mean, range } from "../dist/common/collections.js";
import { rowsOf } from "../dist/ml/vectors.js";

/** Added to a feature's deviation, so that a rare one is not blown up. */
const LEAST_DEVIATION = 0.1;
const SAMPLED_EXAMPLES = 2000;

/** Holds every vector, since the same texts come in several variants. */
export function storeInMemory() {
  const vectors = new Map();
  return {
    read: async (key, texts) => texts.map((text) => vectors.get(key + text) ?? null),
    write: async (key, texts, packed) => texts.forEach((text, place) => vectors.set(key + text, packed[place])),
  };
}

export function scalingOf(examples, lengthOfShortlist, random) {
  const sample = random.sample(examples, SAMPLED_EXAMPLES);
  return {
    pairs: scalingOfRows(sample.flatMap((one) => rowsOf(one.pairs, one.pairs.length / lengthOfShortlist(one)))),
    context: scalingOfRows(sample.map(({ context }) => context)),
  };
}

function scalingOfRows(rows) {
  const columns = range(rows[0].length).map((column) => rows.map((row) => row[column]));
  const means = columns.map(mean);
  const deviations = columns.map((values, column) =>
    Math.sqrt(mean(values.map((value) => (value - means[column]) ** 2))),
  );
  return { means, factors: deviations.map((deviation) => 1 / (deviation + LEAST_DEVIATION)) };
}
