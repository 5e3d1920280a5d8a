// The methods run in the caller's own process, with pretrained models and the weights that ship.
import { createHash } from "node:crypto";
import pLimit from "p-limit";
import type { TaskContext } from "../ml/task.js";
import type { PretrainedChoices } from "../models/pretrained.js";
import { readConfig } from "../server/config.js";

/** A model that is kept between calls serves one at a time. */
const inTurn = pLimit(1);

/** `calls` answer the task's requests for data, as the database does in a server. */
export function runTask<Calls, Result>(
  calls: Calls,
  task: (context: TaskContext<Calls>, pretrained: PretrainedChoices) => Promise<Result>,
): Promise<Result> {
  const { hub, pretrained } = readConfig({ ...process.env, PORT: undefined });
  return inTurn(() => task({ hub, caller: calls, signal: new AbortController().signal }, pretrained));
}

/** Calls with the same data share what has been encoded of it. */
export function cacheKeyOf(...data: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(data)).digest("hex");
}
