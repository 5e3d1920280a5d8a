// What a round of answers says about each source concept's neighbours: where its parents, children and siblings went.
import { mean, sum } from "../../common/collections.js";
import { mapInTurns } from "../../processes/turns.js";
import type { TaxonomyNode } from "../parents/taxonomy/taxonomy.js";
import type { Side } from "./side.js";

/** Less than this is forgotten, which keeps every spread short. */
export const NEGLIGIBLE = 0.01;

/** Probability by target. */
export type Spread = ReadonlyMap<TaxonomyNode, number>;

export interface Belief {
  /** That the target is the concept's counterpart, by any relation, and that it is an equivalent one. */
  any: Spread;
  same: Spread;
}

export const NO_BELIEF: Belief = { any: new Map(), same: new Map() };

export class Consensus {
  /** By slot of the source: the equivalent of the nearest concept, at or above it, that has one. */
  readonly inherited: Spread[] = [];
  /** By slot of the source: where its children go, and where all of its branch does. */
  readonly ofChildren: Spread[] = [];
  readonly ofBranch: Spread[] = [];
  /** By slot of the target: how many concepts are expected to be its equivalents. */
  readonly claims: Float32Array;
  /** How the two taxonomies compare as wholes. */
  overall: number[] = [];

  private constructor(
    readonly beliefs: readonly Belief[],
    target: Side,
  ) {
    this.claims = new Float32Array(target.taxonomy.size);
  }

  /** `beliefs` are by slot of the source. */
  static async of(beliefs: readonly Belief[], source: Side, target: Side): Promise<Consensus> {
    const consensus = new Consensus(beliefs, target);
    const { inherited, ofChildren, ofBranch, claims } = consensus;
    await mapInTurns(source.topDown, ({ slot, parents }) => {
      const { same } = beliefs[slot];
      for (const [node, probability] of same) claims[node.slot] += probability;
      const above = average(parents.map((parent) => inherited[parent.slot]));
      inherited[slot] = same.size > 0 ? mix([same, above], [1, 1 - sum(same.values())]) : above;
    });
    await mapInTurns(source.topDown.toReversed(), ({ slot, children }) => {
      const { any } = beliefs[slot];
      ofChildren[slot] = average(children.map((child) => beliefs[child.slot].any));
      const below = average(children.map((child) => ofBranch[child.slot]));
      ofBranch[slot] = children.length > 0 ? mix([any, below], [0.3, 0.7]) : any;
    });
    consensus.overall = overallOf(beliefs, source);
    return consensus;
  }
}

export function average(spreads: readonly Spread[]): Spread {
  if (spreads.length <= 1) return spreads[0] ?? NO_BELIEF.any;
  return mix(
    spreads,
    spreads.map(() => 1 / spreads.length),
  );
}

export function mix(spreads: readonly Spread[], weights: readonly number[]): Spread {
  const mixed = new Map<TaxonomyNode, number>();
  spreads.forEach((spread, place) => {
    for (const [node, probability] of spread) mixed.set(node, (mixed.get(node) ?? 0) + weights[place] * probability);
  });
  for (const [node, probability] of mixed) if (probability < NEGLIGIBLE) mixed.delete(node);
  return mixed;
}

/**
 * Two editions of one taxonomy keep their edges, and two that were made apart do not. So these say how far a
 * parent's match is to be trusted.
 */
function overallOf(beliefs: readonly Belief[], { topDown }: Side): number[] {
  let [edges, kept] = [0, 0];
  for (const { slot, parents } of topDown) {
    for (const parent of parents) {
      const above = beliefs[parent.slot].same;
      for (const [node, probability] of beliefs[slot].same) {
        edges += probability * sum(above.values());
        kept += probability * sum(node.parents.map((one) => above.get(one) ?? 0));
      }
    }
  }
  const shareOf = (nodes: readonly TaxonomyNode[], sort: keyof Belief): number =>
    mean(nodes.map(({ slot }) => sum(beliefs[slot][sort].values())));
  const leaves = topDown.filter(({ children }) => children.length === 0);
  // A few edges show little.
  return [(kept + 1) / (edges + 3), shareOf(topDown, "same"), shareOf(leaves, "same"), shareOf(topDown, "any")];
}
