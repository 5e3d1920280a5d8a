// The category that an item's feed gives it. It corrects the probabilities of a classifier, trained or not, and no
// training sees it: a filed item's category is mostly its answer.
import { stepsOfCategory } from "../../common/category-text.js";
import { memoised, sum, unique } from "../../common/collections.js";
import { dotProducts } from "../encoder/matrix-product.js";
import { spellingOf } from "../parents/spelling/spelling.js";
import { topIndices } from "../vectors.js";
import { encodeItems, openingOf } from "./items.js";
import { amongNone } from "./scoring.js";
import { highestBySlot, taxonomySignals } from "./signals.js";
import { weighed } from "./untrained/shipped-weights.js";
import type { Features } from "./untrained/title-features.js";
import type { TitleReader } from "./untrained/title-reader.js";

/** So many of the concepts that are most like a category join the shortlist. */
const LIKE_CATEGORY = 15;
/** The last steps of a path say the most. */
const ENCODED_STEPS = 3;
/** However unlikely a name makes a concept, its category can still speak for it. */
const LEAST_PROBABILITY = 1e-4;
/** Below this, a name's preferences are mostly noise, as when it is only a brand and a size. */
const TELLING_PROBABILITY = 0.05;

/** The last step is also compared word by word, as a title is. */
const WORD_FEATURES = ["foundShare", "likeShare", "leastLikeWord", "headLikeness", "coreHeadLikeness"];

/** A category beside a taxonomy. */
export interface Category {
  /** The concepts that it brings into the shortlist. */
  slots: number[];
  featuresOf: (slot: number) => Features;
}

/** Undefined for a text with no word in it, such as a supplier's number. */
export async function readCategory(text: string, reader: TitleReader): Promise<Category | undefined> {
  const { taxonomy, words, encoder } = reader;
  const { concepts, names, width, isLeaf } = taxonomy;
  const steps = stepsOfCategory(text).map(openingOf).reverse();
  if (steps.length === 0) return undefined;
  const [last, path] = await encoder.encode([steps[0], openingOf(steps.slice(0, ENCODED_STEPS).join(", "))]);
  const [toNames] = await dotProducts(last, names.vectors, width);
  const [toProfiles] = await dotProducts(path, taxonomy.profiles, width);
  const [toBranches] = await dotProducts(path, taxonomy.branches, width);
  const toName = highestBySlot(toNames, names.slots, concepts.length);
  const likeness = toName.map((cosine, slot) => cosine + toProfiles[slot]);
  const slots = topIndices(likeness, LIKE_CATEGORY);

  const asTitle = await encodeItems([{ name: steps[0], description: null }], encoder);
  const [byWords] = await reader.compare(asTitle, await taxonomySignals(asTitle, taxonomy));

  const named = words.namedBy(steps);
  const stems = unique(steps.flatMap((step) => spellingOf(step).stems));
  const shared = { bestLikeness: likeness[slots[0]] ?? 0, namesAny: Number(named.length > 0), constant: 1 };

  const featuresOf = memoised((slot: number): Features => {
    const lineage = words.lineageOf(slot);
    const inPath = stems.filter((stem) => lineage.some((step) => words.stemsOf(step).has(stem)));
    const above = Math.max(...lineage.map((step) => likeness[step]));
    const isItself = Number(named.includes(slot));
    const place = byWords.slots.indexOf(slot);
    return {
      ...shared,
      ...Object.fromEntries(WORD_FEATURES.map((name) => [name, place < 0 ? 0 : byWords.features[place][name]])),
      lastStepToName: toName[slot],
      lastStepToNameSquared: toName[slot] ** 2,
      pathToProfile: toProfiles[slot],
      pathToBranch: toBranches[slot],
      lineageLikeness: above,
      lineageLikenessSquared: Math.max(0, above) ** 2,
      isUnderLikest: Number(lineage.includes(slots[0])),
      pathExplains: inPath.length / stems.length,
      isLeaf: isLeaf[slot],
      isNamed: isItself,
      isNamedLeaf: isItself * isLeaf[slot],
      isNamedByPath: isItself * Number(steps.length > 1),
      isUnderNamed: Number(lineage.some((step) => named.includes(step))),
    };
  });
  return { slots: unique([...named.slice(0, LIKE_CATEGORY), ...slots]), featuresOf };
}

/** A row for each slot. `probabilities` are what the item's name and description gave them. */
export function categoryFeatures(category: Category, slots: number[], probabilities: number[]): Features[] {
  const logOf = (probability: number): number => Math.log(Math.max(0, probability) + LEAST_PROBABILITY);
  const ofNone = logOf(1 - sum(probabilities));
  return slots.map((slot, place) => ({
    ...category.featuresOf(slot),
    logOdds: logOf(probabilities[place]) - ofNone,
    tellingOdds: Math.log1p(probabilities[place] / TELLING_PROBABILITY),
  }));
}

export function givenCategory(
  category: Category,
  slots: number[],
  probabilities: number[],
  weights: Features,
): number[] {
  return amongNone(categoryFeatures(category, slots, probabilities).map((features) => weighed(features, weights)));
}
