// The task that a serving classifier answers.
import { RecentlyUsed } from "../../common/recently-used.js";
import type { TaskContext } from "../task.js";
import type { TrainedModel } from "../trained-model.js";
import { Classifier, type ConceptEdits, type Query, type RankedConcept } from "./classifier.js";
import type { WeightsName } from "./untrained/shipped-weights.js";

export interface ClassifierCalls {
  /** Null before the first training. */
  loadModel(): Promise<TrainedModel | null>;
  /** What changed after a revision; everything, for null. */
  loadEdits(since: number | null): Promise<ConceptEdits>;
}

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
const classifiers = new RecentlyUsed<string, Classifier>(CLASSIFIERS_IN_MEMORY);

export async function classifyItems(
  request: Request,
  context: TaskContext<ClassifierCalls>,
): Promise<RankedConcept[][]> {
  const { caller } = context;
  const load = async (): Promise<Classifier> => Classifier.load(await caller.loadModel(), request, context);
  const classifier = await classifiers.obtain(request.cacheKey, load);
  if (classifier.revision === null || classifier.revision < request.revision)
    classifier.follow(await caller.loadEdits(classifier.revision));
  return classifier.rank(request.items, request.limit, request.subtreeId);
}
