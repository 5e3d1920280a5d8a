import { Refusal } from "../../common/refusal.js";
import { TaskProcess } from "../../processes/task-process.js";
import { type EncoderContext, NO_STORE, type VectorStore } from "../encoder/vector-store.js";
import type { Download, Hub } from "../hub/hub.js";
import type { TaskCalls, TaskInput, TaskName, TaskOutput } from "./tasks.js";

export interface ModelRequest {
  task: TaskName;
  input: unknown;
  hub: Hub;
}

/** What every task can call, beside its own calls. */
export interface HostCalls {
  onDownload(download: Download): Promise<void>;
  readVectors: VectorStore["read"];
  writeVectors: VectorStore["write"];
}

/** Runs model tasks in a child process, where they take turns. Two that use one graph's model must not overlap. */
export class ModelHost {
  readonly #process: TaskProcess;
  #stopped = false;

  constructor(private readonly options: EncoderContext & { niceness?: number }) {
    this.#process = new TaskProcess({
      entry: "ml/host/child.js",
      niceness: options.niceness,
      // TensorFlow logs only its errors.
      environment: { TF_CPP_MIN_LOG_LEVEL: "2" },
      onLost: (cause) =>
        new Refusal(
          "MODEL_UNAVAILABLE",
          `The model's process ended unexpectedly (${cause}), perhaps for lack of memory.`,
        ),
    });
  }

  async run<Name extends TaskName>(
    task: Name,
    input: TaskInput<Name>,
    calls: TaskCalls<Name>,
    signal?: AbortSignal,
  ): Promise<TaskOutput<Name>> {
    if (this.#stopped) throw new Refusal("MODEL_UNAVAILABLE", "The server is stopping.");
    const { hub, onDownload, vectorStore = NO_STORE } = this.options;
    const request: ModelRequest = { task, input, hub };
    const allCalls = {
      ...calls,
      onDownload: onDownload ?? (() => undefined),
      readVectors: vectorStore.read.bind(vectorStore),
      writeVectors: vectorStore.write.bind(vectorStore),
    };
    return (await this.#process.run(request, allCalls, signal)) as TaskOutput<Name>;
  }

  stop(): void {
    this.#stopped = true;
    this.#process.stop();
  }
}
