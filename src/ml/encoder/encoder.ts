// Every model gets its sentence vectors here, so that a text is encoded once.
import { chunks, unique } from "../../common/collections.js";
import { readUnitVectorsPart, unitVectorsPart } from "../trained-model.js";
import type { Pooling } from "./pooling.js";
import { SentenceEncoder } from "./sentence-encoder.js";
import type { Precision } from "./transformer-graph.js";
import { type EncoderContext, NO_STORE } from "./vector-store.js";

/** How many texts are read, or encoded and written, at a time. */
const TEXTS_PER_STEP = 1024;

export interface EncodeOptions {
  /** Stores the vectors. It is for a graph's own texts: a query's are needed once. */
  keep?: boolean;
  onProgress?: (fraction: number) => Promise<void>;
}

export interface Encoder {
  readonly width: number;
  /** A vector of length 1 for each text. Equal texts share one, so it must not be changed. */
  encode(texts: readonly string[], options?: EncodeOptions): Promise<Float32Array[]>;
}

/** `model` is a name on the hub or a folder. It pools in its own way unless `pooling` is given. */
export async function openEncoder(
  model: string,
  context: EncoderContext,
  precision: Precision = "fp32",
  pooling?: Pooling,
): Promise<Encoder> {
  const network = await SentenceEncoder.load(model, context, precision);
  const pooledBy = pooling ?? network.ownPooling();
  const key = `${network.fingerprint} ${precision} ${pooledBy}`;
  const store = context.vectorStore ?? NO_STORE;
  return {
    width: network.width,
    async encode(texts, { keep = false, onProgress } = {}) {
      const vectors = new Map<string, Float32Array>();
      const take = (some: string[], packed: (Uint8Array | null)[]): void =>
        packed.forEach((bytes, index) => bytes && vectors.set(some[index], readUnitVectorsPart(bytes)));

      const wanted = unique(texts);
      for (const some of chunks(wanted, TEXTS_PER_STEP)) take(some, await store.read(key, some, keep));
      const missing = wanted.filter((text) => !vectors.has(text));
      let encodedCount = 0;
      for (const some of chunks(missing, TEXTS_PER_STEP)) {
        // A fresh vector is packed and unpacked too, so that no answer depends on what the store holds.
        const packed = (await network.encode(some, pooledBy)).map(unitVectorsPart);
        if (keep) await store.write(key, some, packed);
        take(some, packed);
        encodedCount += some.length;
        await onProgress?.(encodedCount / missing.length);
      }
      return texts.map((text) => vectors.get(text) as Float32Array);
    },
  };
}

/** Also holds in memory what is kept. It is for a serving model that asks for the same texts again and again. */
export function remembering(encoder: Encoder): Encoder {
  const kept = new Map<string, Float32Array>();
  return {
    width: encoder.width,
    async encode(texts, options) {
      const missing = texts.filter((text) => !kept.has(text));
      const fresh = options?.keep ? kept : new Map<string, Float32Array>();
      (await encoder.encode(missing, options)).forEach((vector, index) => fresh.set(missing[index], vector));
      return texts.map((text) => (kept.get(text) ?? fresh.get(text)) as Float32Array);
    },
  };
}
