// A query and one concept of its shortlist, with all that the features read of the two.
import { append, range, sum, unique } from "../../../common/collections.js";
import { areSynonyms } from "../../language/wordnet.js";
import { addInto, dot, normalise, topIndices } from "../../vectors.js";
import { isSameSpelling, type Slip, slipBetween } from "../spelling/spelling.js";
import type { TaxonomyNode } from "../taxonomy/taxonomy.js";
import type { Name, Word } from "../taxonomy/terms.js";
import type { Comparison } from "./comparison.js";
import type { IndexedName } from "./concept-index.js";
import type { Neighbourhood } from "./shortlist.js";

/** Of an anchor's children, this many stand for the rest, beside those that resemble the query. */
const SAMPLED_CHILDREN = 8;
const MAX_SIBLINGS = 12;
const MAX_DEPTH = 8;
const ANALOGIES = 12;
/** How much of a child's difference from another their parents share. */
const SHARED_DIFFERENCE = 0.5;

/** What is the same for all of a query's pairs. */
export interface Surroundings extends Neighbourhood {
  term: Comparison;
  /** By word of the query: its share of their rarity. */
  weights: number[];
  /** The direction of the neighbours' parents, moved as the query differs from the neighbours. */
  byAnalogy: Float32Array;
  nearChildren: Map<TaxonomyNode, TaxonomyNode[]>;
  /** With the closest of the terms that people dismissed. */
  dismissedCosine: number;
}

export interface Pair {
  term: Comparison;
  around: Surroundings;
  anchor: TaxonomyNode;
  /** Its name that is most like the query, and how they compare. */
  name: Name;
  gramCosine: number;
  isSame: boolean;
  slip?: Slip;
  /** For each word of the query: its likeness to the closest word of that name. And the other way round. */
  termInName: number[];
  nameInTerm: number[];
  /** For each word of the query: the same, also among the labels above the anchor. */
  termInPath: number[];
  /** The word of each that the other has least of, if they differ. */
  odd: { own?: Word; other?: Word };
  childCount: number;
  /** Some of the anchor's children, evenly spread. */
  sample: TaxonomyNode[];
  /** The sample, and the children among the query's neighbours. */
  children: TaxonomyNode[];
  /** Some of the other children of its likeliest parent. */
  siblings: TaxonomyNode[];
  /** From the anchor's likeliest parent up to a root. */
  path: TaxonomyNode[];
}

export function surroundingsOf(
  term: Comparison,
  near: Neighbourhood,
  dismissed: readonly Float32Array[],
): Surroundings {
  const { view, name, words } = term;
  const nearChildren = new Map<TaxonomyNode, TaxonomyNode[]>();
  for (const node of near.neighbours) for (const parent of view.parentsOf(node)) append(nearChildren, parent, node);
  const byAnalogy = new Float32Array(name.strong.length);
  for (const [node, vote] of [...near.votes[0]].slice(0, ANALOGIES)) {
    for (const parent of view.parentsOf(node).slice(0, 1)) {
      addInto(byAnalogy, parent.strong.label, vote);
      addInto(byAnalogy, name.strong, SHARED_DIFFERENCE * vote);
      addInto(byAnalogy, node.strong.label, -SHARED_DIFFERENCE * vote);
    }
  }
  const rarities = name.stems.map((stem) => words.rarity(stem));
  return {
    ...near,
    term,
    weights: rarities.map((rarity) => rarity / (sum(rarities) || 1)),
    byAnalogy: normalise(byAnalogy),
    nearChildren,
    dismissedCosine: dismissed.reduce((closest, vector) => Math.max(closest, dot(vector, name.strong)), 0),
  };
}

export function pairOf(around: Surroundings, anchor: TaxonomyNode): Pair {
  const { term } = around;
  const { spelling } = term.name;
  const { name, slot } = closestName(term, anchor);
  const visible = term.view.childrenOf(anchor);
  const stride = Math.ceil(visible.length / SAMPLED_CHILDREN) || 1;
  const sample = range(Math.ceil(visible.length / stride)).map((place) => visible[place * stride]);
  const near = around.nearChildren.get(anchor)?.slice(0, SAMPLED_CHILDREN) ?? [];
  const children = stride > 1 ? unique([...sample, ...near]) : sample;
  const path = likeliestPathAbove(anchor, term);
  const isSame = isSameSpelling(spelling, name.spelling);
  const termInName = alignTo(term, [name]);
  const nameInTerm = name.words.map((word) => Math.max(...term.likenessesTo(word)));
  const odd = { own: oddWord(term.name, termInName), other: oddWord(name, nameInTerm) };
  return {
    term,
    around,
    anchor,
    name,
    gramCosine: isSame ? 1 : term.gramsAt(slot),
    isSame,
    slip: isSame || isOtherWord(term, odd) ? undefined : slipBetween(spelling.letters, name.spelling.letters),
    termInName,
    nameInTerm,
    odd,
    termInPath: alignTo(term, path.map(labelOf), termInName),
    childCount: visible.length,
    sample,
    children,
    siblings: (path.length > 0 ? term.view.childrenOf(path[0]) : [])
      .slice(0, MAX_SIBLINGS)
      .filter((node) => node !== anchor),
    path,
  };
}

export const labelOf = ({ names }: TaxonomyNode): Name => names[0];

function closestName(term: Comparison, anchor: TaxonomyNode): IndexedName {
  const names = term.index.namesOf(anchor);
  if (names.length === 1) return names[0];
  const likenesses = names.map(({ name, slot }) =>
    isSameSpelling(term.name.spelling, name.spelling) ? 3 : dot(term.name.strong, name.strong) + term.gramsAt(slot) / 2,
  );
  return names[topIndices(likenesses, 1)[0]];
}

/** "Flea bombs" are no slip for "flea combs": the word that differs is in use, and means something else. */
export function isOtherWord({ words }: Comparison, { own, other }: Pair["odd"]): boolean {
  if (!own || !other || areSynonyms(own.senses, other.senses)) return false;
  return own.senses.length > 0 || words.count(own.stem) > 0;
}

function oddWord({ words }: Name, likenesses: number[]): Word | undefined {
  const least = Math.min(...likenesses);
  return least < 1 ? words[likenesses.indexOf(least)] : undefined;
}

function alignTo(term: Comparison, names: readonly Name[], atLeast?: readonly number[]): number[] {
  const closest = atLeast?.slice() ?? term.name.words.map(() => 0);
  for (const { words } of names) {
    for (const word of words)
      term.likenessesTo(word).forEach((likeness, place) => (closest[place] = Math.max(closest[place], likeness)));
  }
  return closest;
}

/** Of several parents, it takes the one most like the query. */
function likeliestPathAbove(anchor: TaxonomyNode, { view, label }: Comparison): TaxonomyNode[] {
  const path: TaxonomyNode[] = [];
  for (let parents = view.parentsOf(anchor); parents.length > 0 && path.length < MAX_DEPTH;) {
    const likeliest = parents.reduce((best, parent) => (label(parent) > label(best) ? parent : best));
    path.push(likeliest);
    parents = view.parentsOf(likeliest);
  }
  return path;
}
