import { isForOneGraph, type Principal } from "../access/permissions.js";
import { type Graph, type Queryable, readBatches, sql } from "../db/database.js";
import { BYTE_ORDER_MARK, csvRows } from "../formats/csv-output.js";
import type { StoredSuggestion } from "../suggestions/decisions.js";
import { handlerOf } from "../suggestions/kinds/registry.js";
import { IS_WITHIN_GRAPH, LIVE_SUGGESTIONS } from "../suggestions/live-suggestions.js";
import { presentConfidenceOf } from "../suggestions/measuring/confidences.js";
import { CONCERNED_CONCEPT } from "../suggestions/queue.js";
import type { Services } from "../suggestions/services.js";

const HEADERS = [
  "kind",
  "status",
  "confidence",
  "subject",
  "suggestion",
  "conceptKey",
  "reason",
  "decidedBy",
  "decidedAt",
  "id",
  "languageModel",
  "languageModelReason",
  "count",
  "example",
];

type Row = StoredSuggestion & { conceptLabel: string | null; conceptKey: string | null };

/** Every suggestion that is pending or decided on, surest first. */
export async function* writeQueueSheet(
  tx: Queryable,
  { graph, principal }: { graph: Graph; principal: Principal },
  { suggestionIds }: Services,
): AsyncGenerator<string> {
  yield BYTE_ORDER_MARK + csvRows([HEADERS]);
  const query = sql`
    SELECT item.*, concepts.label AS concept_label, concepts.key AS concept_key
    FROM ${LIVE_SUGGESTIONS} AS item LEFT JOIN concepts ON concepts.id = ${CONCERNED_CONCEPT}
    WHERE item.graph_id = ${graph.id} AND ${isForOneGraph(principal) ? IS_WITHIN_GRAPH : sql`true`}
    ORDER BY priority DESC, subject, confidence DESC, item.id`;
  for await (const rows of readBatches<Row>(tx, query)) {
    yield csvRows(
      rows.map((row) => {
        const { subject, suggestion } = handlerOf(row).words(row.proposal, row.conceptLabel ?? undefined);
        const usage = "usage" in row.proposal ? row.proposal.usage : undefined;
        return [
          row.kind,
          row.status,
          presentConfidenceOf(row).toFixed(3),
          subject,
          suggestion,
          row.conceptKey,
          row.reason,
          row.decidedBy,
          row.decidedAt?.toISOString(),
          suggestionIds.idOf(row),
          row.opinion?.model,
          row.opinion?.reason,
          usage && String(usage.count),
          usage && usage.example.before + usage.example.span.text + usage.example.after,
        ];
      }),
    );
  }
}
