// A stored confidence never changes. What decisions show about a job is a few numbers in `corrections`, and a pending
// row's present confidence is derived from them as it is read. So no decision rewrites a job, or adds it to the history.
import { join, raw, ROW_BY_ROW, type Sql, sql } from "../../db/database.js";
import { CAUSES, type Cause, type Odds } from "../../ml/parents/matcher/causes.js";
import { GREATEST_PROBABILITY, LEAST_PROBABILITY } from "../../ml/probability/calibration.js";
import type { ByCause } from "../../ml/probability/shares.js";

/** Rows that no job queued, or that were restored from an archive, are corrected together under this id. */
export const NO_JOB = 0;

/** Postgres takes a product that underflows for an error. */
const NEGLIGIBLE = 1e-30;
/** In log odds. Beyond it a probability is as good as 0 or 1. */
const CERTAIN = 50;

const literal = (value: number): Sql => raw(`${value}::float8`);

/** `Odds` as the database holds them: a cause is its place in `CAUSES`, counted from 1. */
export interface StoredOdds {
  cause: number;
  givenCause: number;
  likelihoods: number[];
}

export function storedOdds({ cause, givenCause, likelihoods }: Odds): StoredOdds {
  const highest = Math.max(...Object.values(likelihoods)) || 1;
  return {
    cause: CAUSES.indexOf(cause) + 1,
    givenCause: Math.max(NEGLIGIBLE, givenCause),
    likelihoods: CAUSES.map((name) => Math.max(NEGLIGIBLE, likelihoods[name] / highest)),
  };
}

export function byCause(values: readonly number[]): ByCause<Cause> {
  return Object.fromEntries(CAUSES.map((cause, index) => [cause, values[index]])) as ByCause<Cause>;
}

export function oddsOf({ cause, givenCause, likelihoods }: StoredOdds): Odds {
  return { cause: CAUSES[cause - 1], givenCause, likelihoods: byCause(likelihoods) };
}

/** SQL for `confidenceOf` a row's odds, under the shares of `correction`. */
function underShares(row: string): Sql {
  const weightOf = (cause: string): Sql => raw(`${row}.likelihoods[${cause}] * correction.shares[${cause}]`);
  const total = join(
    CAUSES.map((_, index) => weightOf(String(index + 1))),
    " + ",
  );
  return sql`${raw(row)}.given_cause * ${weightOf(`${row}.cause`)} / (${total})`;
}

/** SQL for `calibrated` with the slope and offset of `correction`. */
function recalibrated(probability: Sql): Sql {
  const bounded = sql`least(${literal(GREATEST_PROBABILITY)}, greatest(${literal(LEAST_PROBABILITY)}, ${probability}))`;
  const against = sql`correction.slope * ln(1 / ${bounded} - 1) - correction.offset`;
  return sql`1 / (1 + exp(least(${literal(CERTAIN)}, greatest(${literal(-CERTAIN)}, ${against}))))`;
}

const FOLLOWS_SHARES = sql`correction.shares IS NOT NULL AND stored.cause IS NOT NULL`;

/** What a term's rejected answers have left to the others. */
const NOT_REJECTED = sql`(
  SELECT greatest(${literal(LEAST_PROBABILITY)}, 1 - coalesce(sum(${underShares("rejected")}), 0))
  FROM (SELECT * FROM suggestions WHERE (graph_id, subject) = (stored.graph_id, stored.subject) ${ROW_BY_ROW}) AS rejected
  WHERE rejected.status = 'REJECTED' AND rejected.job_id = stored.job_id
)`;

const LATEST = sql`coalesce(stored.rescored, stored.confidence)`;

const BEFORE_SPOT_CHECK = sql`
  CASE WHEN ${FOLLOWS_SHARES} THEN least(1, ${underShares("stored")} / ${NOT_REJECTED}) ELSE ${LATEST} END`;

/**
 * The table of suggestions, with more columns. `standing` orders a term's answers as `present_confidence` does, and is
 * quicker to work out. A row that has been decided keeps the confidence that it was queued or last rescored with.
 */
export const CORRECTED_SUGGESTIONS = sql`(
  SELECT stored.*, correction.slope IS NOT NULL AS is_recalibrated,
    CASE WHEN ${FOLLOWS_SHARES} THEN ${underShares("stored")} ELSE ${LATEST} END AS standing,
    CASE WHEN correction.slope IS NULL THEN ${BEFORE_SPOT_CHECK} ELSE ${recalibrated(BEFORE_SPOT_CHECK)} END AS present_confidence
  FROM suggestions AS stored LEFT JOIN LATERAL (
    SELECT * FROM corrections
    WHERE (graph_id, job_id, calibrated) = (stored.graph_id, coalesce(stored.job_id, ${raw(String(NO_JOB))}), stored.calibrated IS TRUE)
    ${ROW_BY_ROW}
  ) AS correction ON stored.status = 'PENDING'
)`;

/** The confidence that people see. A suggestion that a query has just made has had no correction. */
export function presentConfidenceOf(suggestion: { confidence: number; presentConfidence?: number }): number {
  return suggestion.presentConfidence ?? suggestion.confidence;
}
