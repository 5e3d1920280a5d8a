import type { ModelKind } from "../db/database.js";
import type { CheckpointSource } from "../ml/encoder/checkpoint.js";
import { ModelHost } from "../ml/host/model-host.js";
import type { PretrainedChoices } from "./pretrained.js";

/** Background work gives way to queries and to Postgres. */
const BACKGROUND_NICENESS = 15;

/** The processes that models run in. */
export class ModelRuntime {
  readonly #serving = new Map<ModelKind, ModelHost>();

  constructor(
    readonly pretrained: PretrainedChoices,
    private readonly source: CheckpointSource,
  ) {}

  /** Each kind has a process of its own, so that a slow query of one holds up no other. */
  serving(kind: ModelKind): ModelHost {
    const host = this.#serving.get(kind) ?? new ModelHost(this.source);
    this.#serving.set(kind, host);
    return host;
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
    for (const host of this.#serving.values()) host.stop();
  }
}
