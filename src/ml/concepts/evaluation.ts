import { mean, range } from "../../common/collections.js";
import type { Figures } from "../trained-model.js";

/** The thresholds that are tried: 0.01 to 0.99. */
const THRESHOLDS = range(99).map((step) => (step + 1) / 100);
/** Neighbouring thresholds, in hundredths on each side, whose figures are averaged so that luck does not choose. */
const SMOOTHING = 4;

export type Verdict = "right" | "wrong" | "unjudged";

export interface Judged {
  score: number;
  verdict: Verdict;
}

/** Precision counts judged spans only, so the share of unjudged ones is given beside it. */
export function extractionFigures(found: readonly Judged[], rightCount: number): Figures {
  const count = (verdict: Verdict): number => found.filter((span) => span.verdict === verdict).length;
  const precision = count("right") / (count("right") + count("wrong") || 1);
  const recall = count("right") / (rightCount || 1);
  const f1 = (2 * precision * recall) / (precision + recall || 1);
  return { precision, recall, f1, unjudged: count("unjudged") / (found.length || 1) };
}

/** Until a held-out span has been rejected, nothing can count as wrong, and any extractor's precision would be 1. */
export function reportableFigures(figures: Figures, heldOut: readonly { hasRejections: boolean }[]): Figures {
  if (heldOut.some(({ hasRejections }) => hasRejections)) return figures;
  return { recall: figures.recall, unjudged: figures.unjudged };
}

/**
 * The least score to suggest: where F1 is best with every unjudged span counted as wrong (`strictF1`), since a person
 * has to read each suggestion, and has approved none of those.
 */
export function bestThreshold(
  spans: readonly Judged[],
  rightCount: number,
): { threshold: number; strictF1: number; figures: Figures } {
  const trials = THRESHOLDS.map((threshold) => {
    const found = spans.filter(({ score }) => score >= threshold);
    const figures = extractionFigures(found, rightCount);
    // F1 is twice the right spans that were found, over all that were found and all that are right.
    const strictF1 = (2 * figures.recall * rightCount) / (found.length + rightCount || 1);
    return { threshold, figures, strictF1 };
  });
  const smoothed = trials.map((_, step) => {
    const neighbours = trials.slice(Math.max(0, step - SMOOTHING), step + SMOOTHING + 1);
    return mean(neighbours.map(({ strictF1 }) => strictF1));
  });
  const best = Math.max(...smoothed);
  const ties = trials.filter((_, step) => smoothed[step] === best);
  return ties[Math.floor(ties.length / 2)];
}
