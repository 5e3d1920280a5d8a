import { foldName } from "../common/names.js";
import { quoted, Refusal } from "../common/refusal.js";
import { type Database, type Graph, inSnapshot } from "../db/database.js";
import { taxonomyEdits } from "../graph/taxonomy-edits.js";
import type { Query, RankedConcept } from "../ml/classes/classifier.js";
import type { ServingCalls } from "../ml/classes/followed-taxonomy.js";
import { type ClassifierSettings, DEFAULT_CLASSIFIER, MIN_FILED_ITEMS } from "../ml/classes/settings.js";
import type { ClassifierTraining } from "../ml/classes/train-classifier.js";
import { filedItems, rejectedFilings } from "./classifier-examples.js";
import { isMeasured, sentenceEncoderFor } from "./pretrained.js";
import type { ModelRuntime } from "./runtime.js";
import { loadModel, type Model, servingModel } from "./store.js";
import type { Trainer } from "./trainer.js";

export const classifierTrainer: Trainer<Partial<ClassifierSettings>> = {
  async check(db, graph) {
    const where = { graphId: graph.id, memberships: { some: { concept: { deprecated: false } } } };
    const count = await db.entity.count({ where, take: MIN_FILED_ITEMS });
    if (count < MIN_FILED_ITEMS) {
      const need = `it needs ${MIN_FILED_ITEMS} entities that have a concept, and has ${count}`;
      throw new Refusal("INVALID", `The graph ${quoted(graph.key)} is too small to train on: ${need}.`, ["graph"]);
    }
  },

  async train({ db, graph, options, pretrained, host, calls }) {
    const { training, revision } = await examplesOf(db, graph);
    const encoder = sentenceEncoderFor(graph.language, pretrained);
    const settings = { ...DEFAULT_CLASSIFIER, ...options };
    return {
      model: await host.run("trainClassifier", { ...training, ...encodingOf(encoder), settings }, calls),
      graphRevision: revision,
      // What a language model added to the last classifier says little of what it adds to this one.
      async saveWith(tx) {
        await tx.llmTrial.deleteMany({ where: { graphId: graph.id, work: "FILE" } });
      },
    };
  },
};

/** The weights that ship were learnt with each of the two default encoders. */
export function encodingOf(encoder: string): Pick<ClassifierTraining, "encoder" | "shipped"> {
  return { encoder, shipped: encoder === sentenceEncoderFor("en", {}) ? "english" : "multilingual" };
}

async function examplesOf(
  db: Database,
  graph: Graph,
): Promise<{ training: Omit<ClassifierTraining, "encoder" | "shipped" | "settings">; revision: number }> {
  const { concepts, revision } = await taxonomyEdits(db, graph.id, null);
  const examples = await inSnapshot(db, async (tx) => ({
    filed: await filedItems(tx, graph.id),
    rejected: await rejectedFilings(tx, graph.id),
  }));
  return { training: { ...examples, concepts }, revision };
}

export interface Serving {
  db: Database;
  models: ModelRuntime;
  signal: AbortSignal;
}

/** A model remembers its examples. So this ranks filed items by one like it, trained without them or their namesakes. */
export async function rankAsUnseen(
  { db, models, signal }: Serving,
  graph: Graph,
  { manifest }: Model,
  items: Query[],
  { limit }: { limit: number },
): Promise<RankedConcept[][]> {
  if (items.length === 0) return [];
  const { training, revision } = await examplesOf(db, graph);
  const names = new Set(items.map(({ name }) => foldName(name)));
  const isOther = ({ name }: Query): boolean => !names.has(foldName(name));
  const others = { filed: training.filed.filter(isOther), rejected: training.rejected.filter(isOther) };
  const { encoder } = manifest;
  const without = { ...training, ...others, ...encodingOf(encoder), settings: manifest.settings as ClassifierSettings };
  return models.inBackground(signal, async (host) => {
    const report = (): Promise<void> => Promise.resolve();
    const model = others.filed.length > 0 ? await host.run("trainClassifier", without, { report }) : null;
    const calls: ServingCalls = {
      loadModel: () => Promise.resolve(model),
      loadEdits: () => Promise.resolve({ revision, concepts: training.concepts, removedIds: [] }),
    };
    return host.run("classifyItems", { cacheKey: "unseen", revision, ...encodingOf(encoder), items, limit }, calls);
  });
}

export interface ServingClassifier {
  /** Null before the first training. */
  model: Model | null;
  /** Whether the confidences were measured: by training, or on English titles with the default encoder. */
  calibrated: boolean;
  rank: (items: Query[], options: { limit: number; subtreeId?: number }) => Promise<RankedConcept[][]>;
  /** The places of the names that mean much the same: the largest group first, and in each the most typical name. */
  group: (names: string[]) => Promise<number[][]>;
}

/** The classifier that serves a graph, in its own process. */
export async function servingClassifier({ db, models, signal }: Serving, graph: Graph): Promise<ServingClassifier> {
  const model = await servingModel({ db, models }, graph.id, "CLASSIFIER");
  const encoder = model?.manifest.encoder ?? sentenceEncoderFor(graph.language, models.pretrained);
  const request = { cacheKey: models.keyOf(model, graph), revision: graph.revision, ...encodingOf(encoder) };
  const calls: ServingCalls = {
    loadModel: () => loadModel(db, model),
    loadEdits: (since) => taxonomyEdits(db, graph.id, since),
  };
  return {
    model,
    calibrated: model !== null || isMeasured(graph.language, { encoder }),
    rank: (items, options) =>
      models.serving("CLASSIFIER", graph.id).run("classifyItems", { ...request, ...options, items }, calls, signal),
    group: (names) => models.serving("CLASSIFIER", graph.id).run("groupNames", { encoder, names }, {}, signal),
  };
}
