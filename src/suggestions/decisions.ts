import { Refusal } from "../common/refusal.js";
import { jsonRows, queryRows, sql, type Suggestion as SuggestionRow, type SuggestionStatus } from "../db/database.js";
import type { Writer } from "../graph/write.js";
import { fingerprintOf, type Proposal, type Proposed, subjectOf } from "./proposal.js";
import type { SuggestionIds } from "./suggestion-ids.js";

const MAX_IDS = 10_000;

/** What an approval made or found. */
export type Outcome = { conceptId?: number; entityId?: number };

export type StoredSuggestion = Omit<SuggestionRow, "proposal" | "outcome"> & {
  proposal: Proposal;
  outcome: Outcome | null;
};

/** A suggestion being decided on. */
export interface Item<P extends Proposal = Proposal> extends Proposed<P> {
  /** Where its id stands in the input. */
  field: string[];
  subject: string;
  fingerprint: string;
}

export function itemOf<P extends Proposal>(proposed: Proposed<P>, field: string[]): Item<P> {
  return { ...proposed, field, subject: subjectOf(proposed.proposal), fingerprint: fingerprintOf(proposed.proposal) };
}

/** The suggestions behind the ids, each once. They must be of one graph, since one call makes one change. */
export function readItems(
  suggestionIds: SuggestionIds,
  ids: readonly string[],
): { items: Item[]; refusals: Refusal[] } {
  if (ids.length > MAX_IDS)
    throw new Refusal("INVALID", `One call takes ${MAX_IDS} suggestions, not ${ids.length}.`, ["ids"]);
  const items = new Map<string, Item>();
  const refusals: Refusal[] = [];
  let graphId: number | undefined;
  ids.forEach((id, index) => {
    const proposed = suggestionIds.read(id);
    if (proposed instanceof Refusal) return refusals.push(proposed.at("ids", index));
    graphId ??= proposed.graphId;
    if (proposed.graphId !== graphId) {
      return refusals.push(
        new Refusal("INVALID", "This suggestion is for another graph than the first.").at("ids", index),
      );
    }
    const item = itemOf(proposed, ["ids", `${index}`]);
    if (!items.has(item.fingerprint)) items.set(item.fingerprint, item);
  });
  return { items: [...items.values()], refusals };
}

/** What is stored about the items' subjects, by fingerprint. */
export async function storedAbout(
  { tx, graph }: Writer,
  items: readonly Item[],
): Promise<Map<string, StoredSuggestion>> {
  const subjects = items.map((item) => item.subject);
  const rows = await queryRows<StoredSuggestion>(
    tx,
    sql`SELECT * FROM suggestions WHERE graph_id = ${graph.id} AND subject = ANY(${subjects}::text[]) ORDER BY id`,
  );
  return new Map(rows.map((row) => [row.fingerprint, row]));
}

export async function recordDecisions(
  { tx, graph, actor, changeId }: Writer,
  status: SuggestionStatus,
  decided: readonly (Item & { outcome?: Outcome })[],
): Promise<void> {
  const columns = 'fingerprint text, subject text, proposal jsonb, "modelId" int, outcome jsonb';
  await tx.$executeRaw`
    INSERT INTO suggestions
      (graph_id, kind, fingerprint, subject, proposal, model_id, outcome, status, decided_by, decided_at, change_id)
    SELECT ${graph.id}, (proposal ->> 'kind')::suggestion_kind, given.*, ${status}::suggestion_status, ${actor}, now(), ${changeId}
    FROM ${jsonRows(decided, columns)}
    ON CONFLICT (graph_id, fingerprint) DO UPDATE
    SET (outcome, status, decided_by, decided_at, change_id) =
      (excluded.outcome, excluded.status, excluded.decided_by, excluded.decided_at, excluded.change_id)`;
}
