// Edits to where a concept stands.
import { groupBy } from "../../common/collections.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { counted } from "../../common/text.js";
import { type Edge, queryRows, sql } from "../../db/database.js";
import { type ConceptEdit, editConcept, type EditedConcept } from "./concept-edits.js";
import { type Concept, requireConcept, requireCurrent } from "../concepts.js";
import {
  Ancestry,
  deleteEdges,
  edgesAround,
  findEdges,
  idsBelow,
  insertEdges,
  type Link,
  PARENT_IN_USE,
} from "../edges.js";
import { branchSubject, refuseUnseen, type Seen } from "../history/unseen.js";
import { type Author, writeGraph, type Writer, type Written } from "../write.js";

export type ChildHandling = "REATTACH" | "DETACH" | "DELETE";

export function cycleRefusal(parent: Concept, child: Concept, field?: string[]): Refusal {
  const message =
    parent.id === child.id
      ? `${quoted(child.label)} cannot be its own parent.`
      : `${quoted(parent.label)} is below ${quoted(child.label)}, so making it the parent would close a cycle.`;
  return new Refusal("CYCLE", message, field);
}

/** Does nothing if the edge exists. */
export async function attach(writer: Writer, child: Concept, parentId: number): Promise<Concept> {
  const parent = await requireCurrent(writer, parentId, ["parentId"]);
  const link = { parentId, childId: child.id };
  const ancestry = await Ancestry.above(writer.tx, [parentId]);
  if (ancestry.closesCycle(link)) throw cycleRefusal(parent, child, ["parentId"]);
  await insertEdges(writer, [{ ...link, origin: "EDITED" }]);
  return parent;
}

export async function addEdge(author: Author, link: Link): Promise<Written<{ edge: Edge }>> {
  const { graphId } = await requireConcept(author.db, link.childId, ["childId"]);
  return writeGraph(author, graphId, "EDIT", async (writer) => {
    const child = await requireConcept(writer.tx, link.childId, ["childId"]);
    const existed = (await findEdges(writer.tx, [link])).length > 0;
    const parent = await attach(writer, child, link.parentId);
    if (existed) {
      const message = `${quoted(parent.label)} is already a parent of ${quoted(child.label)}.`;
      throw new Refusal("DUPLICATE", message, ["parentId"]);
    }
    writer.summarise(`Put ${quoted(child.label)} under ${quoted(parent.label)}`);
    return { edge: (await findEdges(writer.tx, [link]))[0] };
  });
}

async function detach(writer: Writer, child: Concept, parentId: number, field: string): Promise<Concept> {
  const parent = await requireConcept(writer.tx, parentId, [field], child.graphId);
  if ((await deleteEdges(writer, [{ parentId, childId: child.id }])) > 0) return parent;
  throw new Refusal("NOT_FOUND", `${quoted(parent.label)} is not a parent of ${quoted(child.label)}.`, [field]);
}

export async function removeEdge(author: Author, link: Link): Promise<EditedConcept> {
  await requireConcept(author.db, link.childId, ["childId"]);
  return editConcept(author, { conceptId: link.childId }, async (writer, child) => {
    const parent = await detach(writer, child, link.parentId, "parentId");
    writer.summarise(`Took ${quoted(child.label)} out of ${quoted(parent.label)}`);
  });
}

interface Move {
  parentId?: number;
  fromParentId?: number;
}

export function moveConcept(author: Author, move: ConceptEdit & Move): Promise<EditedConcept> {
  return editConcept(author, move, async (writer, concept) => {
    writer.summarise(`Moved ${quoted(concept.label)} ${await relocate(writer, concept, move)}`);
  });
}

/** Replaces one parent, or all of them. With no new parent, it only takes them away. Returns where it went, in words. */
export async function relocate(writer: Writer, concept: Concept, { parentId, fromParentId }: Move): Promise<string> {
  let destination = "to the top";
  if (fromParentId === undefined) {
    await writer.tx.edge.deleteMany({ where: { childId: concept.id, parentId: { not: parentId } } });
  } else if (fromParentId !== parentId) {
    destination = `out of ${quoted((await detach(writer, concept, fromParentId, "fromParentId")).label)}`;
  }
  return parentId === undefined ? destination : `under ${quoted((await attach(writer, concept, parentId)).label)}`;
}

export function deleteConcept(
  author: Author,
  edit: ConceptEdit & Seen & { children?: ChildHandling | null },
): Promise<EditedConcept> {
  return editConcept(author, edit, async (writer, concept) => {
    await refuseUnseen(writer, edit, branchSubject(concept));
    const { parentIds, childIds } = await edgesAround(writer.tx, concept.id);
    if (childIds.length > 0 && !edit.children) {
      const message = `${quoted(concept.label)} has ${counted(childIds.length, "child", "children")}. Say what becomes of them: REATTACH, DETACH or DELETE.`;
      throw new Refusal("INVALID", message, ["children"]);
    }
    if (edit.children === "REATTACH") {
      await insertEdges(
        writer,
        parentIds.flatMap((parentId) => childIds.map((childId) => ({ parentId, childId, origin: "EDITED" }))),
      );
    }
    const ids = edit.children === "DELETE" ? await heldOnlyBy(writer, concept.id) : [concept.id];
    await writer.tx.$executeRaw`DELETE FROM concepts WHERE id = ANY(${ids}::int[])`;
    writer.summarise(`Deleted ${quoted(concept.label)}${ids.length > 1 ? ` and ${ids.length - 1} below it` : ""}`);
  });
}

/** The concept, and those below it that have no parent elsewhere. Deprecated parents count unless told otherwise. */
export async function heldOnlyBy(
  { tx }: Writer,
  conceptId: number,
  { includeDeprecated = true } = {},
): Promise<number[]> {
  const isFollowed = includeDeprecated ? sql`true` : sql`(parent_id = ${conceptId} OR ${PARENT_IN_USE})`;
  const links = await queryRows<Link>(
    tx,
    sql`SELECT parent_id, child_id FROM edges WHERE child_id IN (${idsBelow(sql`${conceptId}::int`)}) AND ${isFollowed}`,
  );
  const byParent = groupBy(links, (link) => link.parentId);
  const byChild = groupBy(links, (link) => link.childId);
  const held = new Set([conceptId]);
  for (const id of held) {
    for (const { childId } of byParent.get(id) ?? []) {
      if (byChild.get(childId)?.every(({ parentId }) => held.has(parentId))) held.add(childId);
    }
  }
  return [...held];
}
