import { type Graph, type Queryable, readBatches, sql } from "../db/database.js";
import { BYTE_ORDER_MARK, csvRows } from "../formats/csv-output.js";
import type { StoredSuggestion } from "../suggestions/decisions.js";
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
];

type Row = StoredSuggestion & { conceptLabel: string | null; conceptKey: string | null };

/** What a suggestion is about, and what it proposes for that. */
function wordsOf({ proposal, conceptLabel }: Row): (string | null | undefined)[] {
  switch (proposal.kind) {
    case "PARENT":
    case "SYNONYM":
    case "DISMISSAL":
      return [proposal.label, conceptLabel];
    case "CONCEPT":
      return [proposal.name, proposal.span.text];
    case "MEMBER":
      return [proposal.name, conceptLabel ?? proposal.className];
  }
}

/** Every suggestion that is pending or decided on, surest first. */
export async function* writeQueueSheet(
  tx: Queryable,
  graph: Graph,
  { suggestionIds }: Services,
): AsyncGenerator<string> {
  yield BYTE_ORDER_MARK + csvRows([HEADERS]);
  const query = sql`
    SELECT suggestions.*, concepts.label AS concept_label, concepts.key AS concept_key
    FROM suggestions LEFT JOIN concepts ON concepts.id = coalesce(proposal ->> 'parentId', outcome ->> 'conceptId', proposal ->> 'conceptId')::int
    WHERE suggestions.graph_id = ${graph.id} ORDER BY priority DESC, subject, confidence DESC, suggestions.id`;
  for await (const rows of readBatches<Row>(tx, query)) {
    yield csvRows(
      rows.map((row) => [
        ...[row.kind, row.status, row.confidence.toFixed(3), ...wordsOf(row), row.conceptKey],
        ...[row.reason, row.decidedBy, row.decidedAt?.toISOString(), suggestionIds.idOf(row)],
      ]),
    );
  }
}
