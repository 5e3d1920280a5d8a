import { untaggedTexts } from "../../common/concept-texts.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { type Queryable, sql } from "../../db/database.js";
import { addSynonyms } from "../../graph/concept-edits.js";
import { type Concept, conceptsById, fatesOf, insertConcepts } from "../../graph/concepts.js";
import { Ancestry, deleteEdges, findEdges, insertEdges, type Link } from "../../graph/edges.js";
import { entitiesById } from "../../graph/entities.js";
import { cycleRefusal } from "../../graph/hierarchy.js";
import { filedAmong, insertMemberships } from "../../graph/memberships.js";
import type { Writer } from "../../graph/write.js";
import type { Approved, Item } from "../decisions.js";
import type { Amendments, KindHandler } from "./handler.js";
import { answerIdentity, type ListedTerm } from "./term.js";

/** Put a term, or the concept `conceptId`, under a parent. */
export type ParentProposal = ListedTerm & {
  kind: "PARENT";
  parentId: number;
  conceptId?: number;
  /** Makes it a move: the edge to this parent is removed. */
  replacesParentId?: number;
  /** Entities that showed the need for the new concept. Those that are still unfiled go under it. */
  entityIds?: number[];
  chosenByReviewer?: boolean;
};

type Placement = Item<ParentProposal>;
type Placed = Approved<ParentProposal>;

export const parentHandler: KindHandler<ParentProposal> = {
  identity: (proposal) => answerIdentity(proposal, proposal.parentId, proposal.conceptId),
  rivalry: {
    allowsSeveral: true,
    // A concept of the graph can be placed, or moved, any number of times.
    settles: ({ conceptId }) => !conceptId,
    settling: stillConcepts,
    approvedAs: "a new concept",
  },
  idFields: { parentId: "concepts", conceptId: "concepts", replacesParentId: "concepts", entityIds: "entities" },
  concernedConcept: sql`item.proposal ->> 'parentId'`,
  words: ({ label }, parentLabel) => ({ subject: label, suggestion: parentLabel }),
  amended: (proposal, { parentId }) =>
    parentId && parentId !== proposal.parentId ? { ...proposal, parentId, chosenByReviewer: true } : undefined,
  commit: approveParents,
  standing: stillLinked,
  edgeOf,
};

function edgeOf({ proposal, outcome }: Placed): Link {
  return { parentId: proposal.parentId, childId: outcome.conceptId ?? 0 };
}

async function stillLinked(db: Queryable, approvals: readonly Placed[]): Promise<Placed[]> {
  const keyOf = ({ parentId, childId }: Link): string => `${parentId} ${childId}`;
  const linked = new Set((await findEdges(db, approvals.map(edgeOf))).map(keyOf));
  return approvals.filter((approval) => linked.has(keyOf(edgeOf(approval))));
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
  { label: newLabel }: Amendments,
  earlier: readonly Placed[],
): Promise<(Placed | Refusal)[]> {
  if (newLabel && items.some(({ proposal }) => proposal.conceptId))
    throw new Refusal(
      "INVALID",
      "Another label can be given only to a new term. Rename a concept with updateConcept.",
      ["label"],
    );
  const { accepted, refusals } = await screen(writer, items, await stillConcepts(writer.tx, earlier));
  const newTerms = new Map(accepted.filter(({ childId }) => !childId).map(({ item }) => [item.subject, item.proposal]));
  const createdIds = await insertConcepts(
    writer,
    [...newTerms.values()].map(({ label, definition }) => ({ texts: untaggedTexts(newLabel ?? label, definition) })),
  );
  const created = new Map([...newTerms.keys()].map((subject, index) => [subject, createdIds[index]]));
  const approved = accepted.map(({ item, childId }) => ({
    ...item,
    outcome: { conceptId: childId ?? (created.get(item.subject) as number) },
  }));
  await addSynonyms(
    writer,
    approved.flatMap(({ proposal: { spellings }, outcome }) =>
      spellings ? { conceptId: outcome.conceptId, synonyms: spellings } : [],
    ),
  );
  await deleteEdges(
    writer,
    approved.flatMap(({ proposal: { replacesParentId: parentId }, outcome }) =>
      parentId ? { parentId, childId: outcome.conceptId } : [],
    ),
  );
  await insertEdges(
    writer,
    approved.map(({ proposal: { parentId, chosenByReviewer }, outcome, modelId }) => ({
      parentId,
      childId: outcome.conceptId,
      origin: chosenByReviewer ? "EDITED" : "SUGGESTED",
      modelId,
    })),
  );
  await fileItems(writer, approved);
  return [...approved, ...refusals];
}

async function fileItems(
  writer: Writer,
  approved: readonly (Placed & { outcome: { conceptId: number } })[],
): Promise<void> {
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
  await withdrawFilings(writer, entityIds);
}

/** The entities are filed now, so what was suggested for them no longer waits for review. */
async function withdrawFilings({ tx, graph }: Writer, entityIds: readonly number[]): Promise<void> {
  await tx.$executeRaw`
    DELETE FROM suggestions WHERE graph_id = ${graph.id} AND kind = 'FILING' AND status = 'PENDING'
      AND (proposal ->> 'entityId')::int = ANY(${entityIds}::int[])`;
}

/** Sets aside those that edits have overtaken, or that would close a cycle. A term that is not a concept yet has no `childId`. */
async function screen(
  { tx }: Writer,
  items: readonly Placement[],
  earlier: readonly Placed[],
): Promise<{ accepted: { item: Placement; childId?: number }[]; refusals: Refusal[] }> {
  const conceptOfSubject = new Map(
    earlier.flatMap(({ subject, outcome }) => (outcome.conceptId ? [[subject, outcome.conceptId]] : [])),
  );
  const ids = [
    ...items.flatMap(({ proposal: { parentId, conceptId } }) => (conceptId ? [parentId, conceptId] : parentId)),
    ...conceptOfSubject.values(),
  ];
  const [concepts, fateOf, ancestry] = [
    await conceptsById(tx, ids),
    await fatesOf(tx, ids),
    await Ancestry.above(tx, ids),
  ];

  function obstacle(
    { proposal: { label, parentId, conceptId, replacesParentId }, field }: Placement,
    child?: Concept,
  ): Refusal | undefined {
    const stale = (cause: string): Refusal => new Refusal("STALE", `${cause}.`, field);
    if (fateOf(parentId)) return stale(`The parent suggested for ${quoted(label)} ${fateOf(parentId)}`);
    if (conceptId && !child) return stale(`${quoted(label)} has been deleted`);
    if (!child) return undefined;
    if (fateOf(child.id)) return stale(`The concept to be placed ${fateOf(child.id)}`);
    if (replacesParentId && !ancestry.parentsOf(child.id).includes(replacesParentId))
      return stale(`${quoted(label)} has been moved since`);
    if (ancestry.closesCycle({ parentId, childId: child.id }))
      return cycleRefusal(concepts.get(parentId) as Concept, child, field);
    return undefined;
  }

  const result: Awaited<ReturnType<typeof screen>> = { accepted: [], refusals: [] };
  for (const item of items) {
    const child = concepts.get(item.proposal.conceptId ?? conceptOfSubject.get(item.subject) ?? 0);
    const refusal = obstacle(item, child);
    if (refusal) result.refusals.push(refusal);
    else result.accepted.push({ item, childId: child?.id });
    if (child && !refusal) ancestry.add({ parentId: item.proposal.parentId, childId: child.id });
  }
  return result;
}
