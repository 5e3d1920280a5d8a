// Finds a pretrained model on disk, or has it downloaded.
import { existsSync, readFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { messageOf, Refusal } from "../../common/refusal.js";
import type { CheckpointSource, Hub } from "./hub.js";
import { missingFiles, neededFiles } from "./model-files.js";
import { pinOf } from "./pins.js";

/** The folder with a model's files. `model` is that folder's absolute path, or a name on the hub. */
export async function checkpointFolder(model: string, source: CheckpointSource): Promise<string> {
  if (isAbsolute(model)) return checkedFolder(model);
  const { hub } = source;
  const cached = cachedFolders(model, hub).find((folder) => missingFiles(folder).length === 0);
  if (cached) return cached;

  const folder = join(hub.cache, model);
  const byHand = `put the model's ${missingFiles(folder).join(", ")} in ${folder}`;
  if (hub.offline) {
    throw new Refusal(
      "MODEL_UNAVAILABLE",
      `The pretrained model ${model} is not on this machine, and HF_HUB_OFFLINE is set. Unset it, or ${byHand}.`,
    );
  }
  // Loaded only now, since most processes never download.
  const { downloadModel } = await import("./download.js");
  try {
    await downloadModel(model, folder, source);
  } catch (error) {
    throw new Refusal(
      "MODEL_UNAVAILABLE",
      `The pretrained model ${model} could not be downloaded from ${hub.url} (${rootCauseOf(error)}). ` +
        `Allow access to that address, set HTTPS_PROXY to a proxy or HF_ENDPOINT to a mirror, or ${byHand}.`,
    );
  }
  return folder;
}

function checkedFolder(folder: string): string {
  const missing = neededFiles(folder).filter((file) => !existsSync(join(folder, file)));
  if (missing.length === 0) return folder;
  throw new Refusal("MODEL_UNAVAILABLE", `The model folder ${folder} lacks ${missing.join(", ")}.`);
}

function cachedFolders(model: string, { cache, sharedCache }: Hub): string[] {
  return [join(cache, model), ...(sharedCache ? [snapshotIn(sharedCache, model)] : [])];
}

/** Hugging Face's cache has a folder for each commit, and a file for each branch or tag that names its commit. */
function snapshotIn(sharedCache: string, model: string): string {
  const { name, revision } = pinOf(model);
  const repository = join(sharedCache, `models--${name.replaceAll("/", "--")}`);
  const reference = join(repository, "refs", revision);
  return join(repository, "snapshots", existsSync(reference) ? readFileSync(reference, "utf8").trim() : revision);
}

/** `fetch` says only "fetch failed", and keeps the reason in its error's cause. */
function rootCauseOf(error: unknown): string {
  return (error instanceof Error && error.cause ? rootCauseOf(error.cause) : "") || messageOf(error);
}
