import { log, maskFault } from "../common/log.js";
import { messageOf, Refusal } from "../common/refusal.js";
import type { Job, JobKind, Prisma, Queryable } from "../db/database.js";
import { ABANDONED_QUEUE, type QueuedJob, endJob, FOLLOW_UP_QUEUE, type FollowUp, type Jobs, QUEUES } from "./jobs.js";

const REPORT_INTERVAL_MS = 250;
const POLLING = { pollingIntervalSeconds: 1, notifyPollingIntervalSeconds: 2 };
/** How many graphs a worker serves at once. */
const GRAPHS_AT_ONCE: Record<JobKind, number> = { IMPORT: 2, SUGGESTION: 3, TRAINING: 1, CHECK: 1 };

export interface JobReport {
  stage: string;
  progress: number;
  output?: Prisma.InputJsonObject;
}

/** One attempt at a job. */
export interface JobRun {
  job: Job;
  /** Aborts when the job is cancelled or taken over, or the worker stops. */
  signal: AbortSignal;
  report(report: JobReport): Promise<void>;
  /** Call in the transaction that stores the result. It throws if the job is no longer ours, so one result is stored. */
  succeed(tx: Queryable, output: Prisma.InputJsonObject): Promise<void>;
}

export type JobHandlers = Record<JobKind, (run: JobRun) => Promise<void>>;

/** Takes jobs until `stopping` aborts. A job that is interrupted goes back to the queue. */
export async function startWorker(jobs: Jobs, handlers: JobHandlers, stopping: AbortSignal): Promise<void> {
  await jobs.redeliverDropped();
  for (const [kind, queue] of Object.entries(QUEUES) as [JobKind, string][]) {
    const options = { ...POLLING, localConcurrency: GRAPHS_AT_ONCE[kind] };
    await jobs.boss.work<QueuedJob>(queue, options, ([{ data }]) =>
      runAttempt(jobs, data.jobId, handlers[kind], stopping),
    );
  }
  await jobs.boss.work<QueuedJob>(ABANDONED_QUEUE, ([{ data }]) => jobs.abandon(data.jobId));
}

/** One graph's follow-ups run one at a time. */
export async function takeFollowUps(jobs: Jobs, follow: (followUp: FollowUp) => Promise<void>): Promise<void> {
  const options = { ...POLLING, localConcurrency: GRAPHS_AT_ONCE.SUGGESTION, localGroupConcurrency: 1 };
  await jobs.boss.work<FollowUp>(FOLLOW_UP_QUEUE, options, async ([{ data }]) => {
    // The queue tries it again, and nobody else hears of the failure.
    await follow(data).catch((error: unknown) => {
      log.warn({ ...data, reason: messageOf(error) }, "follow-up failed");
      throw error;
    });
  });
}

async function runAttempt(jobs: Jobs, id: number, handler: JobHandlers[JobKind], stopping: AbortSignal): Promise<void> {
  const { db } = jobs;
  const claimed = await db.job.updateManyAndReturn({
    where: { id, status: { in: ["QUEUED", "RUNNING"] } },
    data: { status: "RUNNING", attempt: { increment: 1 }, progress: 0, stage: null, output: {} },
  });
  const job = claimed.at(0);
  if (!job) return;
  const jobLog = log.child({ job: id, kind: job.kind, graphId: job.graphId, attempt: job.attempt });
  jobLog.info("job started");
  const ourAttempt = { id, attempt: job.attempt, status: "RUNNING" } as const;
  const attemptEnded = new AbortController();
  const signal = AbortSignal.any([attemptEnded.signal, stopping]);
  async function abortOnceNotOurs(): Promise<void> {
    // Watching stops by itself when the job ends, as by being cancelled.
    for await (const { attempt } of jobs.watch(id, attemptEnded.signal)) if (attempt !== ourAttempt.attempt) break;
    attemptEnded.abort();
  }
  const watching = abortOnceNotOurs();

  let lastReport = { stage: "", time: 0 };
  try {
    await handler({
      job,
      signal,
      async report(report) {
        signal.throwIfAborted();
        const isTooSoon = report.stage === lastReport.stage && Date.now() < lastReport.time + REPORT_INTERVAL_MS;
        if (isTooSoon && !report.output) return;
        lastReport = { stage: report.stage, time: Date.now() };
        // A moment without the database is no reason to lose a long training.
        await db.job.updateMany({ where: ourAttempt, data: report }).catch(() => undefined);
      },
      async succeed(tx, output) {
        if (!(await endJob(tx, ourAttempt, { status: "SUCCEEDED", progress: 1, output }))) {
          throw new Refusal("CONFLICT", "The job was cancelled, or taken over by another worker.");
        }
      },
    });
    jobLog.info("job succeeded");
  } catch (error) {
    jobLog.info({ reason: messageOf(error) }, signal.aborted ? "job stopped" : "job failed");
    if (stopping.aborted) {
      await db.job.updateMany({ where: ourAttempt, data: { status: "QUEUED", progress: 0, stage: null } });
      throw error;
    }
    if (signal.aborted) return;
    await endJob(db, ourAttempt, {
      status: "FAILED",
      error: error instanceof Refusal ? error.message : maskFault(error),
    });
  } finally {
    attemptEnded.abort();
    await watching;
  }
}
