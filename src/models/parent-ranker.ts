import { orRefusal, quoted, Refusal } from "../common/refusal.js";
import { checkedRange, checkedText } from "../common/text.js";
import { type Database, type Graph, queryRows, sql } from "../db/database.js";
import { idsBelow, PARENT_IN_USE } from "../graph/edges.js";
import { MAX_SEARCH_LENGTH } from "../graph/search/search.js";
import { countPlacedLeaves, taxonomyEdits } from "../graph/taxonomy-edits.js";
import type { TaskInput, TaskOutput } from "../ml/host/tasks.js";
import type { RankerRequest, RankingCalls } from "../ml/parents/serving/tasks.js";
import { DEFAULT_RANKER, DEFAULT_TAXOEXPAN, MIN_TRAINING_LEAVES, type RankerSettings } from "../ml/parents/settings.js";
import type { Evaluation, RankerTraining } from "../ml/parents/train-ranker.js";
import { isMeasured, sentenceEncoderFor, strongEncoderFor, termEncodingFor } from "./pretrained.js";
import { dismissedTerms, rejectedParents } from "./ranker-decisions.js";
import type { ModelRuntime } from "./runtime.js";
import { activeModel, loadModel, type Model, servingModel } from "./store.js";
import type { Trainer, Training } from "./trainer.js";

const MEANING_MATCHES = 100;

interface Serving {
  db: Database;
  models: ModelRuntime;
  signal: AbortSignal;
}

export const parentRankerTrainer: Trainer<Partial<RankerSettings>> = {
  async check(db, graph, options) {
    const { learningRate, maxEpochs, patience, signals } = { ...DEFAULT_RANKER, ...options };
    if (signals.length === 0) throw new Refusal("INVALID", "The reranker needs at least one signal.", ["signals"]);
    checkedRange(learningRate, "learningRate", 0.000001, 1);
    checkedRange(maxEpochs, "maxEpochs", 1, 1000);
    checkedRange(patience, "patience", 1, 1000);
    const leaves = await countPlacedLeaves(db, graph.id, MIN_TRAINING_LEAVES);
    if (leaves < MIN_TRAINING_LEAVES) {
      const need = `it needs ${MIN_TRAINING_LEAVES} leaves (concepts with a parent and no child), and has ${leaves}`;
      throw new Refusal("INVALID", `The graph ${quoted(graph.key)} is too small to train on: ${need}.`, ["graph"]);
    }
  },

  async train(training) {
    const { input, graphRevision } = await rankerTraining(training);
    return { model: await training.host.run("trainParentRanker", input, training.calls), graphRevision };
  },
};

export async function evaluateRanker(training: Training<Partial<RankerSettings>>): Promise<Evaluation> {
  return training.host.run("evaluateParentRanker", (await rankerTraining(training)).input, training.calls);
}

async function rankerTraining({
  db,
  graph,
  options,
  pretrained,
}: Training<Partial<RankerSettings>>): Promise<{ input: RankerTraining; graphRevision: number }> {
  const { concepts, revision } = await taxonomyEdits(db, graph.id, null);
  // With no reranker, the network trains for as long as it does when it ranks alone.
  const defaults = options.reranker === false ? { ...DEFAULT_RANKER, ...DEFAULT_TAXOEXPAN } : DEFAULT_RANKER;
  const settings = { ...defaults, ...options };
  if (settings.reranker && settings.signals.includes("STRONG_ENCODER"))
    settings.strongEncoder = strongEncoderFor(graph.language, pretrained);
  const encoders = { encoder: sentenceEncoderFor(graph.language, pretrained), strongEncoder: settings.strongEncoder };
  const previous = await orRefusal(async () =>
    loadModel<RankerSettings>(db, await activeModel(db, graph.id, "PARENT_RANKER")),
  );
  const input = {
    concepts,
    rejected: await rejectedParents(db, graph.id),
    dismissed: await dismissedTerms(db, graph.id),
    encoding: termEncodingFor(graph.language, encoders, pretrained),
    settings,
    // One that cannot be loaded is no reason not to train.
    previous: previous instanceof Refusal ? null : previous,
  };
  return { input, graphRevision: revision };
}

type RankerTask = "matchTerms" | "shortlistTerms" | "weighEdges" | "closestConcepts";

export interface ServingRanker {
  /** Null before the first training. */
  model: Model | null;
  /** Whether its confidences were measured for this language and these encoders. */
  calibrated: boolean;
  ask: <Task extends RankerTask>(
    task: Task,
    input: Omit<TaskInput<Task>, keyof RankerRequest>,
  ) => Promise<TaskOutput<Task>>;
}

/** The ranker that serves a graph, in its own process. */
export async function servingRanker({ db, models, signal }: Serving, graph: Graph): Promise<ServingRanker> {
  const model = await servingModel({ db, models }, graph.id, "PARENT_RANKER");
  const encoders = model
    ? { encoder: model.manifest.encoder, strongEncoder: (model.manifest.settings as RankerSettings).strongEncoder }
    : { encoder: sentenceEncoderFor(graph.language, models.pretrained) };
  const request: RankerRequest = {
    cacheKey: models.keyOf(model, graph),
    revision: graph.revision,
    encoding: termEncodingFor(graph.language, encoders, models.pretrained),
  };
  const calls: RankingCalls = {
    loadModel: () => loadModel(db, model),
    loadEdits: (since) => taxonomyEdits(db, graph.id, since),
  };
  return {
    model,
    calibrated: isMeasured(graph.language, encoders),
    ask: (task, input) => {
      const host = models.serving("PARENT_RANKER", graph.id);
      const wholeInput = { ...request, ...input } as TaskInput<typeof task>;
      return host.run<RankerTask>(task, wholeInput, calls, signal) as Promise<TaskOutput<typeof task>>;
    },
  };
}

type Search = TaskInput<"closestConcepts">["searches"][number];

/** For each search, the ids of the concepts closest in meaning to its term, closest first. */
export async function closestConcepts(
  serving: Serving,
  graph: Graph,
  searches: readonly Search[],
  limit: number,
): Promise<number[][]> {
  return (await servingRanker(serving, graph)).ask("closestConcepts", { searches, limit });
}

export async function searchByMeaning(
  serving: Serving,
  graph: Graph,
  { text, subtreeId }: { text: string; subtreeId?: number },
): Promise<number[]> {
  if (!text.trim()) return [];
  const label = checkedText(text, "text", MAX_SEARCH_LENGTH);
  const subtreeIds = subtreeId ? await topsOfBranch(serving.db, subtreeId) : undefined;
  const [conceptIds] = await closestConcepts(serving, graph, [{ label, subtreeIds }], MEANING_MATCHES);
  return conceptIds;
}

/** A ranker knows no deprecated concept, so to it each child of one starts a branch of its own. */
async function topsOfBranch(db: Database, conceptId: number): Promise<number[]> {
  const children = await queryRows<{ id: number }>(
    db,
    sql`SELECT child_id AS id FROM edges WHERE parent_id IN (${idsBelow(sql`${conceptId}::int`)}) AND NOT (${PARENT_IN_USE})`,
  );
  return [conceptId, ...children.map(({ id }) => id)];
}
