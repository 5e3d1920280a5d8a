import pLimit, { type LimitFunction } from "p-limit";

/** A queue for each key. Work with one key runs in the order that it came, one at a time. */
export class Queues<Key> {
  readonly #queues = new Map<Key, { inTurn: LimitFunction; length: number }>();

  async run<T>(key: Key, work: () => Promise<T>): Promise<T> {
    const queue = this.#queues.get(key) ?? { inTurn: pLimit(1), length: 0 };
    this.#queues.set(key, queue);
    queue.length++;
    try {
      return await queue.inTurn(work);
    } finally {
      queue.length--;
      if (queue.length === 0) this.#queues.delete(key);
    }
  }

  /** Counts the work that is running, as well as what waits. */
  lengthOf(key: Key): number {
    return this.#queues.get(key)?.length ?? 0;
  }

  get totalLength(): number {
    return [...this.#queues.values()].reduce((total, { length }) => total + length, 0);
  }
}
