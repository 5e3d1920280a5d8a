import { Refusal } from "../common/refusal.js";
import { counted } from "../common/text.js";
import { requireGraph } from "../graph/graphs.js";
import { writeGraph, type Written } from "../graph/write.js";
import { type BulkChoice, previewApproval } from "./approval-preview.js";
import { approveItems } from "./approve.js";
import { itemOf } from "./decisions.js";
import { suggestionsWithIds } from "./queue.js";
import type { Caller } from "./services.js";

/** Approves all that `previewApproval` counts, as one change. */
export async function approveAbove(
  caller: Caller,
  input: BulkChoice & { graph: string; expectedCount?: number | null; adopt?: boolean },
): Promise<Written<{ approvedCount: number; refusals: Refusal[] }>> {
  const graph = await requireGraph(caller.db, input.graph);
  return writeGraph(caller, graph.id, "APPROVE", async (writer) => {
    const { ids, checked } = await previewApproval(writer.tx, graph.id, input);
    if (input.precision != null && checked === 0) {
      const message = "No spot check has measured these suggestions. Start one, and decide its sample.";
      throw new Refusal("INVALID", message, ["precision"]);
    }
    const rows = await suggestionsWithIds(writer.tx, ids);
    if (input.expectedCount != null && rows.length !== input.expectedCount) {
      const message = `The queue has changed: the filter now matches ${counted(rows.length, "suggestion")}, not ${input.expectedCount}.`;
      throw new Refusal("CONFLICT", message, ["expectedCount"]);
    }
    await writer.tx.change.update({ where: { id: writer.changeId }, data: { inBulk: true } });
    const { refusals } = await approveItems(
      caller,
      writer,
      rows.map((row) => itemOf(row)),
      { adopt: input.adopt },
    );
    return { approvedCount: rows.length - refusals.length, refusals };
  });
}
