// A graph's row is its lock. Whoever waits for it holds no connection, so a long import leaves the pool to other graphs.
import { setTimeout as sleep } from "node:timers/promises";
import { Queues } from "../common/queues.js";
import { Refusal } from "../common/refusal.js";
import type { Database, Queryable } from "../db/database.js";

const RETRY_MS = { first: 2, longest: 200 };
/** Each pause is this many times as long as the one before. */
const RETRY_GROWTH = 1.5;

const writersOf = new WeakMap<Database, Queues<number>>();

/** Runs `work` in a transaction that holds the lock. It reads all that the last holder committed. */
export function withGraphLock<T>(db: Database, graphId: number, work: (tx: Queryable) => Promise<T>): Promise<T> {
  const writers = writersOf.get(db) ?? new Queues<number>();
  writersOf.set(db, writers);
  // This process's writers queue in memory. The first of them tries again while another process has the lock.
  return writers.run(graphId, async () => {
    for (let pause = RETRY_MS.first; ; pause = Math.min(RETRY_MS.longest, RETRY_GROWTH * pause)) {
      const done = await db.$transaction(async (tx) => {
        const hasLock = await tryLock(tx, graphId);
        return hasLock ? { result: await work(tx) } : undefined;
      });
      if (done) return done.result;
      await sleep(pause);
    }
  });
}

async function tryLock(tx: Queryable, graphId: number): Promise<boolean> {
  const rows = await tx.$queryRaw<{ locked: boolean }[]>`
    SELECT EXISTS (SELECT FROM graphs WHERE id = ${graphId} FOR NO KEY UPDATE SKIP LOCKED) AS locked
    FROM graphs WHERE id = ${graphId}`;
  if (rows.length === 0) throw new Refusal("NOT_FOUND", "The graph has been deleted.");
  return rows[0].locked;
}
