// The concepts worth scoring for a query. They resemble it, have children that do, or are named in it.
import { range, sum, unique } from "../../../common/collections.js";
import type { TaxonomyNode } from "../taxonomy/taxonomy.js";
import type { Comparison } from "./comparison.js";
import { gramsOf, type IndexedName, keyOfInitials, keyOfReading, keysOfSpelling } from "./concept-index.js";

export const SHORTLIST = 32;
const NEIGHBOURS = { byMeaning: 28, byWords: 16, bySpelling: 2 };
/** Of the concepts that share a name or a sense, only this many are taken for a mention of it. */
const MAX_NAMESAKES = 4;
/** The places on the shortlist for those that are spelt like the query, named in it, or above it in WordNet. */
const RESERVED = { spelt: 4, named: 6, above: 4 };
const LONGEST_NAME = 5;
const VOTE_TEMPERATURE = 0.06;
const GENERATIONS = 3;
/** What a vote counts for, from the neighbours themselves up to their great-grandparents. */
const VOTE_WEIGHTS = [0.7, 1, 0.3, 0.05];
/** Keeps the logarithm finite for a concept with no votes. */
const LEAST_VOTE = 1e-4;
/** Beside the logarithm of the votes. */
const LIKENESS_WEIGHT = 4;
const CHILD_COUNT_WEIGHT = 0.4;

export interface Neighbourhood {
  /** Most alike first. */
  neighbours: TaxonomyNode[];
  /** The neighbours vote for themselves and their ancestors. By generation: each concept's share of the votes. */
  votes: Map<TaxonomyNode, number>[];
  /** Likeliest first, and longer than the shortlist. */
  likely: TaxonomyNode[];
}

/** With `within`, it is looked for among those concepts only. */
export function neighbourhoodOf(comparison: Comparison, within?: ReadonlySet<TaxonomyNode>): Neighbourhood {
  const { index, view, name, query, words, grams, label, text, quick, wording } = comparison;
  const { nodes } = index.taxonomy;
  const allows = (node?: TaxonomyNode): boolean => node !== undefined && view.has(node) && (within?.has(node) ?? true);
  const allowsName = (slot: number): boolean => allows(index.names[slot]?.node);
  const ownerOf = (slot: number): TaxonomyNode => (index.names[slot] as IndexedName).node;
  const find = (key: string | number): TaxonomyNode[] =>
    unique(index.find(key).map(({ node }) => node))
      .filter(allows)
      .slice(0, MAX_NAMESAKES);
  const overall = (node: TaxonomyNode): number =>
    0.3 * (label(node) + text(node)) + 0.2 * (quick(node) + wording(node));
  const best = (some: TaxonomyNode[], count: number, score = overall): TaxonomyNode[] =>
    unique(some)
      .map((node) => ({ node, score: score(node) }))
      .sort((a, b) => b.score - a.score)
      .slice(0, count)
      .map(({ node }) => node);

  const byMeaning = unique([query.strong.label, query.strong.text]).flatMap((vector) =>
    index.nearest(vector, NEIGHBOURS.byMeaning, allows),
  );
  const byWords = words.sharing(unique(name.stems), NEIGHBOURS.byWords, (slot) => allows(nodes[slot]));
  const spelt = [
    ...[...keysOfSpelling(name.spelling), keyOfInitials(name.spelling.letters)].flatMap(find),
    ...grams.sharing(gramsOf(name), NEIGHBOURS.bySpelling, allowsName).map(ownerOf),
  ];
  const named = [name.stems, comparison.definition].flatMap(runsOf).flatMap((run) => find(keyOfReading(run)));
  const above = [...comparison.senses.keys()].flatMap(find);
  const reserved = [
    ...unique(spelt).slice(0, RESERVED.spelt),
    ...best(named, RESERVED.named),
    ...best(above, RESERVED.above),
  ];

  const neighbours = best([...byMeaning, ...byWords.map((slot) => nodes[slot]), ...reserved], Infinity);
  const weights = neighbours.map((node) => Math.exp((overall(node) - overall(neighbours[0])) / VOTE_TEMPERATURE));
  const total = sum(weights);
  const votes = [new Map(neighbours.map((node, place) => [node, weights[place] / total]))];
  for (const generation of range(GENERATIONS)) {
    const ofParents = new Map<TaxonomyNode, number>();
    for (const [node, vote] of votes[generation])
      for (const parent of view.parentsOf(node)) ofParents.set(parent, (ofParents.get(parent) ?? 0) + vote);
    votes.push(ofParents);
  }
  const promise = (node: TaxonomyNode): number =>
    Math.log(
      votes.reduce((all, some, generation) => all + VOTE_WEIGHTS[generation] * (some.get(node) ?? 0), LEAST_VOTE),
    ) +
    LIKENESS_WEIGHT * label(node) +
    CHILD_COUNT_WEIGHT * Math.log1p(view.childrenOf(node).length);
  const voted = votes.flatMap((some) => [...some.keys()]).filter(allows);
  return { neighbours, votes, likely: unique([...reserved, ...best(voted, Infinity, promise)]) };
}

/** Every run of neighbouring words that could be a name. */
function runsOf(stems: readonly string[]): string[][] {
  return stems.flatMap((_, start) =>
    range(Math.min(LONGEST_NAME, stems.length - start)).map((more) => stems.slice(start, start + more + 1)),
  );
}
