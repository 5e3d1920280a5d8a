// The rules between the answers that compete for one subject, whatever their kinds.
import { groupBy } from "../common/collections.js";
import { quoted, Refusal } from "../common/refusal.js";
import type { Queryable } from "../db/database.js";
import type { Writer } from "../graph/write.js";
import type { Approved, Item } from "./decisions.js";
import { subjectsOf } from "./identity.js";
import { handlerOf, throughHandlers } from "./kinds/registry.js";
import type { Proposed } from "./proposal.js";

export function competes({ proposal }: Proposed): boolean {
  return handlerOf(proposal).rivalry !== undefined;
}

/** Whether approving it would close its subject. */
export function settles({ proposal }: Proposed): boolean {
  return handlerOf(proposal).rivalry?.settles(proposal) ?? false;
}

/** The approvals that still keep their subject closed. */
export function stillSettling(db: Queryable, approvals: readonly Approved[]): Promise<Approved[]> {
  return throughHandlers(approvals.filter(settles), ({ rivalry }, ofKind) => rivalry?.settling(db, ofKind));
}

/** Whether two answers for one subject cannot both be approved. */
function clash(one: Item, other: Item): boolean {
  const { rivalry } = handlerOf(one.proposal);
  if (!rivalry || one.fingerprint === other.fingerprint) return false;
  return one.proposal.kind !== other.proposal.kind || !rivalry.allowsSeveral;
}

/** Sets aside the answers that clash with an approval that still holds, or with an answer before them in the call. */
export async function screenRivals(
  db: Queryable,
  items: readonly Item[],
  earlier: readonly Approved[],
): Promise<{ accepted: Item[]; conflicts: Refusal[] }> {
  const binding = earlier.filter(({ proposal }) => !handlerOf(proposal).onlyRecords);
  const heldBySubject = groupBy(await stillSettling(db, binding), ({ subject }) => subject);
  const firstBySubject = new Map<string, Item>();

  function conflictOf(item: Item): Refusal | undefined {
    const term = quoted(handlerOf(item.proposal).words(item.proposal).subject);
    const held = heldBySubject.get(item.subject)?.find((approval) => clash(item, approval));
    const first = firstBySubject.get(item.subject);
    const approvedAs = ({ proposal }: Item): string | undefined => handlerOf(proposal).rivalry?.approvedAs;
    if (held) {
      const advice = "Undo that change, or remove what it added, before you give another answer";
      return new Refusal("CONFLICT", `${term} has been approved as ${approvedAs(held)}. ${advice}.`, item.field);
    }
    if (first && clash(item, first)) {
      const message = `An earlier id in this call approves ${term} as ${approvedAs(first)}, and it takes only one answer.`;
      return new Refusal("CONFLICT", message, item.field);
    }
    return undefined;
  }

  const accepted: Item[] = [];
  const conflicts: Refusal[] = [];
  for (const item of items) {
    const conflict = conflictOf(item);
    if (conflict) conflicts.push(conflict);
    else accepted.push(item);
    if (!conflict && !firstBySubject.has(item.subject)) firstBySubject.set(item.subject, item);
  }
  return { accepted, conflicts };
}

/** Supersedes the pending rivals of new approvals, and the earlier approvals that they replace. */
export async function supersedeRivals(
  { tx, graph, actor, changeId }: Writer,
  approved: readonly Approved[],
  earlier: readonly Approved[],
): Promise<void> {
  const winners = groupBy(approved.filter(competes), ({ subject }) => subject);
  if (winners.size === 0) return;
  const replaced = earlier.filter((old) => winners.get(old.subject)?.some((winner) => clash(winner, old)));
  await tx.$executeRaw`
    UPDATE suggestions SET (status, outcome, decided_by, decided_at, change_id) = ('SUPERSEDED', NULL, ${actor}, now(), ${changeId})
    WHERE graph_id = ${graph.id} AND subject = ANY(${[...winners.keys()]}::text[])
      AND (status = 'PENDING' OR fingerprint IN (SELECT unnest(${replaced.map(({ fingerprint }) => fingerprint)}::text[])))`;
}

/** Puts back in the queue what some approvals superseded, now that they are taken back. */
export async function reviveRivals({ tx, graph, actor, changeId }: Writer, takenBack: readonly Item[]): Promise<void> {
  if (takenBack.length === 0) return;
  await tx.$executeRaw`
    UPDATE suggestions SET (status, decided_by, decided_at, change_id) = ('PENDING', ${actor}, now(), ${changeId})
    WHERE graph_id = ${graph.id} AND status = 'SUPERSEDED'
      AND subject = ANY(${subjectsOf(takenBack)}::text[])`;
}
