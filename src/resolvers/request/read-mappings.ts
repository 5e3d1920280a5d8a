// A concept's mappings, as one caller may read them.
import { readableGraphs } from "../../access/other-graphs.js";
import { type ConceptMapping, keysIn, mappingsOf } from "../../common/concept-mappings.js";
import { isStorable } from "../../common/text.js";
import type { Graph } from "../../db/database.js";
import type { Concept } from "../../graph/concepts.js";
import { withoutRepeats } from "../../graph/mappings/crosswalk.js";
import { successorOf } from "../../graph/reading/navigation.js";
import { type Context, limitCaching } from "./context.js";
import { inGraph, openGraph } from "./open-graph.js";

export interface ReadMapping extends ConceptMapping {
  targetGraph?: string;
  targetKey?: string;
  target: Concept | null;
  isBroken: boolean;
}

/** The other graphs, as the caller may read them. */
interface OtherGraphs {
  isReadable: (key: string) => boolean;
  /** The readable ones that have a base IRI: the longest first, and then the oldest. */
  withBase: Graph[];
}

/** Reads once for all the concepts at one level of a query. */
function readOnce<Value>({ load }: Context, key: string[], read: () => Promise<Value>): Promise<Value> {
  return load.batched(key, 0, async (asked) => Array<Value>(asked.length).fill(await read()));
}

async function otherGraphs({ db, principal }: Context): Promise<OtherGraphs> {
  const isReadable = await readableGraphs(db, principal);
  const graphs = await db.graph.findMany({ where: { baseIri: { not: null } }, orderBy: { id: "asc" } });
  const lengthOf = ({ baseIri }: Graph): number => baseIri?.length ?? 0;
  return {
    isReadable,
    withBase: graphs.filter(({ key }) => isReadable(key)).sort((a, b) => lengthOf(b) - lengthOf(a)),
  };
}

/** With `wanted`, only those that lead to the graph with that key. */
export async function readableMappings(context: Context, concept: Concept, wanted?: string): Promise<ReadMapping[]> {
  const mappings = mappingsOf(concept);
  if (mappings.length === 0) return [];
  // A release never changes, but its targets do, and so does the right to read them.
  limitCaching(context, "publishedRelease");
  const { isReadable, withBase } = await readOnce(context, ["other graphs"], () => otherGraphs(context));
  const isWanted = (key: string | undefined): boolean => wanted === undefined || key === wanted;
  const namespaces = withBase.filter(({ id, key }) => id !== concept.graphId && isWanted(key));
  const found = await Promise.all(
    mappings.map(async (mapping) => {
      const graph = mapping.graph ?? namespaces.find((other) => keysIn(other, mapping))?.key;
      if (!isWanted(graph)) return [];
      if (graph === undefined) return { ...mapping, target: null, isBroken: false };
      return isReadable(graph) ? followed(context, graph, mapping) : [];
    }),
  );
  const read = withoutRepeats<ReadMapping>(found.flat());
  return context.principal?.role === "VIEWER" ? read.flatMap(forViewer) : read;
}

/** What the target has not published stays hidden: its other releases, and the keys that only its draft has. */
function forViewer(mapping: ReadMapping): ReadMapping[] {
  return mapping.isBroken && mapping.iri === undefined ? [] : [{ ...mapping, madeBy: undefined, release: undefined }];
}

async function followed(context: Context, targetGraph: string, mapping: ConceptMapping): Promise<ReadMapping> {
  const graph = await readOnce(context, ["opened", targetGraph], () => openGraph(context, targetGraph));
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
