// A decision on one concept bears on its parents, children and siblings. Their answers are scored again, outside the
// history, so that no undo finds that in its way.
import { chunks, groupBy } from "../../common/collections.js";
import { type Graph, jsonRows, queryRows, ROWS_PER_STATEMENT, sql } from "../../db/database.js";
import { withGraphLock } from "../../graph/lock.js";
import { crosswalkOf } from "../../graph/mappings/crosswalk.js";
import type { Writer } from "../../graph/write.js";
import type { Pair } from "../../models/mapper.js";
import type { StoredSuggestion } from "../decisions.js";
import { digest } from "../identity.js";
import { mappingHandler, type MappingQuestion } from "../kinds/mapping.js";
import { identityOf, type MappingProposal } from "../proposal.js";
import type { Caller } from "../services.js";
import { type Answer, answersTo, counterpartsOf, isWorthQueueing, suggestionsOf, withChoice } from "./answers.js";
import { lastJobOf } from "./mapping-job.js";
import { findTarget } from "./targets.js";

/** Enough to find the answers that were queued, unless they have become most unlikely. */
const ANSWERS = 10;

type Scorer = Pick<Caller, "db" | "models" | "signal">;
type Row = StoredSuggestion & { proposal: MappingProposal };

export async function rescoreAround(scorer: Scorer, source: Graph, conceptIds: readonly number[]): Promise<void> {
  const { db } = scorer;
  // A concept whose answers have all been rejected is still open, and gets its next ones.
  const rows = await queryRows<Row>(
    db,
    sql`
      WITH parents AS (SELECT DISTINCT parent_id AS id FROM edges WHERE child_id = ANY(${conceptIds}::int[])),
      centres AS (SELECT unnest(${conceptIds}::int[]) AS id UNION TABLE parents),
      near AS (TABLE centres UNION SELECT child_id FROM edges WHERE parent_id IN (TABLE centres)),
      nearby AS MATERIALIZED (
        SELECT * FROM suggestions WHERE graph_id = ${source.id} AND kind = 'MAPPING' AND status IN ('PENDING', 'REJECTED')
          AND (proposal ->> 'conceptId')::int IN (TABLE near)
      )
      SELECT * FROM nearby AS item WHERE ${mappingHandler.stillApplies} ORDER BY status <> 'PENDING', id DESC`,
  );
  const byConcept = [...groupBy(rows, ({ subject }) => subject).values()];
  const byTarget = groupBy(byConcept, ([{ proposal }]) => digest(proposal.targetGraph, proposal.release));
  for (const concepts of byTarget.values()) {
    const { targetGraph, release } = concepts[0][0].proposal;
    const target = await findTarget(db, targetGraph, release);
    if (target) await rescore(scorer, { source, target }, concepts);
  }
}

function questionOf([{ proposal }]: Row[]): MappingQuestion {
  const { kind, conceptId, label, targetGraph, release, knownKeys, brokenKeys, replaces } = proposal;
  return { kind, conceptId, label, targetGraph, release, knownKeys, brokenKeys, replaces };
}

/** `concepts` has the rows of each, the pending ones first. */
async function rescore(scorer: Scorer, pair: Pair, concepts: readonly Row[][]): Promise<void> {
  const { db } = scorer;
  const { source, target } = pair;
  const jobId = (await lastJobOf(db, pair, ["RUNNING", "SUCCEEDED"]))?.id ?? 0;
  const crosswalk = await crosswalkOf(db, source, target);
  const local = await answersTo(scorer, pair, concepts.map(questionOf), { crosswalk, jobId, limit: ANSWERS });
  const withOpinion = await opinionsIn(scorer, pair, concepts.flat());
  const answered = local.map((one) => ({ ...one, answers: withOpinion(one.question.conceptId, one.answers) }));

  await withGraphLock(db, source.id, async (tx) => {
    const scores = (await suggestionsOf(tx, pair, answered)).flatMap((suggestions, place) => {
      const [{ id: besideId, proposal: former }] = concepts[place];
      const mayAdd = former.knownKeys === undefined;
      return suggestions.map((one, rank) => ({
        ...identityOf(one.proposal),
        proposal: one.proposal,
        score: one.confidence,
        besideId: mayAdd && isWorthQueueing(one, rank) ? besideId : null,
      }));
    });
    const pendingIds = concepts.flat().flatMap(({ id, status }) => (status === "PENDING" ? id : []));
    await tx.$executeRaw`UPDATE suggestions SET rescored = 0 WHERE id = ANY(${pendingIds}::int[]) AND status = 'PENDING'`;
    const columns = 'fingerprint text, folded text, proposal jsonb, score float8, "besideId" int';
    for (const batch of chunks(scores, ROWS_PER_STATEMENT)) {
      await tx.$executeRaw`
        UPDATE suggestions SET rescored = score FROM ${jsonRows(batch, columns)}
        WHERE (graph_id, suggestions.fingerprint) = (${source.id}, given.fingerprint) AND status = 'PENDING'`;
      // An answer that has only now become likely was queued with no confidence. It stands with its rivals.
      await tx.$executeRaw`
        INSERT INTO suggestions (fingerprint, folded, proposal, rescored, graph_id, kind, status, subject, job_id, calibrated, priority)
        SELECT given.fingerprint, given.folded, given.proposal, score, graph_id, kind, 'PENDING', subject, job_id, calibrated, priority
        FROM ${jsonRows(batch, columns)} JOIN suggestions AS rival ON rival.id = "besideId" AND rival.status IN ('PENDING', 'REJECTED')
        ON CONFLICT DO NOTHING`;
    }
  });
}

/** The language model is not asked again. Its choices keep the weights that they were queued with. */
async function opinionsIn(
  { db }: Scorer,
  pair: Pair,
  rows: readonly Row[],
): Promise<(conceptId: number, answers: Answer[]) => Answer[]> {
  const judged = rows.flatMap(({ opinion, status, ...row }) =>
    opinion && status === "PENDING" ? { ...row, opinion } : [],
  );
  const choices = await counterpartsOf(
    db,
    pair,
    judged.map(({ proposal }) => proposal),
  );
  const byConcept = new Map(judged.map((row, place) => [row.proposal.conceptId, { ...row, chosen: choices[place] }]));
  return (conceptId, answers) => {
    const row = byConcept.get(conceptId);
    if (!row?.chosen) return answers;
    const { local = 0 } = row.opinion;
    return withChoice(answers, row.chosen, (row.confidence - local) / (1 - local), () => row.opinion);
  };
}

/**
 * Call it before a change is undone. The history does not know the answers that rescoring has added beside that change's
 * rows, so they would outlive their job, or stand where one of its rows is to be restored.
 */
export async function withdrawAddedAnswers({ tx, graph }: Writer, changeId: number): Promise<void> {
  await tx.$executeRaw`
    WITH written AS (
      SELECT row.id, coalesce(row.image ->> 'subject', (SELECT subject FROM suggestions WHERE id = row.id)) AS subject
      FROM change_effects, ROWS FROM (unnest(row_ids), jsonb_array_elements(before)) AS row(id, image)
      WHERE change_id = ${changeId} AND table_name = 'suggestions'
    )
    DELETE FROM suggestions WHERE id IN (
      SELECT id FROM suggestions
      WHERE graph_id = ${graph.id} AND status = 'PENDING' AND rescored IS NOT NULL AND confidence = 0 AND change_id IS NULL
        AND subject IN (SELECT subject FROM written)
      EXCEPT SELECT id FROM written
    )`;
}
