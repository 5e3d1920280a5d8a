import { Refusal } from "../common/refusal.js";
import { counted } from "../common/text.js";
import { requireGraph } from "../graph/graphs.js";
import { writeGraph, type Written } from "../graph/write.js";
import { approveItems } from "./approve.js";
import { itemOf } from "./decisions.js";
import { approvableSuggestions, type QueueFilter } from "./queue.js";
import type { Caller } from "./services.js";

/** Approves all that `previewApproval` counts, as one change. */
export async function approveAbove(
  caller: Caller,
  input: { graph: string; filter: QueueFilter; expectedCount?: number | null; adopt?: boolean },
): Promise<Written<{ approvedCount: number; refusals: Refusal[] }>> {
  const graph = await requireGraph(caller.db, input.graph);
  return writeGraph(caller, graph.id, "APPROVE", async (writer) => {
    const rows = await approvableSuggestions(writer.tx, graph.id, input.filter);
    if (input.expectedCount != null && rows.length !== input.expectedCount) {
      const message = `The queue has changed: the filter now matches ${counted(rows.length, "suggestion")}, not ${input.expectedCount}.`;
      throw new Refusal("CONFLICT", message, ["expectedCount"]);
    }
    const { refusals } = await approveItems(
      caller,
      writer,
      rows.map((row) => itemOf(row)),
      { adopt: input.adopt },
    );
    return { approvedCount: rows.length - refusals.length, refusals };
  });
}
