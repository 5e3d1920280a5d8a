// A random forest of classification trees (Breiman, 2001), for yes-or-no examples.
import { mean, range, sum } from "../common/collections.js";
import type { Random } from "./random.js";

const MIN_LEAF_EXAMPLES = 4;
/** A split that gains no more than this gains only rounding error. */
const LEAST_GAIN = 1e-9;

export interface Example {
  features: readonly number[];
  positive: boolean;
}

/** A leaf's probability, or a split: rows with `features[feature] <= threshold` go left. */
export type Tree = number | { feature: number; threshold: number; left: Tree; right: Tree };

export interface Forest {
  trees: Tree[];
  /** Each feature's share of the decrease in Gini impurity. */
  importances: number[];
}

function descend(tree: Tree, features: readonly number[]): number {
  let node = tree;
  while (typeof node !== "number") node = features[node.feature] <= node.threshold ? node.left : node.right;
  return node;
}

export function predict(trees: readonly Tree[], features: readonly number[]): number {
  return mean(trees.map((tree) => descend(tree, features)));
}

/**
 * Bags whole groups, since examples of one group are alike. `outOfBag` gives each group the trees that never saw it,
 * which validate the forest without holding anything out.
 */
export function trainForest(
  groups: readonly Example[][],
  treeCount: number,
  random: Random,
): Forest & { outOfBag: Tree[][] } {
  const gains = new Array<number>(groups.flat().at(0)?.features.length ?? 0).fill(0);
  const outOfBag = groups.map((): Tree[] => []);
  const trees = range(treeCount).map(() => {
    const bag = groups.map(() => random.below(groups.length));
    const tree = grow(
      bag.flatMap((group) => groups[group]),
      gains,
      random,
    );
    const bagged = new Set(bag);
    for (const group of groups.keys()) if (!bagged.has(group)) outOfBag[group].push(tree);
    return tree;
  });
  const total = sum(gains) || 1;
  return { trees, importances: gains.map((gain) => gain / total), outOfBag };
}

/** Proportional to the Gini impurity times the number of examples. */
function impurity(positive: number, total: number): number {
  return total > 0 ? (positive * (total - positive)) / total : 0;
}

/** Adds the gain of each split to its feature's entry in `gains`. */
function grow(examples: Example[], gains: number[], random: Random): Tree {
  const total = examples.length;
  const positive = examples.filter((example) => example.positive).length;
  if (impurity(positive, total) === 0) return positive / (total || 1);

  let best = { gain: LEAST_GAIN, feature: -1, threshold: 0 };
  const featureCount = gains.length;
  for (const feature of random.sample(range(featureCount), Math.ceil(Math.sqrt(featureCount)))) {
    examples.sort((a, b) => a.features[feature] - b.features[feature]);
    let leftPositive = 0;
    for (let count = 1; count <= examples.length - MIN_LEAF_EXAMPLES; count++) {
      const example = examples[count - 1];
      if (example.positive) leftPositive++;
      const below = example.features[feature];
      const above = examples[count].features[feature];
      if (count < MIN_LEAF_EXAMPLES || below === above) continue;
      const gain =
        impurity(positive, total) - impurity(leftPositive, count) - impurity(positive - leftPositive, total - count);
      if (gain > best.gain) best = { gain, feature, threshold: (below + above) / 2 };
    }
  }
  const { gain, feature, threshold } = best;
  if (feature < 0) return positive / total;
  gains[feature] += gain;
  const goesLeft = ({ features }: Example): boolean => features[feature] <= threshold;
  const leftExamples = examples.filter(goesLeft);
  const rightExamples = examples.filter((example) => !goesLeft(example));
  return { feature, threshold, left: grow(leftExamples, gains, random), right: grow(rightExamples, gains, random) };
}
