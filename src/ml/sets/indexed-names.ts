// What an index keeps of each name, and how that is stored.
import { jsonPart, readJsonPart, type TrainedModel } from "../trained-model.js";
import { type Bag, bagsPart, EMPTY_BAG, readBagsPart } from "./bags.js";

export interface IndexedName {
  name: string;
  mined: boolean;
  /** For the text around each encoded mention, the key of its mask vector. */
  windows: number[];
  /** Places of other indexed names, each with how often it is listed with this one. */
  listedWith: [number, number][];
  patterns: Bag;
  topics: Bag;
}

export function namesParts(names: readonly IndexedName[]): TrainedModel["parts"] {
  return {
    names: jsonPart(names.map(({ name, mined, windows, listedWith }) => ({ name, mined, windows, listedWith }))),
    patterns: bagsPart(names.map(({ patterns }) => patterns)),
    topics: bagsPart(names.map(({ topics }) => topics)),
  };
}

/** Format 1 counted no words, so its bags are empty. */
export function hasBags({ manifest }: TrainedModel): boolean {
  return manifest.formatVersion !== 1;
}

export function readNames(model: TrainedModel): IndexedName[] {
  const { parts } = model;
  const patterns = hasBags(model) ? readBagsPart(parts.patterns) : [];
  const topics = hasBags(model) ? readBagsPart(parts.topics) : [];
  const entries = readJsonPart(parts.names) as Omit<IndexedName, "patterns" | "topics">[];
  return entries.map((entry, place) => ({
    ...entry,
    patterns: patterns.at(place) ?? EMPTY_BAG,
    topics: topics.at(place) ?? EMPTY_BAG,
  }));
}
