// The default ranker: shortlist by several signals, rerank, add TaxoExpan's score, and calibrate.
import { range } from "../../../common/collections.js";
import { jsonPart, readJsonPart, readWeightParts, type TrainedModel, weightParts } from "../../trained-model.js";
import { addInto } from "../../vectors.js";
import { featuresOf } from "./features.js";
import type { Query } from "../taxonomy/query.js";
import { inputsOf, Reranker } from "./reranker.js";
import { candidatesOf, SHORTLIST, votesOf } from "./shortlist.js";
import type { Signals } from "./signals.js";
import type { TaxonomyNode } from "../taxonomy/taxonomy.js";

export interface Stack {
  featureNames: string[];
  /** One for each fold of the training. Their logits are averaged. */
  rerankers: Reranker[];
  /** What TaxoExpan's score counts for beside them. */
  networkWeight: number;
}

export interface Shortlisted {
  anchors: TaxonomyNode[];
  /** [anchors, features] */
  features: Float32Array;
  /** Those that did not make the shortlist, likeliest first. */
  rest: TaxonomyNode[];
}

/** `forced` anchors are on the shortlist whatever the signals say. */
export function shortlistFor(
  query: Query,
  signals: Signals,
  featureNames: readonly string[],
  forced: readonly TaxonomyNode[] = [],
): Shortlisted {
  const comparison = signals.compare(query);
  const votes = votesOf(comparison);
  const candidates = [...new Set([...forced, ...candidatesOf(signals, comparison, votes)])].filter(
    (node) => !query.barred?.includes(node),
  );
  const anchors = candidates.slice(0, SHORTLIST);
  return {
    anchors,
    features: featuresOf(featureNames, anchors, { signals, comparison, votes }),
    rest: candidates.slice(SHORTLIST),
  };
}

export function rerank(rerankers: readonly Reranker[], { anchors, features }: Shortlisted): Float32Array {
  const scores = new Float32Array(anchors.length);
  if (anchors.length === 0) return scores;
  const inputs = inputsOf(features, features.length / anchors.length);
  for (const reranker of rerankers) addInto(scores, reranker.score(inputs), 1 / rerankers.length);
  return scores;
}

export function stackParts({ rerankers, ...rest }: Stack): TrainedModel["parts"] {
  const weights = rerankers.map(({ parameters }, fold) => weightParts(`reranker${fold}`, parameters.values()));
  return Object.assign({ stack: jsonPart({ ...rest, folds: rerankers.length }) }, ...weights) as TrainedModel["parts"];
}

export function readStack(parts: TrainedModel["parts"]): Stack | undefined {
  if (!("stack" in parts)) return undefined;
  const { folds, ...rest } = readJsonPart(parts.stack) as Omit<Stack, "rerankers"> & { folds: number };
  const rerankers = range(folds).map((fold) => {
    const reranker = new Reranker(rest.featureNames.length);
    reranker.parameters.assign(readWeightParts(`reranker${fold}`, parts));
    return reranker;
  });
  return { ...rest, rerankers };
}
