// The job that suggests tags for the graph's documents.
import { chunks, groupBy, unique } from "../common/collections.js";
import type { Graph } from "../db/database.js";
import { documentTexts } from "../graph/documents/texts.js";
import type { BulkPlan } from "./bulk-plan.js";
import type { Suggestion } from "./proposal.js";
import type { Caller } from "./services.js";
import { tagsFor } from "./tag-document.js";

/** Queries share the model's process, and wait for one step at most. */
const DOCUMENTS_PER_STEP = 8;
const MAX_TAGS = 10;
/** A tag that is less likely than this is not worth a reviewer's glance, unless it is an untagged document's best. */
const LEAST_QUEUED = 0.15;

export async function taggingPlan(caller: Caller, graph: Graph, chosenIds?: number[]): Promise<BulkPlan<Suggestion>> {
  const { db } = caller;
  if (graph.conceptCount === 0)
    return { steps: [], warnings: ["The graph has no concepts to tag with."], conclude: () => [] };
  const all = { where: { graphId: graph.id }, select: { id: true }, orderBy: { id: "asc" } } as const;
  const ids = chosenIds ? unique(chosenIds) : (await db.document.findMany(all)).map(({ id }) => id);

  async function tag(some: number[]): Promise<Suggestion[]> {
    const tags = groupBy(
      await db.documentTag.findMany({ where: { documentId: { in: some } } }),
      (one) => one.documentId,
    );
    const documents = (await documentTexts(db, some)).map((document) => ({
      ...document,
      taggedIds: tags.get(document.id)?.map(({ conceptId }) => conceptId),
    }));
    return (await tagsFor(caller, graph, documents, MAX_TAGS)).flatMap(({ suggestions }, index) =>
      suggestions
        .filter(({ confidence }, rank) => confidence >= LEAST_QUEUED || (rank === 0 && !documents[index].taggedIds))
        .map(({ spans: _, ...suggestion }) => suggestion),
    );
  }

  return {
    steps: [...chunks(ids, DOCUMENTS_PER_STEP)].map((some) => () => tag(some)),
    warnings: ids.length === 0 ? ["The graph has no documents."] : [],
    // An earlier job's tags go, also where this one has none to put in their place.
    async conclude(suggestions, { tx }) {
      await tx.$executeRaw`
        DELETE FROM suggestions WHERE graph_id = ${graph.id} AND kind = 'TAG' AND status = 'PENDING'
          AND (proposal ->> 'documentId')::int IN (SELECT unnest(${ids}::int[]))`;
      return suggestions;
    },
  };
}
