// What the reranker sees of a query and one anchor. No key and no id is among it.
import { append, mean, range, sum, unique } from "../../../common/collections.js";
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

/** A query and an anchor. */
interface Pair extends Omit<Comparison, "neighbours" | "quoted" | "biggest" | "overall"> {
  signals: Signals;
  votes: Votes;
  analogies: Analogies;
  anchor: TaxonomyNode;
  own: Wording;
  parents: readonly TaxonomyNode[];
  childCount: number;
  sample: TaxonomyNode[];
  /** Of the sample. */
  siblings: Wording[];
  /** The children among the query's neighbours. */
  near: TaxonomyNode[];
  /** The sample, and the nearest of those. */
  children: TaxonomyNode[];
  /** From the anchor's likeliest parent up to a root. */
  path: TaxonomyNode[];
}

type Features = Record<string, (pair: Pair) => number | boolean>;

const highest = (values: number[]): number => values.reduce((best, value) => Math.max(best, value), 0);
const meanOfBest = (values: number[]): number =>
  mean(values.length > 3 ? topIndices(values, 3).map((index) => values[index]) : values);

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

function shareOfChildren({ siblings }: Pair, test: (child: Wording) => boolean): number {
  return siblings.filter(test).length / (siblings.length + 0.5);
}

/** Whether the query differs from the anchor as each child does: their correlation once the anchor is taken out of both. */
function twists({ signals, anchor, likeness, sample }: Pair): number[] {
  const query = likeness.label(anchor);
  return sample.map((child) => {
    const own = signals.kinship(anchor)(child);
    return (likeness.label(child) - query * own) / Math.sqrt((1.01 - query ** 2) * (1.01 - own ** 2));
  });
}

const wordingsOf = ({ signals }: Pair, nodes: TaxonomyNode[]): Wording[] =>
  nodes.map((node) => signals.wordingOf(node));

const voteOf = ({ votes, anchor }: Pair, generation: number): number => votes[generation].get(anchor) ?? 0;
const logOfVote = (vote: number): number => Math.log1p(1000 * vote) / 7;

/** Stored rerankers ask for these by name, so one that is removed needs a stand-in in retired-features.json. */
const SIGNALS: Record<Signal, Features> = {
  LEXICAL: {
    ...likenessFeatures("grams", ["bestChildren", "children"]),
    ...likenessFeatures("words", ["anchor", "bestChildren", "children", "bestParent"]),
    endsQuerysWord: ({ wording, own }) => wording.spaced.endsWith(own.spaced.slice(1)),
    startsQuery: ({ wording, own }) => wording.spaced.startsWith(own.spaced),
    holdsQuery: ({ wording, own }) => own.spaced.includes(wording.spaced),
    sameHead: ({ wording, own }) => wording.head === own.head,
    coveredByAnchor: (pair) => covered(pair, pair.wording.label, [pair.own]),
    coveredByPath: (pair) => covered(pair, pair.wording.label, [pair.own, ...wordingsOf(pair, pair.path)]),
    coveredByFamily: (pair) => covered(pair, pair.wording.label, [pair.own, ...wordingsOf(pair, pair.children)]),
    childrenWithHead: (pair) => shareOfChildren(pair, (child) => child.head === pair.wording.head),
    childrenWithLongHead: (pair) => shareOfChildren(pair, (child) => child.longHead === pair.wording.longHead),
    childrenWithStart: (pair) => shareOfChildren(pair, (child) => child.label[0] === pair.wording.label[0]),
    childrenWithAnchorsHead: (pair) => shareOfChildren(pair, (child) => child.head === pair.own.head),
    childrenWithAnchorsStart: (pair) => shareOfChildren(pair, (child) => child.label[0] === pair.own.label[0]),
    sameStart: ({ wording, own }) => wording.label[0] === own.label[0],
    childEndsQuery: (pair) =>
      wordingsOf(pair, pair.children).some((child) => pair.wording.spaced.endsWith(child.spaced)),
    extraWords: ({ wording, own }) => Math.tanh((wording.label.length - own.label.length) / 3),
    lengthLikeChildren: (pair) => shareOfChildren(pair, (child) => child.label.length === pair.wording.label.length),
    inDefinition: ({ wording, own }) => earliness(own.label, wording, wording.label.length),
  },
  STRUCTURE: {
    childCount: ({ childCount }) => Math.log1p(childCount) / 3,
    isLeaf: ({ childCount }) => childCount === 0,
    leafChildren: ({ sample, view }) =>
      sample.filter((child) => view.childrenOf(child).length === 0).length / (sample.length + 0.5),
    depth: ({ path }) => Math.log1p(path.length) / 2,
    parentCount: ({ parents }) => Math.log1p(parents.length),
  },
  NEIGHBOURS: {
    "votes.own": (pair) => voteOf(pair, 0),
    "logVotes.own": (pair) => logOfVote(voteOf(pair, 0)),
    "votes.children": (pair) => voteOf(pair, 1),
    "logVotes.grandchildren": (pair) => logOfVote(voteOf(pair, 2)),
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
    usualTwist: (pair) => mean(twists(pair)),
    cousins: ({ likeness, path, view }) =>
      path.length > 0 ? mean(view.childrenOf(path[0]).slice(0, 12).map(likeness.label)) : 0,
  },
};

const FEATURES = Object.assign({}, ...Object.values(SIGNALS)) as Features;

export function featureNames(signals: readonly Signal[]): string[] {
  return signals.flatMap((signal) => Object.keys(SIGNALS[signal]));
}

/** [anchors, names]. By name, so that a stored reranker keeps its features when others are added. */
export function featuresOf(
  names: readonly string[],
  anchors: readonly TaxonomyNode[],
  { signals, comparison, votes }: { signals: Signals; comparison: Comparison; votes: Votes },
): Float32Array {
  const { query, view, wording, words, likeness, centroid, asParent, membership, neighbours, overall } = comparison;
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
    const path: TaxonomyNode[] = [];
    const parents = view.parentsOf(anchor);
    for (
      let above = parents;
      above.length > 0 && path.length < MAX_DEPTH;
      above = view.parentsOf(path[path.length - 1])
    ) {
      path.push(above.reduce((best, parent) => (overall(parent) > overall(best) ? parent : best)));
    }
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
      own: signals.wordingOf(anchor),
      parents,
      childCount: visible.length,
      sample,
      siblings: sample.map((child) => signals.wordingOf(child)),
      near,
      children: stride > 1 ? unique([...sample, ...near.slice(0, SAMPLED_CHILDREN)]) : sample,
      path,
    };
    features.forEach((feature, column) => (values[row * names.length + column] = Number(feature(pair))));
  });
  return values;
}
