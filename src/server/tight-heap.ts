import { setFlagsFromString } from "node:v8";

let running = 0;

/**
 * Left to itself, V8 lets a large import's heap grow to four times what it holds. Collecting sooner slows every read,
 * so it is asked for only while such work runs.
 */
export async function withTightHeap<T>(work: () => Promise<T>): Promise<T> {
  if (running++ === 0) setFlagsFromString("--heap-growing-percent=30");
  try {
    return await work();
  } finally {
    if (--running === 0) setFlagsFromString("--heap-growing-percent=0");
  }
}
