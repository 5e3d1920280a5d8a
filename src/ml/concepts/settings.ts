export interface ExtractorSettings {
  /** The paper's five features, or those with more about the span's words and place. */
  selectorFeatures: "PAPER" | "EXTENDED";
  trees: number;
  maxEpochs: number;
  seed: number;
}

export const DEFAULT_EXTRACTOR: ExtractorSettings = { selectorFeatures: "EXTENDED", trees: 100, maxEpochs: 8, seed: 1 };

/** Entities with a description in which one of their concepts stands. */
export const MIN_TRAINING_ENTITIES = 20;
