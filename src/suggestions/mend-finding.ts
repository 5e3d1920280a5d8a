import { RELATED } from "../common/concept-properties.js";
import { quoted, Refusal } from "../common/refusal.js";
import { vacateConcept } from "../graph/editing/deprecation.js";
import { requireGraph } from "../graph/graphs.js";
import { removeEdge } from "../graph/editing/hierarchy.js";
import { mergeConcept } from "../graph/editing/merge.js";
import { unrelateConcepts } from "../graph/properties/relations.js";
import { requestBulk } from "./bulk-requests.js";
import type { Caller } from "./services.js";

/** Does what the finding's `remedy` says: as one change, or for a wide parent as a job that fills the review queue. */
export async function mendFinding(caller: Caller, graphKey: string, findingId: string): Promise<object> {
  const graph = await requireGraph(caller.db, graphKey);
  const finding = (await caller.reports.findings(graph)).find(({ id }) => id === findingId);
  if (!finding)
    throw new Refusal("NOT_FOUND", `The report has no finding ${quoted(findingId)}. It may have been mended.`, [
      "findingId",
    ]);
  const { kind, conceptId, otherId, remedy, message } = finding;
  if (remedy && kind === "DEPRECATED_IN_USE") return vacateConcept(caller, conceptId, otherId ?? null);
  if (kind === "WIDE_PARENT") return requestBulk(caller, graphKey, { method: "GROUP", subtreeId: conceptId });
  if (otherId && kind === "DUPLICATE_LABEL") return mergeConcept(caller, { conceptId, intoId: otherId });
  if (otherId && kind === "REDUNDANT_EDGE") return removeEdge(caller, { parentId: otherId, childId: conceptId });
  if (otherId && kind === "RELATED_ANCESTOR") return unrelateConcepts(caller, { conceptId, otherId, type: RELATED });
  throw new Refusal("INVALID", `${message} Only an edit can mend that.`, ["findingId"]);
}
