// The evidence that an item belongs to a concept. Each signal is an array with a number for each concept's slot.
import { dotProducts } from "../encoder/matrix-product.js";
import { addInto, normalise, rowsOf, stack } from "../vectors.js";
import type { ConceptProfiles } from "./concept-profiles.js";
import type { EncodedItem } from "./items.js";
import { classMeans, type Lessons } from "./lessons.js";
import { ngramScores } from "./ngram-model.js";
import type { Grams } from "./ngrams.js";
import { whiten } from "./whitening.js";

/** Below this cosine, a rejected item says nothing about another. */
const UNRELATED = 0.5;
/** The slot of a class whose concept has left the graph. */
const NO_SLOT = -1;

/** The cosines of the item with the concept's texts, the wording that they share, and the concept's place. */
export const TAXONOMY_SIGNALS = [
  "closestName",
  "profile",
  "parentBranch",
  "nameInName",
  "nameInDescription",
  "isLeaf",
] as const;
/** These are 0 for a concept with no examples. */
export const EXAMPLE_SIGNALS = [
  "ngrams",
  "ngramShare",
  "closestExample",
  "exampleMean",
  "logExamples",
  "hasExamples",
] as const;
/** The last is the log odds that a concept has before any training. */
export const SIGNALS = [
  ...TAXONOMY_SIGNALS,
  ...EXAMPLE_SIGNALS,
  "whitenedProfile",
  "closestRejected",
  "untrained",
] as const;

export type Signal = (typeof SIGNALS)[number];
/** Before training, there are only the taxonomy's. */
export type Signals = Partial<Record<Signal, Float32Array>>;

export const ROUGH_WEIGHTS: Record<Signal, number> = {
  closestName: 3,
  profile: 8,
  parentBranch: 2,
  nameInName: 2,
  nameInDescription: 3,
  isLeaf: 1.5,
  ngrams: 1.5,
  ngramShare: 2,
  closestExample: 1,
  exampleMean: 4,
  logExamples: 0.4,
  hasExamples: -0.5,
  whitenedProfile: 0,
  closestRejected: -5,
  untrained: 0,
};

/** Every concept's score under fixed weights. It chooses the shortlists. */
export function roughScores(signals: Signals, slotCount: number): Float32Array {
  const scores = new Float32Array(slotCount);
  for (const signal of SIGNALS) if (signals[signal]) addInto(scores, signals[signal], ROUGH_WEIGHTS[signal]);
  return scores;
}

/** For each slot, the highest of the values that belong to it, or 0. */
export function highestBySlot(values: Float32Array, slots: Int32Array, slotCount: number): Float32Array {
  const highest = new Float32Array(slotCount);
  for (let row = 0; row < values.length; row++) {
    const slot = slots[row];
    if (slot !== NO_SLOT && values[row] > highest[slot]) highest[slot] = values[row];
  }
  return highest;
}

export async function taxonomySignals(items: readonly EncodedItem[], taxonomy: ConceptProfiles): Promise<Signals[]> {
  const { concepts, names, width, parents, isLeaf } = taxonomy;
  const vectors = stack(items.map(({ vector }) => vector));
  const toNames = await dotProducts(vectors, names.vectors, width);
  const toProfiles = await dotProducts(vectors, taxonomy.profiles, width);
  const toBranches = await dotProducts(vectors, taxonomy.branches, width);
  const ofBestName = (values: Float32Array): Float32Array => highestBySlot(values, names.slots, concepts.length);
  const shareFoundIn = (buckets: Grams): Float32Array =>
    ofBestName(names.shares.times({ buckets, values: new Float32Array(buckets.length).fill(1) }));
  return items.map(({ nameGrams, descriptionGrams }, index) => ({
    closestName: ofBestName(toNames[index]),
    profile: toProfiles[index],
    parentBranch: toBranches[index].map((_, slot) => toBranches[index][parents[slot]]),
    nameInName: shareFoundIn(nameGrams),
    nameInDescription: descriptionGrams.length > 0 ? shareFoundIn(descriptionGrams) : undefined,
    isLeaf,
  }));
}

/** A function from items to their learnt signals, for the taxonomy as it is now. A removed concept's examples are ignored. */
export async function lessonSignals(
  lessons: Lessons,
  taxonomy: ConceptProfiles,
): Promise<(items: readonly EncodedItem[]) => Promise<Signals[]>> {
  const { concepts, width } = taxonomy;
  const { filed, rejected, whitening } = lessons;
  const slotOfKey = new Map(concepts.map(({ key }, slot) => [key, slot]));
  const classSlots = Int32Array.from(lessons.keys, (key) => slotOfKey.get(key) ?? NO_SLOT);
  const filedSlots = filed.classes.map((classIndex) => classSlots[classIndex]);
  const rejectedSlots = rejected.classes.map((classIndex) => classSlots[classIndex]);

  const counts = new Float32Array(concepts.length);
  for (const slot of filedSlots) if (slot !== NO_SLOT) counts[slot]++;
  const logExamples = counts.map(Math.log1p);
  const hasExamples = counts.map(Math.sign);
  const profiles = rowsOf(taxonomy.profiles, width);
  const classProfiles = Array.from(classSlots, (slot) => (slot === NO_SLOT ? new Float32Array(width) : profiles[slot]));
  const whitenedMeans = await whiten(stack(classMeans(classProfiles, filed)), whitening);
  const whitenedProfiles = await whiten(taxonomy.profiles, whitening);

  function bySlot(valueOf: (classIndex: number, slot: number) => number): Float32Array {
    const values = new Float32Array(concepts.length);
    classSlots.forEach((slot, classIndex) => {
      if (slot !== NO_SLOT && counts[slot] > 0) values[slot] = valueOf(classIndex, slot);
    });
    return values;
  }

  return async (items) => {
    const vectors = stack(items.map(({ vector }) => vector));
    const whitened = await whiten(vectors, whitening);
    const toFiled = await dotProducts(vectors, filed.vectors, width);
    const toRejected = await dotProducts(vectors, rejected.vectors, width);
    const toMeans = await dotProducts(whitened, whitenedMeans, width);
    const toProfiles = await dotProducts(whitened, whitenedProfiles, width);
    return items.map((item, index) => {
      const scores = ngramScores(lessons.ngrams, item);
      const ngrams = bySlot((classIndex) => scores[classIndex]);
      const pastUnrelated = toRejected[index].map((cosine) => (cosine - UNRELATED) / (1 - UNRELATED));
      return {
        ngrams,
        ngramShare: normalise(ngrams.slice()),
        closestExample: highestBySlot(toFiled[index], filedSlots, concepts.length),
        // Only what the examples add to the profile.
        exampleMean: bySlot((classIndex, slot) => toMeans[index][classIndex] - toProfiles[index][slot]),
        logExamples,
        hasExamples,
        whitenedProfile: toProfiles[index],
        closestRejected: highestBySlot(pastUnrelated, rejectedSlots, concepts.length),
      };
    });
  };
}
