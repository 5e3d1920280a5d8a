// The entry point of a model process.
import type { TaskContext } from "../task.js";
import { type FromChild, type Outcome, outcomeOf, type ToChild, valueOf } from "./protocol.js";
import { type TaskName, TASKS } from "./tasks.js";

let aborter = new AbortController();
let onReply: (outcome: Outcome) => void = () => undefined;

function send(message: FromChild): void {
  process.send?.(message);
}

async function call(name: string, ...args: unknown[]): Promise<unknown> {
  send({ type: "call", name, args });
  return valueOf(await new Promise<Outcome>((resolve) => (onReply = resolve)));
}

async function run({ task, input, hub }: ToChild & { type: "run" }): Promise<void> {
  aborter = new AbortController();
  const context: TaskContext<unknown> = {
    hub,
    signal: aborter.signal,
    caller: new Proxy({}, { get: (_, name: string) => call.bind(undefined, name) }),
    onDownload: (download) => send({ type: "download", download }),
  };
  const outcome = await outcomeOf(async () => (await TASKS[task as TaskName]())(input as never, context as never));
  send({ type: "done", outcome });
}

process.on("message", (message: ToChild) => {
  if (message.type === "run") void run(message);
  else if (message.type === "reply") onReply(message.outcome);
  else aborter.abort();
});

// Ctrl-C reaches the whole process group. The parent decides what becomes of the work, and then ends this process.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => undefined);
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
