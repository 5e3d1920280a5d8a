// A new concept can take over some of its parent's children, if the reviewer asks for that.
import { Refusal } from "../../common/refusal.js";
import type { Queryable } from "../../db/database.js";
import { Ancestry, deleteEdges, findEdges, insertEdges, type Link, type NewEdge } from "../../graph/edges.js";
import type { Writer } from "../../graph/write.js";
import type { Approved, Item } from "../decisions.js";
import type { Amendments } from "./handler.js";
import type { ParentProposal } from "./parent.js";

type Placed = Approved<ParentProposal>;

/** The edges that an approval is asked to replace, from the suggested parent to the adopted children. */
function linksToReplace(
  { proposal: { parentId, adoptIds = [] } }: Item<ParentProposal>,
  { adopt, adoptIds: chosen }: Amendments,
): Link[] {
  if (!parentId) return [];
  const links = adoptIds.map((childId) => ({ parentId, childId }));
  if (chosen) return links.filter(({ childId }) => chosen.includes(childId));
  return adopt ? links : [];
}

export function checkAdopted(items: readonly Item[], { adoptIds = [] }: Amendments): void {
  const offered = new Set(
    items.flatMap(({ proposal }) => (proposal.kind === "PARENT" ? (proposal.adoptIds ?? []) : [])),
  );
  const notOffered = adoptIds.findIndex((id) => !offered.has(id));
  if (notOffered >= 0)
    throw new Refusal("INVALID", "None of these suggestions adopts this concept.").at("adoptIds", notOffered);
}

/** A child that has left the parent since stays where it is. One that two new concepts want goes to the first. */
export async function adoptChildren(
  writer: Writer,
  approved: readonly Placed[],
  amendments: Amendments,
): Promise<void> {
  const wanted = approved.flatMap((approval) =>
    linksToReplace(approval, amendments).map((link) => ({ link, approval })),
  );
  if (wanted.length === 0) return;
  const ancestry = await Ancestry.above(
    writer.tx,
    wanted.flatMap(({ link, approval }) => [link.childId, approval.outcome.conceptId ?? 0]),
  );
  const moves = new Map<number, { removed: Link; added: NewEdge }>();
  for (const { link, approval } of wanted) {
    const { childId, parentId } = link;
    const added: NewEdge = {
      parentId: approval.outcome.conceptId ?? 0,
      childId,
      origin: "SUGGESTED",
      modelId: approval.modelId,
    };
    if (moves.has(childId) || !ancestry.parentsOf(childId).includes(parentId) || ancestry.closesCycle(added)) continue;
    ancestry.add(added);
    moves.set(childId, { removed: link, added });
  }
  await deleteEdges(
    writer,
    [...moves.values()].map(({ removed }) => removed),
  );
  await insertEdges(
    writer,
    [...moves.values()].map(({ added }) => added),
  );
}

/** The approvals that have no child left to adopt. Repeating any other moves the children that are left. */
export async function doneAdopting(
  db: Queryable,
  approvals: readonly Placed[],
  amendments: Amendments,
): Promise<Placed[]> {
  const wanted = approvals.flatMap((approval) => linksToReplace(approval, amendments));
  if (wanted.length === 0) return [...approvals];
  const left = new Set((await findEdges(db, wanted)).map(({ childId }) => childId));
  return approvals.filter((approval) => !linksToReplace(approval, amendments).some(({ childId }) => left.has(childId)));
}
