import { range } from "../../common/collections.js";
import type { Figures } from "../trained-model.js";

/** Of what is suggested, the share that may be spans which nobody judged. */
const TOLERATED_UNJUDGED = 0.24;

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
 * The least score to suggest. It starts where F1 is best with every unjudged span counted as wrong (`strictF1`). Many
 * of those are right, so it then goes lower while that helps, and they stay few.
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
  const bestF1 = Math.max(...trials.map(({ strictF1 }) => strictF1));
  const ties = trials.filter(({ strictF1 }) => strictF1 === bestF1);
  const strict = ties[ties.length >> 1];
  const lower = trials.filter(
    ({ threshold, figures }) => threshold < strict.threshold && figures.unjudged <= TOLERATED_UNJUDGED,
  );
  const chosen = lower.reduceRight((best, trial) => (trial.figures.f1 > best.figures.f1 ? trial : best), strict);
  return { ...chosen, strictF1: bestF1 };
}
