import pLimit, { type LimitFunction } from "p-limit";
import { sum } from "../common/collections.js";
import { Queues } from "../common/queues.js";
import { Refusal } from "../common/refusal.js";
import type { Graph, ModelKind } from "../db/database.js";
import type { Timeline } from "../db/timeline.js";
import type { EncoderContext } from "../ml/encoder/vector-store.js";
import { ModelHost } from "../ml/host/model-host.js";
import { BACKGROUND_NICENESS } from "../processes/task-process.js";
import type { PretrainedChoices } from "./pretrained.js";

/** Each graph that is being answered has its model in memory. */
const GRAPHS_AT_ONCE = 8;

/** The mapper, the name finder and the linker have no trained versions. */
type ServedKind = ModelKind | "MAPPER" | "NAME_FINDER" | "LINKER";

interface ServingProcess {
  host: ModelHost;
  callsOfGraph: Queues<number>;
  amongGraphs: LimitFunction;
}

/** The processes that models run in. */
export class ModelRuntime {
  constructor(
    readonly pretrained: PretrainedChoices,
    private readonly source: EncoderContext,
    private readonly timeline: Timeline,
    private readonly maxWaiting: number,
    /** Each kind has a process of its own, so that a slow query of one holds up no other. */
    private readonly byKind = new Map<ServedKind, ServingProcess>(),
    /** By `keyOf`: whether it matched its checksums when it was first used. */
    readonly intact = new Map<string, boolean>(),
  ) {}

  /** What a version, or the lack of one, is kept under in memory. Give the graph if the copy also holds its rows. */
  keyOf(model: { id: number } | null, graph?: Graph): string {
    return [this.timeline.number, model?.id, graph?.id, graph?.language].join(":");
  }

  /** One graph's calls run in order. Those of different graphs take turns. */
  serving(kind: ServedKind, graphId: number): Pick<ModelHost, "run"> {
    const serving = this.byKind.get(kind) ?? {
      host: new ModelHost(this.source),
      callsOfGraph: new Queues<number>(),
      amongGraphs: pLimit(GRAPHS_AT_ONCE),
    };
    this.byKind.set(kind, serving);
    const { host, callsOfGraph, amongGraphs } = serving;
    if (callsOfGraph.lengthOf(graphId) >= this.maxWaiting)
      throw new Refusal("BUSY", `The model's queue is at its limit of ${this.maxWaiting} calls. Try again shortly.`);
    return { run: (...request) => callsOfGraph.run(graphId, () => amongGraphs(() => host.run(...request))) };
  }

  /** The number of calls that have not ended. */
  get waiting(): number {
    return sum([...this.byKind.values()].map(({ callsOfGraph }) => callsOfGraph.totalLength));
  }

  /** The same processes with no limit on waiting calls. It is for a job, which makes one call at a time and can wait. */
  neverBusy(): ModelRuntime {
    return new ModelRuntime(this.pretrained, this.source, this.timeline, Infinity, this.byKind, this.intact);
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
    for (const { host } of this.byKind.values()) host.stop();
  }
}
