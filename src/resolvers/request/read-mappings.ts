// A concept's mappings, as one caller may read them.
import { readableGraphs } from "../../access/other-graphs.js";
import { type ConceptMapping, keysIn, mappingsOf } from "../../common/concept-mappings.js";
import { isStorable } from "../../common/text.js";
import type { Concept } from "../../graph/concepts.js";
import { withoutRepeats } from "../../graph/mappings/crosswalk.js";
import type { GraphState } from "../../graph/reading/graph-state.js";
import { successorOf } from "../../graph/reading/navigation.js";
import { type Context, limitCaching } from "./context.js";
import { inGraph, openGraph } from "./open-graph.js";

export interface ReadMapping extends ConceptMapping {
  targetGraph?: string;
  targetKey?: string;
  target: Concept | null;
  isBroken: boolean;
}

/** Tells whether the caller may be shown mappings to a graph. It is read once for each level of a query. */
export function graphsOfCaller({ db, load, principal }: Context): Promise<(key: string) => boolean> {
  return load.batched(["readable graphs"], 0, async (asked) => {
    const isReadable = await readableGraphs(db, principal);
    return asked.map(() => isReadable);
  });
}

/** The readable graphs that have a base IRI: the longest first, and then the oldest. */
function graphsWithBase(context: Context): Promise<{ id: number; key: string; baseIri: string | null }[]> {
  return context.load.batched(["graphs with a base"], 0, async (asked) => {
    const isReadable = await readableGraphs(context.db, context.principal);
    const graphs = await context.db.graph.findMany({ where: { baseIri: { not: null } }, orderBy: { id: "asc" } });
    const readable = graphs.filter(({ key }) => isReadable(key));
    readable.sort((a, b) => (b.baseIri?.length ?? 0) - (a.baseIri?.length ?? 0));
    return asked.map(() => readable);
  });
}

function opened(context: Context, key: string): Promise<GraphState | undefined> {
  return context.load.batched(["opened", key], 0, async (asked) => {
    const graph = await openGraph(context, key);
    return asked.map(() => graph);
  });
}

/** With `targetKey`, only those that lead to that graph. */
export async function readableMappings(context: Context, concept: Concept, targetKey?: string): Promise<ReadMapping[]> {
  const mappings = mappingsOf(concept);
  if (mappings.length === 0) return [];
  // A release never changes, but its targets do, and so does the right to read them.
  limitCaching(context, "publishedRelease");
  const [isReadable, withBase] = await Promise.all([graphsOfCaller(context), graphsWithBase(context)]);
  const others = withBase.filter(({ id, key }) => id !== concept.graphId && key === (targetKey ?? key));
  const read = await Promise.all(
    mappings.map(async (mapping) => {
      const graph = mapping.graph ?? others.find((other) => keysIn(other, mapping))?.key;
      if (graph !== (targetKey ?? graph) || (graph !== undefined && !isReadable(graph))) return [];
      const madeBy = context.principal?.role === "VIEWER" ? undefined : mapping.madeBy;
      if (graph === undefined) return { ...mapping, madeBy, target: null, isBroken: false };
      return { ...(await followed(context, graph, mapping)), madeBy };
    }),
  );
  return withoutRepeats<ReadMapping>(read.flat());
}

async function followed(context: Context, targetGraph: string, mapping: ConceptMapping): Promise<ReadMapping> {
  const graph = await opened(context, targetGraph);
  if (!graph) return { ...mapping, targetGraph, targetKey: mapping.key, target: null, isBroken: true };
  const taxonomy = await context.load.taxonomy(inGraph(graph));
  const candidates = keysIn(graph, mapping) ?? [];
  const named =
    (await Promise.all(candidates.filter(isStorable).map(async (key) => taxonomy.conceptByKey(key)))).find(Boolean) ??
    null;
  const target = await successorOf(taxonomy, named);
  const key = named?.key ?? candidates.at(-1);
  return {
    ...mapping,
    key,
    targetGraph,
    targetKey: target?.key ?? key,
    target,
    isBroken: key !== undefined && !target,
  };
}
