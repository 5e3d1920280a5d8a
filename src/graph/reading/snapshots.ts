import { andThen, type Eventually } from "../../common/eventually.js";
import { log } from "../../common/log.js";
import { Queues } from "../../common/queues.js";
import type { RowSource } from "../../db/read-pool.js";
import type { Timeline } from "../../db/timeline.js";
import type { GraphState } from "./graph-state.js";
import { catchUp, loadSnapshot } from "./load-snapshot.js";
import { BYTES, type Snapshot } from "./snapshot.js";

/** A draft of up to this many concepts loads in a moment. A larger one is read from the database until it has loaded. */
const QUICKLY_LOADED = 5000;
/** One that was read this lately keeps its place, or two large taxonomies would take turns at being loaded. */
const PROTECTED_MS = 30_000;
/** How long a taxonomy that ran out of room is read from the database, before loading it is tried again. */
const RETRY_AFTER_MS = 10 * PROTECTED_MS;
/** What even an empty taxonomy costs. */
const BASE_BYTES = 10_000;

interface Entry {
  /** Absent while it loads. */
  snapshot?: Snapshot;
  /** Counted from before it loads. */
  bytes: number;
  usedAt: number;
}

/** The taxonomies that were read last, within a limit on their memory. */
export class Snapshots {
  /** The one that was used longest ago comes first. */
  readonly #entries = new Map<string, Entry>();
  /** When a load that ran out of room may be tried again. */
  readonly #retryAt = new Map<string, number>();
  readonly #updates = new Queues<string>();
  #bytes = 0;
  #timelineNumber = 0;

  constructor(
    private readonly source: RowSource,
    private readonly timeline: Timeline,
    private readonly maxBytes: number,
  ) {}

  get bytes(): number {
    return this.#bytes;
  }

  /** At the state's revision or, for a draft, a later one. Undefined if it does not fit, or is still loading. */
  of(state: GraphState, { waitsForLoad = false } = {}): Eventually<Snapshot | undefined> {
    this.#followTimeline();
    // A load that began in an earlier timeline ends under a name that nobody asks for.
    const name = `${this.#timelineNumber} ${state.release ? `release ${state.release.id}` : `graph ${state.id}`}`;
    const current = this.#current(name, state);
    if (current) return current;
    const loadsInBackground = !state.release && !waitsForLoad && state.conceptCount > QUICKLY_LOADED;
    const entry = this.#entries.get(name);
    const isLoading = entry !== undefined && !entry.snapshot;
    if (loadsInBackground && isLoading) return undefined;
    const caughtUp = entry?.snapshot && this.#updates.run(name, () => this.#catchUp(name, state));
    return andThen(caughtUp, (snapshot) => {
      if (snapshot) return snapshot;
      if (loadsInBackground && this.#updates.lengthOf(name) > 0) return undefined;
      const loading = this.#updates.run(
        name,
        async () => (await this.#catchUp(name, state)) ?? this.#load(name, state),
      );
      if (!loadsInBackground) return loading;
      loading.catch((error: unknown) => log.warn({ err: error }, "cannot load a taxonomy into memory"));
      return undefined;
    });
  }

  #followTimeline(): void {
    if (this.#timelineNumber === this.timeline.number) return;
    this.#timelineNumber = this.timeline.number;
    for (const name of this.#entries.keys()) this.#drop(name);
  }

  #current(name: string, { revision }: GraphState): Snapshot | undefined {
    const entry = this.#entries.get(name);
    if (!entry?.snapshot || entry.snapshot.revision < revision) return undefined;
    entry.usedAt = Date.now();
    this.#entries.delete(name);
    this.#entries.set(name, entry);
    return entry.snapshot;
  }

  /** Undefined if there is nothing to bring forward, or too much. */
  async #catchUp(name: string, state: GraphState): Promise<Snapshot | undefined> {
    const entry = this.#entries.get(name);
    const snapshot = entry?.snapshot;
    if (!snapshot || snapshot.revision >= state.revision) return snapshot;
    // Restoring an archive fills a graph that is at revision 0, with a history that is not of this server.
    const hasCaughtUp = snapshot.revision > 0 && (await catchUp(this.source, state.id, snapshot));
    if (!hasCaughtUp || !this.#reserve(name, snapshot.bytes)) this.#drop(name);
    return hasCaughtUp ? snapshot : undefined;
  }

  async #load(name: string, state: GraphState): Promise<Snapshot | undefined> {
    for (const [other, time] of this.#retryAt) if (time < Date.now()) this.#retryAt.delete(other);
    const leastBytes = state.conceptCount * (BYTES.concept + BYTES.label);
    if (this.#retryAt.has(name) || !this.#reserve(name, leastBytes)) return undefined;
    let snapshot: Snapshot | undefined;
    try {
      snapshot = await loadSnapshot(this.source, state, (bytes) => this.#reserve(name, Math.max(bytes, leastBytes)));
      if (!snapshot) {
        this.#retryAt.set(name, Date.now() + RETRY_AFTER_MS);
      } else if (!state.release) {
        // The history does not keep every concept's `version`, so those of a draft are right only in the present.
        const hasCaughtUp = await catchUp(this.source, state.id, snapshot);
        if (!hasCaughtUp) snapshot = undefined;
      }
    } catch (error) {
      this.#drop(name);
      throw error;
    }
    const entry = this.#entries.get(name);
    if (snapshot && entry) Object.assign(entry, { snapshot, usedAt: Date.now() });
    else this.#drop(name);
    return snapshot;
  }

  /** Counts the bytes for the entry, if others can make room for them. */
  #reserve(name: string, ownBytes: number): boolean {
    const entry = this.#entries.get(name) ?? { bytes: 0, usedAt: Date.now() };
    const bytes = BASE_BYTES + ownBytes;
    let lacking = this.#bytes - entry.bytes + bytes - this.maxBytes;
    const evicted: string[] = [];
    for (const [other, { snapshot, usedAt, bytes: freed }] of this.#entries) {
      const isProtected = snapshot !== undefined && usedAt > Date.now() - PROTECTED_MS;
      if (lacking <= 0 || isProtected) break;
      if (other === name || !snapshot) continue;
      evicted.push(other);
      lacking -= freed;
    }
    if (lacking > 0) return false;
    for (const other of evicted) this.#drop(other);
    this.#bytes += bytes - entry.bytes;
    entry.bytes = bytes;
    this.#entries.set(name, entry);
    return true;
  }

  #drop(name: string): void {
    this.#bytes -= this.#entries.get(name)?.bytes ?? 0;
    this.#entries.delete(name);
  }
}
