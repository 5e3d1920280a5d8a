import type { CheckpointSource } from "./encoder/checkpoint.js";

/** What a task has beside its input. `caller` holds the functions that the asking process passed in. */
export interface TaskContext<Calls> extends CheckpointSource {
  caller: Calls;
  signal: AbortSignal;
}
