import { chunks, groupBy, range } from "../../common/collections.js";
import { messageOf, Refusal } from "../../common/refusal.js";
import { giveWay } from "../../processes/turns.js";
import { addInto, rowsOf } from "../vectors.js";
import { checkpointFolder } from "../hub/checkpoint.js";
import type { CheckpointSource } from "../hub/hub.js";
import { INPUT } from "./onnx-graph.js";
import { type OnnxSession, openSession } from "./onnx-session.js";
import { PretrainedWeights } from "./pretrained-weights.js";
import { attentionBias, RELATIVE_BIAS } from "./relative-positions.js";
import type { Weight } from "./safetensors.js";
import { type Sequence, Tokenizer } from "./tokenizer.js";
import { type Precision, transformerGraph } from "./transformer-graph.js";

const TOKENS_PER_RUN = 512;
export const WORD_EMBEDDINGS = "embeddings.word_embeddings.weight";
const TOKEN_TYPES = "embeddings.token_type_embeddings.weight";

export interface TransformerOptions {
  precision: Precision;
  /** After how many layers to take states. Several are joined end to end. Default: after the last. */
  depths?: (weights: PretrainedWeights) => number[];
}

/** A frozen, pretrained transformer. A sequence's states do not depend on what is encoded with it. */
export class Transformer {
  readonly width: number;
  readonly #positions: Float32Array[];
  readonly #tokenTypes: Float32Array[] | undefined;

  readonly #relativeBias: Weight | undefined;

  private constructor(
    readonly folder: string,
    readonly weights: PretrainedWeights,
    readonly tokenizer: Tokenizer,
    private readonly session: OnnxSession,
  ) {
    this.width = weights.architecture.width;
    const positions = rowsOf(weights.tensor("embeddings.position_embeddings.weight").data, this.width);
    this.#positions = positions.slice(weights.architecture.firstPosition);
    this.#relativeBias = weights.has(RELATIVE_BIAS) ? weights.tensor(RELATIVE_BIAS) : undefined;
    this.#tokenTypes = weights.has(TOKEN_TYPES) ? rowsOf(weights.tensor(TOKEN_TYPES).data, this.width) : undefined;
  }

  static async load(model: string, source: CheckpointSource, options: TransformerOptions): Promise<Transformer> {
    const folder = await checkpointFolder(model, source);
    try {
      const weights = new PretrainedWeights(folder);
      const depths = options.depths?.(weights) ?? [weights.architecture.depth];
      const session = await openSession(transformerGraph(weights, depths, options.precision));
      return new Transformer(folder, weights, new Tokenizer(folder), session);
    } catch (error) {
      throw damaged(folder, `cannot be loaded: ${messageOf(error)}`);
    }
  }

  /** Encodes the sequences, and keeps what `read` takes from the states of each: one vector a token. */
  async encode<T>(sequences: readonly Sequence[], read: (states: Float32Array[], index: number) => T): Promise<T[]> {
    const results = new Array<T>(sequences.length);
    // Sequences of one length run together, so there is no padding to compute or to mask.
    for (const [length, indices] of groupBy(range(sequences.length), (index) => sequences[index].ids.length)) {
      const bias = this.#relativeBias && { [RELATIVE_BIAS]: attentionBias(this.#relativeBias, length) };
      for (const batch of chunks(indices, Math.ceil(TOKENS_PER_RUN / length))) {
        await giveWay();
        const embeddings = new Float32Array(batch.length * length * this.width);
        rowsOf(embeddings, length * this.width).forEach((target, row) => this.#embed(sequences[batch[row]], target));
        const output = await this.session({
          [INPUT]: { data: embeddings, shape: [batch.length, length, this.width] },
          ...bias,
        });
        rowsOf(output, output.length / batch.length).forEach((states, row) => {
          // Attention and normalisation spread a NaN over all of a sequence.
          if (Number.isNaN(states.at(-1))) throw damaged(this.folder, "gives NaN");
          results[batch[row]] = read(rowsOf(states, states.length / length), batch[row]);
        });
      }
    }
    return results;
  }

  #embed({ ids, secondFrom = Infinity }: Sequence, target: Float32Array): void {
    // XLM-RoBERTa has one type for both texts.
    const secondType = this.#tokenTypes?.length === 1 ? 0 : 1;
    rowsOf(target, this.width).forEach((embedding, position) => {
      this.weights.readRow(WORD_EMBEDDINGS, ids[position], embedding);
      addInto(embedding, this.#positions[position]);
      if (this.#tokenTypes) addInto(embedding, this.#tokenTypes[position < secondFrom ? 0 : secondType]);
    });
  }
}

function damaged(folder: string, symptom: string): Refusal {
  const advice = "Replace its files, or delete them to download them again";
  return new Refusal("MODEL_UNAVAILABLE", `The pretrained model in ${folder} ${symptom}. ${advice}.`);
}
