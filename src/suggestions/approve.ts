import { Refusal } from "../common/refusal.js";
import { counted } from "../common/text.js";
import type { Edge } from "../db/database.js";
import { findEdges } from "../graph/edges.js";
import { writeGraph, type Written } from "../graph/write.js";
import { approveParents } from "./approve-parents.js";
import { readItems, recordDecisions, storedAbout } from "./decisions.js";
import type { Caller } from "./services.js";

export interface Approval {
  edges: Edge[];
  refusals: Refusal[];
}

/** Commits those of the suggestions that still fit the graph. Approving one again returns its result, and writes nothing. */
export async function approveSuggestions(caller: Caller, input: { ids: string[] }): Promise<Written<Approval>> {
  const { items, refusals } = readItems(caller.suggestionIds, input.ids);
  if (items.length === 0) return { change: null, edges: [], refusals };

  return writeGraph(caller, items[0].graphId, "APPROVE", async (writer) => {
    const stored = await storedAbout(writer, items);
    const earlier = items.flatMap(({ fingerprint }) => stored.get(fingerprint) ?? []);
    const fresh = items.filter(({ fingerprint }) => !stored.has(fingerprint));

    const results = await approveParents(writer, fresh, [...stored.values()]);
    const approved = results.flatMap((result) => (result instanceof Refusal ? [] : result));
    await recordDecisions(writer, "APPROVED", approved);
    writer.summarise(`Approved ${counted(approved.length, "suggestion")}`);

    const links = [...earlier, ...approved].map(({ proposal, outcome }) => ({
      parentId: proposal.parentId,
      childId: outcome?.conceptId ?? 0,
    }));
    return {
      edges: await findEdges(writer.tx, links),
      refusals: [...refusals, ...results.filter((result) => result instanceof Refusal)],
    };
  });
}
