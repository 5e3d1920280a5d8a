// A mapping tells of two graphs, so making or reading one needs the right to read both.
import { quoted, Refusal } from "../common/refusal.js";
import type { Graph, Queryable } from "../db/database.js";
import { type Fact, mappedGraphOf } from "../graph/facts.js";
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

/** Whether a line of the history or of a diff may be shown. One about a mapping can name what only the other graph's draft has. */
export function isReadableFact(principal: Principal, fact: Pick<Fact, "name">): boolean {
  const graph = mappedGraphOf(fact);
  return graph === undefined || (principal?.role !== "VIEWER" && (principal?.graph ?? graph) === graph);
}

/** An archive is whole or nothing, so a key for one graph gets none once that graph has told of another. */
export async function requireWholeGraph(db: Queryable, principal: Principal, graph: Graph): Promise<void> {
  if (principal?.graph == null) return;
  const [{ tells }] = await db.$queryRaw<{ tells: boolean }[]>`
    SELECT EXISTS (SELECT FROM concepts WHERE graph_id = ${graph.id} AND mappings @? '$[*].graph')
      OR EXISTS (SELECT FROM suggestions WHERE graph_id = ${graph.id} AND kind::text = 'MAPPING')
      OR EXISTS (
        SELECT FROM changes JOIN change_effects ON change_id = changes.id
        WHERE graph_id = ${graph.id} AND (before @? '$[*].mappings[*].graph' OR before @> '[{"kind": "MAPPING"}]')
      ) AS tells`;
  if (!tells) return;
  const cause = `The archive would hold mappings to other graphs, and the key ${quoted(principal.name)} is for this one only.`;
  throw new Refusal("FORBIDDEN", `${cause} Use a key for all graphs.`);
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
