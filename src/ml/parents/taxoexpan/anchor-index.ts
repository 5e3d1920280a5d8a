import * as tf from "@tensorflow/tfjs-core";
import { chunks } from "../../../common/collections.js";
import { matrix, valuesOf } from "../../tensor/values.js";
import { rowsOf, topIndices } from "../../vectors.js";
import { type Egonet, egonetOf } from "./egonet.js";
import { type Query, viewFor } from "../taxonomy/query.js";
import { type Taxonomy, type TaxonomyNode } from "../taxonomy/taxonomy.js";

/** Scores queries against anchors in two steps, so that the costly first one can be kept. */
export interface AnchorScorer {
  /** One row for each anchor: all that can be computed of it without a query. */
  keys(egonets: readonly Egonet[]): tf.Tensor2D;
  /** [queries, anchors] */
  match(keys: tf.Tensor2D, queries: tf.Tensor2D): tf.Tensor2D;
}

const ANCHORS_PER_BLOCK = 1024;
const LIKELIEST_ANCHORS = 20;
const QUERIES_PER_PRODUCT = 64;

/** Every anchor's key, so that a query costs one matrix product. */
export class AnchorIndex {
  /** By the anchor's slot, which is its place in `taxonomy.nodes`. */
  readonly #keys: Float32Array[] = [];
  /** The keys again as tensors, made when all anchors are first scored. In blocks, so that an edit copies little. */
  readonly #blocks = new Map<number, tf.Tensor2D>();

  constructor(
    readonly taxonomy: Taxonomy,
    private readonly scorer: AnchorScorer,
  ) {
    this.refresh(taxonomy.nodes);
  }

  /** Makes the keys of these anchors anew, as after an edit to their egonets. */
  refresh(anchors: Iterable<TaxonomyNode>): void {
    for (const stale of chunks([...anchors], ANCHORS_PER_BLOCK)) {
      this.#keysOf(stale).forEach((key, index) => {
        const { slot } = stale[index];
        const blockStart = slot - (slot % ANCHORS_PER_BLOCK);
        this.#keys[slot] = key;
        this.#blocks.get(blockStart)?.dispose();
        this.#blocks.delete(blockStart);
      });
    }
  }

  /** A concept that is in the taxonomy is scored as if it were not, so its parents' keys are made again without it. */
  scoresOf(query: Query, anchors: readonly TaxonomyNode[]): Float32Array {
    if (anchors.length === 0) return new Float32Array();
    const { hidden, bereft } = viewFor(query, this.taxonomy);
    // `bereft` has the anchors that lose a child when the query is hidden.
    const parents = anchors.filter((anchor) => bereft.has(anchor));
    const remade = parents.length > 0 ? this.#keysOf(parents, hidden) : [];
    const keys = anchors.map((anchor) => {
      const place = parents.indexOf(anchor);
      return place >= 0 ? remade[place] : this.#keys[anchor.slot];
    });
    return valuesOf(() => this.scorer.match(matrix(keys), matrix([query.vector])));
  }

  /** Yields each query's scores by slot. An anchor that it cannot see has -Infinity. */
  *scores(queries: readonly Query[]): Generator<Float32Array> {
    for (const batch of chunks(queries, QUERIES_PER_PRODUCT)) {
      const rows = this.#scoresByKeptKeys(batch);
      for (const [index, query] of batch.entries()) {
        const row = rows[index];
        const { hidden, bereft } = viewFor(query, this.taxonomy);
        const parents = [...bereft.keys()];
        this.scoresOf(query, parents).forEach((score, place) => (row[parents[place].slot] = score));
        for (const { slot } of [...hidden, ...this.taxonomy.removed]) row[slot] = -Infinity;
        yield row;
      }
    }
  }

  /** The queries, each with the anchors that score highest forced onto its shortlist. */
  withLikeliest<Q extends Query>(queries: readonly Q[]): Q[] {
    return Array.from(this.scores(queries), (scores, place) => {
      const query = queries[place];
      const likeliest = topIndices(scores, LIKELIEST_ANCHORS).map((slot) => this.taxonomy.nodes[slot]);
      return { ...query, forced: [...(query.forced ?? []), ...likeliest] };
    });
  }

  dispose(): void {
    tf.dispose([...this.#blocks.values()]);
  }

  /** For each query, the score of every slot. */
  #scoresByKeptKeys(queries: readonly Query[]): Float32Array[] {
    const { nodes } = this.taxonomy;
    const rows = queries.map(() => new Float32Array(nodes.length));
    for (let start = 0; start < nodes.length; start += ANCHORS_PER_BLOCK) {
      const keys = this.#blocks.get(start) ?? matrix(this.#keys.slice(start, start + ANCHORS_PER_BLOCK));
      this.#blocks.set(start, keys);
      tf.tidy(() => {
        const scores = rowsOfTensor(this.scorer.match(keys, matrix(queries.map(({ vector }) => vector))));
        scores.forEach((row, query) => rows[query].set(row, start));
      });
    }
    return rows;
  }

  #keysOf(anchors: readonly TaxonomyNode[], hidden?: ReadonlySet<TaxonomyNode>): Float32Array[] {
    const keys = tf.tidy(() => this.scorer.keys(anchors.map((anchor) => egonetOf(anchor, hidden))));
    const rows = rowsOfTensor(keys);
    keys.dispose();
    return rows;
  }
}

function rowsOfTensor(tensor: tf.Tensor2D): Float32Array[] {
  return rowsOf(tensor.dataSync<"float32">(), tensor.shape[1]);
}
