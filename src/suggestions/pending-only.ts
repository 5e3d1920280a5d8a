// Keeps an approval from overruling, or adding to, a decision that its caller has not seen.
import { quoted, Refusal } from "../common/refusal.js";
import type { Writer } from "../graph/write.js";
import { amended } from "./amendments.js";
import { type Item, type StoredSuggestion, storedAbout } from "./decisions.js";
import type { Amendments } from "./kinds/handler.js";
import { handlerOf } from "./kinds/registry.js";

/** Sets aside those that have been decided. A repeat of an approval passes, so that a call is safe to send again. */
export async function screenDecided(
  { tx, graph }: Writer,
  items: readonly Item[],
  amendments: Amendments,
): Promise<{ open: Item[]; conflicts: Refusal[] }> {
  const stored = await storedAbout(tx, graph.id, [...items, ...amended(items, amendments)]);
  const open: Item[] = [];
  const conflicts: Refusal[] = [];
  for (const item of items) {
    const listed = stored.get(item.fingerprint);
    const [answer] = amended([item], amendments);
    const isRepeat = stored.get(answer.fingerprint)?.status === "APPROVED";
    if (!listed || listed.status === "PENDING" || isRepeat) open.push(item);
    else conflicts.push(conflictWith(listed, item));
  }
  return { open, conflicts };
}

function conflictWith({ status, decidedBy }: StoredSuggestion, { proposal, field }: Item): Refusal {
  const subject = quoted(handlerOf(proposal).words(proposal).subject);
  const did = status === "REJECTED" ? "rejected this" : "approved another";
  return new Refusal("CONFLICT", `${decidedBy ?? "Somebody"} has ${did} answer for ${subject} in the meantime.`, field);
}

/** The amendments, with only those children to adopt that one of the items would take. */
export function withAdoptionsOf(items: readonly Item[], amendments: Amendments): Amendments {
  const offered = new Set(items.flatMap(({ proposal }) => (proposal.kind === "PARENT" && proposal.adoptIds) || []));
  return { ...amendments, adoptIds: amendments.adoptIds?.filter((id) => offered.has(id)) };
}
