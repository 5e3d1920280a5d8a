// A mapping tells of two graphs, so making or reading one needs the right to read both.
import { quoted, Refusal } from "../common/refusal.js";
import type { Graph, Queryable } from "../db/database.js";
import { findGraph } from "../graph/graphs.js";
import { ANONYMOUS, type Principal, requireRole, requireScope } from "./permissions.js";

/** The draft of the graph at a mapping's other end. `field` is the input that names it. */
export async function requireOtherGraph(
  db: Queryable,
  principal: Principal,
  key: string,
  field = "target",
): Promise<Graph> {
  requireScope(principal, key);
  requireRole(principal, "READER", `Reading the draft of ${quoted(key)}`);
  const graph = await findGraph(db, key);
  if (!graph) throw new Refusal("NOT_FOUND", `There is no graph with the key ${quoted(key)}.`, [field]);
  return graph;
}

/** Tells whether the caller may be shown mappings to a graph. A viewer may where that has a published release. */
export async function readableGraphs(db: Queryable, principal: Principal): Promise<(key: string) => boolean> {
  if (principal?.graph != null) return (key) => key === principal.graph;
  if (principal?.role !== "VIEWER") return () => true;
  const graphs = await db.graph.findMany({
    where: { releases: { some: { publishedIn: { not: null } } }, ...(principal === ANONYMOUS && { isPublic: true }) },
    select: { key: true },
  });
  const keys = new Set(graphs.map(({ key }) => key));
  return (key) => keys.has(key);
}
