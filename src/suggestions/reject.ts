import { Refusal } from "../common/refusal.js";
import { checkedText, counted, MAX_LENGTH } from "../common/text.js";
import { type ChangeKind, writeGraph, type Writer, type Written } from "../graph/write.js";
import { type Item, readItems, recordDecisions, type StoredSuggestion, storedAbout } from "./decisions.js";
import { digest } from "./proposal.js";
import type { Caller } from "./services.js";

export interface RejectionInput {
  ids: string[];
  reason?: string | null;
  description?: string | null;
}

type Decision = Written<{ refusals: Refusal[] }>;

/** Decides on those of the suggestions that are not approved. An approved one is part of the graph, and takes an undo. */
async function decideOnUnapproved(
  caller: Caller,
  ids: string[],
  kind: ChangeKind,
  decide: (writer: Writer, items: { item: Item; stored?: StoredSuggestion }[]) => Promise<void>,
): Promise<Decision> {
  const { items, refusals } = readItems(caller.suggestionIds, ids);
  if (items.length === 0) return { change: null, refusals };
  return writeGraph(caller, items[0].graphId, kind, async (writer) => {
    const stored = await storedAbout(writer.tx, writer.graph.id, items);
    const known = items.map((item) => ({ item, stored: stored.get(item.fingerprint) }));
    const message = "This suggestion has been approved, and is part of the graph. Undo that change instead.";
    for (const { item } of known.filter(({ stored }) => stored?.status === "APPROVED")) {
      refusals.push(new Refusal("CONFLICT", message, item.field));
    }
    await decide(
      writer,
      known.filter(({ stored }) => stored?.status !== "APPROVED"),
    );
    return { refusals };
  });
}

/** Remembers the rejections. Rejecting one again writes nothing. */
export function rejectSuggestions(caller: Caller, input: RejectionInput): Promise<Decision> {
  const reason = input.reason?.trim() ? checkedText(input.reason, "reason", MAX_LENGTH.label) : undefined;
  const givenHash = digest(input.description);
  const textOf = ({ proposal }: Item): string | undefined =>
    proposal.kind === "CONCEPT" && !proposal.entityId && proposal.descriptionHash === givenHash
      ? (input.description ?? undefined)
      : undefined;

  return decideOnUnapproved(caller, input.ids, "REJECT", async (writer, items) => {
    const fresh = items.filter(({ stored }) => stored?.status !== "REJECTED");
    await recordDecisions(
      writer,
      "REJECTED",
      fresh.map(({ item }) => ({ ...item, reason, description: textOf(item) })),
    );
    writer.summarise(`Rejected ${counted(fresh.length, "suggestion")}`);
  });
}

/** Puts rejected and superseded suggestions back in the queue. */
export function reopenSuggestions(caller: Caller, ids: string[]): Promise<Decision> {
  return decideOnUnapproved(caller, ids, "REOPEN", async (writer, items) => {
    const settled = items.filter(({ stored }) => stored && stored.status !== "PENDING");
    await recordDecisions(
      writer,
      "PENDING",
      settled.map(({ item, stored }) => ({ ...item, description: stored?.description ?? undefined })),
    );
    writer.summarise(`Reopened ${counted(settled.length, "suggestion")}`);
  });
}
