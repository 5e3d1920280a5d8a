import type { Writer } from "../graph/write.js";
import type { Suggestion } from "./proposal.js";

/** Queries share the model's process, and wait for one step at most. */
export const TERMS_PER_STEP = 256;
/** The largest budget for the language model that a job can state. */
export const MAX_REQUESTS = 1_000_000;

/** How a job finds its suggestions: in steps, and then from all that the steps found. */
export interface BulkPlan<Found> {
  /** A long step reports how much of itself is done, from 0 to 1. */
  steps: ((report: (done: number) => Promise<void>) => Promise<Found[]>)[];
  /** What the job is to say, whatever its steps find. A step may add to them. */
  warnings?: string[];
  /** Runs in the transaction that queues the suggestions. */
  conclude(found: Found[], writer: Writer): Suggestion[] | Promise<Suggestion[]>;
}
