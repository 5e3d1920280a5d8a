import { createWriteStream, existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { isAbsolute, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { messageOf, Refusal } from "../../common/refusal.js";

export const CHECKPOINT_FILES = { config: "config.json", tokenizer: "tokenizer.json", weights: "model.safetensors" };

export interface Hub {
  url: string;
  token?: string;
  /** Holds one folder for each model, under the model's name. */
  cache: string;
}

export interface Download {
  model: string;
  file: string;
  fraction: number;
}

export interface CheckpointSource {
  hub: Hub;
  onDownload?: (download: Download) => void;
}

/** The folder with a model's files. `model` is that folder's absolute path, or a name on the hub. */
export async function checkpointFolder(model: string, source: CheckpointSource): Promise<string> {
  const folder = isAbsolute(model) ? model : join(source.hub.cache, model);
  const missing = Object.values(CHECKPOINT_FILES).filter((file) => !existsSync(join(folder, file)));
  if (isAbsolute(model) && missing.length > 0) {
    throw new Refusal("MODEL_UNAVAILABLE", `The model folder ${folder} lacks ${missing.join(", ")}.`);
  }
  try {
    for (const file of missing) await download(model, file, folder, source);
  } catch (error) {
    throw new Refusal(
      "MODEL_UNAVAILABLE",
      `The pretrained model ${model} could not be downloaded from ${source.hub.url} (${messageOf(error)}). ` +
        `Allow access to that address, set HF_ENDPOINT to a mirror, or put the model's ${missing.join(", ")} in ${folder}.`,
    );
  }
  return folder;
}

async function download(model: string, file: string, folder: string, source: CheckpointSource): Promise<void> {
  const { url, token } = source.hub;
  const response = await fetch(`${url}/${model}/resolve/main/${file}`, {
    headers: token ? { authorization: `Bearer ${token}` } : {},
  });
  if (!response.ok || !response.body) throw new Error(`${file}: HTTP ${response.status}`);
  const size = Number(response.headers.get("content-length") ?? Infinity);

  async function* reportProgress(body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    let received = 0;
    let reported = -1;
    for await (const chunk of body) {
      received += chunk.length;
      const percent = Math.min(100, Math.floor((100 * received) / size));
      if (percent > reported && file === CHECKPOINT_FILES.weights) {
        reported = percent;
        source.onDownload?.({ model, file, fraction: percent / 100 });
      }
      yield chunk;
    }
  }

  // Renamed once whole, so a file in the cache is never partial, even when two processes fetch it at once.
  const partial = join(folder, `${file}.${process.pid}.partial`);
  await mkdir(folder, { recursive: true });
  try {
    await pipeline(response.body, reportProgress, createWriteStream(partial));
    await rename(partial, join(folder, file));
  } finally {
    await rm(partial, { force: true });
  }
}
