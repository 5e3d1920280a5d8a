// Putting the children of a concept, or the roots, in a manual order.
import { unique } from "../../common/collections.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { jsonRows, sql } from "../../db/database.js";
import { requireConcept } from "../concepts.js";
import { requireGraph } from "../graphs.js";
import { orderSubject, refuseUnseen, type Seen } from "../history/unseen.js";
import { type Author, writeGraph, type Writer, type Written } from "../write.js";
import type { ManualOrder } from "./declarations.js";

export const MAX_ORDERED = 2000;

/** Those that are listed come first, and the others follow by label. An empty list ends the manual order. */
export async function orderSiblings(
  author: Author,
  { graph: graphKey, parentId, conceptIds, ...seen }: Seen & { graph: string; parentId?: number; conceptIds: number[] },
): Promise<Written<object>> {
  const graph = await requireGraph(author.db, graphKey);
  return writeGraph(author, graph.id, "EDIT", async (writer) => {
    const parent =
      parentId === undefined ? undefined : await requireConcept(writer.tx, parentId, ["parentId"], graph.id);
    await refuseUnseen(writer, seen, orderSubject(graph.id, parentId ?? null));
    const siblingsInWords = parent ? `the children of ${quoted(parent.label)}` : "the roots";
    const isSibling = parent
      ? sql`EXISTS (SELECT FROM edges WHERE parent_id = ${parent.id} AND child_id = concepts.id)`
      : sql`EXISTS (SELECT FROM roots WHERE concept_id = concepts.id)`;
    const siblings = await writer.tx.$queryRaw<{ id: number; key: string }[]>`
      SELECT id, key FROM concepts WHERE graph_id = ${graph.id} AND id = ANY(${conceptIds}::int[]) AND ${isSibling}`;
    const keysById = new Map(siblings.map(({ id, key }) => [id, key]));
    const keys = conceptIds.map((id, index) => {
      const key = keysById.get(id);
      if (key !== undefined) return key;
      throw new Refusal("INVALID", `Concept ${index + 1} of the list is not among ${siblingsInWords}.`).at(
        "conceptIds",
        index,
      );
    });
    await saveOrders(writer, [{ parentId: parentId ?? null, keys: unique(keys) }]);
    writer.summarise(keys.length > 0 ? `Put ${siblingsInWords} in order` : `Sorted ${siblingsInWords} by label again`);
    return {};
  });
}

/** Writes only the orders that differ. */
export async function saveOrders({ tx, graph }: Writer, orders: readonly ManualOrder[]): Promise<void> {
  if (orders.length === 0) return;
  const given = jsonRows(orders, '"parentId" int, keys text[]');
  const hasSameParent = sql`graph_id = ${graph.id} AND coalesce(parent_id, 0) = coalesce("parentId", 0)`;
  await tx.$executeRaw`DELETE FROM sibling_orders USING ${given} WHERE ${hasSameParent} AND given.keys = '{}'`;
  await tx.$executeRaw`
    UPDATE sibling_orders SET keys = given.keys FROM ${given} WHERE ${hasSameParent} AND sibling_orders.keys <> given.keys`;
  await tx.$executeRaw`
    INSERT INTO sibling_orders (graph_id, parent_id, keys) SELECT ${graph.id}, * FROM ${given}
    WHERE keys <> '{}' AND NOT EXISTS (SELECT FROM sibling_orders WHERE ${hasSameParent})`;
}
