// The anchors worth reranking. A parent tends to resemble the query, to have children that do, or to be named in it.
import { sum } from "../../../common/collections.js";
import type { Comparison } from "./signals.js";
import type { TaxonomyNode } from "../taxonomy/taxonomy.js";

export const SHORTLIST = 48;
/** The query's closest neighbours vote, for themselves and for their ancestors. */
const VOTERS = 100;
const VOTE_TEMPERATURE = 0.06;
const MAX_QUOTED = 10;
const GENERATIONS = 3;
/** What a vote counts for, by who cast it. A neighbour's parent is a likelier parent than the neighbour itself. */
const VOTE_WEIGHTS = { ownIfInner: 0.5, ownIfLeaf: 0.1, grandchildren: 0.2 };
/** Keeps the logarithm finite for a concept with no votes. */
const LEAST_VOTE = 1e-4;
/** Beside the logarithm of the votes. */
const LIKENESS_WEIGHT = 6;
const CHILD_COUNT_WEIGHT = 0.3;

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
    const ownWeight = childCount > 0 ? VOTE_WEIGHTS.ownIfInner : VOTE_WEIGHTS.ownIfLeaf;
    const vote = own * ownWeight + fromChildren + VOTE_WEIGHTS.grandchildren * fromGrandchildren;
    return Math.log(vote + LEAST_VOTE) + LIKENESS_WEIGHT * overall(node) + CHILD_COUNT_WEIGHT * Math.log1p(childCount);
  };
  const voted = [...new Set([...votes.flatMap((generation) => [...generation.keys()]), ...neighbours])]
    .map((node) => ({ node, promise: promise(node) }))
    .sort((a, b) => b.promise - a.promise);
  const named = quoted.toSorted((a, b) => overall(b) - overall(a)).slice(0, MAX_QUOTED);
  const ranked = voted.map(({ node }) => node);
  // The named and the biggest make the shortlist whatever their votes.
  const placesLeft = SHORTLIST - named.length - biggest.length;
  return [...new Set([...named, ...ranked.slice(0, placesLeft), ...biggest, ...ranked.slice(placesLeft)])];
}
