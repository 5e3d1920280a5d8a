import { mean } from "../../common/collections.js";
import type { Figures } from "../trained-model.js";
import type { Random } from "../random.js";
import type { ConceptData } from "./taxonomy.js";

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

export function rankingFigures(ranks: readonly number[]): Figures {
  return {
    examples: ranks.length,
    hit1: mean(ranks.map((rank) => Number(rank === 1))),
    hit5: mean(ranks.map((rank) => Number(rank <= 5))),
    mrr: mean(ranks.map((rank) => 1 / rank)),
  };
}
