import { Refusal } from "../common/refusal.js";
import { counted } from "../common/text.js";
import { writeGraph, type Written } from "../graph/write.js";
import { type Item, readItems, recordDecisions, storedAbout } from "./decisions.js";
import { digest } from "./proposal.js";
import type { Caller } from "./services.js";

export interface RejectionInput {
  ids: string[];
  description?: string | null;
}

/** Remembers the rejections. Rejecting one again writes nothing. */
export async function rejectSuggestions(
  caller: Caller,
  input: RejectionInput,
): Promise<Written<{ refusals: Refusal[] }>> {
  const { items, refusals } = readItems(caller.suggestionIds, input.ids);
  if (items.length === 0) return { change: null, refusals };
  const givenHash = digest(input.description);
  const textOf = ({ proposal }: Item): string | undefined =>
    proposal.kind === "CONCEPT" && !proposal.entityId && proposal.descriptionHash === givenHash
      ? (input.description ?? undefined)
      : undefined;

  return writeGraph(caller, items[0].graphId, "REJECT", async (writer) => {
    const stored = await storedAbout(writer.tx, writer.graph.id, items);
    const statusOf = ({ fingerprint }: Item): string | undefined => stored.get(fingerprint)?.status;
    for (const { field } of items.filter((item) => statusOf(item) === "APPROVED")) {
      refusals.push(new Refusal("CONFLICT", "This suggestion has been approved, and is part of the graph.", field));
    }
    const fresh = items.filter((item) => statusOf(item) !== "APPROVED" && statusOf(item) !== "REJECTED");
    await recordDecisions(
      writer,
      "REJECTED",
      fresh.map((item) => ({ ...item, description: textOf(item) })),
    );
    writer.summarise(`Rejected ${counted(fresh.length, "suggestion")}`);
    return { refusals };
  });
}
