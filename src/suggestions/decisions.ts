import { chunks } from "../common/collections.js";
import { Refusal } from "../common/refusal.js";
import {
  jsonRows,
  type Queryable,
  queryRows,
  ROWS_PER_STATEMENT,
  sql,
  type Suggestion as SuggestionRow,
  type SuggestionStatus,
} from "../db/database.js";
import type { Writer } from "../graph/write.js";
import { subjectsOf } from "./identity.js";
import { CORRECTED_SUGGESTIONS } from "./measuring/confidences.js";
import { type Identity, identityOf, type Opinion, type Proposal, type Proposed } from "./proposal.js";
import type { SuggestionIds } from "./suggestion-ids.js";

/** What an approval made or found. */
export type Outcome = {
  conceptId?: number;
  entityId?: number;
  /** Where a nested term was put at first. */
  parentId?: number;
  /** The name that the concept was given, which a reviewer may have corrected. */
  synonym?: string;
  /** The drafted text that it was given, likewise. */
  text?: string;
};

/** By field of an outcome: the table whose ids it holds. */
export const OUTCOME_ID_FIELDS = { conceptId: "concepts", entityId: "entities", parentId: "concepts" };

export type StoredSuggestion = Omit<SuggestionRow, "proposal" | "outcome" | "opinion"> & {
  opinion: Opinion | null;
  proposal: Proposal;
  outcome: Outcome | null;
  /** The confidence with what decisions have shown since it was queued, where it was read with that. */
  presentConfidence?: number;
};

/** A suggestion being decided on. */
export interface Item<P extends Proposal = Proposal> extends Proposed<P>, Identity {
  /** Where its id stands in the input. */
  field: string[];
}

export type Approved<P extends Proposal = Proposal> = Item<P> & { outcome: Outcome };

export function itemOf<P extends Proposal>({ graphId, modelId, proposal }: Proposed<P>, field: string[] = []): Item<P> {
  return { graphId, modelId, proposal, ...identityOf(proposal), field };
}

/** The suggestions behind the ids, each once. They must be of one graph, since one call makes one change. */
export function readItems(
  suggestionIds: SuggestionIds,
  ids: readonly string[],
): { items: Item[]; refusals: Refusal[] } {
  const items = new Map<string, Item>();
  const refusals: Refusal[] = [];
  let graphId: number | undefined;
  for (const [index, id] of ids.entries()) {
    const proposed = suggestionIds.read(id);
    if (proposed instanceof Refusal) {
      refusals.push(proposed.at("ids", index));
      continue;
    }
    graphId ??= proposed.graphId;
    if (proposed.graphId !== graphId) {
      refusals.push(new Refusal("INVALID", "This suggestion is for another graph than the first.").at("ids", index));
      continue;
    }
    const item = itemOf(proposed, ["ids", `${index}`]);
    if (!items.has(item.fingerprint)) items.set(item.fingerprint, item);
  }
  return { items: [...items.values()], refusals };
}

/** What is stored about the subjects of some proposals, by fingerprint. */
export async function storedAbout(
  db: Queryable,
  graphId: number,
  about: readonly Identity[],
  among = CORRECTED_SUGGESTIONS,
): Promise<Map<string, StoredSuggestion>> {
  const rows = await queryRows<StoredSuggestion>(
    db,
    sql`SELECT * FROM ${among} AS item WHERE graph_id = ${graphId} AND subject = ANY(${subjectsOf(about)}::text[]) ORDER BY id`,
  );
  return new Map(rows.map((row) => [row.fingerprint, row]));
}

/** The approvals on record about the subjects of some proposals, oldest first. Edits may have overtaken them. */
export async function approvalsAbout(db: Queryable, graphId: number, about: readonly Identity[]): Promise<Approved[]> {
  const rows = await queryRows<StoredSuggestion>(
    db,
    sql`
      SELECT * FROM suggestions
      WHERE graph_id = ${graphId} AND subject = ANY(${subjectsOf(about)}::text[]) AND status = 'APPROVED' ORDER BY id`,
  );
  return rows.map((row) => ({ ...itemOf(row), outcome: row.outcome ?? {} }));
}

/** The proposals that were rejected, among those with the same subject as one of these. */
export async function rejectedAbout(
  db: Queryable,
  graphId: number,
  proposals: readonly Proposal[],
): Promise<StoredSuggestion[]> {
  const stored = await storedAbout(db, graphId, proposals.map(identityOf));
  return [...stored.values()].filter(({ status }) => status === "REJECTED");
}

export async function recordDecisions(
  { tx, graph, actor, changeId }: Writer,
  status: SuggestionStatus,
  decided: readonly (Item & { outcome?: Outcome; description?: string; reason?: string })[],
): Promise<void> {
  const columns =
    'fingerprint text, subject text, folded text, proposal jsonb, "modelId" int, outcome jsonb, description text, reason text';
  for (const batch of chunks(decided, ROWS_PER_STATEMENT)) {
    await tx.$executeRaw`
      INSERT INTO suggestions (
        fingerprint, subject, folded, proposal, model_id, outcome, description, reason,
        graph_id, kind, status, decided_by, decided_at, change_id
      )
      SELECT *, ${graph.id}, (proposal ->> 'kind')::suggestion_kind, ${status}::suggestion_status, ${actor}, now(), ${changeId}
      FROM ${jsonRows(batch, columns)}
      ON CONFLICT (graph_id, fingerprint) DO UPDATE
      SET (outcome, description, reason, status, decided_by, decided_at, change_id) =
        (excluded.outcome, excluded.description, excluded.reason, excluded.status, excluded.decided_by, excluded.decided_at, excluded.change_id)`;
  }
}
