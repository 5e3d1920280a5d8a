// A model in a format that this release no longer reads is trained again, once, with the options that it had.
import type { Credit } from "../common/credit.js";
import { log } from "../common/log.js";
import { messageOf, orRefusal, Refusal } from "../common/refusal.js";
import type { Job, ModelKind, Queryable } from "../db/database.js";
import { OLDEST_READABLE_FORMATS } from "../ml/trained-model.js";
import { isOutdated, lastActivated, lockModels, type Model, optionsOf } from "./store.js";
import { type ModelServices, requestTraining, type TrainingInput } from "./training.js";

const KINDS = Object.keys(OLDEST_READABLE_FORMATS) as ModelKind[];

/** For a server that is starting. One graph's fault stops neither the start nor the other graphs. */
export async function retrainAllOutdated(services: ModelServices): Promise<void> {
  const outdated = KINDS.map((kind) => ({
    kind,
    manifest: { path: ["formatVersion"], lt: OLDEST_READABLE_FORMATS[kind] },
  }));
  const owners = await services.db.model.groupBy({ by: "graphId", where: { deletedAt: null, OR: outdated } });
  for (const { graphId } of owners) {
    await services.db
      .$transaction((tx) => retrainOutdated({ ...services, actor: null, apiKey: null }, tx, graphId))
      .catch((error: unknown) =>
        log.error({ graphId, reason: messageOf(error) }, "an outdated model is left as it is"),
      );
  }
}

/** Queues a training for each outdated model that would serve the graph, unless it has had one, whatever came of that. */
export async function retrainOutdated(caller: ModelServices & Credit, tx: Queryable, graphId: number): Promise<Job[]> {
  await lockModels(tx, graphId);
  const jobs: Job[] = [];
  for (const kind of KINDS) {
    const model = await lastActivated(tx, graphId, kind);
    if (!model || !isOutdated(model)) continue;
    const attempts = await tx.job.count({ where: { graphId, input: { path: ["replacesModelId"], equals: model.id } } });
    const job = attempts === 0 && (await retrain(caller, tx, model));
    if (job) jobs.push(job);
  }
  return jobs;
}

/** Call with the graph's models locked. It queues nothing if another training is under way, or the graph is too small. */
export async function retrain(caller: ModelServices & Credit, tx: Queryable, model: Model): Promise<Job | undefined> {
  const { graphId, kind, version } = model;
  const unfinished = await tx.job.findMany({
    where: { graphId, kind: "TRAINING", status: { in: ["QUEUED", "RUNNING"] } },
  });
  const trainings = unfinished.map(({ input }) => input as TrainingInput);
  if (trainings.some((training) => training.kind === kind && !training.evaluation)) return undefined;

  const graph = await tx.graph.findUniqueOrThrow({ where: { id: graphId } });
  const input = { kind, options: optionsOf(model), replacesModelId: model.id };
  const job = await orRefusal(() => requestTraining(caller, tx, graph, input));
  if (!(job instanceof Refusal)) return job;
  log.warn({ graphId, kind, version, reason: job.message }, "an outdated model cannot be trained again");
  return undefined;
}
