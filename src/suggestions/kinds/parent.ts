import { untaggedTexts } from "../../common/concept-texts.js";
import type { Refusal } from "../../common/refusal.js";
import { type Queryable, ROW_BY_ROW, sql } from "../../db/database.js";
import { conceptsById, fatesOf, insertConcepts } from "../../graph/concepts.js";
import { Ancestry, deleteEdges, findEdges, insertEdges, type Link } from "../../graph/edges.js";
import { entitiesById } from "../../graph/entities/entities.js";
import { filedAmong, insertMemberships } from "../../graph/entities/memberships.js";
import type { Writer } from "../../graph/write.js";
import { addNames } from "../add-names.js";
import type { Approved, Item } from "../decisions.js";
import type { Identity } from "../identity.js";
import { conceptsOfTerms, homesOf, subjectsAbove, type TermAbove, type TermConcepts } from "../nesting/terms-above.js";
import { adoptChildren, doneAdopting } from "./adoption.js";
import type { Amendment, Amendments, KindHandler } from "./handler.js";
import { screenPlacements } from "./parent-screening.js";
import { conceptInUse, proposedId } from "./references.js";
import type { Proposal } from "./registry.js";
import { answerIdentity, type ListedTerm, overruled } from "./term.js";

/** Put a term, or the concept `conceptId`, under a parent. */
export type ParentProposal = ListedTerm & {
  kind: "PARENT";
  /** Absent for the top of the taxonomy. With `above`, it is the concept that the highest of those goes under. */
  parentId?: number;
  /** The terms of the same list that it goes under, from its parent upward. Never empty. */
  above?: TermAbove[];
  /** The parent's children that belong under it, surest first. */
  adoptIds?: number[];
  /** It is no term of a list, but a name for those children. */
  isGroup?: boolean;
  conceptId?: number;
  /** Makes it a move: the edge to this parent is removed. */
  replacesParentId?: number;
  /** Entities that showed the need for the new concept. Those that are still unfiled go under it. */
  entityIds?: number[];
  chosenByReviewer?: boolean;
};

type Placement = Item<ParentProposal>;
type Placed = Approved<ParentProposal>;
type Created = Placed & { outcome: { conceptId: number } };

/** A nested term goes under that one, whatever has become of the concept that their branch hung from. */
const HAS_APPROVED_TERM_ABOVE = sql`EXISTS (
  SELECT FROM jsonb_array_elements(item.proposal -> 'above') AS term
  JOIN suggestions AS above ON (above.graph_id, above.subject) = (item.graph_id, term ->> 'subject')
  WHERE above.status = 'APPROVED' AND above.outcome ? 'conceptId'
)`;

const IS_UNMOVED = sql`(NOT item.proposal ? 'replacesParentId' OR EXISTS (
  SELECT FROM edges WHERE child_id = ${proposedId("conceptId")} AND parent_id = ${proposedId("replacesParentId")} ${ROW_BY_ROW}
))`;

export const parentHandler: KindHandler<ParentProposal> = {
  identity,
  rivalry: {
    allowsSeveral: true,
    // A concept of the graph can be placed, or moved, any number of times.
    settles: ({ conceptId }) => !conceptId,
    settling: stillConcepts,
    approvedAs: "a new concept",
  },
  idFields: {
    parentId: "concepts",
    conceptId: "concepts",
    replacesParentId: "concepts",
    adoptIds: "concepts",
    synonymOfIds: "concepts",
    entityIds: "entities",
  },
  concernedConcept: sql`item.proposal ->> 'parentId'`,
  stillApplies: sql`(${conceptInUse("parentId")} OR ${HAS_APPROVED_TERM_ABOVE}) AND ${conceptInUse("conceptId")} AND ${IS_UNMOVED}`,
  words: ({ label, above }, parentLabel) => ({ subject: label, suggestion: above?.[0].label ?? parentLabel }),
  amended,
  takes,
  commit: approveParents,
  standing: async (db, approvals, amendments) => doneAdopting(db, await stillPlaced(db, approvals), amendments),
  edgeOf,
};

function identity(proposal: ParentProposal): Identity {
  const { label, parentId, above, conceptId, isGroup } = proposal;
  // Groups with one name under two parents are two concepts, and do not compete.
  if (isGroup) return answerIdentity(proposal, parentId, ["GROUP", label, parentId]);
  return answerIdentity(proposal, above ? ["TERM", above[0].subject] : (parentId ?? "TOP"), conceptId);
}

function amended(proposal: ParentProposal, amendments: Amendments): Proposal | undefined {
  const { parentId, sameAsId } = amendments;
  // A concept of the graph, or a group, is no term.
  if (sameAsId && !proposal.conceptId && !proposal.isGroup) return overruled(proposal, amendments);
  if (!parentId || (parentId === proposal.parentId && !proposal.above)) return undefined;
  return { ...proposal, parentId, above: undefined, adoptIds: undefined, chosenByReviewer: true };
}

/** A concept of the graph keeps its label, and the children to adopt are those of the suggested parent. */
function takes({ conceptId, chosenByReviewer }: ParentProposal, { parentId }: Amendments): Amendment[] {
  const adopting: Amendment[] = chosenByReviewer && parentId ? [] : ["adopt", "adoptIds"];
  return conceptId ? ["parentId", ...adopting] : ["parentId", "label", ...adopting];
}

/** A term at the top has no edge. Its `parentId` is then 0, which no concept has. */
function edgeOf({ proposal, outcome }: Placed): Link {
  return { parentId: (proposal.above ? outcome.parentId : proposal.parentId) ?? 0, childId: outcome.conceptId ?? 0 };
}

/** A nested term follows its parent's approval, and a term at the top has no edge. So those stand while they are concepts. */
async function stillPlaced(db: Queryable, approvals: readonly Placed[]): Promise<Placed[]> {
  const hasFixedEdge = ({ proposal }: Placed): boolean => !proposal.above && proposal.parentId !== undefined;
  const fixed = approvals.filter(hasFixedEdge);
  const keyOf = ({ parentId, childId }: Link): string => `${parentId} ${childId}`;
  const linked = new Set((await findEdges(db, fixed.map(edgeOf))).map(keyOf));
  const others = approvals.filter((approval) => !hasFixedEdge(approval));
  return [...fixed.filter((approval) => linked.has(keyOf(edgeOf(approval)))), ...(await stillConcepts(db, others))];
}

/** A term that became a concept stays settled, wherever that has been moved since. */
async function stillConcepts(db: Queryable, approvals: readonly Placed[]): Promise<Placed[]> {
  const concepts = await conceptsById(
    db,
    approvals.flatMap(({ outcome }) => outcome.conceptId ?? []),
  );
  return approvals.filter(({ outcome }) => outcome.conceptId && concepts.has(outcome.conceptId));
}

/** Adds the edges, and creates each new term once however many of its parents are approved, now or earlier. */
async function approveParents(
  writer: Writer,
  items: readonly Placement[],
  amendments: Amendments,
  earlier: readonly Placed[],
): Promise<(Placed | Refusal)[]> {
  const { tx, graph } = writer;
  const { label: newLabel } = amendments;
  const termConcepts = await conceptsOfTerms(tx, graph.id, subjectsAbove(items.map(({ proposal }) => proposal)));
  const made = await stillConcepts(tx, earlier);
  const { accepted, refusals } = await screenPlacements(writer, items, made, termConcepts, newLabel);
  const newTerms = new Map(accepted.filter(({ childId }) => !childId).map(({ item }) => [item.subject, item.proposal]));
  const createdIds = await insertConcepts(
    writer,
    [...newTerms.values()].map(({ label, definition }) => ({ texts: untaggedTexts(newLabel ?? label, definition) })),
  );
  const created = new Map([...newTerms.keys()].map((subject, index) => [subject, createdIds[index]]));
  const placed = accepted.map(({ item, childId }) => ({
    ...item,
    outcome: { conceptId: childId ?? (created.get(item.subject) as number) },
  }));
  await addNames(
    writer,
    placed.flatMap(({ proposal: { spellings }, outcome }) =>
      spellings ? { conceptId: outcome.conceptId, names: spellings } : [],
    ),
  );
  await deleteEdges(
    writer,
    placed.flatMap(({ proposal: { replacesParentId: parentId }, outcome }) =>
      parentId ? { parentId, childId: outcome.conceptId } : [],
    ),
  );
  const underConcepts = placed.filter(({ proposal }) => !proposal.above);
  await insertEdgesOf(writer, underConcepts);
  const nested = placed.filter(({ proposal }) => proposal.above);
  const underTerms = await withNearestHomes(writer, nested, new Map([...termConcepts, ...created]));
  await insertEdgesOf(writer, underTerms);
  await adoptChildren(writer, underConcepts, amendments);
  await fileItems(writer, underConcepts);
  return [...underConcepts, ...underTerms, ...refusals];
}

async function insertEdgesOf(writer: Writer, approved: readonly Placed[]): Promise<void> {
  const edges = approved.map((approval) => ({
    ...edgeOf(approval),
    origin: approval.proposal.chosenByReviewer ? ("EDITED" as const) : ("SUGGESTED" as const),
    modelId: approval.modelId,
  }));
  await insertEdges(
    writer,
    edges.filter(({ parentId }) => parentId),
  );
}

/** Until its parent is approved, a nested term stands under the nearest term above it that is, or else where its branch hangs. */
async function withNearestHomes({ tx }: Writer, nested: readonly Created[], concepts: TermConcepts): Promise<Placed[]> {
  if (nested.length === 0) return [];
  const homes = nested.map(({ proposal }) => homesOf(proposal, concepts));
  const ancestry = await Ancestry.above(tx, homes.flat());
  const fateOf = await fatesOf(tx, homes.flat());
  return nested.map((approval, index) => {
    const childId = approval.outcome.conceptId;
    // Two terms' alternatives may each be under the other.
    const parentId = homes[index].find((id) => !fateOf(id) && !ancestry.closesCycle({ parentId: id, childId }));
    if (parentId) ancestry.add({ parentId, childId });
    return { ...approval, outcome: { conceptId: childId, parentId } };
  });
}

/** Files under each new concept the entities that showed the need for it, if they are still unfiled. */
async function fileItems(writer: Writer, approved: readonly Created[]): Promise<void> {
  const memberships = approved.flatMap(({ proposal: { entityIds = [] }, outcome: { conceptId }, modelId }) =>
    entityIds.map((entityId) => ({ entityId, conceptId, modelId, origin: "SUGGESTED" as const })),
  );
  if (memberships.length === 0) return;
  const entityIds = memberships.map(({ entityId }) => entityId);
  const present = await entitiesById(writer.tx, entityIds);
  const filed = await filedAmong(writer.tx, entityIds);
  await insertMemberships(
    writer,
    memberships.filter(({ entityId }) => present.has(entityId) && !filed.has(entityId)),
  );
}
