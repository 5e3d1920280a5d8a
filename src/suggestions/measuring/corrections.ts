// Works out a job's corrections. They follow from the decisions that stand, so taking one back takes back its effect.
import { type Queryable, queryRows, sql } from "../../db/database.js";
import type { Writer } from "../../graph/write.js";
import { CAUSES, confidenceOf } from "../../ml/parents/matcher/causes.js";
import { calibrationOfScores, recalibration } from "../../ml/probability/recalibration.js";
import { NO_JOB, oddsOf, type StoredOdds } from "./confidences.js";
import { correctedShares } from "./list-shares.js";
import { DECIDED_BY_HAND, WAS_RIGHT } from "./verdicts.js";

type Checked = { confidence: number; calibrated: boolean; isRight: boolean } & (StoredOdds | { cause: null });

/** For the jobs whose rows the change has written. Call it last in any change that makes or takes back decisions. */
export async function correctConfidences({ tx, graph, changeId }: Writer): Promise<void> {
  const jobs = await tx.$queryRaw<{ id: number }[]>`
    SELECT DISTINCT coalesce(job_id, ${NO_JOB}) AS id FROM suggestions WHERE id = ANY(ARRAY(
      SELECT unnest(row_ids) FROM change_effects WHERE change_id = ${changeId} AND table_name = 'suggestions'
    ))`;
  for (const { id } of jobs) await correctJob(tx, graph.id, id);
}

/** The graph's lock must be held. */
export async function correctJob(tx: Queryable, graphId: number, jobId: number): Promise<void> {
  const shares = await correctedShares(tx, graphId, jobId);
  const answers = (await checkedAnswers(tx, graphId, jobId)).map((row) =>
    shares && row.cause !== null ? { ...row, confidence: confidenceOf(oddsOf(row), shares) } : row,
  );
  // A job can hold both probabilities and mere scores, and one curve would not fit both.
  const corrections = [true, false].flatMap((calibrated) => {
    const alike = answers.filter((answer) => answer.calibrated === calibrated);
    const calibration = calibrated ? recalibration(alike) : calibrationOfScores(alike);
    if (!shares && !calibration) return [];
    return { graphId, jobId, calibrated, shares: shares && CAUSES.map((cause) => shares[cause]), ...calibration };
  });
  await tx.correction.deleteMany({ where: { graphId, jobId } });
  if (corrections.length > 0) await tx.correction.createMany({ data: corrections });
}

function checkedAnswers(db: Queryable, graphId: number, jobId: number): Promise<Checked[]> {
  return queryRows(
    db,
    sql`
      SELECT coalesce(rescored, confidence) AS confidence, cause, given_cause, likelihoods, calibrated IS TRUE AS calibrated, ${WAS_RIGHT} AS is_right
      FROM suggestions AS item
      WHERE id = ANY(ARRAY(SELECT unnest(drawn) FROM spot_checks WHERE graph_id = ${graphId} AND ${jobId} = ANY(job_ids)))
        AND coalesce(job_id, ${NO_JOB}) = ${jobId} AND ${DECIDED_BY_HAND}
      ORDER BY id`,
  );
}
