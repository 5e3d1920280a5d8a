import { type ChildProcess, fork } from "node:child_process";
import { setPriority } from "node:os";
import { Refusal } from "../../common/refusal.js";
import type { CheckpointSource } from "../encoder/checkpoint.js";
import { type FromChild, type Outcome, outcomeOf, type ToChild, valueOf } from "./protocol.js";
import type { TaskCalls, TaskInput, TaskName, TaskOutput } from "./tasks.js";

// The compiled file, also when this module runs from source under the tests.
const CHILD = new URL("../../../dist/ml/host/child.js", import.meta.url);

export interface HostOptions extends CheckpointSource {
  /** As for `nice`: higher gives way to other processes. */
  niceness?: number;
}

/** Runs model tasks one after another in a child process. If that dies, one task fails and the next starts another. */
export class ModelHost {
  #child: ChildProcess | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #stopped = false;
  /** The number of tasks that have not ended. */
  waiting = 0;

  constructor(private readonly options: HostOptions) {}

  /** The task can call the functions in `calls`, to ask for data or to report. */
  run<Name extends TaskName>(
    task: Name,
    input: TaskInput<Name>,
    calls: TaskCalls<Name>,
    signal?: AbortSignal,
  ): Promise<TaskOutput<Name>> {
    const result = this.#queue.then(async () => {
      signal?.throwIfAborted();
      const outcome = await this.#exchange({ type: "run", task, input, hub: this.options.hub }, calls, signal);
      signal?.throwIfAborted();
      return valueOf(outcome) as TaskOutput<Name>;
    });
    this.waiting++;
    this.#queue = result.catch(() => undefined).then(() => this.waiting--);
    return result;
  }

  stop(): void {
    this.#stopped = true;
    this.#child?.kill("SIGKILL");
  }

  #exchange(request: ToChild, calls: object, signal?: AbortSignal): Promise<Outcome> {
    if (this.#stopped) throw new Refusal("MODEL_UNAVAILABLE", "The server is stopping.");
    const child = (this.#child ??= this.#spawn());
    // A failed send means that the process is gone, which its exit reports.
    const send = (message: ToChild): void => void child.send(message, () => undefined);
    return new Promise((resolve) => {
      const abort = (): void => send({ type: "abort" });
      const settle = (outcome: Outcome): void => {
        child.off("message", onMessage).off("exit", onExit);
        signal?.removeEventListener("abort", abort);
        resolve(outcome);
      };
      const onExit = (code: number | null, killer: string | null): void => {
        const message = `The model's process ended unexpectedly (${killer ?? `exit code ${code}`}), perhaps for lack of memory.`;
        settle({ failure: { code: "MODEL_UNAVAILABLE", message } });
      };
      const onMessage = (message: FromChild): void => {
        if (message.type === "done") settle(message.outcome);
        else if (message.type === "download") this.options.onDownload?.(message.download);
        else {
          const callee = (calls as Record<string, (...args: unknown[]) => Promise<unknown>>)[message.name];
          void outcomeOf(() => callee(...message.args)).then((outcome) => send({ type: "reply", outcome }));
        }
      };
      child.on("message", onMessage).on("exit", onExit);
      signal?.addEventListener("abort", abort);
      send(request);
    });
  }

  #spawn(): ChildProcess {
    const child = fork(CHILD, {
      serialization: "advanced",
      execArgv: [],
      stdio: ["ignore", "ignore", "inherit", "ipc"],
      env: { TF_CPP_MIN_LOG_LEVEL: "2", ...process.env },
    });
    if (child.pid && this.options.niceness) setPriority(child.pid, this.options.niceness);
    return child.once("exit", () => (this.#child = undefined));
  }
}
