import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { CHECKPOINT_FILES } from "../hub/model-files.js";
import { Safetensors, type Weight } from "./safetensors.js";

/** A dense layer, whose weight is [outputs, inputs], or a layer norm. */
export interface Affine {
  weight: Weight;
  bias: Weight;
}

const BERT_LAYER = {
  query: "attention.self.query",
  key: "attention.self.key",
  value: "attention.self.value",
  attentionOutput: "attention.output.dense",
  attentionNorm: "attention.output.LayerNorm",
  expand: "intermediate.dense",
  contract: "output.dense",
  outputNorm: "output.LayerNorm",
};

export type LayerPart = keyof typeof BERT_LAYER;
export type LayerWeights = Record<LayerPart, Affine>;

const DISTILBERT_LAYER: Record<LayerPart, string> = {
  query: "attention.q_lin",
  key: "attention.k_lin",
  value: "attention.v_lin",
  attentionOutput: "attention.out_lin",
  attentionNorm: "sa_layer_norm",
  expand: "ffn.lin1",
  contract: "ffn.lin2",
  outputNorm: "output_layer_norm",
};

const MPNET_LAYER: Record<LayerPart, string> = {
  ...BERT_LAYER,
  query: "attention.attn.q",
  key: "attention.attn.k",
  value: "attention.attn.v",
  attentionOutput: "attention.attn.o",
  attentionNorm: "attention.LayerNorm",
};

const Architecture = z.discriminatedUnion("model_type", [
  z
    .object({
      model_type: z.enum(["bert", "mpnet", "xlm-roberta"]),
      hidden_size: z.int(),
      num_hidden_layers: z.int(),
      num_attention_heads: z.int(),
      layer_norm_eps: z.number().default(1e-12),
    })
    .transform((config) => ({
      width: config.hidden_size,
      depth: config.num_hidden_layers,
      heads: config.num_attention_heads,
      epsilon: config.layer_norm_eps,
      layerPrefix: "encoder.layer",
      layerParts: config.model_type === "mpnet" ? MPNET_LAYER : BERT_LAYER,
      // The others count positions from just after their padding token.
      firstPosition: config.model_type === "bert" ? 0 : 2,
    })),
  z
    .object({ model_type: z.literal("distilbert"), dim: z.int(), n_layers: z.int(), n_heads: z.int() })
    .transform((config) => ({
      width: config.dim,
      depth: config.n_layers,
      heads: config.n_heads,
      epsilon: 1e-12,
      layerPrefix: "transformer.layer",
      layerParts: DISTILBERT_LAYER,
      firstPosition: 0,
    })),
]);

const Labels = z.object({ id2label: z.record(z.string(), z.string()) });

/** The weights of a BERT-like checkpoint, under one set of names. */
export class PretrainedWeights {
  readonly architecture: z.infer<typeof Architecture>;
  /** What each output of its classifier stands for, if it has one. */
  readonly labels: string[];
  readonly #file: Safetensors;
  readonly #storedNames: Map<string, string>;

  constructor(folder: string) {
    const json: unknown = JSON.parse(readFileSync(join(folder, CHECKPOINT_FILES.config), "utf8"));
    const config = Architecture.safeParse(json);
    if (!config.success) throw new Error("only BERT, DistilBERT, MPNet and XLM-RoBERTa models are supported");
    this.architecture = config.data;
    this.labels = Object.values(Labels.safeParse(json).data?.id2label ?? {});
    this.#file = new Safetensors(join(folder, CHECKPOINT_FILES.weights));
    this.#storedNames = new Map(this.#file.names.map((name) => [plainName(name), name]));
  }

  has(name: string): boolean {
    return this.#storedNames.has(name);
  }

  tensor(name: string): Weight {
    return this.#file.tensor(this.#storedName(name));
  }

  readRow(name: string, row: number, target: Float32Array): void {
    this.#file.readRow(this.#storedName(name), row, target);
  }

  affine(name: string): Affine {
    return { weight: this.tensor(`${name}.weight`), bias: this.tensor(`${name}.bias`) };
  }

  layer(index: number): LayerWeights {
    const { layerPrefix, layerParts } = this.architecture;
    return Object.fromEntries(
      Object.entries(layerParts).map(([part, name]) => [part, this.affine(`${layerPrefix}.${index}.${name}`)]),
    ) as LayerWeights;
  }

  #storedName(name: string): string {
    const stored = this.#storedNames.get(name);
    if (!stored) throw new Error(`its weights lack ${name}`);
    return stored;
  }
}

/** Checkpoints with a task head prefix the encoder's names, and older ones call a layer norm's weights gamma and beta. */
function plainName(name: string): string {
  return name
    .replace(/^(bert|distilbert|mpnet|roberta)\./, "")
    .replace(/\.gamma$/, ".weight")
    .replace(/\.beta$/, ".bias");
}
