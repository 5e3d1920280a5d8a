import type { Credit } from "../common/credit.js";
import type { Database, Graph, Job, ModelKind, Queryable } from "../db/database.js";
import { withGraphLock } from "../graph/lock.js";
import type { Jobs } from "../jobs/jobs.js";
import type { JobRun } from "../jobs/worker.js";
import type { Evaluation } from "../ml/parents/train-ranker.js";
import type { TrainingCalls, TrainingProgress } from "../ml/trained-model.js";
import { classifierTrainer } from "./classifier.js";
import { conceptExtractorTrainer } from "./concept-extractor.js";
import { evaluateRanker, parentRankerTrainer } from "./parent-ranker.js";
import type { ModelRuntime } from "./runtime.js";
import { setExpanderTrainer } from "./set-expander.js";
import {
  activeModel,
  isChosen,
  lastActivated,
  lockModels,
  optionsOf,
  pruneVersions,
  saveModel,
  type TrainingOptions,
} from "./store.js";
import { taggerTrainer } from "./tagger.js";
import type { Trainer } from "./trainer.js";

export interface ModelServices {
  db: Database;
  jobs: Jobs;
  models: ModelRuntime;
}

export type TrainingInput = {
  kind: ModelKind;
  options: TrainingOptions;
  /** Measures a parent ranker on held-out leaves, and stores no model. */
  evaluation?: boolean;
  /** The outdated version that it was queued for. */
  replacesModelId?: number;
  /** An import queued it. It takes the options of the version in use, and does not take the place of a chosen one. */
  automatic?: boolean;
};
export type TrainingOutput = {
  epochs?: NonNullable<TrainingProgress["epoch"]>[];
  modelId?: number;
  evaluation?: Evaluation;
};

const TRAINERS: Record<ModelKind, Trainer<object>> = {
  PARENT_RANKER: parentRankerTrainer,
  CONCEPT_EXTRACTOR: conceptExtractorTrainer,
  SET_EXPANDER: setExpanderTrainer,
  CLASSIFIER: classifierTrainer,
  TAGGER: taggerTrainer,
};

/** Queues a training, or returns the same one if it is still waiting. */
export async function requestTraining(
  { jobs, models, actor, apiKey }: ModelServices & Credit,
  tx: Queryable,
  graph: Graph,
  input: TrainingInput,
): Promise<Job> {
  await TRAINERS[input.kind].check(tx, graph, input.options, models.pretrained);
  const same = { graphId: graph.id, kind: "TRAINING" } as const;
  const waiting = await tx.job.findFirst({ where: { ...same, status: "QUEUED", input: { equals: input } } });
  return waiting ?? jobs.enqueue(tx, { ...same, input, actor, apiKey });
}

export async function runTraining({ db, models }: ModelServices, run: JobRun): Promise<void> {
  const input = run.job.input as TrainingInput;
  const { kind, evaluation: isEvaluation, automatic } = input;
  const graph = await db.graph.findUniqueOrThrow({ where: { id: run.job.graphId } });
  // Read now, since a person's own training may have ended while this one waited.
  const predecessor = automatic && (await lastActivated(db, graph.id, kind));
  const options = predecessor ? optionsOf(predecessor) : input.options;
  const epochs: TrainingOutput["epochs"] = [];
  const calls: TrainingCalls = {
    async report({ stage, progress, epoch }) {
      if (epoch) epochs.push(epoch);
      await run.report({ stage, progress, output: epoch && { epochs } });
    },
  };
  await run.report({ stage: "preparing", progress: 0 });
  const training = { db, graph, options, pretrained: models.pretrained, calls };
  if (isEvaluation) {
    const evaluation = await models.inBackground(run.signal, (host) => evaluateRanker({ ...training, host }));
    return run.succeed(db, { epochs, evaluation } satisfies TrainingOutput);
  }
  const { model, graphRevision, saveWith } = await models.inBackground(run.signal, (host) =>
    TRAINERS[kind].train({ ...training, host }),
  );
  await run.report({ stage: "saving", progress: 1 });
  const save = async (tx: Queryable): Promise<void> => {
    await saveWith?.(tx);
    const about = { graphId: graph.id, kind, graphRevision, language: graph.language };
    await lockModels(tx, graph.id);
    const inUse = await activeModel(tx, graph.id, kind);
    const saved = await saveModel(tx, about, model, { serves: !(automatic && inUse && isChosen(inUse)) });
    // An upgrade, which nobody asked to train, deletes nothing.
    if (!input.replacesModelId) await pruneVersions(tx, saved);
    await run.succeed(tx, { epochs, modelId: saved.id } satisfies TrainingOutput);
  };
  // Only what is saved beside the model can depend on the graph as it is now.
  await (saveWith ? withGraphLock(db, graph.id, save) : db.$transaction(save));
}
