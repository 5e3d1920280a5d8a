// A BERT encoder as an ONNX graph. It is built from the weights, because most checkpoints have no ONNX export, and
// those that do lack the hidden states needed here.
import { INPUT, OnnxGraph } from "./onnx-graph.js";
import type { Affine, PretrainedWeights } from "./pretrained-weights.js";
import { RELATIVE_BIAS } from "./relative-positions.js";
import type { Weight } from "./safetensors.js";

export type Precision = "fp32" | "int8";

/** From summed embeddings [batch, tokens, width] to the hidden states at each of `depths`, side by side. */
export function transformerGraph(weights: PretrainedWeights, depths: number[], precision: Precision): Uint8Array {
  const graph = new OnnxGraph();
  const { heads } = weights.architecture;
  const epsilon = { float: weights.architecture.epsilon };
  const vector = ({ data }: Weight): string => graph.constant(data);
  const addAndNormalise = (update: string, dense: Affine, residual: string, norm: Affine): string =>
    graph.fused(
      "SkipLayerNormalization",
      [
        multiplier(graph, update, precision)(dense.weight),
        residual,
        ...[norm.weight, norm.bias, dense.bias].map(vector),
      ],
      { epsilon },
    );

  // In ONNX, an empty name leaves an optional input out.
  const noMask = "";
  const relativeBias = weights.has(RELATIVE_BIAS) ? graph.input(RELATIVE_BIAS) : "";
  const embeddingNorm = weights.affine("embeddings.LayerNorm");
  let hidden = graph.op("LayerNormalization", [INPUT, vector(embeddingNorm.weight), vector(embeddingNorm.bias)], {
    epsilon,
  });
  const states = [hidden];
  for (let index = 0; index < Math.max(...depths); index++) {
    const layer = weights.layer(index);
    const projections = [layer.query, layer.key, layer.value];
    const project = multiplier(graph, hidden, precision);
    const biases = graph.constant(Float32Array.from(projections.flatMap(({ bias }) => [...bias.data])));
    const attended = graph.fused(
      "MultiHeadAttention",
      [...projections.map(({ weight }) => project(weight)), biases, noMask, relativeBias],
      {
        num_heads: { int: heads },
      },
    );
    hidden = addAndNormalise(attended, layer.attentionOutput, hidden, layer.attentionNorm);
    const expanded = multiplier(graph, hidden, precision)(layer.expand.weight);
    const activated = graph.fused("BiasGelu", [expanded, vector(layer.expand.bias)]);
    hidden = addAndNormalise(activated, layer.contract, hidden, layer.outputNorm);
    states.push(hidden);
  }
  return graph.serialise(
    graph.op(
      "Concat",
      depths.map((depth) => states[depth]),
      { axis: { int: -1 } },
    ),
  );
}

/**
 * Returns a function that multiplies `input` by a weight [outputs, inputs].
 *
 * In int8, each token has its own scale. The runtime's dynamic quantisation has one for the whole batch, which is less
 * accurate and makes a text's vector depend on the texts beside it.
 */
export function multiplier(graph: OnnxGraph, input: string, precision: Precision): (weight: Weight) => string {
  if (precision === "fp32") {
    return ({ data, shape }) => graph.op("MatMul", [input, graph.op("Transpose", [graph.constant(data, shape)])]);
  }
  const lastAxis = { axes: { ints: [-1] } };
  const lowest = graph.op("Neg", [graph.op("ReduceMin", [input], lastAxis)]);
  const magnitude = graph.op("Max", [graph.op("ReduceMax", [input], lastAxis), lowest]);
  // Divided by its magnitude, a token lies between -1 and 1. That maps to the bytes from 1 to 255, with 128 for zero.
  const step = graph.constant(Float32Array.of(1 / 127), []);
  const zero = graph.constant(Uint8Array.of(128), []);
  const quantised = graph.op("QuantizeLinear", [graph.op("Div", [input, magnitude]), step, zero]);
  return (weight) => {
    const { values, scales } = quantiseTransposed(weight);
    const matrix = graph.constant(values, weight.shape.toReversed());
    const product = graph.fused("MatMulIntegerToFloat", [quantised, matrix, step, graph.constant(scales), zero]);
    return graph.op("Mul", [product, magnitude]);
  };
}

// Seven bits: on processors without VNNI, sums of products of eight-bit weights overflow.
const WEIGHT_LEVELS = 63;

function quantiseTransposed({ data, shape: [outputs, inputs] }: Weight): { values: Int8Array; scales: Float32Array } {
  const values = new Int8Array(data.length);
  const scales = new Float32Array(outputs);
  for (let output = 0; output < outputs; output++) {
    const row = data.subarray(output * inputs, (output + 1) * inputs);
    let magnitude = 0;
    for (let input = 0; input < inputs; input++) magnitude = Math.max(magnitude, Math.abs(row[input]));
    const scale = magnitude / WEIGHT_LEVELS || 1;
    scales[output] = scale;
    for (let input = 0; input < inputs; input++) values[input * outputs + output] = Math.round(row[input] / scale);
  }
  return { values, scales };
}
