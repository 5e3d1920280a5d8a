import * as tf from "@tensorflow/tfjs";
import { chunks, groupBy } from "../../common/collections.js";
import { meanDirection, rowsOf, stack } from "../vectors.js";
import { type Egonet, egonetOf } from "./egonet.js";
import { selfAndDescendants, type Taxonomy, type TaxonomyNode } from "./taxonomy.js";

/** Scores queries against anchors in two steps, so that the costly first one can be kept. */
export interface AnchorScorer {
  keys(egonets: readonly Egonet[]): tf.Tensor2D;
  /** [queries, anchors] */
  match(keys: tf.Tensor2D, queries: tf.Tensor2D): tf.Tensor2D;
}

export interface Query {
  vector: Float32Array;
  /** Set when the query is a concept of the taxonomy. */
  node?: TaxonomyNode;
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

/** Every anchor's key, so that a query costs one matrix product. Kept in blocks, so that an edit copies little. */
export class AnchorIndex {
  readonly #blocks: tf.Tensor2D[] = [];

  constructor(
    private readonly taxonomy: Taxonomy,
    private readonly scorer: AnchorScorer,
  ) {
    this.refresh(taxonomy.nodes);
  }

  refresh(anchors: Iterable<TaxonomyNode>): void {
    for (const [block, stale] of groupBy(anchors, ({ slot }) => Math.floor(slot / ANCHORS_PER_BLOCK))) {
      const old = this.#blocks.at(block);
      this.#blocks[block] = tf.tidy(() => {
        const rows = old ? rowsOfTensor(old) : [];
        rowsOfTensor(this.scorer.keys(stale.map((anchor) => egonetOf(anchor)))).forEach((key, index) => {
          rows[stale[index].slot % ANCHORS_PER_BLOCK] = key;
        });
        return matrix(rows);
      });
      old?.dispose();
    }
  }

  /** Yields each query's scores by slot. An anchor that cannot be its parent has -Infinity. */
  *scores(queries: readonly Query[]): Generator<Float32Array> {
    const removed = this.taxonomy.nodes.filter((node) => node.removed);
    for (const batch of chunks(queries, QUERIES_PER_PRODUCT)) {
      const rows = batch.map(() => new Float32Array(this.taxonomy.nodes.length));
      const vectors = matrix(batch.map(({ vector }) => vector));
      this.#blocks.forEach((keys, block) => {
        tf.tidy(() => {
          const scores = rowsOfTensor(this.scorer.match(keys, vectors));
          scores.forEach((row, query) => rows[query].set(row, block * ANCHORS_PER_BLOCK));
        });
      });
      vectors.dispose();
      for (const [index, { node }] of batch.entries()) {
        if (node) this.#hide(node, rows[index]);
        for (const { slot } of removed) rows[index][slot] = -Infinity;
        yield rows[index];
      }
    }
  }

  dispose(): void {
    tf.dispose(this.#blocks);
  }

  /** Scores a concept as if it were not placed yet: its parents' keys were made with it among their children. */
  #hide(node: TaxonomyNode, scores: Float32Array): void {
    for (const { slot } of selfAndDescendants(node)) scores[slot] = -Infinity;
    if (node.parents.length === 0) return;
    tf.tidy(() => {
      const keys = this.scorer.keys(node.parents.map((parent) => egonetOf(parent, new Set([node]))));
      const rescored = this.scorer.match(keys, matrix([node.vector])).dataSync();
      node.parents.forEach(({ slot }, index) => (scores[slot] = rescored[index]));
    });
  }
}

function rowsOfTensor(tensor: tf.Tensor2D): Float32Array[] {
  return rowsOf(tensor.dataSync<"float32">(), tensor.shape[1]);
}
