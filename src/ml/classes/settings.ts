export interface ClassifierSettings {
  seed: number;
}

export const DEFAULT_CLASSIFIER: ClassifierSettings = { seed: 1 };

export const MIN_FILED_ITEMS = 10;

/** How many characters of a text give n-grams. Its first words say what a thing is. */
export const DESCRIPTION_LENGTH = 1000;
/** How many the sentence encoder reads. They are fewer, because encoding is slow. */
export const ENCODED_LENGTH = 250;
