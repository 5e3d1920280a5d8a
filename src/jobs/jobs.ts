import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { fromPrisma, PgBoss } from "pg-boss";
import type { Credit } from "../common/credit.js";
import { log } from "../common/log.js";
import { Refusal } from "../common/refusal.js";
import {
  type Database,
  type Job,
  type JobKind,
  type Prisma,
  type Queryable,
  queryRows,
  raw,
  sql,
} from "../db/database.js";
import type { Listing } from "../db/listing.js";
import type { Location } from "../db/location.js";
import type { Notifications } from "../db/notifications.js";

/** A queue for each kind, so that an import never waits for a training. */
export const QUEUES: Record<JobKind, string> = {
  IMPORT: "imports",
  TRAINING: "trainings",
  SUGGESTION: "suggestions",
  CHECK: "checks",
};
/** Where pg-boss puts a job that lost its worker too often. */
export const ABANDONED_QUEUE = "abandoned";

export const WEBHOOK_QUEUE = "webhook";
export const FOLLOW_UP_QUEUE = "follow-ups";

/** The waits double from a second or two up to an hour, so the attempts span about half a day. */
const WEBHOOK_RETRIES = { retryLimit: 22, retryDelay: 1, retryBackoff: true, retryDelayMax: 3600, expireInSeconds: 60 };
/** A job whose worker misses its heartbeat is taken up again. pg-boss allows an attempt no more than a day. */
const JOB_RETRIES = { heartbeatSeconds: 10, expireInSeconds: 23 * 3600, retryLimit: 3, deadLetter: ABANDONED_QUEUE };
/** A graph's job starts only once the one before it in the queue has ended, whichever workers take them. */
const IN_ORDER = { policy: "key_strict_fifo" };
/** While one of a graph's follow-ups waits, it stands for those that come after it. */
const FOLLOW_UPS = { policy: "short", heartbeatSeconds: 10, expireInSeconds: 23 * 3600, retryLimit: 3, notify: true };
/** Ten years, where pg-boss would drop a waiting job after two weeks. */
const KEPT_WAITING_SECONDS = 10 * 365 * 24 * 3600;

const QUEUE_POOL_SIZE = 3;
const STOP_TIMEOUT_MS = 5000;

/** Each deployment in one database has queues of its own. pg-boss takes only plain names of up to 50 characters. */
function queueSchema(schema: string): string {
  return schema === "public" ? "pgboss" : `pgboss_${schema.toLowerCase().replaceAll(/\W/g, "_").slice(0, 40)}`;
}

/** What pg-boss holds of a job. The rest is in our own table. */
export interface QueuedJob {
  jobId: number;
}

/** Work that a graph's changes call for, and that no request waits for. */
export interface FollowUp {
  graphId: number;
  /** It covers this change and all later ones. */
  revision: number;
}

/** pg-boss orders the jobs of one transaction by their UUIDs, so these start with our own id. */
function orderedUuid(jobId: number): string {
  return randomUUID().replace(/^\w+/, (start) => jobId.toString(16).padStart(start.length, "0"));
}

export interface NewJob extends Credit {
  graphId: number;
  kind: JobKind;
  input: Prisma.InputJsonObject;
}

export const jobsOfGraph: Listing<Job> = {
  from: sql`jobs AS item WHERE item.graph_id = owner.id`,
  order: [{ value: sql`-item.id`, type: "int" }],
};

function hasEnded({ status }: Job): boolean {
  return status !== "QUEUED" && status !== "RUNNING";
}

/** Queues, cancels and watches background work, from any server. */
export class Jobs {
  private constructor(
    readonly db: Database,
    readonly boss: PgBoss,
    private readonly schema: string,
    private readonly notifications: Notifications,
  ) {}

  static async start(db: Database, { url, schema }: Location, notifications: Notifications): Promise<Jobs> {
    const boss = new PgBoss({
      connectionString: url,
      schema: queueSchema(schema),
      max: QUEUE_POOL_SIZE,
      schedule: false,
      useListenNotify: true,
      superviseIntervalSeconds: 2,
      monitorIntervalSeconds: 2,
    });
    boss.on("error", (error) => log.warn({ err: error }, "job queue error"));
    await boss.start();
    await boss.createQueue(ABANDONED_QUEUE);
    for (const queue of Object.values(QUEUES))
      await boss.createQueue(queue, { ...JOB_RETRIES, ...IN_ORDER, notify: true });
    await boss.createQueue(WEBHOOK_QUEUE, WEBHOOK_RETRIES);
    await boss.createQueue(FOLLOW_UP_QUEUE, FOLLOW_UPS);
    return new Jobs(db, boss, queueSchema(schema), notifications);
  }

  /** The job exists if and only if the transaction commits. */
  async enqueue(tx: Queryable, data: NewJob): Promise<Job> {
    const job = await tx.job.create({ data });
    await this.#send(tx, job);
    return job;
  }

  /** A delivery is no job that users see, but it too exists only if the transaction commits. */
  async enqueueWebhook(tx: Queryable, graphId: number, announcement: object): Promise<void> {
    await this.boss.send(WEBHOOK_QUEUE, announcement, { db: fromPrisma(tx), group: { id: String(graphId) } });
    await tx.$executeRaw`SELECT pg_notify('taxograft', ${WEBHOOK_QUEUE})`;
  }

  /** Nor is a follow-up. */
  async enqueueFollowUp(tx: Queryable, followUp: FollowUp): Promise<void> {
    const id = String(followUp.graphId);
    await this.boss.send(FOLLOW_UP_QUEUE, followUp, { db: fromPrisma(tx), singletonKey: id, group: { id } });
  }

  /** Hands pg-boss the unfinished jobs that it no longer has, as those in the queues of an earlier release. */
  async redeliverDropped(): Promise<void> {
    await this.db.$transaction(async (tx) => {
      await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('taxograft:redeliver'))`;
      await this.#clearFailed(tx);
      const dropped = await queryRows<Pick<Job, "id" | "kind" | "graphId">>(
        tx,
        sql`SELECT id, kind, graph_id FROM jobs WHERE status IN ('QUEUED', 'RUNNING') AND id NOT IN (
          SELECT (data ->> 'jobId')::int FROM ${raw(this.schema)}.job
          WHERE state < 'completed' AND name = ANY(${[...Object.values(QUEUES), ABANDONED_QUEUE]}::text[])
        ) ORDER BY id`,
      );
      for (const job of dropped) await this.#send(tx, job);
    });
  }

  /** Fails a job that lost its worker too often, and lets its graph's next one start. */
  async abandon(id: number): Promise<void> {
    const error = "The job was interrupted too many times, by its worker stopping or losing the database.";
    await this.db.$transaction(async (tx) => {
      await endJob(tx, { id, status: { in: ["QUEUED", "RUNNING"] } }, { status: "FAILED", error });
      await this.#clearFailed(tx);
    });
  }

  /** Cancelling twice is no error. The job's worker notices through `watch`. */
  async cancel(id: number): Promise<Job> {
    await this.db.$transaction((tx) =>
      endJob(tx, { id, status: { in: ["QUEUED", "RUNNING"] } }, { status: "CANCELLED" }),
    );
    const job = await this.db.job.findUnique({ where: { id } });
    if (!job) throw new Refusal("NOT_FOUND", "There is no such job.", ["jobId"]);
    if (job.status !== "CANCELLED")
      throw new Refusal("CONFLICT", `The job has already ${job.status.toLowerCase()}.`, ["jobId"]);
    return job;
  }

  /** The job's current state, then each new one, until it ends or is deleted. */
  async *watch(id: number, signal: AbortSignal): AsyncGenerator<Job> {
    let last: Job | undefined;
    for await (const _ of this.notifications.wakeUps(`job:${id}`, signal)) {
      // While the database is away, wait for the next wake-up.
      const job = await this.db.job.findUnique({ where: { id } }).catch(() => undefined);
      if (job === null) return;
      if (!job || isDeepStrictEqual(job, last)) continue;
      last = job;
      yield job;
      if (hasEnded(job)) return;
    }
  }

  async stop(): Promise<void> {
    await this.boss.stop({ timeout: STOP_TIMEOUT_MS });
  }

  /** In an ordered queue, a job that pg-boss has given up on holds back those behind it. */
  async #clearFailed(tx: Queryable): Promise<void> {
    await tx.$executeRaw`DELETE FROM ${raw(this.schema)}.job WHERE state = 'failed' AND name = ANY(${Object.values(QUEUES)}::text[])`;
  }

  async #send(tx: Queryable, { id, kind, graphId }: Pick<Job, "id" | "kind" | "graphId">): Promise<void> {
    const options = {
      db: fromPrisma(tx),
      id: orderedUuid(id),
      singletonKey: String(graphId),
      retentionSeconds: KEPT_WAITING_SECONDS,
    };
    await this.boss.send(QUEUES[kind], { jobId: id } satisfies QueuedJob, options);
  }
}

/** Ends the job if it still matches `where`, and says whether it did. */
export async function endJob(
  tx: Queryable,
  where: Prisma.JobWhereInput & { id: number },
  outcome: Prisma.JobUpdateManyMutationInput,
): Promise<boolean> {
  const { count } = await tx.job.updateMany({ where, data: { ...outcome, stage: null, endedAt: new Date() } });
  if (count > 0) await tx.uploadChunk.deleteMany({ where: { jobId: where.id } });
  return count > 0;
}
