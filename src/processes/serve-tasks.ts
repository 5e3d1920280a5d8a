// The child's side of a `TaskProcess`.
import { type FromChild, type Outcome, outcomeOf, type ToChild, valueOf } from "./protocol.js";
import { takingTurns } from "./turns.js";

/** What a task has beside its input. `caller` holds the functions that the asking process passed in. */
export interface Asked<Calls> {
  caller: Calls;
  signal: AbortSignal;
}

const aborters = new Map<number, AbortController>();
const replies = new Map<number, (outcome: Outcome) => void>();
let lastCallId = 0;

function send(message: FromChild): void {
  process.send?.(message);
}

async function call(taskId: number, name: string, ...args: unknown[]): Promise<unknown> {
  const callId = ++lastCallId;
  send({ type: "call", taskId, callId, name, args });
  const outcome = await new Promise<Outcome>((resolve) => replies.set(callId, resolve));
  replies.delete(callId);
  return valueOf(outcome);
}

/** Makes this process answer its parent's requests, several at a time, until the parent goes. */
export function serveTasks(answer: (request: never, asked: Asked<never>) => Promise<unknown>): void {
  async function run(taskId: number, request: unknown): Promise<void> {
    const aborter = new AbortController();
    aborters.set(taskId, aborter);
    // Any method of `caller` calls the parent's function of that name.
    const caller = new Proxy({}, { get: (_, name: string) => call.bind(undefined, taskId, name) });
    const asked = { caller: caller as never, signal: aborter.signal };
    const outcome = await outcomeOf(() => takingTurns(() => answer(request as never, asked)));
    aborters.delete(taskId);
    send({ type: "done", taskId, outcome });
  }

  process.on("message", (message: ToChild) => {
    if (message.type === "run") void run(message.taskId, message.request);
    else if (message.type === "reply") replies.get(message.callId)?.(message.outcome);
    else aborters.get(message.taskId)?.abort();
  });
  // Ctrl-C reaches the whole process group. The parent decides what becomes of the work, and then ends this process.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => undefined);
  process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
}
