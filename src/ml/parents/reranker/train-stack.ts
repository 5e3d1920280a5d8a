import { range, sum } from "../../../common/collections.js";
import type { Random } from "../../random.js";
import { addInto, logSumExp, softmax, topIndices } from "../../vectors.js";
import type { AnchorIndex } from "../taxoexpan/anchor-index.js";
import type { Placement } from "../evaluation.js";
import { queryFor } from "../taxonomy/query.js";
import { Reranker, type RerankingExample } from "./reranker.js";
import type { Signals } from "./signals.js";
import { rerank, type Shortlisted, shortlistFor, type Stack } from "./stacked-ranker.js";
import type { TaxonomyNode } from "../taxonomy/taxonomy.js";

const FOLDS = 4;
const MAX_REJECTED = 8;
const NETWORK_WEIGHTS = range(13).map((step) => step / 20);
/** In nats: what a weight of 1 must gain over the held-out leaves to be worth having. */
const NETWORK_WEIGHT_PENALTY = 20;

export type Example = Shortlisted & RerankingExample & { leaf: TaxonomyNode };

/** A leaf, hidden and looked for again. The shortlist's other anchors are hard negatives, as are rejected parents. */
export function exampleOf(leaf: TaxonomyNode, signals: Signals, featureNames: readonly string[]): Example {
  const rejected = leaf.rejected?.filter((node) => node !== leaf).slice(0, MAX_REJECTED);
  const shortlisted = shortlistFor(queryFor(leaf), signals, featureNames, rejected);
  return {
    ...shortlisted,
    leaf,
    right: range(shortlisted.anchors.length).filter((row) => leaf.parents.includes(shortlisted.anchors[row])),
  };
}

/**
 * Each example is scored by the reranker that did not train on it, and TaxoExpan's weight is fitted on the leaves that the
 * network did not train on: otherwise either would be trusted too much.
 */
export async function trainStack(
  examples: readonly Example[],
  featureNames: string[],
  network: { index: AnchorIndex; heldOut: ReadonlySet<TaxonomyNode> } | undefined,
  random: Random,
  report: (fraction: number) => Promise<void>,
): Promise<{ stack: Stack; placements: Placement[] }> {
  const rerankers: Reranker[] = [];
  for (const fold of range(FOLDS)) {
    const reranker = new Reranker(featureNames.length, random.below(2 ** 31));
    await reranker.fit(
      examples.filter((_, index) => index % FOLDS !== fold),
      random,
      (fraction) => report((fold + fraction) / FOLDS),
    );
    rerankers.push(reranker);
  }
  const scored = examples.map((example, index) => ({
    ...example,
    logits: rerank([rerankers[index % FOLDS]], example),
    networkScores: network?.heldOut.has(example.leaf)
      ? network.index.scoresOf(queryFor(example.leaf), example.anchors)
      : undefined,
  }));
  const combined = ({ logits, networkScores }: (typeof scored)[number], weight: number): Float32Array =>
    networkScores ? addInto(logits.slice(), networkScores, weight) : logits;

  const fitting = scored.filter(({ networkScores, right }) => networkScores && right.length > 0);
  const likelihoods = NETWORK_WEIGHTS.map((weight) => {
    const terms = fitting.map((example) => {
      // Scaled back, so that the weight is not chosen for sharpening the scores.
      const scores = combined(example, weight).map((score) => score / (1 + weight / 2));
      return logSumExp(Float32Array.from(example.right, (row) => scores[row])) - logSumExp(scores);
    });
    return sum(terms) - NETWORK_WEIGHT_PENALTY * weight ** 2;
  });
  const networkWeight = NETWORK_WEIGHTS[topIndices(likelihoods, 1)[0]];

  const placements = scored.map((example): Placement => {
    const scores = combined(example, networkWeight);
    const order = topIndices(scores, scores.length);
    const ranking = [...order.map((row) => example.anchors[row]), ...example.rest];
    const rank = ranking.findIndex((anchor) => example.leaf.parents.includes(anchor)) + 1 || Infinity;
    return {
      leaf: example.leaf,
      parents: example.leaf.parents,
      first: ranking[0],
      rank,
      confidence: softmax(scores)[order[0]],
    };
  });
  return { stack: { featureNames, rerankers, networkWeight }, placements };
}
