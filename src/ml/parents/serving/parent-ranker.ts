import type { CheckpointSource } from "../../encoder/checkpoint.js";
import { readJsonPart, readWeightParts, type TrainedModel } from "../../trained-model.js";
import { addInto, dot, logSumExp, topIndices } from "../../vectors.js";
import { AnchorIndex, encoderScorer } from "../taxoexpan/anchor-index.js";
import { calibrated, type Calibration } from "../../probability/calibration.js";
import { readRegression } from "../reranker/parent-regression.js";
import type { Query } from "../taxonomy/query.js";
import type { RankerSettings } from "../settings.js";
import { Signals } from "../reranker/signals.js";
import { readStack, rerank, shortlistFor, type Stack } from "../reranker/stacked-ranker.js";
import { TaxoExpan } from "../taxoexpan/taxoexpan.js";
import { type ConceptData, selfAndDescendants, Taxonomy, type TaxonomyNode } from "../taxonomy/taxonomy.js";
import { type Term, TermEncoder } from "../taxonomy/terms.js";

export interface TaxonomyEdits {
  revision: number;
  concepts: ConceptData[];
  removedIds: number[];
}

export type TermToPlace = Term & { conceptId?: number; rejectedIds: number[] };

export interface RankedParent {
  parentId: number;
  confidence: number;
}

/** One model, serving one graph as it changes. With no model, the encoder answers alone. */
export class ParentRanker {
  revision: number | null = null;
  readonly taxonomy = new Taxonomy();
  readonly #network: TaxoExpan | undefined;
  readonly #index: AnchorIndex;
  readonly #stacked: { stack: Stack; signals: Signals } | undefined;
  readonly #calibration: Calibration = { slope: 1, offset: 0 };

  private constructor(
    private readonly terms: TermEncoder,
    model: TrainedModel<RankerSettings> | null,
  ) {
    if (model) {
      this.#network = new TaxoExpan(terms.quick.encoder.width, model.manifest.settings);
      this.#network.parameters.assign(readWeightParts("taxoexpan", model.parts));
      this.#calibration = readJsonPart(model.parts.calibration) as Calibration;
      const stack = readStack(model.parts);
      this.#stacked = stack && { stack, signals: new Signals(this.taxonomy, readRegression(model.parts)) };
    }
    this.#index = new AnchorIndex(this.taxonomy, this.#network ?? encoderScorer);
  }

  static async load(
    model: TrainedModel<RankerSettings> | null,
    encoder: string,
    source: CheckpointSource,
  ): Promise<ParentRanker> {
    const encoders = model ? { encoder: model.manifest.encoder, ...model.manifest.settings } : { encoder };
    return new ParentRanker(await TermEncoder.load(encoders, source, model?.parts), model);
  }

  async follow({ revision, concepts, removedIds }: TaxonomyEdits): Promise<void> {
    const removed = removedIds.flatMap((id) => this.taxonomy.node(id) ?? []);
    this.#index.refresh(this.taxonomy.update(await this.terms.encode(concepts, "remember"), removedIds));
    this.#stacked?.signals.refresh([...removed, ...concepts.flatMap(({ id }) => this.taxonomy.node(id) ?? [])]);
    this.revision = revision;
  }

  async rank(terms: readonly TermToPlace[], limit: number, subtreeId?: number): Promise<RankedParent[][]> {
    const top = subtreeId === undefined ? undefined : this.taxonomy.node(subtreeId);
    if (subtreeId !== undefined && !top) return terms.map(() => []);
    const within = top && selfAndDescendants(top);
    const queries = (await this.terms.encode(terms, "once")).map((term): Query => ({
      ...term,
      within,
      node: term.conceptId === undefined ? undefined : this.taxonomy.node(term.conceptId),
      barred: term.rejectedIds.flatMap((id) => this.taxonomy.node(id) ?? []),
    }));
    if (!this.#stacked)
      return Array.from(this.#index.scores(queries), (scores) => this.#best(this.taxonomy.nodes, scores, limit));

    const { stack, signals } = this.#stacked;
    return queries.map((query) => {
      const shortlisted = shortlistFor(query, signals, stack.featureNames);
      const { anchors, rest } = shortlisted;
      const scores = rerank(stack.rerankers, shortlisted);
      if (stack.networkWeight > 0 && anchors.length > 0)
        addInto(scores, this.#index.scoresOf(query, anchors), stack.networkWeight);
      return [...this.#best(anchors, scores, limit), ...rest.map(({ id }) => ({ parentId: id, confidence: 0 }))].slice(
        0,
        limit,
      );
    });
  }

  /** For each search, the concepts closest in meaning to a term: among one concept's children, or among all. */
  async closest(
    searches: readonly (Term & { conceptId?: number; parentId?: number })[],
    limit: number,
  ): Promise<number[][]> {
    const vectors = await this.terms.quick.once(
      searches.map(({ label, definition }) => (definition ? `${label}: ${definition}` : label)),
    );
    return searches.map(({ conceptId, parentId }, index) => {
      const nodes = parentId === undefined ? this.taxonomy.nodes : (this.taxonomy.node(parentId)?.children ?? []);
      const cosines = nodes.map(({ id, removed, vector }) =>
        removed || id === conceptId ? -Infinity : dot(vector, vectors[index]),
      );
      return topIndices(cosines, limit).map((place) => nodes[place].id);
    });
  }

  dispose(): void {
    this.#index.dispose();
    this.#stacked?.signals.dispose();
    for (const part of [this.#network, ...(this.#stacked?.stack.rerankers ?? [])]) part?.parameters.dispose();
  }

  #best(anchors: readonly TaxonomyNode[], scores: Float32Array, limit: number): RankedParent[] {
    const total = logSumExp(scores);
    return topIndices(scores, limit).map((place) => ({
      parentId: anchors[place].id,
      confidence: calibrated(Math.exp(scores[place] - total), this.#calibration),
    }));
  }
}
