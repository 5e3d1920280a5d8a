export interface ClassifierSettings {
  seed: number;
}

export const DEFAULT_CLASSIFIER: ClassifierSettings = { seed: 1 };

export const MIN_FILED_ITEMS = 10;

/** How many characters of a description or a definition are read. Their first words say what a thing is. */
export const DESCRIPTION_LENGTH = 1000;
export const ENCODED_LENGTH = 250;
