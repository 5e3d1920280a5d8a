import type { CheckpointSource } from "../hub/hub.js";

/** A cache of vectors as bytes. It may forget any of them. */
export interface VectorStore {
  /** In the order of the texts, with null for each that it lacks. `keep` says that they will be wanted again. */
  read(encoderKey: string, texts: readonly string[], keep: boolean): Promise<(Uint8Array | null)[]>;
  write(encoderKey: string, texts: readonly string[], vectors: readonly Uint8Array[]): Promise<void>;
}

export interface EncoderContext extends CheckpointSource {
  vectorStore?: VectorStore;
}

export const NO_STORE: VectorStore = {
  read: (_, texts) => Promise.resolve(texts.map(() => null)),
  write: () => Promise.resolve(),
};
