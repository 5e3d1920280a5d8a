import { chunks } from "../../common/collections.js";
import { RecentlyUsed } from "../../common/recently-used.js";
import type { CheckpointSource } from "../hub/hub.js";
import { type Pooling, poolingOf, POOLINGS } from "./pooling.js";
import { Transformer } from "./transformer.js";
import type { Precision } from "./transformer-graph.js";

const MAX_TOKENS = 128;
const TEXTS_PER_STEP = 1024;

const ENCODERS_IN_MEMORY = 4;
const loaded = new RecentlyUsed<string, SentenceEncoder>(ENCODERS_IN_MEMORY);

/** Turns texts into vectors of length 1, as sentence-transformers does. */
export class SentenceEncoder {
  private constructor(private readonly transformer: Transformer) {}

  static load(model: string, source: CheckpointSource, precision: Precision = "fp32"): Promise<SentenceEncoder> {
    return loaded.obtain(
      `${precision} ${model}`,
      async () => new SentenceEncoder(await Transformer.load(model, source, { precision })),
    );
  }

  get width(): number {
    return this.transformer.width;
  }

  /** Refuses a model whose own way to pool is not supported. */
  ownPooling(): Pooling {
    return poolingOf(this.transformer.folder);
  }

  async encode(
    texts: readonly string[],
    onProgress?: (fraction: number) => Promise<void>,
    pooling = this.ownPooling(),
  ): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    for (const step of chunks(texts, TEXTS_PER_STEP)) {
      const sequences = await this.transformer.tokenizer.sequences(step, MAX_TOKENS);
      vectors.push(...(await this.transformer.encode(sequences, POOLINGS[pooling])));
      await onProgress?.(vectors.length / texts.length);
    }
    return vectors;
  }
}
