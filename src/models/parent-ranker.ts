import { quoted, Refusal } from "../common/refusal.js";
import { checkedRange, checkedText } from "../common/text.js";
import type { Database, Graph } from "../db/database.js";
import { MAX_SEARCH_LENGTH } from "../graph/search.js";
import { countPlacedLeaves, taxonomyEdits } from "../graph/taxonomy-edits.js";
import type { RankerRequest, RankingCalls } from "../ml/parents/rank-parents.js";
import { DEFAULT_TAXOEXPAN, MIN_TRAINING_LEAVES, type TaxoExpanSettings } from "../ml/parents/settings.js";
import { sentenceEncoderFor } from "./pretrained.js";
import type { ModelRuntime } from "./runtime.js";
import { activeModel, loadModel, type Model } from "./store.js";
import type { Trainer } from "./trainer.js";

const MEANING_MATCHES = 100;

interface Serving {
  db: Database;
  models: ModelRuntime;
}

/** The parents that people turned down for concepts of the graph, also while those were still terms. */
function rejectedParents(db: Database, graphId: number): Promise<{ childId: number; parentId: number }[]> {
  return db.$queryRaw`
    SELECT "childId", "parentId" FROM (
      SELECT id, status, (proposal ->> 'parentId')::int AS "parentId",
        coalesce((proposal ->> 'conceptId')::int, max((outcome ->> 'conceptId')::int) OVER (PARTITION BY subject)) AS "childId"
      FROM suggestions WHERE graph_id = ${graphId} AND kind = 'PARENT'
    ) AS placements
    WHERE status = 'REJECTED' AND "childId" IS NOT NULL ORDER BY id`;
}

export const parentRankerTrainer: Trainer<Partial<TaxoExpanSettings>> = {
  async check(db, graph, options) {
    const { learningRate, maxEpochs, patience } = { ...DEFAULT_TAXOEXPAN, ...options };
    checkedRange(learningRate, "learningRate", 0.000001, 1);
    checkedRange(maxEpochs, "maxEpochs", 1, 1000);
    checkedRange(patience, "patience", 1, 1000);
    const leaves = await countPlacedLeaves(db, graph.id, MIN_TRAINING_LEAVES);
    if (leaves < MIN_TRAINING_LEAVES) {
      const need = `it needs ${MIN_TRAINING_LEAVES} leaves (concepts with a parent and no child), and has ${leaves}`;
      throw new Refusal("INVALID", `The graph ${quoted(graph.key)} is too small to train on: ${need}.`, ["graph"]);
    }
  },

  async train({ db, graph, options, pretrained, host, calls }) {
    const { concepts, revision } = await taxonomyEdits(db, graph.id, null);
    const rejected = await rejectedParents(db, graph.id);
    const encoder = sentenceEncoderFor(graph.language, pretrained);
    const settings = { ...DEFAULT_TAXOEXPAN, ...options };
    return {
      model: await host.run("trainParentRanker", { concepts, rejected, encoder, settings }, calls),
      graphRevision: revision,
    };
  },
};

/** What the ranker's process needs to serve a graph with a model. */
export function rankerAccess(
  { db, models }: Serving,
  graph: Graph,
  model: Model | null,
): { request: RankerRequest; calls: RankingCalls } {
  return {
    request: {
      cacheKey: `${graph.id}:${model?.id}`,
      revision: graph.revision,
      encoder: sentenceEncoderFor(graph.language, models.pretrained),
    },
    calls: { loadModel: () => loadModel(db, model), loadEdits: (since) => taxonomyEdits(db, graph.id, since) },
  };
}

/** The ids of the concepts closest in meaning to a text, closest first. */
export async function searchByMeaning(
  serving: Serving & { signal: AbortSignal },
  graph: Graph,
  text: string,
): Promise<number[]> {
  if (!text.trim()) return [];
  const { request, calls } = rankerAccess(serving, graph, await activeModel(serving.db, graph.id, "PARENT_RANKER"));
  const search = { ...request, text: checkedText(text, "text", MAX_SEARCH_LENGTH), limit: MEANING_MATCHES };
  return serving.models.serving("PARENT_RANKER").run("closestConcepts", search, calls, serving.signal);
}
