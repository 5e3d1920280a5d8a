// The task that a serving classifier answers.
import { RecentlyUsed } from "../../common/recently-used.js";
import type { TaskContext } from "../task.js";
import { Classifier, type Query, type RankedConcept } from "./classifier.js";
import type { FollowedTaxonomy, ServingCalls } from "./followed-taxonomy.js";
import type { WeightsName } from "./untrained/shipped-weights.js";

interface Request {
  /** Requests with the same key have the same graph and model. */
  cacheKey: string;
  revision: number;
  encoder: string;
  shipped: WeightsName;
  items: Query[];
  limit: number;
  subtreeId?: number;
}

const CLASSIFIERS_IN_MEMORY = 4;
const classifiers = new RecentlyUsed<string, FollowedTaxonomy<Classifier>>(CLASSIFIERS_IN_MEMORY);

export async function classifyItems(request: Request, context: TaskContext<ServingCalls>): Promise<RankedConcept[][]> {
  const { caller } = context;
  const followed = await classifiers.obtain(request.cacheKey, async () =>
    Classifier.load(await caller.loadModel(), request, context),
  );
  const classifier = await followed.at(request.revision, caller);
  return classifier.rank(request.items, request.limit, request.subtreeId);
}
