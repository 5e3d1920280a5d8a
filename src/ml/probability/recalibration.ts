// Correcting a job's confidences by a few dozen decisions. A plain fit to so few is mostly noise.
import { sum } from "../../common/collections.js";
import { type Answer, calibrated, type Calibration, fitCalibration, UNCORRECTED } from "./calibration.js";

const NEAR_THE_MODEL = { mean: [UNCORRECTED.slope, UNCORRECTED.offset], strength: 1.5 };
/** In nats: how much better a fit must explain the decisions to go half its way. It takes more to promise more. */
const EVIDENCE_NEEDED = { toLower: 1, toRaise: 3 };
/** Typical of what is approved in bulk. */
const SURE = 0.9;

/** Scores that only rank say little by their size. */
const VAGUE = { mean: [0.5, 0], strength: 0.5 };
const LEAST_DECISIONS_ON_SCORES = 10;

/** For confidences that were probabilities already. They move as far as the decisions show them to be off. */
export function recalibration(answers: readonly Answer[]): Calibration | undefined {
  if (answers.length === 0) return undefined;
  const fit = fitCalibration(answers, NEAR_THE_MODEL);
  const evidence = logLikelihood(answers, fit) - logLikelihood(answers, UNCORRECTED);
  const needed = calibrated(SURE, fit) < SURE ? EVIDENCE_NEEDED.toLower : EVIDENCE_NEEDED.toRaise;
  const trust = 1 / (1 + Math.exp(needed - evidence));
  return { slope: 1 + trust * (fit.slope - 1), offset: trust * fit.offset };
}

/** For scores that were no probabilities. Undefined while the decisions are too few to make them so. */
export function calibrationOfScores(answers: readonly Answer[]): Calibration | undefined {
  return answers.length < LEAST_DECISIONS_ON_SCORES ? undefined : fitCalibration(answers, VAGUE);
}

function logLikelihood(answers: readonly Answer[], calibration: Calibration): number {
  return sum(
    answers.map(({ confidence, isRight }) => {
      const probability = calibrated(confidence, calibration);
      return Math.log(Math.max(Number.EPSILON, isRight ? probability : 1 - probability));
    }),
  );
}
