// Long work calls `giveWay` between its steps, so that the rest of its process gets a turn. Young tasks then go first.
import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";

/** How long work may go on before it looks for other tasks. */
const SLICE_MS = 10;
/** A task counts as young for this long. Most queries have ended by then. */
const YOUTH_MS = 300;

/** Each settles when its task ends or grows old. */
const youths = new Set<Promise<unknown>>();
const ownYouth = new AsyncLocalStorage<Promise<unknown>>();
let sliceStart = 0;

export async function takingTurns<T>(task: () => Promise<T>): Promise<T> {
  const ended = new AbortController();
  const youth: Promise<unknown> = sleep(YOUTH_MS, undefined, { signal: ended.signal })
    .catch(() => undefined)
    .then(() => youths.delete(youth));
  youths.add(youth);
  try {
    return await ownYouth.run(youth, task);
  } finally {
    ended.abort();
  }
}

/** Costs next to nothing until a slice of time is used up, so call it often. */
export async function giveWay(): Promise<void> {
  if (performance.now() < sliceStart + SLICE_MS) return;
  await nextTurn();
  const own = ownYouth.getStore();
  // Only those that are young now are waited for, so a stream of queries cannot starve long work.
  if (own && !youths.has(own)) await Promise.all(youths);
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
