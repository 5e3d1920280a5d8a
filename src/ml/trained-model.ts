// What every kind of training reports and produces.

/** Measurements by name, such as `hit1`. */
export type Figures = Record<string, number>;

export interface TrainingProgress {
  stage: "mining" | "reading" | "encoding" | "training" | "calibrating";
  /** From 0 to 1, over the whole training. */
  progress: number;
  /** Set when an epoch has just ended. */
  epoch?: { epoch: number; loss: number; validation: Figures };
}

export interface TrainingCalls {
  report(progress: TrainingProgress): Promise<void>;
}

/** What approving all first suggestions above a confidence would give. */
export type PrecisionAt = {
  threshold: number;
  precision: number;
  coverage: number;
};

/** The format that each kind is written in. It rises when the layout of the settings or parts changes. */
export const FORMAT_VERSIONS = { PARENT_RANKER: 3, CONCEPT_EXTRACTOR: 2, SET_EXPANDER: 3, CLASSIFIER: 3, TAGGER: 1 };

/** Every format from these on must load. A model in an older one is outdated: it is not read, but trained again. */
export const OLDEST_READABLE_FORMATS: typeof FORMAT_VERSIONS = {
  PARENT_RANKER: FORMAT_VERSIONS.PARENT_RANKER,
  CONCEPT_EXTRACTOR: 1,
  SET_EXPANDER: 1,
  CLASSIFIER: 1,
  TAGGER: 1,
};

export interface Manifest<Settings> {
  formatVersion: number;
  /** The pretrained model that it is built on. */
  encoder: string;
  backend: string;
  settings: Settings;
  validation: Figures;
  thresholds?: PrecisionAt[];
  index?: Figures;
  featureImportances?: { feature: string; importance: number }[];
}

export interface TrainedModel<Settings = unknown> {
  manifest: Manifest<Settings>;
  /** The model's data, as named runs of bytes. Numbers are little-endian. */
  parts: Record<string, Uint8Array>;
}

export function bytesOf(array: ArrayBufferView): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

/** A copy that starts its own buffer, as arrays of wider numbers need. */
export function bufferOf(part: Uint8Array): ArrayBuffer {
  return new Uint8Array(part).buffer;
}

export function jsonPart(value: unknown): Uint8Array {
  return Buffer.from(JSON.stringify(value));
}

export function readJsonPart(part: Uint8Array): unknown {
  return JSON.parse(new TextDecoder().decode(part));
}

/** No number in a vector of length 1 is beyond 1, so 16 bits hold it well. */
const INT16_SCALE = 32767;

/** Vectors of length 1, end to end, as 16-bit integers. */
export function unitVectorsPart(vectors: Float32Array): Uint8Array {
  const scaled = new Int16Array(vectors.length);
  for (let index = 0; index < vectors.length; index++) scaled[index] = Math.round(vectors[index] * INT16_SCALE);
  return bytesOf(scaled);
}

export function readUnitVectorsPart(part: Uint8Array): Float32Array {
  const vectors = new Float32Array(new Int16Array(bufferOf(part)));
  for (let index = 0; index < vectors.length; index++) vectors[index] /= INT16_SCALE;
  return vectors;
}

export function weightParts(prefix: string, weights: Record<string, ArrayBufferView>): TrainedModel["parts"] {
  return Object.fromEntries(Object.entries(weights).map(([name, values]) => [`${prefix}/${name}`, bytesOf(values)]));
}

export function readWeightParts(prefix: string, parts: TrainedModel["parts"]): Record<string, Float32Array> {
  return Object.fromEntries(
    Object.entries(parts)
      .filter(([name]) => name.startsWith(`${prefix}/`))
      .map(([name, part]) => [name.slice(prefix.length + 1), new Float32Array(bufferOf(part))]),
  );
}
