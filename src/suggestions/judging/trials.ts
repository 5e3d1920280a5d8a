import type { Graph } from "../../db/database.js";
import type { Work } from "./judge.js";
import { filingTrial } from "./judged-filings.js";
import { auditTrial } from "./judged-moves.js";
import { nestingTrial } from "./judged-nesting.js";
import { termTrial } from "./judged-terms.js";
import type { Consulting, TrialCase } from "./trust.js";

/** For each kind of work, the questions with known answers on which the judge is tried. */
export const TRIALS: Record<Work, (caller: Consulting, graph: Graph) => Promise<TrialCase[]>> = {
  PLACE: termTrial,
  FILE: filingTrial,
  AUDIT: auditTrial,
  NEST: nestingTrial,
};
