// The one way from a query's candidates to confidences. Training, calibration, evaluation and serving all come here.
import { calibrated, type Calibration } from "../probability/calibration.js";
import { addInto, softmax, topIndices } from "../vectors.js";
import type { Candidates } from "./candidates.js";
import { inputsOf, type Reranker } from "./reranker/reranker.js";
import type { TaxonomyNode } from "./taxonomy/taxonomy.js";

/** One of a ranker's ensemble. It is calibrated on leaves that none of its parts trained on. */
export interface Member {
  reranker?: Reranker;
  /** What the network's score counts for, beside the reranker's. */
  networkWeight: number;
  calibration: Calibration;
}

export interface RankedAnchor {
  anchor: TaxonomyNode;
  /** The probability that it is a right parent, if the query is new and belongs in the graph. */
  confidence: number;
}

/** Best first, by the mean of the members' probabilities. Those that missed the shortlist follow, with none. */
export function scoreParents(members: readonly Member[], candidates: Candidates): RankedAnchor[] {
  const { anchors, features, networkScores, rest } = candidates;
  if (anchors.length === 0) return [];
  const inputs = features.length > 0 ? inputsOf(features, features.length / anchors.length) : features;
  const confidences = new Float32Array(anchors.length);
  for (const { reranker, networkWeight, calibration } of members) {
    const logits = addInto(reranker?.score(inputs) ?? new Float32Array(anchors.length), networkScores, networkWeight);
    const probabilities = softmax(logits).map((probability) => calibrated(probability, calibration));
    addInto(confidences, probabilities, 1 / members.length);
  }
  return [
    ...topIndices(confidences, anchors.length).map((row) => ({ anchor: anchors[row], confidence: confidences[row] })),
    ...rest.map((anchor) => ({ anchor, confidence: 0 })),
  ];
}
