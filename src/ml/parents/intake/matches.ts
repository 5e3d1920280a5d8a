// How a term compares with each concept that it might name.
import { mean, sum, unique } from "../../../common/collections.js";
import { dot } from "../../vectors.js";
import { wordingOf } from "../taxonomy/wording.js";
import { allKnown, COSINE_SCALE, type Features, stretched } from "./features.js";
import { type IndexedName, initialsOf, type Surroundings } from "./name-index.js";
import type { Name } from "./names.js";
import { NO_WORD, wordsOnlyIn } from "./rewordings.js";
import { differenceOf, isSameSpelling, type Slip, slipBetween } from "../spelling/spelling.js";

const CONCEPTS_BY_MEANING = 5;
const CONCEPTS_BY_SPELLING = 6;
const SHORTEST_SHARED_ROOT = 3;
const LONGEST_DIFFERING_ENDING = 2;
const LONGEST_SHORT_WORD = 3;
/** The cosine above which two names mean nearly the same. */
const NEARLY_SAME = 0.85;

/** A term and a concept. */
interface Match extends Surroundings {
  names: IndexedName[];
  childCount: number;
  /** The stems of its parents' labels. */
  parentStems: string[];
  /** The stems of its definition. */
  definition: string[];
  /** The term's, with the closest of the concept's names. */
  cosine: number;
  /** With the closest name of any other concept. */
  rivalCosine: number;
  /** The name that is spelt most like the term. */
  closest: IndexedName;
  isSame: boolean;
  slip?: Slip;
}

/** "Ureter" and "ureteric", "hilum" and "hilar". */
function isCognate(a: string, b: string): boolean {
  if (a === b) return true;
  const shared = differenceOf(a, b).at;
  const shorter = Math.min(a.length, b.length);
  const longer = Math.max(a.length, b.length);
  return shared >= SHORTEST_SHARED_ROOT && shorter - shared <= LONGEST_DIFFERING_ENDING && shared > longer / 2;
}

/** The share of a name's words, by rarity, that are among some others. */
function covered({ words }: Surroundings, { wording }: Name, by: readonly string[]): number {
  const shared = wording.label.filter((stem) => by.some((other) => isCognate(stem, other)));
  const weightOf = (stems: string[]): number => sum(stems.map((stem) => words.rarity(stem)));
  return weightOf(shared) / (weightOf(wording.label) || 1);
}

const stemsOf = ({ names }: Match): string[] => names.flatMap(({ wording }) => wording.label);
const hasAllStems = (name: Name, of: Name): boolean =>
  of.spelling.stems.every((stem) => name.spelling.stems.some((other) => isCognate(stem, other)));
const isNarrower = (name: Name, than: Name): boolean => hasAllStems(name, than) && !hasAllStems(than, name);

/** "Left lung" and "right lung", "vitamin A" and "vitamin B": siblings look like this, and synonyms seldom do. */
function contrasts({ term, closest }: Match): boolean {
  const differing = [wordsOnlyIn(term, closest), wordsOnlyIn(closest, term)];
  return term.spelling.stems.length > 1 && differing.every(({ length }) => length === 1);
}

/** In a number, a code or a short word, each character matters. */
function slipsInShortWord({ term, closest, slip }: Match): boolean {
  const { first, second } = differenceOf(term.spelling.letters, closest.spelling.letters);
  const changed = closest.spelling.words.filter((word) => !term.spelling.words.includes(word));
  return (
    slip !== undefined && (/\d/.test(first + second) || changed.every(({ length }) => length <= LONGEST_SHORT_WORD))
  );
}

function isReordered({ term, closest, isSame }: Match): boolean {
  return !isSame && hasAllStems(term, closest) && hasAllStems(closest, term);
}

/** "Chocolate, milk" is milk chocolate, and "chocolate milk" is not. */
const isInverted = ({ text }: Name): boolean => /,| of /i.test(text);

/** A word that only one of two names has, and in how many other concepts' names it is dropped or replaced the same way. */
type Precedent = { word: string; count: number };

/** The score of the concept's name whose differences from the term are most usual. */
function byPrecedents({ term, names, rewordings }: Match, score: (precedents: Precedent[]) => number): number {
  const scores = names.map((name) => {
    const own = wordsOnlyIn(term, name);
    const theirs = wordsOnlyIn(name, term);
    const precedent = (word: string, others: string[]): Precedent => ({
      word,
      count: Math.max(...[NO_WORD, ...others].map((other) => rewordings(word, other, name.conceptId))),
    });
    const precedents = [...own.map((word) => precedent(word, theirs)), ...theirs.map((word) => precedent(word, own))];
    return precedents.length > 0 ? score(precedents) : 0;
  });
  return Math.max(...scores);
}

function mutualCover(match: Match, name: Name): number {
  return covered(match, name, match.term.wording.label) * covered(match, match.term, name.wording.label);
}

/** The factors bring the features to similar sizes. The stored weights assume them, and know the features by name. */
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
  nearlySameMeaning: ({ cosine }) => 10 * Math.max(0, cosine - NEARLY_SAME),
  meanCosine: ({ term, names }) => stretched(mean(names.map(({ vector }) => dot(term.vector, vector)))),
  lead: ({ cosine, rivalCosine }) => COSINE_SCALE * (cosine - rivalCosine),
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
  reworded: (match) => byPrecedents(match, (all) => Math.log1p(Math.min(...all.map(({ count }) => count))) / 2),
  rewordingRate: (match) =>
    byPrecedents(
      match,
      (all) => 2 * Math.sqrt(Math.min(...all.map(({ word, count }) => count / (2 + match.words.count(word))))),
    ),
  partlyReworded: (match) => byPrecedents(match, (all) => mean(all.map(({ count }) => Number(count > 0)))),
  // "Urinary system, kidney" says nothing that the concept and its parent do not.
  wholeWithParents: (match) => covered(match, match.term, [...stemsOf(match), ...match.parentStems]) === 1,
  bothCovered: (match) => Math.max(...match.names.map((name) => mutualCover(match, name))) ** 2,
  sameHead: ({ term, names }) => names.some(({ wording }) => wording.head === term.wording.head),
  lengthGap: ({ term, closest }) => Math.tanh((term.spelling.stems.length - closest.spelling.stems.length) / 2),
  isNearest: ({ cosine, rivalCosine }) => cosine > rivalCosine,
};

export const MATCH_FEATURES = Object.keys(MATCH);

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
    const likerByGrams = (best: IndexedName, name: IndexedName): IndexedName =>
      gramCosine(name) > gramCosine(best) ? name : best;
    const closest = same ?? names.find(slipFrom) ?? names.reduce(likerByGrams);
    const match: Match = {
      ...around,
      names,
      childCount,
      parentStems: node.parents.flatMap((parent) => wordingOf(parent).label),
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
