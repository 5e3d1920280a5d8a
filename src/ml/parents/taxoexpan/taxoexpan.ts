// TaxoExpan (Shen et al., WWW 2020) scores a concept of the taxonomy (an anchor) as the parent of a query concept:
//   1. Propagation: two graph layers read the anchor's egonet, which is its parents, itself and its children.
//   2. Readout: the egonet's nodes are pooled into one vector, a.
//   3. Matching: a and the query's vector q give the score f.
//   4. Loss: InfoNCE, over the edges that the taxonomy already has (self-supervision.ts samples them).
// Shapes: A anchors, Q queries, D the encoder's width. The A egonets have N nodes, E edges and C distinct concepts.
import * as tf from "@tensorflow/tfjs-core";
import { Random } from "../../random.js";
import { type Dropout, NO_DROPOUT, Parameters } from "../../tensor/parameters.js";
import { indices, matrix } from "../../tensor/values.js";
import type { TaxoExpanSettings } from "../settings.js";
import type { AnchorScorer } from "./anchor-index.js";
import { batchEgonets, type Egonet, type EgonetBatch } from "./egonet.js";
import type { TrainingBatch } from "./self-supervision.js";

/** Parent, anchor and child. */
const POSITIONS = 3;
const POSITION_WIDTH = 50;
const HEADS_BY_LAYER = [4, 1];
const ATTENTION_LEAK = 0.2;
/** Keeps the exponential of an attention logit finite. */
const MAX_ATTENTION_LOGIT = 30;
const MLP_WIDTH = 64;
/** Departure: vectors have length 1, so their products are stretched, or no softmax over them could be sharp. */
const SCORE_SCALE = 20;
/** Stands for ln 0. It is finite because -Infinity times a zero gradient is NaN. */
const MASKED = -1e4;

interface Layer {
  heads: number;
  weight: tf.Tensor; // [D, D]
  /** With it, GCN is the paper's PGCN, and GAT its PGAT. */
  position?: { table: tf.Tensor; weight: tf.Tensor }; // [3, 50], [50, D]
  /** GAT only. */
  attention?: Attention;
}

/** The heads' vectors, end to end, for each end of an edge. */
interface Attention {
  source: tf.Tensor; // [D]
  target: tf.Tensor; // [D]
}

/** The nodes at the two ends of each edge. */
interface Edges {
  source: tf.Tensor1D; // [E]
  target: tf.Tensor1D; // [E]
}

export class TaxoExpan implements AnchorScorer {
  readonly parameters = new Parameters();
  readonly #layers: Layer[];
  /** Of the weighted mean readout. */
  readonly #positionWeights: tf.Tensor | undefined; // [3, 1]
  /** What the matcher multiplies a by: the bilinear W, or the anchor's half of the MLP's hidden layer. */
  readonly #anchorWeight: tf.Tensor;
  readonly #mlp: { query: tf.Tensor; bias: tf.Tensor; output: tf.Tensor } | undefined; // [D, 64], [64], [64, 1]

  constructor(
    private readonly width: number,
    private readonly settings: TaxoExpanSettings,
  ) {
    const random = new Random(settings.seed);
    const normal = (name: string, shape: number[], deviation: number): tf.Tensor =>
      this.parameters.add(name, shape, () => deviation * random.normal());
    // Departure: square weights start as the identity, so the untrained network already compares the query with the
    // egonet's mean vector. A few hundred edges are too few to learn that from random weights.
    const stackedIdentities = (name: string, copies: number): tf.Tensor =>
      this.parameters.add(name, [copies * width, width], (index) => {
        const row = Math.floor(index / width);
        const column = index % width;
        return row % width === column ? 1 / copies : 0;
      });

    this.#layers = HEADS_BY_LAYER.map((heads, index) => {
      const layer: Layer = { heads, weight: stackedIdentities(`layer${index}.weight`, 1) };
      if (settings.positionEmbeddings) {
        layer.position = {
          table: normal(`layer${index}.position.table`, [POSITIONS, POSITION_WIDTH], 0.1),
          weight: normal(`layer${index}.position.weight`, [POSITION_WIDTH, width], 0.01),
        };
      }
      if (settings.propagation === "GAT") {
        layer.attention = {
          source: normal(`layer${index}.attention.source`, [width], 0.1),
          target: normal(`layer${index}.attention.target`, [width], 0.1),
        };
      }
      return layer;
    });

    if (settings.readout === "WEIGHTED_MEAN") this.#positionWeights = normal("readout", [POSITIONS, 1], 0);

    const readoutParts = settings.readout === "CONCATENATION" ? POSITIONS : 1;
    if (settings.matcher === "LOG_BILINEAR") {
      this.#anchorWeight = stackedIdentities("bilinear", readoutParts);
    } else {
      this.#anchorWeight = normal("mlp.anchor", [readoutParts * width, MLP_WIDTH], 0.05);
      this.#mlp = {
        query: normal("mlp.query", [width, MLP_WIDTH], 0.05),
        bias: normal("mlp.bias", [MLP_WIDTH], 0),
        output: normal("mlp.output", [MLP_WIDTH, 1], 0.1),
      };
    }
  }

  /** Each anchor's key, aᵀW: all of the network that no query changes, so that it can be kept. */
  keys(egonets: readonly Egonet[], dropout: Dropout = NO_DROPOUT): tf.Tensor2D {
    const batch = batchEgonets(egonets);
    const [firstLayer, secondLayer] = this.#layers;
    // A concept can stand in many egonets, so it is projected once and then copied to its nodes.
    const concepts = tf.matMul(dropout(matrix(batch.vectors)), firstLayer.weight); // [C, D]
    const nodes = tf.gather(concepts, indices(batch.nodes.vector)); // [N, D]
    const hidden = tf.elu(this.#propagate(firstLayer, nodes, batch)); // [N, D]
    const states = this.#propagate(secondLayer, tf.matMul(dropout(hidden), secondLayer.weight), batch); // [N, D]
    const anchors = this.#readOut(states, batch); // [A, D], or [A, 3D]
    return tf.matMul(anchors, this.#anchorWeight); // [A, D], or [A, 64] for the MLP
  }

  // 1. Propagation

  /** Gives each node a weighted sum of its neighbours. `projected` is already multiplied by the layer's weight. */
  #propagate(layer: Layer, projected: tf.Tensor, batch: EgonetBatch): tf.Tensor {
    const nodeCount = batch.nodes.egonet.length;
    const edges = { source: indices(batch.edges.source), target: indices(batch.edges.target) };

    let nodes = projected; // [N, D]
    if (layer.position) {
      // The paper joins the position's embedding p to the node's vector x.
      // W(x‖p) = Wx + Wp, so Wp is computed once for each position, not for each node.
      const byPosition = tf.matMul(layer.position.table, layer.position.weight); // [3, D]
      nodes = tf.add(projected, tf.gather(byPosition, indices(batch.nodes.position)));
    }
    const byHead = tf.reshape(nodes, [nodeCount, layer.heads, -1]); // [N, heads, D / heads]

    const edgeWeights = layer.attention
      ? this.#gatWeights(nodes, edges, layer.attention, layer.heads) // [E, heads]
      : this.#gcnWeights(nodeCount, edges); // [E, 1]
    const messages = tf.mul(tf.gather(byHead, edges.source), tf.expandDims(edgeWeights, 2)); // [E, heads, D / heads]
    return tf.unsortedSegmentSum(tf.reshape(messages, [-1, this.width]), edges.target, nodeCount); // [N, D]
  }

  /** GAT: for each head, a softmax of learnt scores over the edges that lead to a node. */
  #gatWeights(nodes: tf.Tensor, { source, target }: Edges, attention: Attention, heads: number): tf.Tensor {
    // 1 where a column of the nodes belongs to a head, so that one product gives every head's score.
    const headOfColumn = tf.reshape(tf.tile(tf.eye(heads), [1, this.width / heads]), [-1, heads]); // [D, heads]
    const scoresAt = (end: tf.Tensor, vector: tf.Tensor): tf.Tensor => {
      const byNode = tf.matMul(nodes, tf.mul(headOfColumn, tf.expandDims(vector, 1))); // [N, heads]
      return tf.gather(byNode, end); // [E, heads]
    };
    const scores = tf.add(scoresAt(source, attention.source), scoresAt(target, attention.target));
    const logits = tf.clipByValue(tf.leakyRelu(scores, ATTENTION_LEAK), -MAX_ATTENTION_LOGIT, MAX_ATTENTION_LOGIT);
    return sharesWithin(tf.exp(logits), target, nodes.shape[0]);
  }

  /** GCN: 1 / √(the product of the two ends' degrees). */
  #gcnWeights(nodeCount: number, { source, target }: Edges): tf.Tensor {
    const inDegree = tf.unsortedSegmentSum(tf.ones([target.size, 1]), target, nodeCount); // [N, 1]
    return tf.rsqrt(tf.mul(tf.gather(inDegree, source), tf.gather(inDegree, target)));
  }

  // 2. Readout

  /** The mean of an egonet's nodes, their mean weighted by position, or the three positions' means concatenated. */
  #readOut(states: tf.Tensor, { nodes, egonetCount }: EgonetBatch): tf.Tensor {
    // The nodes of a group are averaged. A group is an egonet, or one position of it.
    const isByPosition = this.settings.readout === "CONCATENATION";
    const groupCount = isByPosition ? POSITIONS * egonetCount : egonetCount;
    const groups = indices(
      nodes.egonet.map((egonet, node) => (isByPosition ? POSITIONS * egonet + nodes.position[node] : egonet)),
    ); // [N]
    const weights = this.#positionWeights
      ? tf.gather(tf.softplus(this.#positionWeights), indices(nodes.position))
      : tf.ones([groups.size, 1]); // [N, 1]
    const shares = sharesWithin(weights, groups, groupCount); // [N, 1]
    const means = tf.unsortedSegmentSum(tf.mul(states, shares), groups, groupCount); // [groups, D]
    return tf.reshape(means, [egonetCount, -1]); // [A, D], or [A, 3D]
  }

  // 3. Matching

  /** ln f for every query and anchor: [Q, A]. The queries' vectors, [Q, D], skip the graph layers. */
  match(keys: tf.Tensor2D, queries: tf.Tensor2D): tf.Tensor2D {
    // Log-bilinear: f = exp(aᵀWq).
    if (!this.#mlp) {
      const products = tf.matMul(keys, queries, false, true); // [A, Q]
      return tf.mul(tf.transpose(products), SCORE_SCALE);
    }

    // MLP: f = sigmoid(MLP(a‖q)). A layer over a‖q is the sum of a layer over each, so no pair is ever concatenated.
    const fromQueries = tf.add(tf.matMul(queries, this.#mlp.query), this.#mlp.bias); // [Q, 64]
    const hidden = tf.add(tf.expandDims(fromQueries, 1), tf.expandDims(keys, 0)); // [Q, A, 64]
    const logits = tf.matMul(tf.leakyRelu(tf.reshape(hidden, [-1, MLP_WIDTH])), this.#mlp.output); // [Q·A, 1]
    const logSigmoid = tf.neg(tf.softplus(tf.mul(logits, -SCORE_SCALE))); // tf.logSigmoid's gradient throws
    return tf.reshape(logSigmoid, [queries.shape[0], keys.shape[0]]);
  }
}

// 4. Loss

/**
 * InfoNCE: the mean over the queries of -ln(f(positive) / Σ f), from scores that are ln f: [Q, A].
 * Departure: by default a batch's queries share their negatives, where the paper draws 31 for each. So Σ is weighted,
 * with 0 for an anchor that is no negative of the query. Parents that people rejected are among the negatives.
 * Departure: the authors' code takes the softmax of f. That of ln f is what their formula says.
 */
export function infoNce(scores: tf.Tensor2D, { positives, weights }: TrainingBatch): tf.Scalar {
  const anchorCount = scores.shape[1];
  const logWeights = weights.map((weight) => Math.max(MASKED, Math.log(weight)));
  const logProbabilities = tf.logSoftmax(tf.add(scores, tf.tensor2d(logWeights, scores.shape))); // [Q, A]
  const positiveCells = indices(positives.map((anchor, query) => query * anchorCount + anchor)); // [Q]
  return tf.neg(tf.mean<tf.Scalar>(tf.gather(tf.reshape(logProbabilities, [-1]), positiveCells)));
}

/** Divides each row by the sum of the rows in its group. */
function sharesWithin(rows: tf.Tensor, groups: tf.Tensor1D, groupCount: number): tf.Tensor {
  return tf.div(rows, tf.gather(tf.unsortedSegmentSum(rows, groups, groupCount), groups));
}
