// The entry point of a model process.
import { AsyncLocalStorage } from "node:async_hooks";
import { type Asked, serveTasks } from "../../processes/serve-tasks.js";
import type { VectorStore } from "../encoder/vector-store.js";
import type { TaskContext } from "../task.js";
import type { HostCalls, ModelRequest } from "./model-host.js";
import { TASKS } from "./tasks.js";

/** A serving model outlives the task that loaded it, so its encoder calls through whichever task is using it. */
const callerOfTask = new AsyncLocalStorage<HostCalls>();
const currentCaller = (): HostCalls => callerOfTask.getStore() as HostCalls;
const vectorStore: VectorStore = {
  read: (...request) => currentCaller().readVectors(...request),
  write: (...request) => currentCaller().writeVectors(...request),
};

serveTasks(async ({ task, input, hub }: ModelRequest, { caller, signal }: Asked<HostCalls>) => {
  const context: TaskContext<unknown> = {
    hub,
    vectorStore,
    caller,
    signal,
    onDownload: (download) => void caller.onDownload(download),
  };
  const runTask = await TASKS[task]();
  // `ModelHost.run` has checked the types against the task's.
  return callerOfTask.run(caller, (): unknown => runTask(input as never, context as never));
});
