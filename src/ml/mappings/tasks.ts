// The task that the mapper answers.
import { RecentlyUsed } from "../../common/recently-used.js";
import { TermEncoder, type TermEncoding } from "../parents/taxonomy/terms.js";
import type { TaskContext } from "../task.js";
import { startBackend } from "../tensor/backend.js";
import type { MappingAnswer } from "./answers.js";
import { Crosswalk, type Question } from "./crosswalk.js";
import type { Sides } from "./pairing.js";

export interface MappingCalls {
  /** The target must have a concept. */
  loadSides(): Promise<Sides>;
  reportProgress(fraction: number): Promise<void>;
}

export interface MappingRequest extends Question {
  /** Requests with the same key have the same two taxonomies. */
  cacheKey: string;
  encoding: TermEncoding;
  /** Whether both are in English. */
  isEnglish: boolean;
}

/** Each holds two whole taxonomies. */
const CROSSWALKS_IN_MEMORY = 2;
const crosswalks = new RecentlyUsed<string, Crosswalk>(CROSSWALKS_IN_MEMORY);

export async function mapConcepts(
  request: MappingRequest,
  context: TaskContext<MappingCalls>,
): Promise<MappingAnswer[][]> {
  const { caller } = context;
  await startBackend();
  const crosswalk = await crosswalks.obtain(request.cacheKey, async () => {
    const encoder = await TermEncoder.load(request.encoding, context);
    const { isEnglish } = request;
    return Crosswalk.of(await caller.loadSides(), { encoder, isEnglish }, (done) => caller.reportProgress(done));
  });
  return crosswalk.answer(request);
}
