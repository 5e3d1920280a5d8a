import { Refusal } from "../common/refusal.js";
import { checkedText, counted, MAX_LENGTH } from "../common/text.js";
import { type ChangeKind, writeGraph, type Writer, type Written } from "../graph/write.js";
import { requestFollowUp } from "./mapping/follow-ups.js";
import { type Item, readItems, recordDecisions, type StoredSuggestion, storedAbout } from "./decisions.js";
import { handlerOf } from "./kinds/registry.js";
import { correctConfidences } from "./measuring/corrections.js";
import { followDecisions } from "./nesting/follow-decisions.js";
import { reviveRivals } from "./rivals.js";
import type { Caller } from "./services.js";

export interface RejectionInput {
  ids: string[];
  reason?: string | null;
  description?: string | null;
}

type Known = { item: Item; stored?: StoredSuggestion };
type Decision = Written<{ refusals: Refusal[] }>;

function isPartOfGraph({ item, stored }: Known): boolean {
  return stored?.status === "APPROVED" && !handlerOf(item.proposal).onlyRecords;
}

/** Decides on those of the suggestions that are not part of the graph. The others are refused, since they need an undo. */
async function decideOnUncommitted(
  caller: Caller,
  ids: string[],
  kind: ChangeKind,
  decide: (writer: Writer, items: Known[]) => Promise<void>,
): Promise<Decision> {
  const { items, refusals } = readItems(caller.suggestionIds, ids);
  if (items.length === 0) return { change: null, refusals };
  return writeGraph(caller, items[0].graphId, kind, async (writer) => {
    const stored = await storedAbout(writer.tx, writer.graph.id, items);
    const known = items.map((item) => ({ item, stored: stored.get(item.fingerprint) }));
    const message = "This suggestion has been approved, and is part of the graph. Undo that change instead.";
    for (const { item } of known.filter(isPartOfGraph)) {
      refusals.push(new Refusal("CONFLICT", message, item.field));
    }
    const open = known.filter((suggestion) => !isPartOfGraph(suggestion));
    await decide(writer, open);
    await reviveRivals(
      writer,
      open.filter(({ stored }) => stored?.status === "APPROVED").map(({ item }) => item),
    );
    await correctConfidences(writer);
    await requestFollowUp(caller, writer);
    return { refusals };
  });
}

/** Remembers the rejections. Rejecting one again writes nothing. */
export function rejectSuggestions(caller: Caller, input: RejectionInput): Promise<Decision> {
  const reason = input.reason?.trim() ? checkedText(input.reason, "reason", MAX_LENGTH.label) : undefined;
  const textOf = ({ proposal }: Item): string | undefined =>
    input.description == null ? undefined : handlerOf(proposal).rejectedText?.(proposal, input.description);

  return decideOnUncommitted(caller, input.ids, "REJECT", async (writer, items) => {
    const fresh = items.filter(({ stored }) => stored?.status !== "REJECTED");
    await recordDecisions(
      writer,
      "REJECTED",
      fresh.map(({ item }) => ({ ...item, reason, description: textOf(item) })),
    );
    await followDecisions(
      writer,
      fresh.map(({ item }) => item),
    );
    writer.summarise(`Rejected ${counted(fresh.length, "suggestion")}`);
  });
}

/** Puts suggestions back in the queue: those rejected or superseded, and those whose approval was only recorded. */
export function reopenSuggestions(caller: Caller, ids: string[]): Promise<Decision> {
  return decideOnUncommitted(caller, ids, "REOPEN", async (writer, items) => {
    const settled = items.filter(({ stored }) => stored && stored.status !== "PENDING");
    await recordDecisions(
      writer,
      "PENDING",
      settled.map(({ item, stored }) => ({ ...item, description: stored?.description ?? undefined })),
    );
    writer.summarise(`Reopened ${counted(settled.length, "suggestion")}`);
  });
}
