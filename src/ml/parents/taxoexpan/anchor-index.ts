import * as tf from "@tensorflow/tfjs";
import { chunks } from "../../../common/collections.js";
import { valuesOf } from "../../tensor/values.js";
import { meanDirection, rowsOf, stack } from "../../vectors.js";
import { type Egonet, egonetOf } from "./egonet.js";
import { type Query, visibilityFor } from "../taxonomy/query.js";
import { type Taxonomy, type TaxonomyNode } from "../taxonomy/taxonomy.js";

/** Scores queries against anchors in two steps, so that the costly first one can be kept. */
export interface AnchorScorer {
  keys(egonets: readonly Egonet[]): tf.Tensor2D;
  /** [queries, anchors] */
  match(keys: tf.Tensor2D, queries: tf.Tensor2D): tf.Tensor2D;
}

const ANCHORS_PER_BLOCK = 1024;
const QUERIES_PER_PRODUCT = 64;

/** Needs no training: the cosine of the query with the anchor and its children. */
export const encoderScorer: AnchorScorer = {
  keys(egonets) {
    const centres = egonets.map(({ anchor, children }) =>
      meanDirection([anchor.vector, meanDirection([anchor, ...children].map(({ vector }) => vector))]),
    );
    return matrix(centres);
  },
  match: (keys, queries) => tf.mul(tf.transpose(tf.matMul(keys, queries, false, true)), 20),
};

export function matrix(rows: readonly Float32Array[]): tf.Tensor2D {
  return tf.tensor2d(stack(rows), [rows.length, rows[0].length]);
}

/** Every anchor's key, so that a query costs one matrix product. */
export class AnchorIndex {
  readonly #keys: Float32Array[] = [];
  /** The keys again as tensors, made when all anchors are first scored. In blocks, so that an edit copies little. */
  readonly #blocks = new Map<number, tf.Tensor2D>();

  constructor(
    private readonly taxonomy: Taxonomy,
    private readonly scorer: AnchorScorer,
  ) {
    this.refresh(taxonomy.nodes);
  }

  refresh(anchors: Iterable<TaxonomyNode>): void {
    for (const stale of chunks([...anchors], ANCHORS_PER_BLOCK)) {
      this.#keysOf(stale).forEach((key, index) => {
        const { slot } = stale[index];
        const start = slot - (slot % ANCHORS_PER_BLOCK);
        this.#keys[slot] = key;
        this.#blocks.get(start)?.dispose();
        this.#blocks.delete(start);
      });
    }
  }

  /** A concept is scored as if it were not placed yet: its parents' keys were made with it among their children. */
  scoresOf({ vector, node }: Query, anchors: readonly TaxonomyNode[]): Float32Array {
    const parents = anchors.filter((anchor) => node?.parents.includes(anchor));
    const remade = parents.length > 0 ? this.#keysOf(parents, node) : [];
    const keys = anchors.map((anchor) => remade[parents.indexOf(anchor)] ?? this.#keys[anchor.slot]);
    return valuesOf(() => this.scorer.match(matrix(keys), matrix([vector])));
  }

  /** Yields each query's scores by slot. An anchor that cannot be its parent has -Infinity. */
  *scores(queries: readonly Query[]): Generator<Float32Array> {
    const { nodes } = this.taxonomy;
    for (const batch of chunks(queries, QUERIES_PER_PRODUCT)) {
      const rows = batch.map(() => new Float32Array(nodes.length));
      for (let start = 0; start < nodes.length; start += ANCHORS_PER_BLOCK) {
        const keys = this.#blocks.get(start) ?? matrix(this.#keys.slice(start, start + ANCHORS_PER_BLOCK));
        this.#blocks.set(start, keys);
        tf.tidy(() => {
          const scores = rowsOfTensor(this.scorer.match(keys, matrix(batch.map(({ vector }) => vector))));
          scores.forEach((row, query) => rows[query].set(row, start));
        });
      }
      for (const [index, query] of batch.entries()) {
        const [row, parents, isVisible] = [rows[index], query.node?.parents ?? [], visibilityFor(query)];
        if (parents.length > 0)
          this.scoresOf(query, parents).forEach((score, place) => (row[parents[place].slot] = score));
        for (const node of nodes) if (!isVisible(node)) row[node.slot] = -Infinity;
        for (const { slot } of query.barred ?? []) row[slot] = -Infinity;
        yield row;
      }
    }
  }

  dispose(): void {
    tf.dispose([...this.#blocks.values()]);
  }

  #keysOf(anchors: readonly TaxonomyNode[], hidden?: TaxonomyNode): Float32Array[] {
    const keys = tf.tidy(() =>
      this.scorer.keys(anchors.map((anchor) => egonetOf(anchor, hidden && new Set([hidden])))),
    );
    const rows = rowsOfTensor(keys);
    keys.dispose();
    return rows;
  }
}

function rowsOfTensor(tensor: tf.Tensor2D): Float32Array[] {
  return rowsOf(tensor.dataSync<"float32">(), tensor.shape[1]);
}
