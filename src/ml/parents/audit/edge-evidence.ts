// What speaks for and against an edge. The ranker says where a concept belongs without seeing where it is, so the same
// ranking also judges the edges that a mistake would have given it.
import { sum, unique } from "../../../common/collections.js";
import type { ByCause } from "../../probability/shares.js";
import type { Random } from "../../random.js";
import type { RankedAnchor } from "../matcher/candidates.js";
import { selfAndDescendants, type TaxonomyNode } from "../taxonomy/taxonomy.js";
import { modifies } from "./modifies.js";

/** A concept is put under a sibling of its right parent, a level above or below that, or anywhere at all. */
export const MISTAKES = ["nextDoor", "wrongLevel", "anywhere"] as const;
export type Mistake = (typeof MISTAKES)[number];

/** The share of edges that each cause is assumed to explain, before a graph is looked at. Most edges are right. */
export const USUAL_SHARES: ByCause<Mistake | "right"> = {
  right: 0.96,
  nextDoor: 0.015,
  wrongLevel: 0.005,
  anywhere: 0.02,
};

const MAX_DESTINATIONS = 3;
/** Below this share of an even chance, the ranker's probabilities say no more. */
const FLOOR = 0.001;

export interface ConceptEvidence {
  childId: number;
  edges: {
    parentId: number;
    features: number[];
    /** Where it belongs if this edge is a mistake, likeliest first. */
    destinations: { parentId: number; probability: number }[];
  }[];
  /** The ranker's likeliest parents, if any were asked for. It does not see which are the present ones. */
  likeliest: { conceptId: number; confidence: number }[];
  /** The features of edges that were made up, to learn what each mistake looks like. */
  madeUp: Partial<Record<Mistake, number[]>>;
}

export type WrongParents = (readonly [Mistake, TaxonomyNode])[];

export const isInner = ({ children }: TaxonomyNode): boolean => children.length > 0;
const innerSiblings = ({ parents }: TaxonomyNode): TaxonomyNode[] =>
  unique(parents.flatMap(({ children }) => children)).filter(isInner);
const aboveAndBelow = ({ parents, children }: TaxonomyNode): TaxonomyNode[] => [
  ...parents,
  ...children.filter(isInner),
];

/** For each mistake that could befall the concept, a parent that it might get. `inner` are the concepts with children. */
export function wrongParents(child: TaxonomyNode, inner: readonly TaxonomyNode[], random: Random): WrongParents {
  const below = selfAndDescendants(child);
  const [parent] = child.parents;
  const places = {
    nextDoor: innerSiblings(parent),
    wrongLevel: aboveAndBelow(parent),
    anywhere: [inner[random.below(inner.length)]],
  };
  return MISTAKES.flatMap((mistake) => {
    const wrong = places[mistake].filter((node) => !below.has(node) && !child.parents.includes(node));
    return random.sample(wrong, 1).map((node) => [mistake, node] as const);
  });
}

/** The ranking must hold the concept's parents, and the wrong ones. */
export function conceptEvidence(
  child: TaxonomyNode,
  { ranking, wrong, innerCount }: { ranking: readonly RankedAnchor[]; wrong: WrongParents; innerCount: number },
  likeliestCount = 0,
): ConceptEvidence {
  // That a concept could go deeper, under a leaf, does not make its parent wrong.
  const underLeaves = sum(ranking.map(({ anchor, confidence }) => (isInner(anchor) ? 0 : confidence)));
  const scored = ranking
    .filter(({ anchor, confidence }) => isInner(anchor) && confidence > 0)
    .map(({ anchor, confidence }) => ({ anchor, confidence: confidence / (1 - underLeaves + Number.EPSILON) }));

  /** By Bayes' rule: the chance that each other anchor is the right parent, and that a mistake then led to `parent`. */
  function origins(parent: TaxonomyNode, parents: readonly TaxonomyNode[]): (ByCause<Mistake> & RankedAnchor)[] {
    const siblingCount = Math.max(1, innerSiblings(parent).length);
    return scored
      .filter(({ anchor }) => !parents.includes(anchor))
      .map(({ anchor, confidence }) => {
        const isNextDoor = anchor.parents.some((above) => parent.parents.includes(above));
        const isAboveOrBelow = anchor.parents.includes(parent) || parent.parents.includes(anchor);
        return {
          anchor,
          confidence,
          nextDoor: isNextDoor ? confidence / siblingCount : 0,
          wrongLevel: isAboveOrBelow ? confidence / Math.max(1, aboveAndBelow(anchor).length) : 0,
          anywhere: confidence / innerCount,
        };
      });
  }

  function featuresOf(parent: TaxonomyNode, parents: readonly TaxonomyNode[]): number[] {
    const overEvenChance = (probability: number): number => Math.log(FLOOR + probability * innerCount);
    const others = origins(parent, parents);
    const asParent = overEvenChance(scored.find(({ anchor }) => anchor === parent)?.confidence ?? 0);
    // The ranker learnt from leaves, and is less to be trusted on a concept with children.
    const hasChildren = Number(isInner(child));
    return [
      1, // for the intercept
      asParent,
      overEvenChance(sum(others.map(({ nextDoor }) => nextDoor))),
      overEvenChance(sum(others.map(({ wrongLevel }) => wrongLevel))),
      hasChildren,
      hasChildren * asParent,
      Math.log1p(parent.children.filter((other) => other !== child).length),
    ];
  }

  function destinationsFrom(parent: TaxonomyNode): ConceptEvidence["edges"][number]["destinations"] {
    const weightOf = (origin: ByCause<Mistake>): number =>
      sum(MISTAKES.map((mistake) => USUAL_SHARES[mistake] * origin[mistake]));
    const others = origins(parent, child.parents);
    const unranked = Math.max(0, 1 - sum(scored.map(({ confidence }) => confidence)));
    const total = sum(others.map(weightOf)) + weightOf({ nextDoor: 0, wrongLevel: 0, anywhere: unranked / innerCount });
    return others
      .filter(({ anchor }) => !modifies(child.label, anchor.label))
      .map((origin) => ({ parentId: origin.anchor.id, probability: weightOf(origin) / total }))
      .sort((a, b) => b.probability - a.probability)
      .slice(0, MAX_DESTINATIONS);
  }

  return {
    childId: child.id,
    edges: child.parents.map((parent) => ({
      parentId: parent.id,
      features: featuresOf(parent, child.parents),
      destinations: destinationsFrom(parent),
    })),
    likeliest: scored
      .toSorted((a, b) => b.confidence - a.confidence)
      .slice(0, likeliestCount)
      .map(({ anchor, confidence }) => ({ conceptId: anchor.id, confidence })),
    madeUp: Object.fromEntries(wrong.map(([mistake, parent]) => [mistake, featuresOf(parent, [parent])])),
  };
}
