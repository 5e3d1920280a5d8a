import { Refusal } from "../common/refusal.js";
import { counted } from "../common/text.js";
import type { Edge, Entity } from "../db/database.js";
import { findEdges } from "../graph/edges.js";
import { entitiesById } from "../graph/entities.js";
import { writeGraph, type Written } from "../graph/write.js";
import { approveConcepts } from "./approve-concepts.js";
import { approveMembers } from "./approve-members.js";
import { approveParents } from "./approve-parents.js";
import { type Item, ofKind, readItems, recordDecisions, storedAbout } from "./decisions.js";
import type { Caller } from "./services.js";

export interface ApprovalInput {
  ids: string[];
  conceptId?: number;
  description?: string | null;
}

export interface Approval {
  edges: Edge[];
  entities: Entity[];
  refusals: Refusal[];
}

/** Commits those of the suggestions that still fit the graph. Approving one again returns its result, and writes nothing. */
export async function approveSuggestions(caller: Caller, input: ApprovalInput): Promise<Written<Approval>> {
  const { items, refusals } = readItems(caller.suggestionIds, input.ids);
  if (items.length === 0) return { change: null, edges: [], entities: [], refusals };

  return writeGraph(caller, items[0].graphId, "APPROVE", async (writer) => {
    const { tx, graph } = writer;
    const stored = await storedAbout(tx, graph.id, items);
    const isRetry = ({ fingerprint, proposal }: Item): boolean => {
      const { status, outcome } = stored.get(fingerprint) ?? {};
      const joinsAnother = proposal.kind === "MEMBER" && input.conceptId && input.conceptId !== outcome?.conceptId;
      return status === "APPROVED" && !joinsAnother;
    };
    const earlier = items.filter(isRetry).flatMap(({ fingerprint }) => stored.get(fingerprint) ?? []);
    const fresh = items.filter((item) => !isRetry(item));

    const results = [
      ...(await approveParents(writer, ofKind(fresh, "PARENT"), [...stored.values()])),
      ...(await approveConcepts(writer, ofKind(fresh, "CONCEPT"), input.description)),
      ...(await approveMembers(writer, ofKind(fresh, "MEMBER"), input.conceptId)),
    ];
    const approved = results.flatMap((result) => (result instanceof Refusal ? [] : result));
    await recordDecisions(writer, "APPROVED", approved);
    writer.summarise(`Approved ${counted(approved.length, "suggestion")}`);

    const all = [...earlier, ...approved];
    const links = all.flatMap(({ proposal, outcome }) =>
      proposal.kind === "PARENT" && outcome?.conceptId
        ? { parentId: proposal.parentId, childId: outcome.conceptId }
        : [],
    );
    return {
      edges: await findEdges(tx, links),
      entities: [
        ...(
          await entitiesById(
            tx,
            all.flatMap(({ outcome }) => outcome?.entityId ?? []),
          )
        ).values(),
      ],
      refusals: [...refusals, ...results.filter((result) => result instanceof Refusal)],
    };
  });
}
