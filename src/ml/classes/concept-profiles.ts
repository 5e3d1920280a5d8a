// What the taxonomy itself says of each concept: its names, its definition and its place. It needs no examples.
import { unique } from "../../common/collections.js";
import { mapInTurns } from "../../processes/turns.js";
import type { Encoder } from "../encoder/encoder.js";
import { addInto, meanDirection, normalise, stack } from "../vectors.js";
import { openingOf } from "./items.js";
import { nameGrams, Rarity, type SparseVector } from "./ngrams.js";
import { SparseTable } from "./sparse-table.js";

/** The concept, its parent and its grandparent. */
const PATH_STEPS = 3;

export interface Concept {
  id: number;
  /** A stored model knows a concept by this, because ids change when an archive is restored. */
  key: string;
  label: string;
  definition: string | null;
  synonyms: string[];
  parentIds: number[];
}

/** A concept's slot is its place in `concepts`, and in every array of scores. */
export interface ConceptProfiles {
  concepts: readonly Concept[];
  width: number;
  /** By slot: the slot of its first parent, or its own if it has none. */
  parents: Int32Array;
  isLeaf: Float32Array;
  /** A row for each slot: its names and its definition or path, in one direction. */
  profiles: Float32Array;
  /** A row for each slot: its profile and its children's. */
  branches: Float32Array;
  /** These have a row for each label and synonym. */
  names: {
    slots: Int32Array;
    vectors: Float32Array;
    /** Each n-gram's share of its name. The rarer ones have more. */
    shares: SparseTable;
  };
}

/** Its label, and then its synonyms. */
export function openingNamesOf({ label, synonyms }: Concept): string[] {
  return [label, ...synonyms].map(openingOf);
}

/** "Coffee/Tea" is also called by each of its parts. */
function namesOf({ label, synonyms }: Concept): string[] {
  const parts = label.split(/\s*[/&,]\s*/).filter(Boolean);
  return unique([label, ...parts, ...synonyms].map(openingOf));
}

export async function profileConcepts(
  concepts: readonly Concept[],
  encoder: Encoder,
  onProgress?: (fraction: number) => Promise<void>,
): Promise<ConceptProfiles> {
  const slotOfId = new Map(concepts.map(({ id }, slot) => [id, slot]));
  const parentSlots = concepts.map(({ parentIds }) => parentIds.flatMap((id) => slotOfId.get(id) ?? []));
  const pathOf = (slot: number, steps: number): string[] => {
    const parent = parentSlots[slot].at(0);
    return [concepts[slot].label, ...(parent !== undefined && steps > 1 ? pathOf(parent, steps - 1) : [])];
  };
  const explanations = concepts.map(({ label, definition }, slot) =>
    openingOf(definition ? `${label}: ${definition}` : pathOf(slot, PATH_STEPS).join(", ")),
  );
  const names = await mapInTurns(concepts, namesOf);
  const encoded = await encoder.encode([...explanations, ...names.flat()], { keep: true, onProgress });
  const explanationVectors = encoded.slice(0, concepts.length);
  const nameVectors = encoded.slice(concepts.length);

  let nextName = 0;
  const profiles = await mapInTurns(names, (ownNames, slot) => {
    const ownVectors = nameVectors.slice(nextName, nextName + ownNames.length);
    nextName += ownNames.length;
    return normalise(addInto(meanDirection(ownVectors), explanationVectors[slot]));
  });
  const branches = profiles.map((profile) => profile.slice());
  const isLeaf = new Float32Array(concepts.length).fill(1);
  parentSlots.forEach((parents, slot) => {
    for (const parent of parents) {
      addInto(branches[parent], profiles[slot]);
      isLeaf[parent] = 0;
    }
  });
  return {
    concepts,
    width: encoder.width,
    parents: Int32Array.from(parentSlots, (parents, slot) => parents.at(0) ?? slot),
    isLeaf,
    profiles: stack(profiles),
    branches: stack(branches.map(normalise)),
    names: {
      slots: Int32Array.from(names.flatMap((ownNames, slot) => ownNames.map(() => slot))),
      vectors: stack(nameVectors),
      shares: await sharesOf(names.flat()),
    },
  };
}

/** A row for each name. The squares of a vector of length 1 add up to 1, so they serve as shares. */
async function sharesOf(names: readonly string[]): Promise<SparseTable> {
  const grams = await mapInTurns(names, nameGrams);
  const rarity = Rarity.among(grams);
  const squared = ({ buckets, values }: SparseVector): SparseVector => ({
    buckets,
    values: values.map((value) => value ** 2),
  });
  return SparseTable.of(await mapInTurns(grams, (ofName) => [squared(rarity.vectorOf(ofName))]));
}
