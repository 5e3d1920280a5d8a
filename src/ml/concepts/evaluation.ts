import { mean, range } from "../../common/collections.js";
import type { Figures } from "../trained-model.js";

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
  const trials = range(99).map((step) => {
    const threshold = (step + 1) / 100;
    const found = spans.filter(({ score }) => score >= threshold);
    const figures = extractionFigures(found, rightCount);
    return { threshold, figures, strictF1: (2 * figures.recall * rightCount) / (found.length + rightCount || 1) };
  });
  const smoothed = trials.map((_, step) =>
    mean(trials.slice(Math.max(0, step - SMOOTHING), step + SMOOTHING + 1).map(({ strictF1 }) => strictF1)),
  );
  const best = Math.max(...smoothed);
  const ties = trials.filter((_, step) => smoothed[step] === best);
  return ties[ties.length >> 1];
}
