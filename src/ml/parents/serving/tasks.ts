// The tasks that a serving ranker answers.
import { RecentlyUsed } from "../../../common/recently-used.js";
import type { TaskContext } from "../../task.js";
import { startBackend } from "../../tensor/backend.js";
import type { TrainedModel } from "../../trained-model.js";
import { Random } from "../../random.js";
import { type ConceptEvidence, conceptEvidence, isInner, wrongParents } from "../audit/edge-evidence.js";
import type { Listed, Match } from "../matcher/answers.js";
import { NEW_TERM_SHARES } from "../matcher/causes.js";
import { queryFor } from "../taxonomy/query.js";
import type { TermEncoding } from "../taxonomy/terms.js";
import { type MatchOptions, ParentRanker, type TaxonomyEdits, type TermToMatch } from "./parent-ranker.js";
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
  encoding: TermEncoding;
}

/** Few of a graph's concepts are their parent's only child. */
const PLACED_SHARES = { ...NEW_TERM_SHARES, deeper: 0.05, wider: 0.95 };
const RANKERS_IN_MEMORY = 4;
const rankers = new RecentlyUsed<string, ParentRanker>(RANKERS_IN_MEMORY, (ranker) => ranker.dispose());

export function matchTerms(
  request: RankerRequest & { terms: readonly TermToMatch[] } & MatchOptions,
  context: TaskContext<RankingCalls>,
): Promise<Match[]> {
  return withRanker(request, context, (ranker) => ranker.match(request.terms, request));
}

export function shortlistTerms(
  request: RankerRequest & { terms: readonly TermToMatch[]; subtreeId?: number },
  context: TaskContext<RankingCalls>,
): Promise<Listed[][]> {
  return withRanker(request, context, (ranker) => ranker.shortlists(request.terms, request.subtreeId));
}

interface EdgesToWeigh {
  conceptIds: number[];
  likeliestCount?: number;
}

/** The edges from each concept to its parents. */
export function weighEdges(
  request: RankerRequest & EdgesToWeigh,
  context: TaskContext<RankingCalls>,
): Promise<ConceptEvidence[]> {
  return withRanker(request, context, (ranker) => edgeEvidence(ranker, request));
}

async function edgeEvidence(
  ranker: ParentRanker,
  { conceptIds, likeliestCount }: EdgesToWeigh,
): Promise<ConceptEvidence[]> {
  const { taxonomy } = ranker;
  const placed = conceptIds.flatMap((id) => taxonomy.node(id) ?? []).filter(({ parents }) => parents.length > 0);
  const inner = taxonomy.nodes.filter(isInner);
  const wrong = placed.map((node) => wrongParents(node, inner, new Random(node.slot)));
  const rankings = await ranker.rank(
    placed.map((node, index) => ({
      ...queryFor(node),
      forced: [...node.parents, ...wrong[index].map(([, parent]) => parent)],
    })),
    PLACED_SHARES,
  );
  return placed.map((node, index) =>
    conceptEvidence(node, { ranking: rankings[index], wrong: wrong[index], innerCount: inner.length }, likeliestCount),
  );
}

export function closestConcepts(
  request: RankerRequest & { searches: Parameters<ParentRanker["closest"]>[0]; limit: number },
  context: TaskContext<RankingCalls>,
): Promise<number[][]> {
  return withRanker(request, context, (ranker) => ranker.closest(request.searches, request.limit));
}

/** Lends the graph's ranker, brought up to the request's revision. */
async function withRanker<T>(
  request: RankerRequest,
  context: TaskContext<RankingCalls>,
  use: (ranker: ParentRanker) => Promise<T>,
): Promise<T> {
  const { caller } = context;
  await startBackend();
  const load = async (): Promise<ParentRanker> =>
    ParentRanker.load(await caller.loadModel(), request.encoding, context);
  return rankers.lend(request.cacheKey, load, async (ranker) => {
    if (ranker.revision === null || ranker.revision < request.revision)
      await ranker.follow(await caller.loadEdits(ranker.revision));
    return use(ranker);
  });
}
