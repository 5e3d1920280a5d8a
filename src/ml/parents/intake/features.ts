// What intake sees of a term: how it compares with each concept that it might name, and how much at home it is.
import { mean, range, sum, unique } from "../../../common/collections.js";
import { dot } from "../../vectors.js";
import { wordingOf } from "../taxonomy/wording.js";
import { type IndexedName, initialsOf, type Surroundings } from "./name-index.js";
import type { Name } from "./names.js";
import { differenceOf, isSameSpelling, type Slip, slipBetween } from "./spelling.js";

const CONCEPTS_BY_MEANING = 5;
const CONCEPTS_BY_SPELLING = 6;
const LONGEST_NAMED_PART = 6;
/** Cosines differ little, and one prior holds all the weights, so they are stretched about their usual value. */
const stretched = (cosine: number): number => 5 * (cosine - 0.6);

type Features<Subject> = Record<string, (subject: Subject) => number | boolean>;

/** A term and a concept. */
interface Match extends Surroundings {
  names: IndexedName[];
  childCount: number;
  /** The stems of its definition. */
  definition: string[];
  /** With the closest of those names. */
  cosine: number;
  /** With the closest name of any other concept. */
  rivalCosine: number;
  /** The name that is spelt most like the term. */
  closest: IndexedName;
  isSame: boolean;
  slip?: Slip;
}

const isKnown = ({ words }: Surroundings, stem: string): boolean => words.count(stem) > 0;
const allKnown = (around: Surroundings): boolean => around.term.wording.label.every((stem) => isKnown(around, stem));

/** "Ureter" and "ureteric", "hilum" and "hilar". */
function isCognate(a: string, b: string): boolean {
  const shared = differenceOf(a, b).at;
  return (
    a === b || (shared >= 3 && shared >= Math.min(a.length, b.length) - 2 && 2 * shared > Math.max(a.length, b.length))
  );
}

/** The share of a name's words, by rarity, that are among some others. */
function covered({ words }: Surroundings, { wording }: Name, by: readonly string[]): number {
  const shared = wording.label.filter((stem) => by.some((other) => isCognate(stem, other)));
  const weightOf = (stems: string[]): number => sum(stems.map((stem) => words.rarity(stem)));
  return weightOf(shared) / (weightOf(wording.label) || 1);
}

const stemsOf = ({ names }: Match): string[] => names.flatMap(({ wording }) => wording.label);
const hasAllStems = (a: Name, b: Name): boolean =>
  b.spelling.stems.every((stem) => a.spelling.stems.some((other) => isCognate(stem, other)));
const isNarrower = (a: Name, b: Name): boolean => hasAllStems(a, b) && !hasAllStems(b, a);

/** "Left lung" and "right lung", "vitamin A" and "vitamin B": siblings look like this, and synonyms seldom do. */
function contrasts({ term, closest }: Match): boolean {
  const only = (a: Name, b: Name): string[] => a.spelling.stems.filter((stem) => !b.spelling.stems.includes(stem));
  return term.spelling.stems.length > 1 && only(term, closest).length === 1 && only(closest, term).length === 1;
}

/** In a number, a code or a word as short as these, each character matters. */
function slipsInShortWord({ term, closest, slip }: Match): boolean {
  const { first, second } = differenceOf(term.spelling.letters, closest.spelling.letters);
  const changed = closest.spelling.words.filter((word) => !term.spelling.words.includes(word));
  return slip !== undefined && (/\d/.test(first + second) || changed.every(({ length }) => length < 4));
}

function isReordered({ term, closest, isSame }: Match): boolean {
  return !isSame && hasAllStems(term, closest) && hasAllStems(closest, term);
}

/** "Chocolate, milk" is milk chocolate, and "chocolate milk" is not. */
const isInverted = ({ text }: Name): boolean => /,| of /i.test(text);

const MATCH: Features<Match> = {
  constant: () => 1,
  sameSpelling: ({ isSame }) => isSame,
  // Two concepts of a graph may share a label, but are seldom spelt almost alike.
  identical: ({ term, closest }) => term.spelling.words.join(" ") === closest.spelling.words.join(" "),
  inverted: (match) => isReordered(match) && isInverted(match.term) !== isInverted(match.closest),
  reordered: isReordered,
  slip: ({ slip }) => slip !== undefined,
  swappedOrDoubled: ({ slip }) => slip === "swapped" || slip === "doubled",
  replaced: ({ slip }) => slip === "replaced",
  slipInShortWord: slipsInShortWord,
  slipInFirstLetter: ({ term, closest, slip }) =>
    slip !== undefined && slip !== "swapped" && term.spelling.letters[0] !== closest.spelling.letters[0],
  slipMakesKnownWord: (match) => match.slip !== undefined && allKnown(match),
  otherNumber: ({ term, closest }) => term.spelling.numbers !== closest.spelling.numbers,
  initials: ({ term, names }) =>
    term.spelling.letters.length > 1 && names.some(({ spelling }) => initialsOf(spelling) === term.spelling.letters),
  grams: ({ gramCosine, closest, isSame }) => 2 * (isSame ? 1 : gramCosine(closest)),
  cosine: ({ cosine }) => stretched(cosine),
  nearlySameMeaning: ({ cosine }) => 10 * Math.max(0, cosine - 0.85),
  meanCosine: ({ term, names }) => stretched(mean(names.map(({ vector }) => dot(term.vector, vector)))),
  lead: ({ cosine, rivalCosine }) => 5 * (cosine - rivalCosine),
  heads: ({ term, names }) => Math.max(...names.map(({ headVector }) => dot(term.headVector, headVector))),
  termCovered: (match) => covered(match, match.term, stemsOf(match)),
  termDefined: (match) => covered(match, match.term, [...stemsOf(match), ...match.definition]),
  nameCovered: (match) => Math.max(...match.names.map((name) => covered(match, name, match.term.wording.label))),
  narrower: ({ term, closest }) => isNarrower(term, closest),
  broader: ({ term, closest }) => isNarrower(closest, term),
  // A concept that has kinds is likelier to get another.
  childCount: ({ childCount }) => Math.log1p(childCount) / 2,
  narrowerThanLeaf: ({ term, closest, childCount }) => childCount === 0 && isNarrower(term, closest),
  contrasts,
};

/** A term, and the terms that people dismissed. */
type Stranger = Surroundings & { dismissed: readonly Name[] };

const nearest = ({ byMeaning }: Surroundings, count: number): number =>
  mean(byMeaning.slice(0, count).map(({ cosine }) => cosine));
const headCosines = ({ term, byMeaning }: Surroundings): number[] =>
  byMeaning.map(({ name }) => dot(term.headVector, name.headVector)).sort((a, b) => b - a);

/** How many of the term's last words, or of its first, are together a concept's whole name. */
function namedWords({ term: { spelling }, isName }: Surroundings, side: "last" | "first"): number {
  const counts = range(Math.min(LONGEST_NAMED_PART, spelling.stems.length - 1)).map((index) => index + 1);
  const partOf = (count: number): string[] =>
    side === "last" ? spelling.stems.slice(-count) : spelling.stems.slice(0, count);
  return counts.findLast((count) => isName(partOf(count))) ?? 0;
}

const STRANGENESS: Features<Stranger> = {
  constant: () => 1,
  nearest: (around) => stretched(nearest(around, 1)),
  nearestFew: (around) => stretched(nearest(around, 5)),
  nearestMany: (around) => stretched(nearest(around, 30)),
  nearestHead: (around) => stretched(headCosines(around).at(0) ?? 0),
  nearestHeads: (around) => stretched(mean(headCosines(around).slice(0, 5))),
  knownWords: (around) => mean(around.term.wording.label.map((stem) => Number(isKnown(around, stem)))),
  allWordsKnown: allKnown,
  knownHead: (around) => isKnown(around, around.term.wording.head),
  headCount: ({ term, heads }) => Math.log1p(heads.count(term.wording.head)) / 3,
  endsWithName: (around) => namedWords(around, "last") > 0,
  endsWithLongName: (around) => namedWords(around, "last") > 1,
  startsWithName: (around) => namedWords(around, "first") > 0,
  brevity: ({ term }) => 1 / Math.max(1, term.wording.label.length),
  likeDismissed: ({ dismissed, ...around }) => {
    const cosines = dismissed.map((other) => (other === around.term ? 0 : dot(around.term.vector, other.vector)));
    return 10 * Math.max(0, Math.max(...cosines) - nearest(around, 1));
  },
};

export const MATCH_FEATURES = Object.keys(MATCH);
export const STRANGENESS_FEATURES = Object.keys(STRANGENESS);

export interface ConceptMatch {
  conceptId: number;
  features: number[];
}

/** The concepts that the term might name. */
export function matchesOf(around: Surroundings): ConceptMatch[] {
  const { term, byMeaning, bySpelling, gramCosine } = around;
  const conceptIds = unique([
    ...unique(bySpelling.map(({ conceptId }) => conceptId)).slice(0, CONCEPTS_BY_SPELLING),
    ...unique(byMeaning.map(({ name }) => name.conceptId)).slice(0, CONCEPTS_BY_MEANING),
  ]);
  return conceptIds.map((conceptId) => {
    const { node, names, childCount } = around.conceptOf(conceptId);
    const slipFrom = (name: Name): Slip | undefined => slipBetween(term.spelling.letters, name.spelling.letters);
    const same = names.find(({ spelling }) => isSameSpelling(term.spelling, spelling));
    const closest = same ?? names.find(slipFrom) ?? names.reduce((a, b) => (gramCosine(b) > gramCosine(a) ? b : a));
    const match: Match = {
      ...around,
      names,
      childCount,
      definition: wordingOf(node).definition,
      closest,
      cosine: Math.max(...names.map(({ vector }) => dot(term.vector, vector))),
      rivalCosine: byMeaning.find(({ name }) => name.conceptId !== conceptId)?.cosine ?? 0,
      isSame: same !== undefined,
      slip: same ? undefined : slipFrom(closest),
    };
    return { conceptId, features: Object.values(MATCH).map((feature) => Number(feature(match))) };
  });
}

export function strangenessOf(around: Surroundings, dismissed: readonly Name[]): number[] {
  return Object.values(STRANGENESS).map((feature) => Number(feature({ ...around, dismissed })));
}
