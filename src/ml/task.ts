import type { Asked } from "../processes/serve-tasks.js";
import type { CheckpointSource } from "./encoder/checkpoint.js";

export type TaskContext<Calls> = Asked<Calls> & CheckpointSource;
