// A query's shortlist, as the matcher reads it. Training, calibration, evaluation and serving all come here.
import { unique } from "../../../common/collections.js";
import { topIndices } from "../../vectors.js";
import type { Query } from "../taxonomy/query.js";
import type { TaxonomyNode } from "../taxonomy/taxonomy.js";
import { NEW_TERM_SHARES } from "./causes.js";
import { Comparison } from "./comparison.js";
import type { ConceptIndex } from "./concept-index.js";
import { describe, type Description } from "./features.js";
import { causesOf, probabilitiesOf } from "./matcher.js";
import { surroundingsOf } from "./pair.js";
import { neighbourhoodOf, SHORTLIST } from "./shortlist.js";

export interface Candidates extends Description {
  anchors: TaxonomyNode[];
}

export interface RankedAnchor {
  anchor: TaxonomyNode;
  /** The probability that it is a right parent, if the query is new and belongs in the graph. */
  confidence: number;
}

/** `dismissed` are the vectors of the terms that people found foreign. */
export function candidatesFor(
  query: Query,
  index: ConceptIndex,
  dismissed: readonly Float32Array[] = [],
  length = SHORTLIST,
): Candidates {
  const { forced = [], within } = query;
  const comparison = new Comparison(query, index);
  const near = neighbourhoodOf(comparison);
  // A branch's anchors compete with the whole graph's. Alone, the best of them would look sure whatever the term.
  const inBranch = within ? neighbourhoodOf(comparison, within).likely : [];
  const anchors = unique([...unique([...forced, ...near.likely]).slice(0, length), ...inBranch.slice(0, length)]);
  return { anchors, ...describe(surroundingsOf(comparison, near, dismissed), anchors) };
}

/** Surest first. */
export function rankedParents(candidates: Candidates, logits: Float32Array, shares = NEW_TERM_SHARES): RankedAnchor[] {
  const { anchors } = candidates;
  const confidences = probabilitiesOf(logits, causesOf(candidates), shares).slice(anchors.length, 2 * anchors.length);
  return topIndices(confidences, anchors.length).map((row) => ({ anchor: anchors[row], confidence: confidences[row] }));
}
