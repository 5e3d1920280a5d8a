import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { log } from "../common/log.js";

const POLL_MS = 2000;
const RECONNECT_MS = 1000;

/** Tells watchers when to read again. NOTIFY makes that prompt, and polling covers any notification that is lost. */
export class Notifications {
  readonly #topics = new EventEmitter().setMaxListeners(0);
  readonly #closed = new AbortController();
  readonly #listening: Promise<void>;

  constructor(url: string) {
    this.#listening = this.#listen(url);
  }

  /** Yields at once, and then whenever the topic may have changed. A slow reader makes nothing pile up. */
  async *wakeUps(topic: string, signal: AbortSignal): AsyncGenerator<void> {
    let wake = (): void => undefined;
    const onEvent = (): void => wake();
    const timer = setInterval(onEvent, POLL_MS);
    this.#topics.on(topic, onEvent);
    signal.addEventListener("abort", onEvent);
    try {
      while (!signal.aborted && !this.#closed.signal.aborted) {
        const woken = new Promise<void>((resolve) => (wake = resolve));
        yield;
        await woken;
      }
    } finally {
      clearInterval(timer);
      this.#topics.off(topic, onEvent);
      signal.removeEventListener("abort", onEvent);
    }
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await this.#listening;
  }

  async #listen(url: string): Promise<void> {
    const { signal } = this.#closed;
    while (!signal.aborted) {
      const client = new pg.Client(url);
      let stop = (): void => undefined;
      const ended = new Promise<void>((resolve) => (stop = resolve));
      signal.addEventListener("abort", stop);
      client.on("error", stop).on("notification", ({ payload = "" }) => this.#topics.emit(payload));
      try {
        await client.connect();
        await client.query("LISTEN taxograft");
        await ended;
      } catch (error) {
        log.warn({ err: error }, "cannot listen for database notifications");
      }
      signal.removeEventListener("abort", stop);
      await client.end();
      await sleep(RECONNECT_MS, undefined, { signal }).catch(() => undefined);
    }
  }
}
