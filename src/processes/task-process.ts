import { type ChildProcess, fork } from "node:child_process";
import { setPriority } from "node:os";
import type { Refusal } from "../common/refusal.js";
import { failureOf, type FromChild, type Outcome, outcomeOf, type ToChild, valueOf } from "./protocol.js";

/** Background work gives way to queries and to Postgres. As for `nice`, higher gives way more. */
export const BACKGROUND_NICENESS = 15;

export interface ProcessOptions {
  /** The compiled file that calls `serveTasks`, from the root of `dist`. */
  entry: string;
  niceness?: number;
  heapMegabytes?: number;
  environment?: Record<string, string>;
  /** What the tasks under way fail with when the process ends, or does not start. */
  onLost(cause: string): Refusal;
}

interface RunningTask {
  calls: Record<string, (...args: unknown[]) => Promise<unknown>>;
  settle(outcome: Outcome): void;
}

/** Runs tasks in a child process. If that dies, the tasks under way fail and the next starts another. */
export class TaskProcess {
  readonly #running = new Map<number, RunningTask>();
  #child: ChildProcess | undefined;
  #lastTaskId = 0;

  constructor(private readonly options: ProcessOptions) {}

  /** The task can call the functions in `calls`, to ask for data or to report. */
  async run(request: unknown, calls: object, signal?: AbortSignal): Promise<unknown> {
    signal?.throwIfAborted();
    const child = (this.#child ??= this.#spawn());
    const taskId = ++this.#lastTaskId;
    const abort = (): void => send(child, { type: "abort", taskId });
    signal?.addEventListener("abort", abort);
    try {
      const outcome = await new Promise<Outcome>((settle) => {
        this.#running.set(taskId, { calls: calls as RunningTask["calls"], settle });
        send(child, { type: "run", taskId, request });
      });
      signal?.throwIfAborted();
      return valueOf(outcome);
    } finally {
      this.#running.delete(taskId);
      signal?.removeEventListener("abort", abort);
    }
  }

  stop(): void {
    if (this.#child) this.#lose(this.#child, "it was stopped");
  }

  #spawn(): ChildProcess {
    const { entry, niceness, heapMegabytes, environment } = this.options;
    // The compiled file, also when this module runs from source under the tests.
    const child = fork(new URL(`../../dist/${entry}`, import.meta.url), {
      serialization: "advanced",
      execArgv: heapMegabytes ? [`--max-old-space-size=${heapMegabytes}`] : [],
      stdio: ["ignore", "ignore", "inherit", "ipc"],
      env: { ...environment, ...process.env },
    });
    if (child.pid && niceness) setPriority(child.pid, niceness);
    return child
      .on("message", (message: FromChild) => void this.#receive(child, message))
      .on("error", ({ message }) => this.#lose(child, message))
      .on("exit", (code, killer) => this.#lose(child, killer ?? `exit code ${code}`));
  }

  async #receive(child: ChildProcess, message: FromChild): Promise<void> {
    const task = this.#running.get(message.taskId);
    if (!task) return;
    if (message.type === "done") return task.settle(message.outcome);
    const outcome = await outcomeOf(() => task.calls[message.name](...message.args));
    send(child, { type: "reply", callId: message.callId, outcome });
  }

  #lose(child: ChildProcess, cause: string): void {
    if (this.#child !== child) return;
    this.#child = undefined;
    // One that never started has no id, and Node would signal the whole process group instead.
    if (child.pid) child.kill("SIGKILL");
    for (const task of this.#running.values()) task.settle({ failure: failureOf(this.options.onLost(cause)) });
  }
}

/** A failed send means that the process is gone, which its exit or its error reports. */
function send(child: ChildProcess, message: ToChild): void {
  if (child.connected) child.send(message, () => undefined);
}
