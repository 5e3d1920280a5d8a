// A graph whose marks lag behind its changes has a row in `pending_markings`. One worker at a time holds that row.
import { randomUUID } from "node:crypto";
import { type Graph, type PendingMarking, type Queryable, queryRows, sql } from "../../db/database.js";
import type { Notifications } from "../../db/notifications.js";
import type { RowSource } from "../../db/read-pool.js";

/** A trigger notifies it whenever a marking is asked for, or has ended. */
export const MARKING_TOPIC = "marking";
/** A marking whose worker has been silent for this long is taken up again. */
export const LEASE_SECONDS = 15;
/** For this long after a change, a read of mentions waits for its marking. */
export const PATIENCE_SECONDS = 10;

const MARKED_TABLES = ["concepts", "edges", "entities", "memberships", "documents", "mention_corrections"];
const LEASE_END = sql`clock_timestamp() + make_interval(secs => ${LEASE_SECONDS}::int)`;

export type Attempt = Pick<PendingMarking, "graphId" | "since" | "latest" | "attempt">;

/** Call it last in a change. Without `changeId`, as after restoring an archive, everything is marked. */
export async function requestMarking(tx: Queryable, graphId: number, changeId?: number): Promise<void> {
  const matters =
    changeId === undefined
      ? sql`true`
      : sql`EXISTS (SELECT FROM change_effects WHERE change_id = ${changeId} AND table_name = ANY(${MARKED_TABLES}::text[]))`;
  await tx.$executeRaw`
    INSERT INTO pending_markings AS pending (graph_id, since, latest, requested_at)
    SELECT id, CASE WHEN NOT is_whole THEN revision - 1 END, revision, clock_timestamp()
    FROM graphs, coalesce((SELECT former_language IS NOT NULL FROM changes WHERE id = ${changeId ?? null}::int), true) AS is_whole
    WHERE id = ${graphId} AND EXISTS (SELECT FROM documents WHERE graph_id = ${graphId}) AND (is_whole OR ${matters})
    ON CONFLICT (graph_id) DO UPDATE SET latest = excluded.latest, requested_at = excluded.requested_at,
      since = CASE WHEN excluded.since IS NOT NULL THEN pending.since END,
      attempt = CASE WHEN excluded.since IS NOT NULL THEN pending.attempt END`;
}

/** Takes up to `count` graphs that no worker holds, those that have waited longest first. */
export function takeMarkings(db: Queryable, count: number): Promise<Attempt[]> {
  return queryRows<Attempt>(
    db,
    sql`
      UPDATE pending_markings SET attempt = ${randomUUID()}, taken_until = ${LEASE_END} WHERE graph_id = ANY(ARRAY(
        SELECT graph_id FROM pending_markings WHERE attempt IS NULL OR taken_until < clock_timestamp()
        ORDER BY requested_at LIMIT ${count} FOR UPDATE SKIP LOCKED
      )) RETURNING graph_id, since, latest, attempt`,
  );
}

/** Says whether the marking is still this attempt's. */
export async function renewLease(db: Queryable, { graphId, attempt }: Attempt): Promise<boolean> {
  const count = await db.$executeRaw`
    UPDATE pending_markings SET taken_until = ${LEASE_END} WHERE graph_id = ${graphId} AND attempt = ${attempt}`;
  return count > 0;
}

/** The changes that came meanwhile stay pending. */
export async function finishMarking(db: Queryable, { graphId, latest, attempt }: Attempt): Promise<void> {
  await db.pendingMarking.deleteMany({ where: { graphId, attempt, latest } });
  await db.pendingMarking.updateMany({ where: { graphId, attempt }, data: { since: latest, attempt: null } });
}

/** Lets another worker take over at once. */
export async function releaseMarking(db: Queryable, { graphId, attempt }: Attempt): Promise<void> {
  await db.pendingMarking.updateMany({ where: { graphId, attempt }, data: { attempt: null } });
}

export async function isMarking(source: RowSource, { id }: Pick<Graph, "id">): Promise<boolean> {
  return (await source.rows(sql`SELECT graph_id FROM pending_markings WHERE graph_id = ${id}`)).length > 0;
}

/** Waits until the changes so far are marked, or until the last of them has been waiting for too long. */
export async function untilMarked(
  { readPool, notifications, signal }: { readPool: RowSource; notifications: Notifications; signal: AbortSignal },
  graphId: number,
  patienceSeconds = PATIENCE_SECONDS,
): Promise<void> {
  let wanted: { latest: number; deadline: number } | undefined;
  for await (const _ of notifications.wakeUps(MARKING_TOPIC, signal)) {
    const rows = await readPool.rows<Pick<Attempt, "since" | "latest"> & { age: number }>(sql`
      SELECT since, latest, extract(epoch FROM clock_timestamp() - requested_at)::float8 AS age
      FROM pending_markings WHERE graph_id = ${graphId}`);
    if (rows.length === 0) return;
    const [{ since, latest, age }] = rows;
    wanted ??= { latest, deadline: Date.now() + 1000 * (patienceSeconds - age) };
    if ((since !== null && since >= wanted.latest) || Date.now() >= wanted.deadline) return;
  }
}
