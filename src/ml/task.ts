import type { Asked } from "../processes/serve-tasks.js";
import type { EncoderContext } from "./encoder/vector-store.js";

export type TaskContext<Calls> = Asked<Calls> & EncoderContext;
