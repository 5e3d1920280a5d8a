// The anchors worth reranking. A parent tends to resemble the query, to have children that do, or to be named in it.
import { sum } from "../../../common/collections.js";
import type { Comparison } from "./signals.js";
import type { TaxonomyNode } from "../taxonomy/taxonomy.js";

export const SHORTLIST = 48;
const VOTERS = 100;
const VOTE_TEMPERATURE = 0.06;
const MAX_QUOTED = 10;
const GENERATIONS = 3;

/** By generation, from the neighbours themselves up to their great-grandparents: each concept's share of the votes. */
export type Votes = Map<TaxonomyNode, number>[];

export function votesOf({ neighbours, overall, view }: Comparison): Votes {
  const voters = neighbours.slice(0, VOTERS);
  const weights = voters.map((node) => Math.exp((overall(node) - overall(voters[0])) / VOTE_TEMPERATURE));
  const total = sum(weights);
  const votes: Votes = [new Map(voters.map((node, index) => [node, weights[index] / total]))];
  for (let generation = 0; generation < GENERATIONS; generation++) {
    const above = new Map<TaxonomyNode, number>();
    for (const [node, vote] of votes[generation])
      for (const parent of view.parentsOf(node)) above.set(parent, (above.get(parent) ?? 0) + vote);
    votes.push(above);
  }
  return votes;
}

/** Likeliest first, and longer than the shortlist. */
export function likelyAnchors(comparison: Comparison, votes: Votes): TaxonomyNode[] {
  const { neighbours, quoted, biggest, overall, view } = comparison;
  const promise = (node: TaxonomyNode): number => {
    const [own, fromChildren, fromGrandchildren] = votes.map((generation) => generation.get(node) ?? 0);
    const childCount = view.childrenOf(node).length;
    const vote = own * (childCount > 0 ? 0.5 : 0.1) + fromChildren + 0.2 * fromGrandchildren;
    return Math.log(vote + 1e-4) + 6 * overall(node) + 0.3 * Math.log1p(childCount);
  };
  const voted = [...new Set([...votes.flatMap((generation) => [...generation.keys()]), ...neighbours])]
    .map((node) => ({ node, promise: promise(node) }))
    .sort((a, b) => b.promise - a.promise);
  const named = quoted.toSorted((a, b) => overall(b) - overall(a)).slice(0, MAX_QUOTED);
  const ranked = voted.map(({ node }) => node);
  const sure = SHORTLIST - named.length - biggest.length;
  return [...new Set([...named, ...ranked.slice(0, sure), ...biggest, ...ranked.slice(sure)])];
}
