// What the reranker sees of a query and one anchor. No key and no id is among it.
import { append, mean, range, sum, unique } from "../../../common/collections.js";
import { logShare } from "../../probability/log-share.js";
import { dot, topIndices } from "../../vectors.js";
import { type Analogies, analogiesOf } from "./analogies.js";
import type { Signal } from "../settings.js";
import type { Votes } from "./shortlist.js";
import type { Comparison, Likeness, Measure, Signals } from "./signals.js";
import type { TaxonomyNode } from "../taxonomy/taxonomy.js";
import { earliness, type Wording } from "../taxonomy/wording.js";

/** Of an anchor's children, this many stand for the rest, beside those that resemble the query. */
const SAMPLED_CHILDREN = 16;
const MAX_DEPTH = 12;
const BEST_CHILDREN = 3;
const MAX_COUSINS = 12;
/** Added to a number of children, so that a share of few is less sure, and a share of none is 0. */
const SHARE_SMOOTHING = 0.5;
/** In place of 1, so that a cosine of 1 causes no division by zero. */
const JUST_ABOVE_ONE = 1.01;

/** A query and an anchor. */
interface Pair extends Omit<Comparison, "neighbours" | "quoted" | "biggest" | "overall"> {
  signals: Signals;
  votes: Votes;
  analogies: Analogies;
  anchor: TaxonomyNode;
  anchorWording: Wording;
  parents: readonly TaxonomyNode[];
  childCount: number;
  /** Some of the anchor's children, evenly spread. */
  sample: TaxonomyNode[];
  sampleWordings: Wording[];
  /** The children among the query's neighbours. */
  near: TaxonomyNode[];
  /** The sample, and the first of the near children. */
  children: TaxonomyNode[];
  /** From the anchor's likeliest parent up to a root. */
  path: TaxonomyNode[];
}

type Features = Record<string, (pair: Pair) => number | boolean>;

const highest = (values: number[]): number => values.reduce((best, value) => Math.max(best, value), 0);
const meanOfBest = (values: number[]): number =>
  mean(values.length > BEST_CHILDREN ? topIndices(values, BEST_CHILDREN).map((index) => values[index]) : values);

/** The ways to sum up one likeness over the anchor's family. */
const OVER_FAMILY = {
  anchor: (like, { anchor }) => like(anchor),
  bestChild: (like, { children }) => highest(children.map(like)),
  bestChildren: (like, { children }) => meanOfBest(children.map(like)),
  children: (like, { sample }) => mean(sample.map(like)),
  bestParent: (like, { parents }) => highest(parents.map(like)),
} satisfies Record<string, (like: Measure, pair: Pair) => number>;

function likenessFeatures(name: Likeness, ways: (keyof typeof OVER_FAMILY)[]): Features {
  return Object.fromEntries(
    ways.map((way) => [`${name}.${way}`, (pair: Pair) => OVER_FAMILY[way](pair.likeness[name], pair)]),
  );
}

/** The share of some words, by rarity, that one of the wordings has in its label. */
function covered({ words }: Pair, stems: string[], by: Wording[]): number {
  const shared = stems.filter((stem) => by.some(({ label }) => label.includes(stem)));
  const weightOf = (some: string[]): number => sum(some.map((stem) => words.rarity(stem)));
  return weightOf(shared) / (weightOf(stems) || 1);
}

function shareOfChildren({ sampleWordings }: Pair, test: (child: Wording) => boolean): number {
  return sampleWordings.filter(test).length / (sampleWordings.length + SHARE_SMOOTHING);
}

/** Whether the query differs from the anchor as each child does: their correlation once the anchor is taken out of both. */
function partialCorrelations({ signals, anchor, likeness, sample }: Pair): number[] {
  const queryToAnchor = likeness.label(anchor);
  return sample.map((child) => {
    const childToAnchor = signals.kinship(anchor)(child);
    const spread = Math.sqrt((JUST_ABOVE_ONE - queryToAnchor ** 2) * (JUST_ABOVE_ONE - childToAnchor ** 2));
    return (likeness.label(child) - queryToAnchor * childToAnchor) / spread;
  });
}

const wordingsOf = ({ signals }: Pair, nodes: TaxonomyNode[]): Wording[] =>
  nodes.map((node) => signals.wordingOf(node));

const voteOf = ({ votes, anchor }: Pair, generation: number): number => votes[generation].get(anchor) ?? 0;

/**
 * Stored rerankers ask for these by name, so one that is removed needs a stand-in in retired-features.json. The divisors
 * bring the features to similar sizes, and the stored weights assume them.
 */
const SIGNALS: Record<Signal, Features> = {
  LEXICAL: {
    ...likenessFeatures("grams", ["bestChildren", "children"]),
    ...likenessFeatures("words", ["anchor", "bestChildren", "children", "bestParent"]),
    endsQuerysWord: ({ wording, anchorWording }) => wording.spaced.endsWith(anchorWording.spaced.slice(1)),
    startsQuery: ({ wording, anchorWording }) => wording.spaced.startsWith(anchorWording.spaced),
    holdsQuery: ({ wording, anchorWording }) => anchorWording.spaced.includes(wording.spaced),
    sameHead: ({ wording, anchorWording }) => wording.head === anchorWording.head,
    coveredByAnchor: (pair) => covered(pair, pair.wording.label, [pair.anchorWording]),
    coveredByPath: (pair) => covered(pair, pair.wording.label, [pair.anchorWording, ...wordingsOf(pair, pair.path)]),
    coveredByFamily: (pair) =>
      covered(pair, pair.wording.label, [pair.anchorWording, ...wordingsOf(pair, pair.children)]),
    childrenWithHead: (pair) => shareOfChildren(pair, (child) => child.head === pair.wording.head),
    childrenWithLongHead: (pair) => shareOfChildren(pair, (child) => child.longHead === pair.wording.longHead),
    childrenWithStart: (pair) => shareOfChildren(pair, (child) => child.label[0] === pair.wording.label[0]),
    childrenWithAnchorsHead: (pair) => shareOfChildren(pair, (child) => child.head === pair.anchorWording.head),
    childrenWithAnchorsStart: (pair) =>
      shareOfChildren(pair, (child) => child.label[0] === pair.anchorWording.label[0]),
    sameStart: ({ wording, anchorWording }) => wording.label[0] === anchorWording.label[0],
    childEndsQuery: (pair) =>
      wordingsOf(pair, pair.children).some((child) => pair.wording.spaced.endsWith(child.spaced)),
    extraWords: ({ wording, anchorWording }) => Math.tanh((wording.label.length - anchorWording.label.length) / 3),
    lengthLikeChildren: (pair) => shareOfChildren(pair, (child) => child.label.length === pair.wording.label.length),
    inDefinition: ({ wording, anchorWording }) => earliness(anchorWording.label, wording, wording.label.length),
  },
  STRUCTURE: {
    childCount: ({ childCount }) => Math.log1p(childCount) / 3,
    isLeaf: ({ childCount }) => childCount === 0,
    leafChildren: ({ sample, view }) =>
      sample.filter((child) => view.childrenOf(child).length === 0).length / (sample.length + SHARE_SMOOTHING),
    depth: ({ path }) => Math.log1p(path.length) / 2,
    parentCount: ({ parents }) => Math.log1p(parents.length),
  },
  NEIGHBOURS: {
    "votes.own": (pair) => voteOf(pair, 0),
    "logVotes.own": (pair) => logShare(voteOf(pair, 0)),
    "votes.children": (pair) => voteOf(pair, 1),
    "logVotes.grandchildren": (pair) => logShare(voteOf(pair, 2)),
    "votes.greatGrandchildren": (pair) => voteOf(pair, 3),
    nearShare: ({ near, childCount }) => near.length / (childCount + 1),
  },
  ANALOGY: {
    asParent: ({ asParent, anchor }) => asParent(anchor),
    membership: ({ membership, anchor }) => membership(anchor),
    rootOfMembership: ({ membership, anchor }) =>
      Math.sign(membership(anchor)) * Math.sqrt(Math.abs(membership(anchor))),
    membershipForSize: ({ membership, anchor, childCount, view }) =>
      Math.tanh((membership(anchor) * view.size) / 500 / Math.sqrt(childCount + 1)),
    likeNeighboursParents: ({ analogies, anchor }) => dot(analogies.parent, anchor.strong.label),
    byAnalogy: ({ analogies, anchor }) => dot(analogies.shifted, anchor.strong.label),
  },
  ENCODER: likenessFeatures("encoder", ["anchor", "bestChildren"]),
  STRONG_ENCODER: {
    ...likenessFeatures("text", ["anchor", "bestChild", "children"]),
    definedAsAnchor: ({ query, anchor }) => dot(query.strong.text, anchor.strong.label),
    anchorsDefinitionFits: ({ anchor }) => dot(anchor.strong.label, anchor.strong.text),
    centroid: ({ centroid, anchor }) => centroid(anchor),
    parentsCentroid: ({ centroid, path }) => (path.length > 0 ? centroid(path[0]) : 0),
    kinship: ({ signals, anchor, sample }) => mean(sample.map(signals.kinship(anchor))),
    cohesion: ({ signals, sample }) =>
      mean(sample.slice(1).map((child, index) => signals.kinship(child)(sample[index]))),
    unusualKinship: ({ signals, anchor, sample, likeness }) =>
      sample.length > 0 ? Math.abs(likeness.label(anchor) - mean(sample.map(signals.kinship(anchor)))) : 0,
    usualTwist: (pair) => mean(partialCorrelations(pair)),
    cousins: ({ likeness, path, view }) =>
      path.length > 0 ? mean(view.childrenOf(path[0]).slice(0, MAX_COUSINS).map(likeness.label)) : 0,
  },
};

const FEATURES = Object.assign({}, ...Object.values(SIGNALS)) as Features;

export function featureNames(signals: readonly Signal[]): string[] {
  return signals.flatMap((signal) => Object.keys(SIGNALS[signal]));
}

/** From the anchor's parent upward. Of several parents, it takes the one most like the query. */
function likeliestPathAbove(anchor: TaxonomyNode, { view, overall }: Comparison): TaxonomyNode[] {
  const path: TaxonomyNode[] = [];
  let parents = view.parentsOf(anchor);
  while (parents.length > 0 && path.length < MAX_DEPTH) {
    const likeliest = parents.reduce((best, parent) => (overall(parent) > overall(best) ? parent : best));
    path.push(likeliest);
    parents = view.parentsOf(likeliest);
  }
  return path;
}

/** [anchors, names]. By name, so that a stored reranker keeps its features when others are added. */
export function featuresOf(
  names: readonly string[],
  anchors: readonly TaxonomyNode[],
  { signals, comparison, votes }: { signals: Signals; comparison: Comparison; votes: Votes },
): Float32Array {
  const { query, view, wording, words, likeness, centroid, asParent, membership, neighbours } = comparison;
  const analogies = analogiesOf(comparison, votes);
  const features = names.map((name) => FEATURES[name]);
  const nearChildren = new Map<TaxonomyNode, TaxonomyNode[]>();
  for (const node of neighbours) for (const parent of view.parentsOf(node)) append(nearChildren, parent, node);

  const values = new Float32Array(anchors.length * names.length);
  anchors.forEach((anchor, row) => {
    const visible = view.childrenOf(anchor);
    const stride = Math.ceil(visible.length / SAMPLED_CHILDREN) || 1;
    const sample = range(Math.ceil(visible.length / stride)).map((index) => visible[index * stride]);
    const near = nearChildren.get(anchor) ?? [];
    const parents = view.parentsOf(anchor);
    const path = likeliestPathAbove(anchor, comparison);
    const pair: Pair = {
      query,
      wording,
      likeness,
      centroid,
      asParent,
      membership,
      analogies,
      view,
      words,
      signals,
      votes,
      anchor,
      anchorWording: signals.wordingOf(anchor),
      parents,
      childCount: visible.length,
      sample,
      sampleWordings: sample.map((child) => signals.wordingOf(child)),
      near,
      children: stride > 1 ? unique([...sample, ...near.slice(0, SAMPLED_CHILDREN)]) : sample,
      path,
    };
    features.forEach((feature, column) => (values[row * names.length + column] = Number(feature(pair))));
  });
  return values;
}
