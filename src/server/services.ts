import { messageOf, Refusal } from "../common/refusal.js";
import { connect } from "../db/database.js";
import { startEmbeddedPostgres } from "../db/embedded-postgres.js";
import { migrate } from "../db/migrate.js";
import { Notifications } from "../db/notifications.js";
import { ReadPool } from "../db/read-pool.js";
import { Timeline } from "../db/timeline.js";
import { runImport } from "../files/imports.js";
import { Parsers } from "../files/parsing/parsers.js";
import { Snapshots } from "../graph/reading/snapshots.js";
import { Jobs } from "../jobs/jobs.js";
import { type JobHandlers, startWorker, takeFollowUps } from "../jobs/worker.js";
import { ChatServer } from "../llm/chat-server.js";
import type { Download } from "../ml/hub/hub.js";
import { keepMarking } from "../models/marking.js";
import { retrainAllOutdated } from "../models/retraining.js";
import { ModelRuntime } from "../models/runtime.js";
import { runTraining } from "../models/training.js";
import { deleteUnusedVectors, vectorsInPostgres } from "../models/vector-store.js";
import { deliverWebhooks } from "../publishing/deliveries.js";
import { GraphStates } from "../publishing/graph-states.js";
import { Reports } from "../publishing/reports.js";
import { runBulk } from "../suggestions/bulk-jobs.js";
import { runFollowUp } from "../suggestions/mapping/follow-ups.js";
import { runCheck } from "../suggestions/judging/check.js";
import type { Services } from "../suggestions/services.js";
import { SuggestionIds } from "../suggestions/suggestion-ids.js";
import type { Config } from "./config.js";
import type { Teardown } from "./teardown.js";

const DAY_MS = 24 * 3600 * 1000;

export async function openServices(
  config: Config,
  teardown: Teardown,
  onDownload?: (download: Download) => void,
): Promise<Services> {
  const url = config.databaseUrl ?? (await embeddedUrl(config.home, teardown));
  const location = await migrate(url).catch((error: unknown) => {
    throw error instanceof Refusal
      ? error
      : new Refusal("INVALID", `The database cannot be used: ${messageOf(error)}.`);
  });
  const timeline = new Timeline();
  const db = connect(location, timeline);
  teardown.add(() => db.$disconnect());
  const readPool = ReadPool.open(location, timeline);
  teardown.add(() => readPool.close());
  const notifications = new Notifications(url);
  teardown.add(() => notifications.close());
  const jobs = await Jobs.start(db, location, notifications);
  teardown.add(() => jobs.stop());
  const source = { hub: config.hub, onDownload, vectorStore: vectorsInPostgres(db) };
  const models = new ModelRuntime(config.pretrained, source, timeline, config.limits.modelQueue);
  teardown.add(() => models.stop());
  await retrainAllOutdated({ db, jobs, models });
  return {
    db,
    readPool,
    jobs,
    models,
    notifications,
    graphStates: new GraphStates(readPool, timeline),
    snapshots: new Snapshots(readPool, timeline, config.limits.memoryBytes),
    reports: new Reports(db, timeline),
    webhooks: config.webhooks,
    suggestionIds: await SuggestionIds.load(db),
    chatServer: config.llm && new ChatServer(config.llm),
  };
}

async function embeddedUrl(home: string, teardown: Teardown): Promise<string> {
  const postgres = await startEmbeddedPostgres(home);
  teardown.add(() => postgres.release());
  return postgres.url;
}

/** Makes this process take jobs. */
export async function work(services: Services, { limits }: Config, teardown: Teardown): Promise<void> {
  const parsers = new Parsers(limits.parserMegabytes);
  teardown.add(() => parsers.stop());
  const handlers: JobHandlers = {
    IMPORT: (run) => runImport({ ...services, parsers }, run),
    TRAINING: (run) => runTraining(services, run),
    SUGGESTION: (run) => runBulk(services, run),
    CHECK: (run) => runCheck(services, run),
  };
  const stopping = new AbortController();
  const delivering = deliverWebhooks(services, stopping.signal);
  teardown.add(() => delivering);
  const marking = keepMarking(services, stopping.signal);
  teardown.add(() => marking);
  teardown.add(() => stopping.abort());
  await startWorker(services.jobs, handlers, stopping.signal);
  await takeFollowUps(services.jobs, (followUp) => runFollowUp(services, followUp, stopping.signal));
  await deleteUnusedVectors(services.db);
  const sweeping = setInterval(() => void deleteUnusedVectors(services.db), DAY_MS);
  teardown.add(() => clearInterval(sweeping));
}
