import { unique } from "../../common/collections.js";
import {
  bufferOf,
  bytesOf,
  INT16_SCALE,
  jsonPart,
  readJsonPart,
  readUnitVectorsPart,
  type TrainedModel,
} from "../trained-model.js";
import { addInto, meanOf, normalise, rowsOf } from "../vectors.js";
import type { Pooling } from "./pooling.js";
import type { SentenceEncoder } from "./sentence-encoder.js";

/** Sentence vectors that are computed once, and stored with a model so that serving starts without encoding. */
export class TextVectors {
  readonly #known = new Map<string, Float32Array>();
  readonly #pooling: Pooling;
  #centre: Float32Array | undefined;

  constructor(
    readonly encoder: SentenceEncoder,
    parts?: TrainedModel["parts"],
    /** `name` is what its parts are called. Centred vectors lose what the first texts given have in common. */
    private readonly options = { name: "vectors", centred: false },
  ) {
    const { name, centred } = options;
    this.#pooling = parts ? storedPooling(parts, name) : encoder.ownPooling();
    if (!parts) return;
    if (centred) this.#centre = new Float32Array(bufferOf(parts[`${name}/centre`]));
    const rows = rowsOf(readUnitVectorsPart(parts[`${name}/values`]), encoder.width);
    const texts = readJsonPart(parts[`${name}/texts`]) as string[];
    texts.forEach((text, row) => this.#known.set(text, rows[row]));
  }

  /** The texts' vectors, which are kept. */
  async remember(texts: readonly string[], onProgress?: (fraction: number) => Promise<void>): Promise<Float32Array[]> {
    return this.#lookUp(texts, this.#known, onProgress);
  }

  /** The texts' vectors, which are not kept: queries would fill the memory. */
  async once(texts: readonly string[], onProgress?: (fraction: number) => Promise<void>): Promise<Float32Array[]> {
    return this.#lookUp(texts, new Map(), onProgress);
  }

  toParts(): TrainedModel["parts"] {
    const { width } = this.encoder;
    const values = new Int16Array(this.#known.size * width);
    [...this.#known.values()].forEach((vector, row) =>
      values.set(
        vector.map((value) => Math.round(value * INT16_SCALE)),
        row * width,
      ),
    );
    const { name } = this.options;
    return {
      [`${name}/texts`]: jsonPart([...this.#known.keys()]),
      [`${name}/values`]: bytesOf(values),
      [`${name}/pooling`]: jsonPart(this.#pooling),
      ...(this.#centre && { [`${name}/centre`]: bytesOf(this.#centre) }),
    };
  }

  async #lookUp(
    texts: readonly string[],
    store: Map<string, Float32Array>,
    onProgress?: (fraction: number) => Promise<void>,
  ): Promise<Float32Array[]> {
    const missing = unique(texts.filter((text) => !this.#known.has(text)));
    const vectors = await this.encoder.encode(missing, this.#pooling);
    await onProgress?.(1);
    vectors.forEach((vector, index) => {
      if (this.options.centred) {
        this.#centre ??= meanOf(vectors);
        normalise(addInto(vector, this.#centre, -1));
      }
      store.set(missing[index], vector);
    });
    return texts.map((text) => (this.#known.get(text) ?? store.get(text)) as Float32Array);
  }
}

/** New vectors must be made as the stored ones were. Those that do not say how were pooled by the mean. */
function storedPooling(parts: TrainedModel["parts"], name: string): Pooling {
  return `${name}/pooling` in parts ? (readJsonPart(parts[`${name}/pooling`]) as Pooling) : "mean";
}
