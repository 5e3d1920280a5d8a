import type { Asked } from "../processes/serve-tasks.js";
import type { CheckpointSource } from "./hub/hub.js";

export type TaskContext<Calls> = Asked<Calls> & CheckpointSource;
