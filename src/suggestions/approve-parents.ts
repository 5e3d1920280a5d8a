import { untaggedTexts } from "../common/concept-texts.js";
import { quoted, Refusal } from "../common/refusal.js";
import { type Concept, conceptsById, fatesOf, insertConcepts } from "../graph/concepts.js";
import { Ancestry, deleteEdges, insertEdges } from "../graph/edges.js";
import { cycleRefusal } from "../graph/hierarchy.js";
import type { Writer } from "../graph/write.js";
import type { Approved, Item, StoredSuggestion } from "./decisions.js";
import type { ParentProposal } from "./proposal.js";

type Placement = Item<ParentProposal>;

/** Adds the edges, and creates each new term once however many of its parents are approved, now or earlier. */
export async function approveParents(
  writer: Writer,
  items: readonly Placement[],
  stored: readonly StoredSuggestion[],
  newLabel: string | undefined,
): Promise<(Approved | Refusal)[]> {
  if (items.length === 0) return [];
  if (newLabel && items.some(({ subject, proposal }) => proposal.conceptId ?? subject !== items[0].subject)) {
    throw new Refusal("INVALID", "Another label can be given to one new term at a time.", ["label"]);
  }
  const { accepted, refusals } = await screen(writer, items, stored);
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
  return [...approved, ...refusals];
}

/** Sets aside those that edits have overtaken, or that would close a cycle. A term that is not a concept yet has no `childId`. */
async function screen(
  { tx }: Writer,
  items: readonly Placement[],
  stored: readonly StoredSuggestion[],
): Promise<{ accepted: { item: Placement; childId?: number }[]; refusals: Refusal[] }> {
  const conceptOfSubject = new Map(
    stored.flatMap(({ subject, outcome }) => (outcome?.conceptId ? [[subject, outcome.conceptId]] : [])),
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
