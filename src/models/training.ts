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
import { saveModel } from "./store.js";
import type { Trainer } from "./trainer.js";

export interface ModelServices {
  db: Database;
  jobs: Jobs;
  models: ModelRuntime;
}

export type TrainingInput = {
  kind: ModelKind;
  options: Record<string, string | string[] | number | boolean>;
  /** Measures a parent ranker on held-out leaves, and stores no model. */
  evaluation?: boolean;
  /** The outdated version that it was queued for. */
  replacesModelId?: number;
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
  const { kind, options, evaluation: isEvaluation } = run.job.input as TrainingInput;
  const graph = await db.graph.findUniqueOrThrow({ where: { id: run.job.graphId } });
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
    const { id: modelId } = await saveModel(tx, about, model);
    await run.succeed(tx, { epochs, modelId } satisfies TrainingOutput);
  };
  // Only what is saved beside the model can depend on the graph as it is now.
  await (saveWith ? withGraphLock(db, graph.id, save) : db.$transaction(save));
}
