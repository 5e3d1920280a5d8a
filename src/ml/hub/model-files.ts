// The files of a pretrained model.
import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { join } from "node:path";

export const CHECKPOINT_FILES = { config: "config.json", tokenizer: "tokenizer.json", weights: "model.safetensors" };

/** An older BERT has these in place of its tokenizer's file. */
export const VOCABULARY_FILES = { settings: "tokenizer_config.json", vocabulary: "vocab.txt" };

/** Only a model made with sentence-transformers has these. */
export const POOLING_FILES = { modules: "modules.json", pooling: "1_Pooling/config.json" };

/** A safetensors file starts with the length of its JSON header. */
const HEADER_LENGTH_BYTES = 8;

/** Whether the file at `path` starts as `name` must. An error page that stands in its place does not. */
export function startsLike(name: string, path: string): boolean {
  const start = Buffer.alloc(64);
  const descriptor = openSync(path, "r");
  try {
    readSync(descriptor, start);
  } finally {
    closeSync(descriptor);
  }
  if (name === VOCABULARY_FILES.vocabulary) return start.toString().startsWith("[PAD]");
  const json = name === CHECKPOINT_FILES.weights ? start.subarray(HEADER_LENGTH_BYTES) : start;
  return /^\s*[{[]/.test(json.toString());
}

/** Whether the folder's tokenizer has to be built from its vocabulary. */
export function hasOnlyVocabulary(folder: string): boolean {
  const has = (name: string): boolean => existsSync(join(folder, name));
  return !has(CHECKPOINT_FILES.tokenizer) && Object.values(VOCABULARY_FILES).every(has);
}

/** The files that the model in a folder is loaded from. */
export function neededFiles(folder: string): string[] {
  const { config, tokenizer, weights } = CHECKPOINT_FILES;
  return [config, ...(hasOnlyVocabulary(folder) ? Object.values(VOCABULARY_FILES) : [tokenizer]), weights];
}

/** The needed files that a folder lacks, or has something else in place of. */
export function missingFiles(folder: string): string[] {
  return neededFiles(folder).filter((name) => !existsSync(join(folder, name)) || !startsLike(name, join(folder, name)));
}
