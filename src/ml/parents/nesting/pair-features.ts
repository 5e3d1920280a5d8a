// What the nester sees of a term and one possible parent, with no taxonomy to go by.
// The stored weights assume the order of the features, and the factors that bring them to similar sizes.
import { mean } from "../../../common/collections.js";
import { logShare } from "../../probability/log-share.js";
import { dot } from "../../vectors.js";
import { earliness } from "../taxonomy/wording.js";
import type { Entry, TermList } from "./term-list.js";

/** Two words that begin with this many of the same letters are taken for one: "environment" and "environmental". */
const SHARED_BEGINNING = 5;

export interface Pair {
  list: TermList;
  term: Entry;
  anchor: Entry;
  cosine: number;
}

export type Features<Subject> = Record<string, (subject: Subject) => number | boolean>;

/** 1 if `to` is the closest neighbour of `from`, less for further ones, and 0 if it is no neighbour. */
function closeness(to: Entry, from: Entry): number {
  const rank = from.neighbours.indexOf(to);
  return rank < 0 ? 0 : 1 / Math.sqrt(1 + rank);
}

/** The share of the words that are among the others, going by their first `letters`. */
function shareAmong(words: readonly string[], others: readonly string[], letters = Infinity): number {
  return mean(words.map((word) => Number(others.some((other) => other.slice(0, letters) === word.slice(0, letters)))));
}

/** Whether it lists several things, as "Bouncers & Rockers" does. */
const isList = ({ label }: Entry): boolean => /[&/、和]|\band\b/.test(label);
const classShare = (word: string, { classWords }: Entry): number => logShare(classWords.get(word) ?? 0);
const rankedConfidence = ({ term, anchor }: Pair): number =>
  term.ranked?.find(({ place }) => place === anchor.place)?.confidence ?? 0;

const MEANING: Features<Pair> = {
  cosine: ({ cosine }) => 2 * cosine,
  // Their cosine once the list's mean is taken from both.
  centredCosine({ list: { cohesion }, term, anchor, cosine }) {
    const centredLength = ({ centrality }: Entry): number => Math.sqrt(1 - 2 * centrality + cohesion);
    const centredProduct = cosine - term.centrality - anchor.centrality + cohesion;
    return (2 * centredProduct) / (centredLength(term) * centredLength(anchor));
  },
  closeToTerm: ({ term, anchor }) => closeness(anchor, term),
  closeToAnchor: ({ term, anchor }) => closeness(term, anchor),
  amidTermsNeighbours: ({ term, anchor }) => 2 * dot(anchor.vector, term.surroundings),
  amidAnchorsNeighbours: ({ term, anchor }) => 2 * dot(term.vector, anchor.surroundings),
  anchorsDensity: ({ anchor }) => 2 * dot(anchor.vector, anchor.surroundings),
};

const GENERALITY: Features<Pair> = {
  centrality: ({ list, anchor }) => 5 * (anchor.centrality - list.cohesion),
  termsCentrality: ({ list, term }) => 5 * (term.centrality - list.cohesion),
  asNeighbour: ({ anchor }) => Math.log1p(anchor.asNeighbour) / 2,
  termAsNeighbour: ({ term }) => Math.log1p(term.asNeighbour) / 2,
  asEnding: ({ term, anchor }) => Math.log1p(anchor.asEnding - Number(term.endings.includes(anchor))) / 2,
  termAsEnding: ({ term }) => Math.log1p(term.asEnding) / 2,
  asQuoted: ({ anchor }) => Math.log1p(anchor.asQuoted) / 2,
  anchorHasEnding: ({ anchor }) => anchor.endings.length > 0,
  anchorsWords: ({ anchor }) => 1 / (anchor.wording.label.length || 1),
  termsWords: ({ term }) => 1 / (term.wording.label.length || 1),
};

const WORDING: Features<Pair> = {
  isEnding: ({ term, anchor }) => term.endings.includes(anchor),
  isLongestEnding: ({ term, anchor }) => term.endings.at(0) === anchor,
  termHasEnding: ({ term }) => term.endings.length > 0,
  endsAnchor: ({ term, anchor }) => anchor.endings.includes(term),
  startsTerm: ({ term, anchor }) => term.wording.spaced.startsWith(anchor.wording.spaced),
  insideTerm: ({ term, anchor }) => term.wording.spaced.includes(anchor.wording.spaced),
  holdsTerm: ({ term, anchor }) => anchor.wording.spaced.includes(term.wording.spaced),
  sameHead: ({ term, anchor }) => term.head === anchor.head,
  isHead: ({ term, anchor }) => anchor.wording.spaced.trim() === term.head,
  namesHead: ({ term, anchor }) => anchor.wording.label.includes(term.head),
  listsHead: ({ term, anchor }) => isList(anchor) && anchor.wording.label.includes(term.head),
  anchorIsList: ({ anchor }) => isList(anchor),
  termIsList: ({ term }) => isList(term),
  anchorCovered: ({ term, anchor }) => shareAmong(anchor.wording.label, term.wording.label),
  termCovered: ({ term, anchor }) => shareAmong(term.wording.label, anchor.wording.label),
  anchorRoughlyCovered: ({ term, anchor }) => shareAmong(anchor.wording.label, term.wording.label, SHARED_BEGINNING),
  inDefinition: ({ term, anchor }) => earliness(anchor.wording.label, term.wording),
  definesAnchor: ({ term, anchor }) => earliness(term.wording.label, anchor.wording),
};

const PROBES: Features<Pair> = {
  headIsClass: ({ term, anchor }) => classShare(anchor.head, term),
  wordsAreClass: ({ term, anchor }) => mean(anchor.wording.label.map((word) => classShare(word, term))),
  labelIsClass: ({ term, anchor }) => classShare(anchor.wording.spaced.trim(), term),
  termIsAnchorsClass: ({ term, anchor }) => mean(term.wording.label.map((word) => classShare(word, anchor))),
  likeClass: ({ term, anchor }) => 2 * dot(term.classVector, anchor.vector),
  likeAnchorsClass: ({ term, anchor }) => 2 * dot(anchor.classVector, term.vector),
  sameClass: ({ term, anchor }) => dot(term.classVector, anchor.classVector),
};

const GRAPH: Features<Pair> = {
  isRoot: ({ term, anchor }) => anchor.role === "root" && !term.ranked,
  isRanked: ({ term, anchor }) => anchor.role !== "term" && term.ranked !== undefined,
  rankedConfidence,
  logRankedConfidence: (pair) => logShare(rankedConfidence(pair)),
};

export const PAIR_FEATURES: Features<Pair> = { ...MEANING, ...GENERALITY, ...WORDING, ...PROBES, ...GRAPH };

/** The top of the taxonomy is a possible parent too. It has only the features that are about the term alone. */
export const OF_THE_TERM = new Set([
  "termsCentrality",
  "termAsNeighbour",
  "termAsEnding",
  "termsWords",
  "termHasEnding",
  "termIsList",
]);
