import { unique } from "../../common/collections.js";
import { bufferOf, bytesOf, jsonPart, readJsonPart, type TrainedModel } from "../trained-model.js";
import { rowsOf, stack } from "../vectors.js";
import type { SentenceEncoder } from "./sentence-encoder.js";

const INT16_SCALE = 32767;

/** Sentence vectors that are computed once, and stored with a model so that serving starts without encoding. */
export class TextVectors {
  readonly #known = new Map<string, Float32Array>();

  constructor(
    readonly encoder: SentenceEncoder,
    parts?: TrainedModel["parts"],
  ) {
    if (!parts) return;
    const stored = new Int16Array(bufferOf(parts["vectors/values"]));
    const rows = rowsOf(
      new Float32Array(stored).map((value) => value / INT16_SCALE),
      encoder.width,
    );
    (readJsonPart(parts["vectors/texts"]) as string[]).forEach((text, row) => this.#known.set(text, rows[row]));
  }

  /** The texts' vectors, which are kept. */
  async remember(texts: readonly string[], onProgress?: (fraction: number) => Promise<void>): Promise<Float32Array[]> {
    return this.#lookUp(texts, this.#known, onProgress);
  }

  /** The texts' vectors, which are not kept: queries would fill the memory. */
  async once(texts: readonly string[]): Promise<Float32Array[]> {
    return this.#lookUp(texts, new Map());
  }

  toParts(): TrainedModel["parts"] {
    const values = stack([...this.#known.values()]).map((value) => Math.round(value * INT16_SCALE));
    return { "vectors/texts": jsonPart([...this.#known.keys()]), "vectors/values": bytesOf(new Int16Array(values)) };
  }

  async #lookUp(
    texts: readonly string[],
    store: Map<string, Float32Array>,
    onProgress?: (fraction: number) => Promise<void>,
  ): Promise<Float32Array[]> {
    const missing = unique(texts.filter((text) => !this.#known.has(text)));
    (await this.encoder.encode(missing, onProgress)).forEach((vector, index) => store.set(missing[index], vector));
    return texts.map((text) => (this.#known.get(text) ?? store.get(text)) as Float32Array);
  }
}
