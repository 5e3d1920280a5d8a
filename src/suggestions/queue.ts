// The review queue: the suggestions that bulk jobs have stored, and all that were decided on.
import { chunks, groupBy, unique } from "../common/collections.js";
import { Refusal } from "../common/refusal.js";
import { checkedRange } from "../common/text.js";
import {
  join,
  jsonRows,
  type Queryable,
  queryRows,
  ROWS_PER_STATEMENT,
  type Sql,
  sql,
  type SuggestionKind,
  type SuggestionStatus,
} from "../db/database.js";
import type { Listing } from "../db/listing.js";
import { idsBelow } from "../graph/edges.js";
import type { Writer } from "../graph/write.js";
import type { StoredSuggestion } from "./decisions.js";
import { identityOf, type Suggestion } from "./proposal.js";

export interface QueueFilter {
  kind?: SuggestionKind | null;
  /** Null for every status. */
  status?: SuggestionStatus | null;
  jobId?: number;
  minConfidence?: number | null;
  maxConfidence?: number | null;
  subtreeId?: number;
  /** Of a term's alternative parents, only the surest. */
  bestOnly?: boolean;
}

export type QueueOrder = "SUREST_FIRST" | "LEAST_SURE_FIRST" | "OLDEST_FIRST";

/** A concept suggestion is in a subtree if its entity or the concept that it names is; any other, if it would join one there. */
function inSubtree(conceptId: number): Sql {
  const subtree = idsBelow(sql`${conceptId}::int`);
  return sql`CASE item.kind
    WHEN 'CONCEPT' THEN
      (item.proposal ->> 'entityId')::int IN (SELECT entity_id FROM memberships WHERE concept_id IN (${subtree}))
      OR item.folded IN (SELECT unnest(names) FROM concepts WHERE id IN (${subtree}))
    ELSE coalesce(item.proposal ->> 'parentId', item.proposal ->> 'conceptId', item.outcome ->> 'conceptId')::int IN (${subtree})
  END`;
}

const IS_BEST = sql`(item.kind IN ('CONCEPT', 'MEMBER') OR NOT EXISTS (
  SELECT FROM suggestions AS rival
  WHERE (rival.graph_id, rival.subject, rival.status) = (item.graph_id, item.subject, item.status)
    AND (rival.confidence, item.id) > (item.confidence, rival.id)
  OFFSET 0
))`;

function queueCondition({ kind, status, jobId, minConfidence, maxConfidence, subtreeId, bestOnly }: QueueFilter): Sql {
  const conditions = [
    sql`true`,
    kind && sql`item.kind = ${kind}::suggestion_kind`,
    status && sql`item.status = ${status}::suggestion_status`,
    jobId && sql`item.job_id = ${jobId}`,
    minConfidence != null && sql`item.confidence >= ${checkedRange(minConfidence, "minConfidence", 0, 1)}::float8`,
    maxConfidence != null && sql`item.confidence <= ${checkedRange(maxConfidence, "maxConfidence", 0, 1)}::float8`,
    subtreeId && inSubtree(subtreeId),
    bestOnly && IS_BEST,
  ];
  return join(
    conditions.filter((condition) => typeof condition === "object" && condition !== null),
    " AND ",
  );
}

/** No decision changes a row's place, so a cursor stays good while others review. */
export function queueOfGraph(filter: QueueFilter, order: QueueOrder): Listing<StoredSuggestion> {
  const from = sql`suggestions AS item WHERE item.graph_id = owner.id AND ${queueCondition(filter)}`;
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

export const suggestionsOfChange: Listing<StoredSuggestion> = {
  from: sql`suggestions AS item WHERE item.id IN (
    SELECT unnest(row_ids) FROM change_effects WHERE change_id = owner.id AND table_name = 'suggestions'
  )`,
  order: [],
};

/** What approving all that match a filter takes: of each term's pending parents, the surest. */
function approvable(graphId: number, filter: QueueFilter): Sql {
  if (filter.minConfidence == null)
    throw new Refusal("INVALID", "Give a minConfidence to approve above.", ["filter", "minConfidence"]);
  return sql`suggestions AS item WHERE item.graph_id = ${graphId} AND ${queueCondition({ ...filter, status: "PENDING", bestOnly: true })}`;
}

interface Tally {
  count: number;
  /** Null unless every confidence is a probability, since the mean of other scores promises nothing. */
  expectedPrecision: number | null;
}

export interface ApprovalPreview extends Tally {
  byKind: (Tally & { kind: SuggestionKind })[];
}

export async function previewApproval(db: Queryable, graphId: number, filter: QueueFilter): Promise<ApprovalPreview> {
  // ROLLUP adds a row for all kinds together, which sorts first.
  const [total, ...byKind] = await db.$queryRaw<[Tally, ...ApprovalPreview["byKind"]]>`
    SELECT kind, count(*)::int AS count,
      CASE WHEN bool_and(calibrated IS TRUE) THEN avg(confidence) END AS "expectedPrecision"
    FROM ${approvable(graphId, filter)} GROUP BY ROLLUP (kind) ORDER BY kind NULLS FIRST`;
  return { count: total.count, expectedPrecision: total.expectedPrecision, byKind };
}

export function approvableSuggestions(
  db: Queryable,
  graphId: number,
  filter: QueueFilter,
): Promise<StoredSuggestion[]> {
  return queryRows(db, sql`SELECT item.* FROM ${approvable(graphId, filter)} ORDER BY item.confidence DESC, item.id`);
}

/** Replaces what is pending about the same subjects. Decisions stand, and a term that was placed is not queued again. */
export async function queueSuggestions(
  { tx, graph }: Writer,
  jobId: number,
  suggestions: readonly Suggestion[],
): Promise<number> {
  const items = suggestions.map((suggestion) => ({ ...suggestion, ...identityOf(suggestion.proposal) }));
  const bySubject = groupBy(items, ({ subject }) => subject);
  await tx.$executeRaw`
    DELETE FROM suggestions WHERE graph_id = ${graph.id} AND status = 'PENDING' AND subject = ANY(${unique(bySubject.keys())}::text[])`;
  const rows = [...bySubject.values()].flatMap((rivals) =>
    rivals.map((item) => ({
      ...item,
      priority: "label" in item.proposal ? Math.max(...rivals.map(({ confidence }) => confidence)) : item.confidence,
    })),
  );
  const columns =
    'fingerprint text, subject text, folded text, proposal jsonb, "modelId" int, confidence float8, calibrated boolean, priority float8';
  let queued = 0;
  for (const batch of chunks(rows, ROWS_PER_STATEMENT)) {
    queued += await tx.$executeRaw`
      INSERT INTO suggestions (fingerprint, subject, folded, proposal, model_id, confidence, calibrated, priority, graph_id, kind, status, job_id)
      SELECT *, ${graph.id}, (proposal ->> 'kind')::suggestion_kind, 'PENDING', ${jobId} FROM ${jsonRows(batch, columns)}
      WHERE proposal ->> 'kind' <> 'PARENT' OR proposal ? 'conceptId' OR NOT EXISTS (
        SELECT FROM suggestions WHERE graph_id = ${graph.id} AND subject = given.subject AND status = 'APPROVED'
          AND EXISTS (SELECT FROM concepts WHERE id = (outcome ->> 'conceptId')::int)
        OFFSET 0
      )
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
