import { RecentlyUsed } from "../../common/recently-used.js";
import { SentenceEncoder } from "../encoder/sentence-encoder.js";
import { TextVectors } from "../encoder/text-vectors.js";
import type { TaskContext } from "../task.js";
import { startBackend } from "../tensor/backend.js";
import { readWeightParts, type TrainedModel } from "../trained-model.js";
import { dot, logSumExp, topIndices } from "../vectors.js";
import { AnchorIndex, encoderScorer } from "./anchor-index.js";
import type { TaxoExpanSettings } from "./settings.js";
import { TaxoExpan } from "./taxoexpan.js";
import { type ConceptData, Taxonomy } from "./taxonomy.js";
import { encodeTerms, type Term } from "./terms.js";

export interface TaxonomyEdits {
  revision: number;
  concepts: ConceptData[];
  removedIds: number[];
}

export interface RankingCalls {
  /** Null before the first training. */
  loadModel(): Promise<TrainedModel<TaxoExpanSettings> | null>;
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

export interface RankingRequest extends RankerRequest {
  terms: (Term & { conceptId?: number; rejectedIds: number[] })[];
  limit: number;
}

export interface RankedParent {
  parentId: number;
  confidence: number;
}

const rankers = new RecentlyUsed<string, ParentRanker>(4, (ranker) => ranker.dispose());

export async function rankParents(
  request: RankingRequest,
  context: TaskContext<RankingCalls>,
): Promise<RankedParent[][]> {
  return (await currentRanker(request, context)).rank(request.terms, request.limit);
}

export async function closestConcepts(
  request: RankerRequest & { text: string; limit: number },
  context: TaskContext<RankingCalls>,
): Promise<number[]> {
  return (await currentRanker(request, context)).closest(request.text, request.limit);
}

async function currentRanker(request: RankerRequest, context: TaskContext<RankingCalls>): Promise<ParentRanker> {
  await startBackend();
  const ranker = await rankers.obtain(request.cacheKey, async () => {
    const model = await context.caller.loadModel();
    const encoder = await SentenceEncoder.load(model?.manifest.encoder ?? request.encoder, context);
    return new ParentRanker(new TextVectors(encoder, model?.parts), model);
  });
  if (ranker.revision === null || ranker.revision < request.revision) {
    await ranker.follow(await context.caller.loadEdits(ranker.revision));
  }
  return ranker;
}

/** One model, serving one graph as it changes. */
class ParentRanker {
  revision: number | null = null;
  readonly #taxonomy = new Taxonomy();
  readonly #network: TaxoExpan | undefined;
  readonly #index: AnchorIndex;

  constructor(
    private readonly vectors: TextVectors,
    model: TrainedModel<TaxoExpanSettings> | null,
  ) {
    if (model) {
      this.#network = new TaxoExpan(vectors.encoder.width, model.manifest.settings);
      this.#network.parameters.assign(readWeightParts("taxoexpan", model.parts));
    }
    this.#index = new AnchorIndex(this.#taxonomy, this.#network ?? encoderScorer);
  }

  async follow({ revision, concepts, removedIds }: TaxonomyEdits): Promise<void> {
    const encoded = await encodeTerms(concepts, (texts) => this.vectors.remember(texts));
    this.#index.refresh(this.#taxonomy.update(encoded, removedIds));
    this.revision = revision;
  }

  async rank(terms: RankingRequest["terms"], limit: number): Promise<RankedParent[][]> {
    const queries = (await encodeTerms(terms, (texts) => this.vectors.once(texts))).map(({ vector, conceptId }) => ({
      vector,
      node: conceptId === undefined ? undefined : this.#taxonomy.node(conceptId),
    }));
    return Array.from(this.#index.scores(queries), (scores, index) => {
      for (const { slot } of terms[index].rejectedIds.flatMap((id) => this.#taxonomy.node(id) ?? []))
        scores[slot] = -Infinity;
      const total = logSumExp(scores);
      return topIndices(scores, limit).map((slot) => ({
        parentId: this.#taxonomy.nodes[slot].id,
        confidence: Math.exp(scores[slot] - total),
      }));
    });
  }

  async closest(text: string, limit: number): Promise<number[]> {
    const [[query], { nodes }] = [await this.vectors.once([text]), this.#taxonomy];
    const cosines = nodes.map(({ removed, vector }) => (removed ? -Infinity : dot(vector, query)));
    return topIndices(cosines, limit).map((slot) => nodes[slot].id);
  }

  dispose(): void {
    this.#index.dispose();
    this.#network?.parameters.dispose();
  }
}
