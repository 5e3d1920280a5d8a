import { bestText } from "../common/concept-texts.js";
import { Refusal } from "../common/refusal.js";
import { checkedRange, cleanDefinition, cleanLabel } from "../common/text.js";
import type { Graph } from "../db/database.js";
import { requireConcept } from "../graph/concepts.js";
import { requireGraph } from "../graph/graphs.js";
import { taxonomyEdits } from "../graph/taxonomy-edits.js";
import { sentenceEncoderFor } from "../models/pretrained.js";
import { activeModel, loadModel, type Model } from "../models/store.js";
import type { ParentProposal, Suggestion } from "./proposal.js";
import type { Caller } from "./services.js";

const MAX_LIMIT = 100;

type Term = Pick<ParentProposal, "label" | "definition" | "conceptId">;

export interface ParentQuery {
  graph: string;
  label?: string | null;
  definition?: string | null;
  conceptId?: number;
  limit: number;
}

export interface ParentRanking {
  model: Model | null;
  suggestions: Suggestion<ParentProposal>[];
}

export async function suggestParents(caller: Caller, query: ParentQuery): Promise<ParentRanking> {
  const { db, models, signal } = caller;
  const limit = checkedRange(query.limit, "limit", 1, MAX_LIMIT);
  const graph = await requireGraph(db, query.graph);
  const term = await termOf(caller, graph, query);
  const model = await activeModel(db, graph.id, "PARENT_RANKER");

  const [ranked] = await models.serving("PARENT_RANKER").run(
    "rankParents",
    {
      cacheKey: `${graph.id}:${model?.id}`,
      revision: graph.revision,
      encoder: sentenceEncoderFor(graph.language, models.pretrained),
      terms: [term],
      limit,
    },
    { loadModel: () => loadModel(db, model), loadEdits: (since) => taxonomyEdits(db, graph.id, since) },
    signal,
  );
  const suggestions = ranked.map(({ parentId, confidence }) => ({
    graphId: graph.id,
    modelId: model?.id ?? null,
    proposal: { kind: "PARENT", parentId, ...term, ...(term.conceptId && { definition: undefined }) } as const,
    confidence,
  }));
  return { model, suggestions };
}

async function termOf({ db }: Caller, graph: Graph, { label, definition, conceptId }: ParentQuery): Promise<Term> {
  if (label != null && conceptId === undefined)
    return { label: cleanLabel(label), definition: cleanDefinition(definition) };
  if (label != null || conceptId === undefined) {
    throw new Refusal("INVALID", "Give either a label, for a new concept, or the conceptId of an existing one.", [
      "label",
    ]);
  }
  const concept = await requireConcept(db, conceptId, ["conceptId"], graph.id);
  const stored = bestText(concept.texts, "DEFINITION", [graph.language])?.value;
  return { conceptId, label: concept.label, definition: cleanDefinition(definition) ?? stored };
}
