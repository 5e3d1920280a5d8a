import { RecentlyUsed } from "../../common/recently-used.js";
import { Refusal } from "../../common/refusal.js";
import { rowsOf, stack, topIndices } from "../vectors.js";
import type { CheckpointSource } from "../hub/hub.js";
import { INPUT, OnnxGraph } from "./onnx-graph.js";
import { type OnnxSession, openSession } from "./onnx-session.js";
import type { PretrainedWeights } from "./pretrained-weights.js";
import { Transformer, WORD_EMBEDDINGS } from "./transformer.js";
import { multiplier } from "./transformer-graph.js";

/** The names of the vocabulary head's weights: in DistilBERT, and in BERT. */
const HEADS = [
  { dense: "vocab_transform", norm: "vocab_layer_norm", bias: "vocab_projector.bias" },
  {
    dense: "cls.predictions.transform.dense",
    norm: "cls.predictions.transform.LayerNorm",
    bias: "cls.predictions.bias",
  },
];

/** A text with a gap in it. */
export interface Cloze {
  before: string;
  after: string;
  /** How many tokens the gap hides. The first is the one that is read. */
  masks?: number;
}

const MODELS_IN_MEMORY = 2;
const loaded = new RecentlyUsed<string, MaskedModel>(MODELS_IN_MEMORY);

/** A frozen masked language model. */
export class MaskedModel {
  #head: Promise<OnnxSession> | undefined;

  private constructor(private readonly transformer: Transformer) {}

  static load(model: string, source: CheckpointSource): Promise<MaskedModel> {
    return loaded.obtain(model, async () => {
      const transformer = await Transformer.load(model, source, { precision: "int8" });
      if (HEADS.some(({ bias }) => transformer.weights.has(bias))) return new MaskedModel(transformer);
      throw new Refusal("MODEL_UNAVAILABLE", `${model} is not a masked language model: it has no vocabulary head.`);
    });
  }

  get width(): number {
    return this.transformer.width;
  }

  /** The last hidden vector at each gap, reading at most `reach` tokens on either side. */
  async vectors(clozes: readonly Cloze[], reach = 64): Promise<Float32Array[]> {
    const { tokenizer } = this.transformer;
    const { opening, closing } = await tokenizer.frame(1);
    const mask = tokenizer.maskId();
    const sides = await tokenizer.ids(clozes.flatMap(({ before, after }) => [before, after]));
    const sequences = clozes.map(({ masks = 1 }, index) => {
      const before = sides[2 * index].slice(-reach);
      const after = sides[2 * index + 1].slice(0, reach);
      return {
        ids: [...opening, ...before, ...new Array<number>(masks).fill(mask), ...after, ...closing],
        gap: opening.length + before.length,
      };
    });
    return this.transformer.encode(sequences, (states, index) => states[sequences[index].gap].slice());
  }

  /** The likeliest whole words for each gap, best first. The vocabulary head is applied at the gap only. */
  async guess(clozes: readonly Cloze[], count: number): Promise<{ word: string; probability: number }[][]> {
    if (clozes.length === 0) return [];
    const head = await (this.#head ??= openSession(headGraph(this.transformer.weights)));
    const probabilities = await head({
      [INPUT]: { data: stack(await this.vectors(clozes)), shape: [clozes.length, this.width] },
    });
    return rowsOf(probabilities, probabilities.length / clozes.length).map((row) =>
      topIndices(row, count)
        .map((id) => ({ word: this.transformer.tokenizer.tokenOf(id), probability: row[id] }))
        .filter(({ word }) => /^\p{L}+$/u.test(word)),
    );
  }

  /** The same, without the probabilities. */
  async fill(clozes: readonly Cloze[], count: number): Promise<string[][]> {
    return (await this.guess(clozes, count)).map((guesses) => guesses.map(({ word }) => word));
  }
}

/** From hidden vectors [gaps, width] to probabilities [gaps, vocabulary]. The output weights are the input embeddings. */
function headGraph(weights: PretrainedWeights): Uint8Array {
  const names = HEADS.find(({ bias }) => weights.has(bias)) ?? HEADS[0];
  const dense = weights.affine(names.dense);
  const norm = weights.affine(names.norm);
  const graph = new OnnxGraph();
  const projected = multiplier(graph, INPUT, "fp32")(dense.weight);
  const hidden = graph.op(
    "LayerNormalization",
    [
      graph.fused("BiasGelu", [projected, graph.constant(dense.bias.data)]),
      graph.constant(norm.weight.data),
      graph.constant(norm.bias.data),
    ],
    { epsilon: { float: weights.architecture.epsilon } },
  );
  const logits = multiplier(graph, hidden, "int8")(weights.tensor(WORD_EMBEDDINGS));
  const biased = graph.op("Add", [logits, graph.constant(weights.tensor(names.bias).data)]);
  return graph.serialise(graph.op("Softmax", [biased], { axis: { int: -1 } }));
}
