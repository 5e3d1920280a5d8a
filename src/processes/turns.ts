// Long work calls `giveWay` between its steps, so that the rest of its process gets a turn.
// Each task gets a head start, during which the older tasks wait for it.
import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";

/** How long work may go on before it looks for other tasks. */
const SLICE_MS = 10;
/** Most queries have ended by then. */
const HEAD_START_MS = 300;

/** Each settles when its task ends, or its time is up. */
const headStarts = new Set<Promise<unknown>>();
const ownHeadStart = new AsyncLocalStorage<Promise<unknown>>();
let sliceStart = 0;

/** Runs a task, and gives it its head start. */
export async function takingTurns<T>(task: () => Promise<T>): Promise<T> {
  const ended = new AbortController();
  const headStart: Promise<unknown> = sleep(HEAD_START_MS, undefined, { signal: ended.signal })
    .catch(() => undefined)
    .then(() => headStarts.delete(headStart));
  headStarts.add(headStart);
  try {
    return await ownHeadStart.run(headStart, task);
  } finally {
    ended.abort();
  }
}

/** Costs next to nothing until a slice of time is used up, so call it often. */
export async function giveWay(): Promise<void> {
  if (performance.now() < sliceStart + SLICE_MS) return;
  await nextTurn();
  const headStart = ownHeadStart.getStore();
  // Only the head starts that have begun by now are waited for, so a stream of queries cannot starve long work.
  if (headStart && !headStarts.has(headStart)) await Promise.all(headStarts);
  sliceStart = performance.now();
}

/** As `Array.from(items, compute)`, giving way after each item. */
export async function mapInTurns<Item, Result>(
  items: Iterable<Item>,
  compute: (item: Item, index: number) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    results.push(compute(item, results.length));
    await giveWay();
  }
  return results;
}
