// A trained extractor, as it is stored.
import type { Tree } from "../forest.js";
import { jsonPart, readJsonPart, readWeightParts, type TrainedModel, weightParts } from "../trained-model.js";
import { LinkIndex, type Tallies } from "./link-rates.js";
import { Reader } from "./mrc-ce.js";
import { type RateOf, ratesFrom, type WordCounts } from "./word-rates.js";

export interface Selection {
  featureNames: string[];
  trees: Tree[];
  /** The least score that is suggested: from the forest, and from the reader alone. */
  thresholds: { selector: number; reader: number };
}

/** What the selector's features look up. */
export interface Counts {
  links: Tallies;
  words: WordCounts;
}

export interface ExtractorModel {
  reader: Reader;
  selection: Selection;
  links: LinkIndex;
  rateOf: RateOf;
}

export function extractorParts(reader: Reader, selection: Selection, counts: Counts): TrainedModel["parts"] {
  return {
    ...weightParts("reader", reader.parameters.values()),
    selection: jsonPart(selection),
    counts: jsonPart(counts),
  };
}

export function readExtractor(parts: TrainedModel["parts"], width: number): ExtractorModel {
  const reader = new Reader(width, 0); // The seed does not matter: the stored weights replace the random ones.
  reader.parameters.assign(readWeightParts("reader", parts));
  // Format 1 has no counts, and its forest asks for none.
  const { links, words } = "counts" in parts ? (readJsonPart(parts.counts) as Counts) : { links: [], words: [] };
  const selection = readJsonPart(parts.selection) as Selection;
  return { reader, selection, links: new LinkIndex(links), rateOf: ratesFrom(words) };
}
