import { createHash } from "node:crypto";
import { chunks } from "../../common/collections.js";
import type { Cloze, MaskedModel } from "../encoder/masked-model.js";
import { bufferOf, bytesOf, type TrainedModel } from "../trained-model.js";
import { normalise } from "../vectors.js";

const CLOZES_PER_STEP = 512;
/** Tokens read on each side of a mention. */
const REACH = 10;
/** 48 bits, which fit a number exactly. */
const KEY_BYTES = 6;
const MAX_INT8 = 127;

/** A hash of the text, by which its vector is kept. */
export function clozeKey({ before, after }: Cloze): number {
  return createHash("sha1").update(`${before}\0${after}`).digest().readUIntBE(0, KEY_BYTES);
}

/** The directions of mask vectors, a byte to a column. Each text is encoded once, in this index or an earlier one. */
export class MaskVectors {
  readonly #known = new Map<number, Int8Array>();

  constructor(
    readonly model: MaskedModel,
    parts?: TrainedModel["parts"],
  ) {
    if (!parts) return;
    const { buffer, byteOffset } = parts["masks/values"];
    const keys = new Float64Array(bufferOf(parts["masks/keys"]));
    keys.forEach((key, row) =>
      this.#known.set(key, new Int8Array(buffer, byteOffset + row * model.width, model.width)),
    );
  }

  /** Encodes those that are not known yet, and returns how many that was. */
  async learn(clozes: readonly Cloze[], onProgress?: (fraction: number) => Promise<void>): Promise<number> {
    const byKey = new Map(clozes.map((cloze) => [clozeKey(cloze), cloze]));
    const missing = [...byKey].filter(([key]) => !this.#known.has(key));
    let done = 0;
    for (const step of chunks(missing, CLOZES_PER_STEP)) {
      const texts = step.map(([, cloze]) => cloze);
      const vectors = await this.model.vectors(texts, REACH);
      step.forEach(([key], index) => this.#known.set(key, quantise(vectors[index])));
      done += step.length;
      await onProgress?.(done / missing.length);
    }
    return missing.length;
  }

  get(key: number): Float32Array {
    return normalise(new Float32Array(this.#known.get(key) as Int8Array));
  }

  toParts(wanted: Iterable<number>): TrainedModel["parts"] {
    const keys = Float64Array.from(new Set(wanted));
    const values = new Int8Array(keys.length * this.model.width);
    keys.forEach((key, row) => values.set(this.#known.get(key) as Int8Array, row * this.model.width));
    return { "masks/keys": bytesOf(keys), "masks/values": bytesOf(values) };
  }
}

function quantise(vector: Float32Array): Int8Array {
  const magnitude = vector.reduce((highest, value) => Math.max(highest, Math.abs(value)), 0);
  return new Int8Array(vector.map((value) => Math.round((MAX_INT8 * value) / magnitude)));
}
