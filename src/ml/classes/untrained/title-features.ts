// What an item's name and description say of each concept in its shortlist.
import { memoised, sum } from "../../../common/collections.js";
import { dot } from "../../vectors.js";
import type { ConceptProfiles } from "../concept-profiles.js";
import type { EncodedItem } from "../items.js";
import type { Signals } from "../signals.js";
import type { ConceptWords, Reading } from "./concept-words.js";
import type { Title } from "./title.js";

export type Features = Record<string, number>;

/** An item beside its shortlist. */
export interface Comparison {
  item: EncodedItem;
  title: Title;
  signals: Signals;
  /** By slot. */
  rough: Float32Array;
  slots: number[];
}

export interface Surroundings {
  taxonomy: ConceptProfiles;
  words: ConceptWords;
  generality: number;
  /** Of the words on both sides. */
  vectorOf: (text: string) => Float32Array;
}

/** How one thing that a concept's name lists is found in the title. */
function readingFeatures(
  { words, stems }: Reading,
  title: Title,
  rarity: (stem: string) => number,
  likenessesOf: (word: string) => number[],
): Features {
  const places = stems.map((stem) => title.stems.indexOf(stem));
  const closest = words.map((word, index) => (places[index] >= 0 ? 1 : Math.max(0, ...likenessesOf(word))));
  const rarities = stems.map(rarity);
  const found = sum(rarities.filter((_, index) => places[index] >= 0));
  const isWhole = !places.includes(-1);
  const last = stems.length - 1;
  const titleHead = title.coreLength - 1;
  const endsCore = title.stems[titleHead] === stems[last];
  return {
    foundShare: found / sum(rarities),
    foundWords: Math.min(found, 2),
    likeShare: sum(closest.map((likeness, index) => likeness * rarities[index])) / sum(rarities),
    leastLikeWord: Math.min(...closest),
    isWhole: Number(isWhole),
    isPhrase: Number(last > 0 && isWhole && places.every((place, index) => place === places[0] + index)),
    hasHead: Number(places[last] >= 0),
    headLikeness: closest[last],
    hasHeadAfterCore: Number(places[last] > titleHead),
    endsCore: Number(endsCore),
    wholeEndsCore: Number(isWhole && endsCore),
    coreHeadLikeness: endsCore ? 1 : (likenessesOf(words[last])[titleHead] ?? 0),
  };
}

/** A row for each concept of the shortlist. Those that are the same in every row weigh the shortlist against "none of them". */
export function titleFeatures(
  { item, title, signals, slots }: Comparison,
  { taxonomy, words, generality, vectorOf }: Surroundings,
): Features[] {
  const { width, isLeaf } = taxonomy;
  const rarity = (stem: string): number => words.rarity(stem);
  const titleVectors = title.words.map(vectorOf);
  const likenessesOf = memoised((word: string) => titleVectors.map((vector) => dot(vector, vectorOf(word))));
  const known = [...new Set(title.stems)].filter((stem) => words.has(stem));
  const weightOf = (stems: readonly string[]): number => sum(stems.map(rarity));

  const rows = slots.map((slot) => {
    const [reading] = words
      .readingsOf(slot)
      .map((one) => readingFeatures(one, title, rarity, likenessesOf))
      .sort((a, b) => b.likeShare + b.foundWords + b.endsCore - (a.likeShare + a.foundWords + a.endsCore));
    const own = known.filter((stem) => words.stemsOf(slot).has(stem));
    const inPath = known.filter((stem) => words.lineageOf(slot).some((step) => words.stemsOf(step).has(stem)));
    const features: Features = {
      ...reading,
      closestName: signals.closestName?.[slot] ?? 0,
      profile: signals.profile?.[slot] ?? 0,
      branch: dot(item.vector, taxonomy.branches.subarray(slot * width, (slot + 1) * width)),
      parentBranch: signals.parentBranch?.[slot] ?? 0,
      nameInName: signals.nameInName?.[slot] ?? 0,
      nameInDescription: signals.nameInDescription?.[slot] ?? 0,
      pathExplains: weightOf(inPath) / (weightOf(known) || 1),
      foundAbove: Math.min(weightOf(inPath) - weightOf(own), 2),
      isLeaf: isLeaf[slot],
      logNames: Math.log1p(taxonomy.concepts[slot].synonyms.length),
      wholeInner: reading.isWhole * (1 - isLeaf[slot]),
    };
    return { slot, features };
  });

  const highest = (name: string): number => Math.max(...rows.map(({ features }) => features[name]));
  const shared = {
    bestName: highest("closestName"),
    bestProfile: highest("profile"),
    knownShare: known.length / (title.words.length || 1),
    logWords: Math.log1p(title.words.length),
    logConcepts: Math.log10(taxonomy.concepts.length),
    generality,
    constant: 1,
  };
  const aboveWhole = new Set(
    rows.flatMap(({ slot, features }) => (features.isWhole ? words.lineageOf(slot).slice(1) : [])),
  );
  return rows.map(({ slot, features }) => ({ ...features, ...shared, hasWholeBelow: Number(aboveWhole.has(slot)) }));
}
