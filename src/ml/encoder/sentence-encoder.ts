import { RecentlyUsed } from "../../common/recently-used.js";
import { fingerprintOf } from "../hub/fingerprint.js";
import type { CheckpointSource } from "../hub/hub.js";
import { type Pooling, poolingOf, POOLINGS } from "./pooling.js";
import { Transformer } from "./transformer.js";
import type { Precision } from "./transformer-graph.js";

const MAX_TOKENS = 128;

const ENCODERS_IN_MEMORY = 4;
const loaded = new RecentlyUsed<string, SentenceEncoder>(ENCODERS_IN_MEMORY);

/** Turns texts into vectors of length 1, as sentence-transformers does. Models use it through `openEncoder`. */
export class SentenceEncoder {
  private constructor(
    private readonly transformer: Transformer,
    readonly fingerprint: string,
  ) {}

  static load(model: string, source: CheckpointSource, precision: Precision = "fp32"): Promise<SentenceEncoder> {
    return loaded.obtain(`${precision} ${model}`, async () => {
      const transformer = await Transformer.load(model, source, { precision });
      return new SentenceEncoder(transformer, await fingerprintOf(model, transformer.folder));
    });
  }

  get width(): number {
    return this.transformer.width;
  }

  /** Refuses a model whose own way to pool is not supported. */
  ownPooling(): Pooling {
    return poolingOf(this.transformer.folder);
  }

  async encode(texts: readonly string[], pooling = this.ownPooling()): Promise<Float32Array[]> {
    return this.transformer.encode(await this.transformer.tokenizer.sequences(texts, MAX_TOKENS), POOLINGS[pooling]);
  }
}
