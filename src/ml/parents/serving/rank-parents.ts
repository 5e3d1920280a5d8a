// The tasks that a serving ranker answers.
import { RecentlyUsed } from "../../../common/recently-used.js";
import type { TaskContext } from "../../task.js";
import { startBackend } from "../../tensor/backend.js";
import type { TrainedModel } from "../../trained-model.js";
import { ParentRanker, type RankedParent, type TaxonomyEdits, type TermToPlace } from "./parent-ranker.js";
import type { RankerSettings } from "../settings.js";

export interface RankingCalls {
  /** Null before the first training. */
  loadModel(): Promise<TrainedModel<RankerSettings> | null>;
  /** What changed after a revision; everything, for null. */
  loadEdits(since: number | null): Promise<TaxonomyEdits>;
}

export interface RankerRequest {
  /** Requests with the same key have the same graph and model. */
  cacheKey: string;
  revision: number;
  /** Answers when there is no trained model. */
  encoder: string;
}

const rankers = new RecentlyUsed<string, ParentRanker>(4, (ranker) => ranker.dispose());

export async function rankParents(
  request: RankerRequest & { terms: TermToPlace[]; limit: number; subtreeId?: number },
  context: TaskContext<RankingCalls>,
): Promise<RankedParent[][]> {
  return (await currentRanker(request, context)).rank(request.terms, request.limit, request.subtreeId);
}

export async function closestConcepts(
  request: RankerRequest & { searches: Parameters<ParentRanker["closest"]>[0]; limit: number },
  context: TaskContext<RankingCalls>,
): Promise<number[][]> {
  return (await currentRanker(request, context)).closest(request.searches, request.limit);
}

async function currentRanker(request: RankerRequest, context: TaskContext<RankingCalls>): Promise<ParentRanker> {
  const { caller } = context;
  await startBackend();
  const ranker = await rankers.obtain(request.cacheKey, async () =>
    ParentRanker.load(await caller.loadModel(), request.encoder, context),
  );
  if (ranker.revision === null || ranker.revision < request.revision)
    await ranker.follow(await caller.loadEdits(ranker.revision));
  return ranker;
}
