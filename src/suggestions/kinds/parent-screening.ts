// Checking placements against the graph as it is now.
import { quoted, Refusal } from "../../common/refusal.js";
import { type Concept, conceptsById, fatesOf } from "../../graph/concepts.js";
import { Ancestry } from "../../graph/edges.js";
import { cycleRefusal } from "../../graph/editing/hierarchy.js";
import type { Writer } from "../../graph/write.js";
import type { Approved, Item } from "../decisions.js";
import { homesOf, type TermConcepts } from "../nesting/terms-above.js";
import { duplicateCheck } from "./namesakes.js";
import type { ParentProposal } from "./parent.js";

type Placement = Item<ParentProposal>;

export interface Screened {
  /** A term that is not a concept yet has no `childId`. */
  accepted: { item: Placement; childId?: number }[];
  refusals: Refusal[];
}

/** Sets aside those that edits have overtaken, or that would close a cycle or make a duplicate. */
export async function screenPlacements(
  writer: Writer,
  items: readonly Placement[],
  earlier: readonly Approved<ParentProposal>[],
  termConcepts: TermConcepts,
  correctedLabel?: string,
): Promise<Screened> {
  const { tx } = writer;
  const conceptOfSubject = new Map(
    earlier.flatMap(({ subject, outcome }) => (outcome.conceptId ? [[subject, outcome.conceptId]] : [])),
  );
  const ids = [
    ...items.flatMap(({ proposal }) => [...homesOf(proposal, termConcepts), proposal.conceptId ?? []].flat()),
    ...conceptOfSubject.values(),
  ];
  const concepts = await conceptsById(tx, ids);
  const fateOf = await fatesOf(tx, ids);
  const ancestry = await Ancestry.above(tx, ids);
  const duplicates = await duplicateCheck(writer, items, termConcepts, correctedLabel);

  function obstacle({ proposal, field }: Placement, parentId?: number, child?: Concept): Refusal | undefined {
    const { label, conceptId, replacesParentId } = proposal;
    const stale = (cause: string): Refusal => new Refusal("STALE", `${cause}.`, field);
    if (parentId && fateOf(parentId)) return stale(`The parent suggested for ${quoted(label)} ${fateOf(parentId)}`);
    if (conceptId && !child) return stale(`${quoted(label)} has been deleted`);
    if (!child) return undefined;
    if (fateOf(child.id)) return stale(`The concept to be placed ${fateOf(child.id)}`);
    if (replacesParentId && !ancestry.parentsOf(child.id).includes(replacesParentId))
      return stale(`${quoted(label)} has been moved since`);
    if (parentId && ancestry.closesCycle({ parentId, childId: child.id }))
      return cycleRefusal(concepts.get(parentId) as Concept, child, field);
    return undefined;
  }

  const screened: Screened = { accepted: [], refusals: [] };
  for (const item of items) {
    const child = concepts.get(item.proposal.conceptId ?? conceptOfSubject.get(item.subject) ?? 0);
    const parentId = homesOf(item.proposal, termConcepts).at(0);
    const refusal = obstacle(item, parentId, child) ?? duplicates.obstacle(item, child?.id);
    if (refusal) {
      screened.refusals.push(refusal);
      continue;
    }
    screened.accepted.push({ item, childId: child?.id });
    duplicates.accept(item);
    if (child && parentId) ancestry.add({ parentId, childId: child.id });
  }
  return screened;
}
