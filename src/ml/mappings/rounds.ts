// The mapper answers in rounds. Each round's network reads a concept beside its shortlist of targets, and sees where
// the round before put the concept's parents, children and siblings.
//
// A concept's options are, in order: each of RELATIONS to each target, then no counterpart, and one that the shortlist missed.
import { chunks, range } from "../../common/collections.js";
import { mapInTurns } from "../../processes/turns.js";
import type { TaxonomyNode } from "../parents/taxonomy/taxonomy.js";
import { type Scaling, ShortlistNetwork } from "../probability/shortlist-network.js";
import { softmax } from "../vectors.js";
import { type Belief, type Consensus, NEGLIGIBLE } from "./consensus.js";
import type { Pairing } from "./pairing.js";
import { isEquivalence, type Relation, RELATIONS } from "./relations.js";

export const UNLISTED = ["none", "missed"] as const;
const CONCEPTS_PER_TURN = 32;

export class RoundNetwork extends ShortlistNetwork {
  constructor(scaling: Scaling, width: number, seed = 0) {
    super(scaling, { width, relations: RELATIONS.length, unlisted: UNLISTED.length }, seed);
  }
}

export interface Verdict {
  targets: TaxonomyNode[];
  /** By option. */
  probabilities: Float32Array;
}

export const optionOf = (relation: Relation, row: number, targets: readonly unknown[]): number =>
  RELATIONS.indexOf(relation) * targets.length + row;

export const unlistedOption = (name: (typeof UNLISTED)[number], targets: readonly unknown[]): number =>
  RELATIONS.length * targets.length + UNLISTED.indexOf(name);

/** What `read` makes of the round's verdict on each of the concepts. */
export async function playRound<Result>(
  network: RoundNetwork,
  { pairing, consensus }: { pairing: Pairing; consensus: Consensus },
  concepts: readonly TaxonomyNode[],
  read: (verdict: Verdict, concept: TaxonomyNode) => Result,
): Promise<Result[]> {
  const turns = await mapInTurns(chunks(concepts, CONCEPTS_PER_TURN), (some) => {
    const shortlists = some.map((own) => pairing.shortlistOf(own, consensus));
    return network
      .logits(shortlists)
      .map((logits, place) =>
        read({ targets: shortlists[place].targets, probabilities: softmax(logits) }, some[place]),
      );
  });
  return turns.flat();
}

export function beliefOf({ targets, probabilities }: Verdict): Belief {
  const spreadOf = (relations: readonly Relation[]): Map<TaxonomyNode, number> => {
    const spread = new Map<TaxonomyNode, number>();
    for (const row of range(targets.length)) {
      const share = relations.reduce((all, relation) => all + probabilities[optionOf(relation, row, targets)], 0);
      if (share >= NEGLIGIBLE) spread.set(targets[row], share);
    }
    return spread;
  };
  return { any: spreadOf(RELATIONS), same: spreadOf(RELATIONS.filter(isEquivalence)) };
}
