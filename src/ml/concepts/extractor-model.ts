// A trained extractor, as it is stored.
import type { Tree } from "../forest.js";
import { jsonPart, readJsonPart, readWeightParts, type TrainedModel, weightParts } from "../trained-model.js";
import { Reader } from "./reader.js";

export interface Selection {
  featureNames: string[];
  trees: Tree[];
  /** The least score that is suggested: from the forest, and from the reader alone. */
  thresholds: { selector: number; reader: number };
}

export interface ExtractorModel {
  reader: Reader;
  selection: Selection;
}

export function extractorParts({ reader, selection }: ExtractorModel): TrainedModel["parts"] {
  return { ...weightParts("reader", reader.parameters.values()), selection: jsonPart(selection) };
}

export function readExtractor(parts: TrainedModel["parts"], width: number): ExtractorModel {
  const reader = new Reader(width, 0);
  reader.parameters.assign(readWeightParts("reader", parts));
  return { reader, selection: readJsonPart(parts.selection) as Selection };
}
