// What the features of intake share.
import type { Surroundings } from "./name-index.js";

const USUAL_COSINE = 0.6;
export const COSINE_SCALE = 5;

/** Cosines differ little, and one prior holds all the weights, so they are stretched about their usual value. */
export const stretched = (cosine: number): number => COSINE_SCALE * (cosine - USUAL_COSINE);

export type Features<Subject> = Record<string, (subject: Subject) => number | boolean>;

export const isKnown = ({ words }: Surroundings, stem: string): boolean => words.count(stem) > 0;
export const allKnown = (around: Surroundings): boolean =>
  around.term.wording.label.every((stem) => isKnown(around, stem));
