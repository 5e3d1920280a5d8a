// Examining examples with lessons that were learnt without them. The classifier and the tagger weigh their signals on these.
import { unique } from "../../common/collections.js";
import type { Random } from "../random.js";
import { normalise, rowsOf } from "../vectors.js";
import type { ConceptProfiles } from "./concept-profiles.js";
import type { EncodedItem } from "./items.js";
import { learn, type Lessons, type Material } from "./lessons.js";
import { EXAMPLE_SIGNALS, type Signals } from "./signals.js";

/** The examples are dealt into this many parts, and one part at a time is held out. */
const FOLDS = 5;
const MAX_HELD_OUT = 2000;
/** Another fold costs another training, which is not worth it past this many items. */
const ENOUGH_HELD_OUT = 1000;
/**
 * The filed items seldom show what later ones will: a concept with no examples, and an item that has no concept here.
 * So up to one held-out item in this many is tried again with its concept's examples hidden. No concept has two such
 * turns, because it is the rare ones that lack examples.
 */
const ONE_HIDDEN_IN = 10;
/** A cap, so that many real items outweigh these trials. */
const MAX_HIDDEN = 45;
/** Of the items that are tried so, one in this many is also tried as if the graph lacked its concept. */
const ONE_FOREIGN_IN = 3;

export interface Labelled {
  conceptIds: number[];
  /** An earlier model was sure of it, perhaps wrongly, so it teaches but is no test. */
  isSuggested: boolean;
  /** Examples with the same one stay in one fold, or each would vouch for the others. */
  family: string;
}

type Folded<Item> = Item & Labelled & { classes: number[]; fold: number };

export interface FoldedMaterial<Item extends EncodedItem> extends Material {
  filed: readonly Folded<Item>[];
  rejected: readonly Folded<Item>[];
  /** By class: its concept's slot. */
  classSlots: number[];
}

/** Every concept of the examples must be in the taxonomy. */
export function foldedMaterial<Item extends EncodedItem>(
  { filed, rejected }: Record<"filed" | "rejected", readonly (Item & Labelled)[]>,
  { concepts, profiles, width }: ConceptProfiles,
  random: Random,
): FoldedMaterial<Item> {
  const all = [...filed, ...rejected];
  const classIds = unique(all.flatMap(({ conceptIds }) => conceptIds));
  const classOfId = new Map(classIds.map((id, classIndex) => [id, classIndex]));
  const families = random.shuffled(unique(all.map(({ family }) => family)));
  const foldOfFamily = new Map(families.map((family, place) => [family, place % FOLDS]));
  const folded = (example: Item & Labelled): Folded<Item> => ({
    ...example,
    classes: example.conceptIds.map((id) => classOfId.get(id) as number),
    fold: foldOfFamily.get(example.family) as number,
  });
  const slotOfId = new Map(concepts.map(({ id }, slot) => [id, slot]));
  const classSlots = classIds.map((id) => slotOfId.get(id) as number);
  const profileRows = rowsOf(profiles, width);
  return {
    keys: classSlots.map((slot) => concepts[slot].key),
    profiles: classSlots.map((slot) => profileRows[slot]),
    classSlots,
    filed: filed.map(folded),
    rejected: rejected.map(folded),
  };
}

/** One held-out item: as it is, then perhaps without its concept's examples, then perhaps without its concept. */
export type Trial<Case> = [Case, ...Case[]];

export interface Examination<Item, Seen extends Signals, Case> {
  examinerWith: (lessons: Lessons) => Promise<(items: readonly Item[]) => AsyncGenerator<Seen>>;
  /** The graph is taken to lack `absentSlots`. */
  caseOf: (signals: Seen, rightSlots: number[], absentSlots: number[]) => Case;
}

export async function heldOutTrials<Item extends EncodedItem, Seen extends Signals, Case>(
  material: FoldedMaterial<Item>,
  { examinerWith, caseOf }: Examination<Item, Seen, Case>,
  random: Random,
): Promise<Trial<Case>[]> {
  const trials: Trial<Case>[] = [];
  const hiddenSlots = new Set<number>();
  for (let fold = 0; fold < FOLDS && trials.length < ENOUGH_HELD_OUT; fold++) {
    const isOutside = (example: Folded<Item>): boolean => example.fold !== fold;
    const filed = material.filed.filter(isOutside);
    const tests = material.filed.filter((example) => !isOutside(example) && !example.isSuggested);
    if (filed.length === 0 || tests.length === 0) continue;
    const lessons = await learn({ ...material, filed, rejected: material.rejected.filter(isOutside) }, random);
    const examine = await examinerWith(lessons);
    const heldOut = random.sample(tests, MAX_HELD_OUT - trials.length);
    let place = 0;
    for await (const signals of examine(heldOut)) {
      const rightSlots = heldOut[place++].classes.map((classIndex) => material.classSlots[classIndex]);
      const trial: Trial<Case> = [caseOf(signals, rightSlots, [])];
      const isDueToHide = hiddenSlots.size <= Math.min(MAX_HIDDEN, trials.length / ONE_HIDDEN_IN);
      if (isDueToHide && !hiddenSlots.has(rightSlots[0])) {
        hiddenSlots.add(rightSlots[0]);
        const hidden = withoutExamples(signals, rightSlots);
        trial.push(caseOf(hidden, rightSlots, []));
        if (hiddenSlots.size % ONE_FOREIGN_IN === 0) trial.push(caseOf(hidden, rightSlots, rightSlots));
      }
      trials.push(trial);
    }
  }
  return trials;
}

function withoutExamples<Seen extends Signals>(signals: Seen, slots: readonly number[]): Seen {
  const hidden: Signals = {};
  for (const signal of EXAMPLE_SIGNALS)
    hidden[signal] = signals[signal]?.map((value, slot) => (slots.includes(slot) ? 0 : value));
  // The other concepts' shares grow when one has none.
  return { ...signals, ...hidden, ngramShare: hidden.ngrams && normalise(hidden.ngrams.slice()) };
}
