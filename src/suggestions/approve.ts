import { Refusal } from "../common/refusal.js";
import { cleanLabel, counted } from "../common/text.js";
import type { Edge, Entity, Queryable } from "../db/database.js";
import { requireCurrent } from "../graph/concepts.js";
import { findEdges, type Link } from "../graph/edges.js";
import { entitiesById } from "../graph/entities.js";
import { findMemberships } from "../graph/memberships.js";
import { writeGraph, type Writer, type Written } from "../graph/write.js";
import { approveConcepts } from "./approve-concepts.js";
import { approveMembers } from "./approve-members.js";
import { approveParents } from "./approve-parents.js";
import { queuePlacementOfNewConcepts } from "./bulk-requests.js";
import {
  type Item,
  itemOf,
  ofKind,
  readItems,
  recordDecisions,
  type StoredSuggestion,
  storedAbout,
} from "./decisions.js";
import type { Caller } from "./services.js";

/** What a reviewer adds to the suggestions, or changes in them. */
export interface Amendments {
  parentId?: number;
  label?: string | null;
  conceptId?: number;
  description?: string | null;
}

export interface Approval {
  edges: Edge[];
  entities: Entity[];
  refusals: Refusal[];
}

type Decided = Pick<StoredSuggestion, "fingerprint" | "proposal" | "outcome">;

/** Commits those of the suggestions that still fit the graph. Approving one again returns its result, and writes nothing. */
export async function approveSuggestions(
  caller: Caller,
  input: Amendments & { ids: string[] },
): Promise<Written<Approval>> {
  const { items, refusals } = readItems(caller.suggestionIds, input.ids);
  if (items.length === 0) return { change: null, edges: [], entities: [], refusals };
  return writeGraph(caller, items[0].graphId, "APPROVE", async (writer) => {
    const approval = await approveItems(caller, writer, items, input);
    return { ...approval, refusals: [...refusals, ...approval.refusals] };
  });
}

export async function approveItems(
  caller: Caller,
  writer: Writer,
  given: readonly Item[],
  amendments: Amendments = {},
): Promise<Approval> {
  const { tx, graph } = writer;
  const { parentId, conceptId, description } = amendments;
  const label = amendments.label == null ? undefined : cleanLabel(amendments.label);
  if (parentId) await requireCurrent(writer, parentId, ["parentId"]);
  const items = parentId ? underParent(given, parentId) : given;

  const stored = await storedAbout(tx, graph.id, items);
  const approvedBefore = items.flatMap(({ fingerprint, proposal }) => {
    const row = stored.get(fingerprint);
    const joinsAnother = proposal.kind === "MEMBER" && conceptId && conceptId !== row?.outcome?.conceptId;
    return row?.status === "APPROVED" && !joinsAnother ? row : [];
  });
  const retries = await stillStanding(tx, approvedBefore);
  const retried = new Set(retries.map(({ fingerprint }) => fingerprint));
  const fresh = items.filter(({ fingerprint }) => !retried.has(fingerprint));

  const results = [
    ...(await approveParents(writer, ofKind(fresh, "PARENT"), [...stored.values()], label)),
    ...(await approveConcepts(writer, ofKind(fresh, "CONCEPT"), { description, label })),
    ...(await approveMembers(writer, ofKind(fresh, "MEMBER"), { conceptId, label })),
  ];
  const approved = results.flatMap((result) => (result instanceof Refusal ? [] : result));
  await recordDecisions(writer, "APPROVED", approved);
  await supersedeAlternatives(writer, ofKind(approved, "PARENT"));
  if (approved.some(({ proposal }) => proposal.kind !== "PARENT")) await queuePlacementOfNewConcepts(caller, writer);
  writer.summarise(`Approved ${counted(approved.length, "suggestion")}`);

  const all = [...retries, ...approved];
  const entities = await entitiesById(
    tx,
    all.flatMap(({ outcome }) => outcome?.entityId ?? []),
  );
  return {
    edges: await findEdges(
      tx,
      all.flatMap((decided) => linkOf(decided) ?? []),
    ),
    entities: [...entities.values()],
    refusals: results.filter((result) => result instanceof Refusal),
  };
}

/** A parent of the reviewer's choosing is another proposal, and no model's. */
function underParent(items: readonly Item[], parentId: number): Item[] {
  const amended = items.map((item) =>
    item.proposal.kind !== "PARENT" || item.proposal.parentId === parentId
      ? item
      : itemOf(
          { ...item, modelId: null, proposal: { ...item.proposal, parentId, chosenByReviewer: true } },
          item.field,
        ),
  );
  return [...new Map(amended.map((item) => [item.fingerprint, item])).values()];
}

function linkOf({ proposal, outcome }: Decided): Link | undefined {
  return proposal.kind === "PARENT" ? { parentId: proposal.parentId, childId: outcome?.conceptId ?? 0 } : undefined;
}

/** The approvals whose link is still in the graph. One whose link has been removed can be approved anew. */
async function stillStanding(db: Queryable, decided: Decided[]): Promise<Decided[]> {
  if (decided.length === 0) return [];
  const edges = await findEdges(
    db,
    decided.flatMap((row) => linkOf(row) ?? []),
  );
  const memberships = await findMemberships(
    db,
    decided.map(({ outcome }) => outcome ?? {}),
  );
  const standing = new Set([
    ...edges.map(({ parentId, childId }) => `edge ${parentId} ${childId}`),
    ...memberships.map(({ entityId, conceptId }) => `membership ${entityId} ${conceptId}`),
  ]);
  return decided.filter(({ proposal, outcome }) =>
    standing.has(
      `${proposal.kind === "PARENT" ? `edge ${proposal.parentId}` : `membership ${outcome?.entityId}`} ${outcome?.conceptId}`,
    ),
  );
}

async function supersedeAlternatives({ tx, graph, actor, changeId }: Writer, placed: readonly Item[]): Promise<void> {
  if (placed.length === 0) return;
  await tx.$executeRaw`
    UPDATE suggestions SET (status, decided_by, decided_at, change_id) = ('SUPERSEDED', ${actor}, now(), ${changeId})
    WHERE graph_id = ${graph.id} AND subject = ANY(${placed.map(({ subject }) => subject)}::text[]) AND status = 'PENDING'`;
}
