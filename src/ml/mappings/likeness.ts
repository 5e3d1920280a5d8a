// How alike a source concept and a target are, by their names and by what stands above and below them.
import { mean, memoised, sum } from "../../common/collections.js";
import { gramsOf } from "../parents/matcher/concept-index.js";
import { isSameSpelling } from "../parents/spelling/spelling.js";
import type { TaxonomyNode } from "../parents/taxonomy/taxonomy.js";
import type { Name, Word } from "../parents/taxonomy/terms.js";
import { dot } from "../vectors.js";
import type { Side } from "./side.js";
import { cosineOf } from "./small-vector.js";

const MOST_NAMES = 6;
/** The words of this many ancestors may stand in for a word that a label leaves out. */
const PATH_STEPS = 3;
/** Words that are less alike than this are unrelated. */
const UNRELATED = 0.4;

interface Pair {
  source: Side;
  target: Side;
  own: TaxonomyNode;
  other: TaxonomyNode;
  /** The two of their names that are most alike. */
  ownName: Name;
  otherName: Name;
  nameCosine: number;
  /** For each word of the one name: its likeness to the other name, and to that with the labels above it. */
  ownInName: number[];
  ownInPath: number[];
  otherInName: number[];
  otherInPath: number[];
  /** For each word of the one name: how rare it is in its own taxonomy, from 0 to 1. */
  ownRarities: number[];
  otherRarities: number[];
  gramShare: number;
}

const highest = (values: readonly number[]): number => Math.max(0, ...values);
/** "Tissue" counts for little in an anatomy, and "tubes" for little in a plumber's catalogue. */
const lacking = (likenesses: readonly number[], rarities: readonly number[]): number[] =>
  likenesses.map((likeness, place) => (1 - likeness) * rarities[place]);
const isList = ({ readings }: Name): boolean => readings.length > 1;
/** Of the things that a name lists, how well the worst matched one is. "Mats & Air Beds" is more than "Air Beds". */
const leastListed = ({ readings, stems }: Name, likenesses: readonly number[]): number =>
  Math.min(...readings.map((reading) => mean(reading.stems.map((stem) => likenesses[stems.indexOf(stem)] ?? 0))));
const numbersIn = ({ marks }: Name): string => marks.replace(/[^\d ]/g, "").trim();
const toParents = ({ parents }: TaxonomyNode, measure: (parent: TaxonomyNode) => number): number =>
  highest(parents.slice(0, 3).map(measure));
const wordsOf = ({ names }: TaxonomyNode): Word[] => names.slice(0, MOST_NAMES).flatMap(({ words }) => words);
const byLabels = (a: TaxonomyNode, b: TaxonomyNode): number => dot(a.strong.label, b.strong.label);
const hasSameWords = (a: Name, b: Name): boolean =>
  a.stems.length === b.stems.length && a.stems.every((stem) => b.stems.includes(stem));

/** The weights that ship know the features by their places. After any change here, learn them again. */
const FEATURES: Record<string, (pair: Pair) => number | boolean> = {
  name: ({ nameCosine }) => nameCosine,
  text: ({ own, other }) => dot(own.strong.text, other.strong.text),
  quick: ({ ownName, otherName }) => dot(ownName.quick, otherName.quick),
  sameLabel: ({ own, other }) => isSameSpelling(own.names[0].spelling, other.names[0].spelling),
  sameName: ({ ownName, otherName }) => isSameSpelling(ownName.spelling, otherName.spelling),
  sameWords: ({ ownName, otherName }) => hasSameWords(ownName, otherName),
  otherMarks: ({ ownName, otherName }) => ownName.marks !== otherName.marks,
  grams: ({ gramShare }) => gramShare,
  ownWords: ({ ownInName }) => mean(ownInName),
  leastOwnWord: ({ ownInName }) => Math.min(...ownInName),
  leastOwnWordInPath: ({ ownInPath }) => Math.min(...ownInPath),
  otherWords: ({ otherInName }) => mean(otherInName),
  leastOtherWord: ({ otherInName }) => Math.min(...otherInName),
  otherWordsInPath: ({ otherInPath }) => mean(otherInPath),
  leastOtherWordInPath: ({ otherInPath }) => Math.min(...otherInPath),
  ownLacking: ({ ownInName, ownRarities }) => sum(lacking(ownInName, ownRarities)) / sum(ownRarities),
  otherLacking: ({ otherInName, otherRarities }) => sum(lacking(otherInName, otherRarities)) / sum(otherRarities),
  mostOwnLackingInPath: ({ ownInPath, ownRarities }) => highest(lacking(ownInPath, ownRarities)),
  mostOtherLackingInPath: ({ otherInPath, otherRarities }) => highest(lacking(otherInPath, otherRarities)),
  onlyOwnLists: ({ ownName, otherName }) => isList(ownName) && !isList(otherName),
  onlyOtherLists: ({ ownName, otherName }) => isList(otherName) && !isList(ownName),
  ownListLacking: ({ ownName, ownInName }) => isList(ownName) && 1 - leastListed(ownName, ownInName),
  otherListLacking: ({ otherName, otherInName }) => isList(otherName) && 1 - leastListed(otherName, otherInName),
  sameNumbers: ({ ownName, otherName }) => numbersIn(ownName) !== "" && numbersIn(ownName) === numbersIn(otherName),
  paths: ({ source, target, own, other }) => cosineOf(source.withPath[own.slot], target.withPath[other.slot]),
  branches: ({ source, target, own, other }) => cosineOf(source.withBranch[own.slot], target.withBranch[other.slot]),
  pathInBranch: ({ source, target, own, other }) => cosineOf(source.withPath[own.slot], target.withBranch[other.slot]),
  parentsBranches: ({ source, target, own, other }) =>
    toParents(own, (a) => toParents(other, (b) => cosineOf(source.withBranch[a.slot], target.withBranch[b.slot]))),
  parentsBranch: ({ source, target, own, other }) =>
    toParents(own, ({ slot }) => cosineOf(source.withBranch[slot], target.withBranch[other.slot])),
  ownParent: ({ own, other }) => toParents(own, (parent) => byLabels(parent, other)),
  otherParent: ({ own, other }) => toParents(other, (parent) => byLabels(own, parent)),
  isLeaf: ({ other }) => other.children.length === 0,
  isRoot: ({ other }) => other.parents.length === 0,
  branchSize: ({ target, other }) => Math.log1p(Math.min(100, target.branchSizes[other.slot])) / 3,
};
const MEASURES = Object.values(FEATURES);
export const LIKENESS_FEATURES = Object.keys(FEATURES);

/** A function from a target to the features of the pair. */
export function likenessTo(own: TaxonomyNode, source: Side, target: Side): (other: TaxonomyNode) => number[] {
  const wordsAbove = (side: Side, node: TaxonomyNode): Word[] =>
    side
      .ancestorsOf(node)
      .slice(0, PATH_STEPS)
      .flatMap(({ names }) => names[0].words);
  const ownAbove = wordsAbove(source, own);
  const gramsOfOwn = memoised((name: Name) => new Set(gramsOf(name)));
  const between = memoised((a: Word) =>
    memoised((b: Word) => (a.stem === b.stem ? 1 : (dot(a.vector, b.vector) - UNRELATED) / (1 - UNRELATED))),
  );

  return (other) => {
    const [ownName, otherName, nameCosine] = closestNames(own, other);
    const otherAbove = wordsAbove(target, other);
    const ownIn = (words: Word[]): number[] => ownName.words.map((word) => highest(words.map(between(word))));
    const otherIn = (words: Word[]): number[] =>
      otherName.words.map((word) => highest(words.map((one) => between(one)(word))));
    const [ownGrams, otherGrams] = [gramsOfOwn(ownName), gramsOf(otherName)];
    const pair: Pair = {
      source,
      target,
      own,
      other,
      ownName,
      otherName,
      nameCosine,
      ownInName: ownIn(otherName.words),
      ownInPath: ownIn([...wordsOf(other), ...otherAbove]),
      otherInName: otherIn(ownName.words),
      otherInPath: otherIn([...wordsOf(own), ...ownAbove]),
      ownRarities: ownName.words.map(source.rarityOf),
      otherRarities: otherName.words.map(target.rarityOf),
      gramShare:
        (2 * otherGrams.filter((gram) => ownGrams.has(gram)).length) / (ownGrams.size + otherGrams.length || 1),
    };
    return MEASURES.map((measure) => Number(measure(pair)));
  };
}

export function closestNames(own: TaxonomyNode, other: TaxonomyNode): [Name, Name, number] {
  let closest: [Name, Name, number] = [own.names[0], other.names[0], -Infinity];
  for (const a of own.names.slice(0, MOST_NAMES)) {
    for (const b of other.names.slice(0, MOST_NAMES)) {
      const cosine = isSameSpelling(a.spelling, b.spelling) ? 1 : dot(a.strong, b.strong);
      if (cosine > closest[2]) closest = [a, b, cosine];
    }
  }
  return closest;
}
