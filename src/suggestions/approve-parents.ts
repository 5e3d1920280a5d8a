import { untaggedTexts } from "../common/concept-texts.js";
import { quoted, Refusal } from "../common/refusal.js";
import { type Concept, conceptsById, insertConcepts } from "../graph/concepts.js";
import { Ancestry, insertEdges } from "../graph/edges.js";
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
): Promise<(Approved | Refusal)[]> {
  if (items.length === 0) return [];
  const conceptOfSubject = new Map(
    stored.flatMap(({ subject, outcome }) => (outcome?.conceptId ? [[subject, outcome.conceptId]] : [])),
  );
  const parentIds = items.map(({ proposal }) => proposal.parentId);
  const namedIds = items.flatMap(({ proposal }) => proposal.conceptId ?? []);
  const concepts = await conceptsById(writer.tx, [...parentIds, ...namedIds, ...conceptOfSubject.values()]);
  const ancestry = await Ancestry.above(writer.tx, parentIds);
  const existingChild = ({ proposal, subject }: Placement): Concept | undefined =>
    concepts.get(proposal.conceptId ?? conceptOfSubject.get(subject) ?? 0);

  const refusals: Refusal[] = [];
  const accepted: Placement[] = [];
  for (const item of items) {
    const { proposal, field } = item;
    const [parent, child] = [concepts.get(proposal.parentId), existingChild(item)];
    if (!parent) {
      refusals.push(
        new Refusal("STALE", `The parent suggested for ${quoted(proposal.label)} has been deleted.`, field),
      );
    } else if (proposal.conceptId && !child) {
      refusals.push(new Refusal("STALE", `${quoted(proposal.label)} has been deleted.`, field));
    } else if (child && ancestry.closesCycle({ parentId: parent.id, childId: child.id })) {
      refusals.push(cycleRefusal(parent, child, field));
    } else {
      if (child) ancestry.add({ parentId: parent.id, childId: child.id });
      accepted.push(item);
    }
  }

  const newTerms = new Map(
    accepted.filter((item) => !existingChild(item)).map((item) => [item.subject, item.proposal]),
  );
  const createdIds = await insertConcepts(
    writer,
    [...newTerms.values()].map(({ label, definition }) => ({ texts: untaggedTexts(label, definition) })),
  );
  const created = new Map([...newTerms.keys()].map((subject, index) => [subject, createdIds[index]]));
  const approved = accepted.map((item) => ({
    ...item,
    outcome: { conceptId: existingChild(item)?.id ?? (created.get(item.subject) as number) },
  }));
  await insertEdges(
    writer,
    approved.map(({ proposal: { parentId }, outcome, modelId }) => ({
      parentId,
      childId: outcome.conceptId,
      origin: "SUGGESTED",
      modelId,
    })),
  );
  return [...approved, ...refusals];
}
