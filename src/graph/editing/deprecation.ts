// Edits to whether a concept is in use.
import { quoted, Refusal } from "../../common/refusal.js";
import { counted } from "../../common/text.js";
import { type ConceptEdit, editConcept, type EditedConcept } from "./concept-edits.js";
import { type Concept, conceptsById, requireCurrent } from "../concepts.js";
import { Ancestry, deleteEdges, edgesAround, insertEdges } from "../edges.js";
import { attach, heldOnlyBy } from "./hierarchy.js";
import { handOverDocuments } from "../documents/tags.js";
import { handOverEntities } from "../entities/memberships.js";
import { branchSubject, refuseUnseen, type Seen } from "../history/unseen.js";
import { handOverMentions } from "../mentions/corrections.js";
import type { Author, Writer } from "../write.js";

export type ChildrenOfDeprecated = "KEEP" | "REATTACH" | "TO_REPLACEMENT" | "DEPRECATE";

export interface Deprecation extends ConceptEdit, Seen {
  replacementId?: number;
  children?: ChildrenOfDeprecated | null;
}

/** A deprecated concept keeps its key, but is left out of lists, searches and suggestions. */
export function deprecateConcept(author: Author, edit: Deprecation): Promise<EditedConcept> {
  return editConcept(author, edit, async (writer, concept) => {
    await refuseUnseen(writer, edit, branchSubject(concept));
    writer.summarise(`Deprecated ${quoted(concept.label)}${await deprecate(writer, concept, edit)}`);
  });
}

/** Returns what became of those below it, as the end of a sentence. */
export async function deprecate(
  writer: Writer,
  { id }: Concept,
  edit: Omit<Deprecation, keyof ConceptEdit>,
): Promise<string> {
  const { replacementId = null, children } = edit;
  if (replacementId === id) throw new Refusal("INVALID", "A concept cannot replace itself.", ["replacementId"]);
  if (replacementId) await requireCurrent(writer, replacementId, ["replacementId"]);
  else if (children === "TO_REPLACEMENT")
    throw new Refusal("INVALID", "The children cannot go to a replacement, since none is given.", ["replacementId"]);

  let outcome = "";
  if (children === "DEPRECATE") {
    const count = await deprecateBelow(writer, id, replacementId);
    if (count > 0) outcome = ` and ${count} below it`;
  } else if (children === "REATTACH" || children === "TO_REPLACEMENT") {
    const count = await moveChildren(writer, id, children === "TO_REPLACEMENT" ? replacementId : null);
    if (count > 0) outcome = ` and moved ${counted(count, "child", "children")}`;
  }
  await writer.tx.$executeRaw`
      UPDATE concepts SET deprecated = true, replaced_by_id = ${replacementId}::int
      WHERE id = ${id} AND NOT (deprecated AND replaced_by_id IS NOT DISTINCT FROM ${replacementId}::int)`;
  return outcome;
}

/** Returns how many were in use. */
async function deprecateBelow(writer: Writer, conceptId: number, replacementId: number | null): Promise<number> {
  const below = (await heldOnlyBy(writer, conceptId, { includeDeprecated: false })).filter((id) => id !== conceptId);
  if (replacementId && below.includes(replacementId))
    throw new Refusal("INVALID", "The replacement is in the branch that would be deprecated.", ["replacementId"]);
  return writer.tx
    .$executeRaw`UPDATE concepts SET deprecated = true WHERE id = ANY(${below}::int[]) AND NOT deprecated`;
}

/** Moves the children that are in use to `heirId`, or else up to the concept's parents. Returns how many there were. */
async function moveChildren(writer: Writer, conceptId: number, heirId: number | null): Promise<number> {
  const around = await edgesAround(writer.tx, conceptId);
  const concepts = await conceptsById(writer.tx, [...around.parentIds, ...around.childIds]);
  const isInUse = (id: number): boolean => !concepts.get(id)?.deprecated;
  const parentIds = around.parentIds.filter(isInUse);
  const childIds = around.childIds.filter(isInUse);
  await deleteEdges(
    writer,
    childIds.map((childId) => ({ parentId: conceptId, childId })),
  );
  // A child that is the heir, or is above it, cannot go below it. It goes up instead.
  const aboveHeir = heirId ? (await Ancestry.above(writer.tx, [heirId])).selfAndAncestors(heirId) : undefined;
  const newParentsOf = (childId: number): number[] => (heirId && !aboveHeir?.has(childId) ? [heirId] : parentIds);
  await insertEdges(
    writer,
    childIds.flatMap((childId) => newParentsOf(childId).map((parentId) => ({ parentId, childId, origin: "EDITED" }))),
  );
  return childIds.length;
}

/** It has the parents that it kept, and `parentId` too. */
export function reinstateConcept(author: Author, edit: ConceptEdit & { parentId?: number }): Promise<EditedConcept> {
  return editConcept(author, edit, async (writer, concept) => {
    const { id, label } = concept;
    await writer.tx.concept.updateMany({
      where: { id, deprecated: true },
      data: { deprecated: false, replacedById: null },
    });
    const parent = edit.parentId === undefined ? undefined : await attach(writer, concept, edit.parentId);
    writer.summarise(`Reinstated ${quoted(label)}${parent ? ` under ${quoted(parent.label)}` : ""}`);
  });
}

/** Moves what is still under a deprecated concept to its heir. With none, the children move up and the rest stays. */
export function vacateConcept(author: Author, conceptId: number, heirId: number | null): Promise<EditedConcept> {
  return editConcept(author, { conceptId }, async (writer, { label }) => {
    if (heirId) await requireCurrent(writer, heirId, []);
    await moveChildren(writer, conceptId, heirId);
    if (heirId) {
      await handOverEntities(writer, conceptId, heirId);
      await handOverDocuments(writer, conceptId, heirId);
      await handOverMentions(writer, "conceptId", conceptId, heirId);
    }
    writer.summarise(`Moved what was under the deprecated ${quoted(label)}`);
  });
}
