// The files of a pretrained model.
import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { join } from "node:path";

export const CHECKPOINT_FILES = { config: "config.json", tokenizer: "tokenizer.json", weights: "model.safetensors" };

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
  const json = name === CHECKPOINT_FILES.weights ? start.subarray(HEADER_LENGTH_BYTES) : start;
  return /^\s*[{[]/.test(json.toString());
}

/** The files that every model needs, and that a folder lacks or has something else in place of. */
export function missingFiles(folder: string): string[] {
  return Object.values(CHECKPOINT_FILES).filter(
    (name) => !existsSync(join(folder, name)) || !startsLike(name, join(folder, name)),
  );
}
