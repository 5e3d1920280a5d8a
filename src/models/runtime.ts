import { Refusal } from "../common/refusal.js";
import type { ModelKind } from "../db/database.js";
import type { CheckpointSource } from "../ml/encoder/checkpoint.js";
import { ModelHost } from "../ml/host/model-host.js";
import type { PretrainedChoices } from "./pretrained.js";

/** Background work gives way to queries and to Postgres. */
const BACKGROUND_NICENESS = 15;

/** The processes that models run in. */
export class ModelRuntime {
  constructor(
    readonly pretrained: PretrainedChoices,
    private readonly source: CheckpointSource,
    private readonly maxWaiting: number,
    /** Each kind has a process of its own, so that a slow query of one holds up no other. */
    readonly hosts = new Map<ModelKind, ModelHost>(),
    /** By model: whether it matched its checksums when it was first used. */
    readonly intact = new Map<number, boolean>(),
  ) {}

  serving(kind: ModelKind): ModelHost {
    const host = this.hosts.get(kind) ?? new ModelHost(this.source);
    this.hosts.set(kind, host);
    if (host.waiting < this.maxWaiting) return host;
    throw new Refusal("BUSY", `The model's queue is at its limit of ${this.maxWaiting} calls. Try again shortly.`);
  }

  /** The same processes, for a job: it makes one call at a time, and can wait. */
  neverBusy(): ModelRuntime {
    return new ModelRuntime(this.pretrained, this.source, Infinity, this.hosts, this.intact);
  }

  /** Lends a job a new process, which is killed when the job ends or is cancelled. */
  async inBackground<T>(signal: AbortSignal, work: (host: ModelHost) => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    const host = new ModelHost({ ...this.source, niceness: BACKGROUND_NICENESS });
    const stop = (): void => host.stop();
    signal.addEventListener("abort", stop);
    try {
      return await work(host);
    } finally {
      signal.removeEventListener("abort", stop);
      stop();
    }
  }

  stop(): void {
    for (const host of this.hosts.values()) host.stop();
  }
}
