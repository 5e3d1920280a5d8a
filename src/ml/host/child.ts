// The entry point of a model process.
import { type Asked, serveTasks } from "../../processes/serve-tasks.js";
import type { TaskContext } from "../task.js";
import type { HostCalls, ModelRequest } from "./model-host.js";
import { TASKS } from "./tasks.js";

serveTasks(async ({ task, input, hub }: ModelRequest, { caller, signal }: Asked<HostCalls>) => {
  const context: TaskContext<unknown> = {
    hub,
    caller,
    signal,
    onDownload: (download) => void caller.onDownload(download),
  };
  const runTask = await TASKS[task]();
  // `ModelHost.run` has checked the types against the task's.
  return runTask(input as never, context as never);
});
