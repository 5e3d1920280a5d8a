// TaxoExpan (Shen et al., WWW 2020): a graph network reads an anchor's egonet, and a matcher scores a query against it.
// Shapes: C distinct concepts, N nodes, E edges, A anchors, Q queries, D the encoder's width.
import * as tf from "@tensorflow/tfjs-core";
import { Random } from "../../random.js";
import { Parameters } from "../../tensor/parameters.js";
import { stack } from "../../vectors.js";
import type { AnchorScorer } from "./anchor-index.js";
import { batchEgonets, type Egonet, type EgonetBatch } from "./egonet.js";
import type { TaxoExpanSettings } from "../settings.js";

const POSITIONS = 3;
const POSITION_WIDTH = 50;
const HEADS_BY_LAYER = [4, 1];
const MLP_WIDTH = 64;
/** Vectors have length 1, so their products need stretching before a softmax can be sharp. */
const SCORE_SCALE = 20;

type Dropout = (input: tf.Tensor) => tf.Tensor;

interface Layer {
  heads: number;
  weight: tf.Tensor; // [D, D]
  position?: { table: tf.Tensor; weight: tf.Tensor }; // [3, 50], [50, D]
  attention?: { source: tf.Tensor; target: tf.Tensor }; // [D] each: the heads' vectors, end to end
}

const indices = (values: number[]): tf.Tensor1D => tf.tensor1d(Int32Array.from(values), "int32");

export class TaxoExpan implements AnchorScorer {
  readonly parameters = new Parameters();
  readonly #layers: Layer[];
  readonly #positionWeights: tf.Tensor | undefined;
  readonly #keyWeight: tf.Tensor;
  readonly #mlp: { query: tf.Tensor; bias: tf.Tensor; output: tf.Tensor } | undefined;

  /**
   * Square weights start as the identity, so the untrained network already compares the query with the egonet's mean
   * vector. A few hundred edges are too few to learn that from random weights.
   */
  constructor(
    private readonly width: number,
    private readonly settings: TaxoExpanSettings,
  ) {
    const random = new Random(settings.seed);
    const normal = (name: string, shape: number[], deviation: number): tf.Tensor =>
      this.parameters.add(name, shape, () => deviation * random.normal());
    const identities = (name: string, copies: number): tf.Tensor =>
      this.parameters.add(name, [copies * width, width], (index) =>
        Math.floor(index / width) % width === index % width ? 1 / copies : 0,
      );

    this.#layers = HEADS_BY_LAYER.map((heads, index) => ({
      heads,
      weight: identities(`layer${index}.weight`, 1),
      ...(settings.positionEmbeddings && {
        position: {
          table: normal(`layer${index}.position.table`, [POSITIONS, POSITION_WIDTH], 0.1),
          weight: normal(`layer${index}.position.weight`, [POSITION_WIDTH, width], 0.01),
        },
      }),
      ...(settings.propagation === "GAT" && {
        attention: {
          source: normal(`layer${index}.attention.source`, [width], 0.1),
          target: normal(`layer${index}.attention.target`, [width], 0.1),
        },
      }),
    }));
    if (settings.readout === "WEIGHTED_MEAN") this.#positionWeights = normal("readout", [POSITIONS, 1], 0);

    const readoutParts = settings.readout === "CONCATENATION" ? POSITIONS : 1;
    if (settings.matcher === "LOG_BILINEAR") {
      this.#keyWeight = identities("bilinear", readoutParts);
    } else {
      this.#keyWeight = normal("mlp.anchor", [readoutParts * width, MLP_WIDTH], 0.05);
      this.#mlp = {
        query: normal("mlp.query", [width, MLP_WIDTH], 0.05),
        bias: normal("mlp.bias", [MLP_WIDTH], 0),
        output: normal("mlp.output", [MLP_WIDTH, 1], 0.1),
      };
    }
  }

  /** The anchors' half of the matcher, which no query changes: aᵀW. */
  keys(egonets: readonly Egonet[], dropout: Dropout = (input) => input): tf.Tensor2D {
    const batch = batchEgonets(egonets);
    const [first, second] = this.#layers;
    const vectors = tf.tensor2d(stack(batch.vectors), [batch.vectors.length, this.width]); // [C, D]
    const projected = tf.gather(tf.matMul(dropout(vectors), first.weight), indices(batch.nodes.vector)); // [N, D]
    const hidden = tf.elu(this.#propagate(first, projected, batch));
    const output = this.#propagate(second, tf.matMul(dropout(hidden), second.weight), batch);
    return tf.matMul(this.#readOut(output, batch), this.#keyWeight);
  }

  /** ln f for every query and anchor: [Q, A]. */
  match(keys: tf.Tensor2D, queries: tf.Tensor2D): tf.Tensor2D {
    if (!this.#mlp) return tf.mul(tf.transpose(tf.matMul(keys, queries, false, true)), SCORE_SCALE);
    // A layer over a‖q is the sum of a layer over each, so no pair is ever concatenated.
    const fromQueries = tf.add(tf.matMul(queries, this.#mlp.query), this.#mlp.bias);
    const hidden = tf.add(tf.expandDims(fromQueries, 1), tf.expandDims(keys, 0)); // [Q, A, 64]
    const logits = tf.matMul(tf.leakyRelu(tf.reshape(hidden, [-1, MLP_WIDTH])), this.#mlp.output);
    const logSigmoid = tf.neg(tf.softplus(tf.mul(logits, -SCORE_SCALE))); // tf.logSigmoid's gradient throws
    return tf.reshape(logSigmoid, [queries.shape[0], keys.shape[0]]);
  }

  #propagate(layer: Layer, projected: tf.Tensor, batch: EgonetBatch): tf.Tensor {
    const nodeCount = batch.nodes.egonet.length;
    const source = indices(batch.edges.source);
    const target = indices(batch.edges.target);
    // W(x‖p) = Wx + Wp, so the position's share is computed three times rather than once a node.
    const positioned = layer.position && tf.matMul(layer.position.table, layer.position.weight);
    const nodes = positioned ? tf.add(projected, tf.gather(positioned, indices(batch.nodes.position))) : projected;
    const byHead = tf.reshape(nodes, [nodeCount, layer.heads, -1]);

    let weights: tf.Tensor; // [E, heads] or [E, 1]
    if (layer.attention) {
      const headOfColumn = tf.reshape(tf.tile(tf.eye(layer.heads), [1, this.width / layer.heads]), [-1, layer.heads]);
      const share = (vector: tf.Tensor, end: tf.Tensor): tf.Tensor =>
        tf.gather(tf.matMul(nodes, tf.mul(headOfColumn, tf.expandDims(vector, 1))), end);
      const logits = tf.add(share(layer.attention.source, source), share(layer.attention.target, target));
      const strengths = tf.exp(tf.clipByValue(tf.leakyRelu(logits, 0.2), -30, 30));
      weights = tf.div(strengths, tf.gather(tf.unsortedSegmentSum(strengths, target, nodeCount), target));
    } else {
      const inDegree = tf.unsortedSegmentSum(tf.ones([target.size, 1]), target, nodeCount);
      weights = tf.rsqrt(tf.mul(tf.gather(inDegree, source), tf.gather(inDegree, target)));
    }
    const messages = tf.mul(tf.gather(byHead, source), tf.expandDims(weights, 2)); // [E, heads, D / heads]
    return tf.unsortedSegmentSum(tf.reshape(messages, [-1, this.width]), target, nodeCount);
  }

  /** One vector for each egonet: [A, D], or [A, 3D] when concatenated. */
  #readOut(states: tf.Tensor, { nodes, egonetCount }: EgonetBatch): tf.Tensor {
    const apart = this.settings.readout === "CONCATENATION";
    const groupCount = apart ? POSITIONS * egonetCount : egonetCount;
    const groups = indices(
      nodes.egonet.map((egonet, node) => (apart ? POSITIONS * egonet + nodes.position[node] : egonet)),
    );
    const weights = this.#positionWeights
      ? tf.gather(tf.softplus(this.#positionWeights), indices(nodes.position))
      : tf.ones([groups.size, 1]);
    const shares = tf.div(weights, tf.gather(tf.unsortedSegmentSum(weights, groups, groupCount), groups));
    return tf.reshape(tf.unsortedSegmentSum(tf.mul(states, shares), groups, groupCount), [egonetCount, -1]);
  }
}
