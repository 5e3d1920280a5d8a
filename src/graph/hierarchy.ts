// Edits to where a concept stands.
import { quoted, Refusal } from "../common/refusal.js";
import type { Edge } from "../db/database.js";
import { type Concept, requireConcept } from "./concepts.js";
import { Ancestry, findEdges, insertEdges, type Link } from "./edges.js";
import { type Author, writeGraph, type Written } from "./write.js";

export function cycleRefusal(parent: Concept, child: Concept, field?: string[]): Refusal {
  const message =
    parent.id === child.id
      ? `${quoted(child.label)} cannot be its own parent.`
      : `${quoted(parent.label)} is below ${quoted(child.label)}, so making it the parent would close a cycle.`;
  return new Refusal("CYCLE", message, field);
}

export async function addEdge(author: Author, link: Link): Promise<Written<{ edge: Edge }>> {
  const { graphId } = await requireConcept(author.db, link.childId, ["childId"]);
  return writeGraph(author, graphId, "EDIT", async (writer) => {
    const { tx } = writer;
    const child = await requireConcept(tx, link.childId, ["childId"]);
    const parent = await requireConcept(tx, link.parentId, ["parentId"], graphId);
    if ((await findEdges(tx, [link])).length > 0) {
      throw new Refusal("DUPLICATE", `${quoted(parent.label)} is already a parent of ${quoted(child.label)}.`, [
        "parentId",
      ]);
    }
    if ((await Ancestry.above(tx, [parent.id])).closesCycle(link)) throw cycleRefusal(parent, child, ["parentId"]);
    await insertEdges(writer, [{ ...link, origin: "EDITED" }]);
    writer.summarise(`Put ${quoted(child.label)} under ${quoted(parent.label)}`);
    return { edge: (await findEdges(tx, [link]))[0] };
  });
}
