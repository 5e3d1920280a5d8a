// The review queue: the suggestions that bulk jobs have stored, and all that were decided on.
import { chunks, groupBy } from "../common/collections.js";
import { checkedRange, isStorable } from "../common/text.js";
import {
  join,
  jsonRows,
  type Queryable,
  queryRows,
  ROWS_PER_STATEMENT,
  type Sql,
  ROW_BY_ROW,
  sql,
  type SuggestionKind,
  type SuggestionStatus,
} from "../db/database.js";
import type { Listing } from "../db/listing.js";
import { idsBelow } from "../graph/edges.js";
import type { Writer } from "../graph/write.js";
import { approvalsAbout, type StoredSuggestion } from "./decisions.js";
import { subjectsOf } from "./identity.js";
import { byKind } from "./kinds/registry.js";
import { IS_LIVE, IS_WITHIN_GRAPH, LIVE_SUGGESTIONS } from "./live-suggestions.js";
import { CORRECTED_SUGGESTIONS, NO_JOB, storedOdds } from "./measuring/confidences.js";
import { identityOf, type Suggestion } from "./proposal.js";
import { competes, settles, stillSettling } from "./rivals.js";

export interface QueueFilter {
  kind?: SuggestionKind | null;
  /** Null for every status. */
  status?: SuggestionStatus | null;
  jobId?: number;
  minConfidence?: number | null;
  maxConfidence?: number | null;
  subtreeId?: number;
  /** Only mappings to this graph. */
  target?: string | null;
  /** Of the answers that compete, only the surest. */
  bestOnly?: boolean;
  /** Only what spot checks have drawn. */
  inSpotCheck?: boolean;
  /** For a caller who may read no other graph. */
  withinGraph?: boolean;
}

export type QueueOrder = "SUREST_FIRST" | "LEAST_SURE_FIRST" | "OLDEST_FIRST";

/** The id of the concept that the row `item` concerns. */
export const CONCERNED_CONCEPT = byKind(({ concernedConcept }) => sql`(${concernedConcept})::int`);

function inSubtree(conceptId: number): Sql {
  const subtreeIds = idsBelow(sql`${conceptId}::int`);
  return byKind(
    (handler) => handler.inSubtree?.(subtreeIds) ?? sql`(${handler.concernedConcept})::int IN (${subtreeIds})`,
  );
}

const COMPETES = byKind(({ rivalry }) => (rivalry ? sql`true` : sql`false`));

/** No rival is surer, or as sure and older. The ids stand crosswise, so that the lower one wins a tie. */
const IS_BEST = sql`(NOT ${COMPETES} OR NOT EXISTS (
  SELECT FROM ${LIVE_SUGGESTIONS} AS rival
  WHERE (rival.graph_id, rival.subject, rival.status) = (item.graph_id, item.subject, item.status)
    AND (rival.standing, item.id) > (item.standing, rival.id)
  ${ROW_BY_ROW}
))`;

const IS_DRAWN = sql`(item.graph_id, item.id) IN (SELECT graph_id, unnest(drawn) FROM spot_checks)`;

function queueCondition(filter: QueueFilter): Sql {
  const { kind, status, jobId, subtreeId, target, bestOnly, inSpotCheck, withinGraph } = filter;
  const least = checkedRange(filter.minConfidence ?? 0, "minConfidence", 0, 1);
  const most = checkedRange(filter.maxConfidence ?? 1, "maxConfidence", 0, 1);
  const inRange = allOf(
    least > 0 && sql`item.present_confidence >= ${least}::float8`,
    most < 1 && sql`item.present_confidence <= ${most}::float8`,
  );
  return allOf(
    kind && sql`item.kind = ${kind}::suggestion_kind`,
    status && sql`item.status = ${status}::suggestion_status`,
    jobId && sql`item.job_id = ${jobId}`,
    target != null && (isStorable(target) ? sql`item.proposal ->> 'targetGraph' = ${target}` : sql`false`),
    inSpotCheck && IS_DRAWN,
    withinGraph && IS_WITHIN_GRAPH,
    subtreeId && inSubtree(subtreeId),
    // Postgres would take the look at rivals for the cheaper test, and do that first.
    sql`CASE WHEN ${inRange} THEN ${allOf(bestOnly && IS_BEST, IS_LIVE)} END`,
  );
}

/** Passes over the conditions that are not given. */
function allOf(...conditions: (Sql | false | 0 | null | undefined)[]): Sql {
  const given = conditions.filter((condition) => typeof condition === "object" && condition !== null);
  return join([sql`true`, ...given], " AND ");
}

/** The order is by the confidences as they were queued. No decision changes those, so a cursor stays good while others review. */
export function queueOfGraph(filter: QueueFilter, order: QueueOrder): Listing<StoredSuggestion> {
  const from = sql`${CORRECTED_SUGGESTIONS} AS item WHERE item.graph_id = owner.id AND ${queueCondition(filter)}`;
  if (order === "OLDEST_FIRST") return { from, order: [] };
  return {
    from,
    order: [
      { value: order === "SUREST_FIRST" ? sql`-item.priority` : sql`item.priority`, type: "float8" },
      { value: sql`item.subject`, type: "text" },
      { value: sql`-item.confidence`, type: "float8" },
    ],
  };
}

export function suggestionsOfChange({ withinGraph }: Pick<QueueFilter, "withinGraph">): Listing<StoredSuggestion> {
  return {
    from: sql`${CORRECTED_SUGGESTIONS} AS item WHERE ${allOf(withinGraph && IS_WITHIN_GRAPH)} AND item.id IN (
      SELECT unnest(row_ids) FROM change_effects WHERE change_id = owner.id AND table_name = 'suggestions'
    )`,
    order: [],
  };
}

/** A row that approving by a filter can take. */
export interface Candidate {
  id: number;
  jobId: number;
  kind: SuggestionKind;
  confidence: number;
  calibrated: boolean;
  isRecalibrated: boolean;
  isMove: boolean;
}

/** Of each term's pending answers the surest, if the filter selects it. Surest first. */
export function candidatesOf(db: Queryable, graphId: number, filter: QueueFilter): Promise<Candidate[]> {
  return queryRows(
    db,
    sql`
      SELECT id, coalesce(job_id, ${NO_JOB}) AS job_id, kind, present_confidence AS confidence, calibrated IS TRUE AS calibrated, is_recalibrated,
        proposal ? 'replacesParentId' AS is_move
      FROM ${CORRECTED_SUGGESTIONS} AS item
      WHERE item.graph_id = ${graphId} AND ${queueCondition({ ...filter, status: "PENDING", bestOnly: true })}
      ORDER BY present_confidence DESC, id`,
  );
}

/** In the order of the ids. */
export function suggestionsWithIds(db: Queryable, ids: readonly number[]): Promise<StoredSuggestion[]> {
  return queryRows(
    db,
    sql`
      SELECT item.* FROM unnest(${ids}::int[]) WITH ORDINALITY AS wanted(id, place)
      JOIN ${CORRECTED_SUGGESTIONS} AS item USING (id) ORDER BY place`,
  );
}

/**
 * Replaces what is pending about the same subjects. Rejections stand. A settled term is not queued again, and one whose
 * approval edits have overtaken starts afresh.
 */
export async function queueSuggestions(
  { tx, graph }: Writer,
  jobId: number,
  suggestions: readonly Suggestion[],
): Promise<number> {
  const items = suggestions.map((suggestion) => ({ ...suggestion, ...identityOf(suggestion.proposal) }));
  const answers = items.filter(settles);
  const settling = await stillSettling(tx, await approvalsAbout(tx, graph.id, answers));
  const settled = new Set(subjectsOf(settling));
  const open = subjectsOf(answers).filter((subject) => !settled.has(subject));
  await tx.$executeRaw`
    DELETE FROM suggestions WHERE graph_id = ${graph.id} AND status = 'PENDING' AND subject = ANY(${subjectsOf(items)}::text[])`;
  await tx.$executeRaw`
    DELETE FROM suggestions WHERE graph_id = ${graph.id} AND status IN ('APPROVED', 'SUPERSEDED') AND subject = ANY(${open}::text[])`;

  const unsettled = items.filter(({ subject }) => !settled.has(subject));
  const rows = [...groupBy(unsettled, ({ subject }) => subject).values()].flatMap((rivals) => {
    // Rivals share one priority, so that they stand together in the queue.
    const highest = rivals.reduce((most, { confidence }) => Math.max(most, confidence), 0);
    return rivals.map(({ odds, ...item }) => ({
      ...item,
      ...(odds && storedOdds(odds)),
      priority: competes(item) ? highest : item.confidence,
    }));
  });
  const columns =
    'fingerprint text, subject text, folded text, proposal jsonb, "modelId" int, confidence float8, calibrated boolean, cause smallint, "givenCause" float8, likelihoods float8[], priority float8, opinion jsonb';
  let queued = 0;
  for (const batch of chunks(rows, ROWS_PER_STATEMENT)) {
    queued += await tx.$executeRaw`
      INSERT INTO suggestions (fingerprint, subject, folded, proposal, model_id, confidence, calibrated, cause, given_cause, likelihoods, priority, opinion, graph_id, kind, status, job_id)
      SELECT *, ${graph.id}, (proposal ->> 'kind')::suggestion_kind, 'PENDING', ${jobId} FROM ${jsonRows(batch, columns)}
      ON CONFLICT DO NOTHING`;
  }
  return queued;
}

/** Takes the pending moves of some concepts out of the queue, so that a new audit's moves stand alone. */
export async function withdrawMoves({ tx, graph }: Writer, conceptIds: readonly number[]): Promise<void> {
  await tx.$executeRaw`
    DELETE FROM suggestions WHERE graph_id = ${graph.id} AND status = 'PENDING' AND proposal ? 'replacesParentId'
      AND (proposal ->> 'conceptId')::int IN (SELECT unnest(${conceptIds}::int[]))`;
}
