// What decisions and deletions mean for crosswalks. A worker sees to it, so that no decision waits for a model or for another graph's lock.
import { type Graph, type Queryable, queryRows, type Sql, sql } from "../../db/database.js";
import { withGraphLock } from "../../graph/lock.js";
import { graphsAtRisk } from "../../graph/mappings/lost-targets.js";
import type { FollowUp, Jobs } from "../../jobs/jobs.js";
import type { Services } from "../services.js";
import { closeGaps, type FilledGap } from "./gaps.js";
import { returnToReview } from "./mapping-job.js";
import { rescoreAround } from "./rescoring.js";

function effectsSince({ graphId, revision }: FollowUp, table: string): Sql {
  return sql`
    SELECT row_ids, before FROM changes JOIN change_effects ON change_id = changes.id
    WHERE graph_id = ${graphId} AND revision >= ${revision} AND kind <> 'SUGGEST' AND table_name = ${table}`;
}

function suggestionsIn(effects: Sql): Sql {
  return sql`SELECT * FROM suggestions WHERE id = ANY(ARRAY(SELECT unnest(row_ids) FROM (${effects}) AS effects))`;
}

/** A query for the concepts whose answers or mappings people have decided. Nobody looked at what was approved in bulk. */
function remappedSince(followUp: FollowUp): Sql {
  const byHand = (table: string): Sql => sql`${effectsSince(followUp, table)} AND in_bulk IS NOT TRUE`;
  return sql`
    SELECT (proposal ->> 'conceptId')::int AS id FROM (${suggestionsIn(byHand("suggestions"))}) AS decided WHERE kind = 'MAPPING'
    UNION
    SELECT (image ->> 'id')::int FROM (${byHand("concepts")}) AS effects, jsonb_array_elements(before) AS image
    WHERE nullif(image -> 'mappings', 'null') IS DISTINCT FROM (SELECT mappings FROM concepts WHERE id = (image ->> 'id')::int)`;
}

function filledSince(followUp: FollowUp): Sql {
  return sql`
    SELECT proposal -> 'gapOf' AS gap, key, decided_by FROM (${suggestionsIn(effectsSince(followUp, "suggestions"))}) AS decided
    JOIN concepts ON concepts.id = (outcome ->> 'conceptId')::int WHERE status = 'APPROVED' AND proposal ? 'gapOf'`;
}

/** Call it last in the change that made `graph.revision`, or just after it. Most changes call for nothing. */
export async function requestFollowUp(
  { jobs }: { jobs: Jobs },
  { tx, graph }: { tx: Queryable; graph: Pick<Graph, "id" | "revision"> },
): Promise<void> {
  const followUp = { graphId: graph.id, revision: graph.revision };
  const [{ isNeeded }] = await queryRows<{ isNeeded: boolean }>(
    tx,
    sql`SELECT EXISTS (${remappedSince(followUp)}) OR EXISTS (${filledSince(followUp)}) AS is_needed`,
  );
  if (isNeeded) await jobs.enqueueFollowUp(tx, followUp);
}

export async function runFollowUp(services: Services, followUp: FollowUp, signal: AbortSignal): Promise<void> {
  const { db, models } = services;
  const graph = await db.graph.findUnique({ where: { id: followUp.graphId } });
  if (!graph) return;
  // A writer that found this follow-up waiting has queued none of its own. With the lock, its change has been committed.
  const { filled, remapped } = await withGraphLock(db, graph.id, async (tx) => ({
    filled: await queryRows<FilledGap>(tx, filledSince(followUp)),
    remapped: await queryRows<{ id: number }>(tx, remappedSince(followUp)),
  }));
  for (const { graphId, revision } of await closeGaps(db, graph, filled))
    await services.jobs.enqueueFollowUp(db, { graphId, revision });
  for (const source of await graphsAtRisk(db, graph, followUp.revision))
    await returnToReview(services, { source, target: graph });
  const conceptIds = remapped.map(({ id }) => id);
  if (conceptIds.length > 0) await rescoreAround({ db, models: models.neverBusy(), signal }, graph, conceptIds);
}
