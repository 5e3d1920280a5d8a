import { mean, memoised, reachable, unique } from "../../common/collections.js";
import type { Figures } from "../trained-model.js";
import type { Random } from "../random.js";
import { type Answer, calibrationError } from "../probability/calibration.js";
import type { RankedAnchor } from "./matcher/candidates.js";
import type { ConceptData, TaxonomyNode } from "./taxonomy/taxonomy.js";

export function leavesOf<T extends ConceptData>(concepts: readonly T[]): T[] {
  const parentIds = new Set(concepts.flatMap((concept) => concept.parentIds));
  return concepts.filter((concept) => concept.parentIds.length > 0 && !parentIds.has(concept.id));
}

/** Takes a share of the leaves out, to be placed again. */
export function holdOutLeaves<T extends ConceptData>(
  concepts: readonly T[],
  { share, most }: { share: number; most: number },
  random: Random,
): { kept: T[]; heldOut: T[] } {
  const leaves = leavesOf(concepts);
  const heldOut = new Set(random.sample(leaves, Math.min(most, Math.ceil(share * leaves.length))));
  return { kept: concepts.filter((concept) => !heldOut.has(concept)), heldOut: [...heldOut] };
}

/** The rank of the best right answer, from 1. Ties count against it. */
export function rankOf(scores: Float32Array, right: readonly number[]): number {
  const best = Math.max(...right.map((index) => scores[index]));
  let rank = 1;
  for (let index = 0; index < scores.length; index++) if (scores[index] >= best && !right.includes(index)) rank++;
  return rank;
}

/** How one held-out leaf was placed. */
export interface Placement {
  parents: readonly TaxonomyNode[];
  first: TaxonomyNode;
  /** Of the best right parent. */
  rank: number;
  confidence: number;
}

export function placementOf(ranking: readonly RankedAnchor[], parents: readonly TaxonomyNode[]): Placement {
  const place = ranking.findIndex(({ anchor }) => parents.includes(anchor));
  const rank = place < 0 ? Infinity : place + 1;
  return { parents, first: ranking[0].anchor, rank, confidence: ranking[0].confidence };
}

export function answersOf(placements: readonly Placement[]): Answer[] {
  return placements.map(({ confidence, rank }) => ({ confidence, isRight: rank === 1 }));
}

export function placementFigures(placements: readonly Placement[]): Figures {
  const depthOf = memoised(depth);
  const selfAndAncestors = (node: TaxonomyNode): Set<TaxonomyNode> => reachable([node], ({ parents }) => parents);
  /** Wu and Palmer's similarity: 1 for the same concept, and less the higher up their paths part. */
  const wuPalmer = (a: TaxonomyNode, b: TaxonomyNode): number => {
    const above = selfAndAncestors(b);
    const lowestShared = [...selfAndAncestors(a)].find((node) => above.has(node));
    return lowestShared ? Math.min(1, (2 * depthOf(lowestShared)) / (depthOf(a) + depthOf(b))) : 0;
  };
  const average = (measure: (placement: Placement) => number | boolean): number =>
    mean(placements.map((placement) => Number(measure(placement))));
  return {
    examples: placements.length,
    hit1: average(({ rank }) => rank === 1),
    hit5: average(({ rank }) => rank <= 5),
    mrr: average(({ rank }) => 1 / rank),
    wuPalmer: average(({ first, parents }) => Math.max(...parents.map((parent) => wuPalmer(first, parent)))),
    calibrationError: calibrationError(answersOf(placements)),
  };
}

/** Along the shortest path. A root has depth 1. */
function depth(node: TaxonomyNode): number {
  let levels = 1;
  let level = [node];
  while (level.every(({ parents }) => parents.length > 0)) {
    level = unique(level.flatMap(({ parents }) => parents));
    levels++;
  }
  return levels;
}
