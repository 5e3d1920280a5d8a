// Downloads a model's files, all of one commit. The library's own cache is not used, because it gives a partial file
// the same name in every process, and needs routes that many mirrors lack.
import { createHash, randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, readdir, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import {
  downloadFile,
  fileDownloadInfo,
  type FileDownloadInfoOutput,
  HubApiError,
  InvalidApiResponseFormatError,
} from "@huggingface/hub";
import { connectTo } from "./connection.js";
import type { CheckpointSource } from "./hub.js";
import { CHECKPOINT_FILES, missingFiles, POOLING_FILES, startsLike, VOCABULARY_FILES } from "./model-files.js";
import { type Pin, pinOf } from "./pins.js";

const PARTIAL = ".partial";
const ABANDONED_AFTER_MS = 3_600_000;

interface Remote extends Pin {
  hubUrl: string;
  fetch: typeof fetch;
}

export async function downloadModel(
  model: string,
  folder: string,
  { hub, onDownload }: CheckpointSource,
): Promise<void> {
  const connection = connectTo(hub);
  try {
    const pinned = { ...pinOf(model), hubUrl: hub.url, fetch: connection.fetch };
    const remote = { ...pinned, revision: await servedRevision(pinned) };
    await mkdir(folder, { recursive: true });
    await removeAbandoned(folder);
    // The pooling files come first, so that a folder with its weights is whole. The default models all pool by the mean.
    const isDefaultModel = Boolean(remote.weightsSha256);
    for (const file of isDefaultModel ? [] : Object.values(POOLING_FILES)) {
      const blob = await remoteFile(remote, file);
      if (blob) await store(blob, folder, file);
    }
    for (const file of missingFiles(folder)) {
      const blob = await remoteFile(remote, file);
      if (!blob && file === CHECKPOINT_FILES.tokenizer && (await storeVocabulary(remote, folder))) continue;
      if (!blob) throw new Error(`it has no ${file} at ${remote.revision}`);
      const onProgress = (fraction: number): void => onDownload?.({ model, file, fraction });
      const isWeights = file === CHECKPOINT_FILES.weights;
      await store(blob, folder, file, isWeights ? { sha256: remote.weightsSha256, onProgress } : {});
    }
  } finally {
    await connection.close();
  }
}

/** False if the model has none. */
async function storeVocabulary(remote: Remote, folder: string): Promise<boolean> {
  for (const file of Object.values(VOCABULARY_FILES)) {
    const blob = await remoteFile(remote, file);
    if (!blob) return false;
    await store(blob, folder, file);
  }
  return true;
}

function urlOf({ hubUrl, name, revision }: Remote, file: string): string {
  return `${hubUrl}/${name}/resolve/${encodeURIComponent(revision)}/${file}`;
}

/** The commit to ask for. Many mirrors have only the main branch, and some serve it under no other name. */
async function servedRevision(remote: Remote): Promise<string> {
  const ask = (revision: string): Promise<Response> =>
    remote.fetch(urlOf({ ...remote, revision }, CHECKPOINT_FILES.config), { method: "HEAD" });
  const asked = await ask(remote.revision);
  if (asked.ok) {
    const commit = asked.headers.get("x-repo-commit") ?? remote.revision;
    return commit === remote.revision || (await ask(commit)).ok ? commit : remote.revision;
  }
  if (asked.status >= 500) throw new Error(`HTTP ${asked.status}`);
  // The main branch will do where it is at that commit, or where the checksum will tell if its weights are others.
  const main = await ask("main");
  const isSame = remote.weightsSha256 !== undefined || main.headers.get("x-repo-commit") === remote.revision;
  return main.ok && isSame ? "main" : remote.revision;
}

/** Null if the model has no such file. */
async function remoteFile(remote: Remote, path: string): Promise<Blob | null> {
  const { name: repo, revision, hubUrl, fetch } = remote;
  const file = { repo, path, revision, hubUrl, fetch };
  try {
    const downloadInfo = await fileDownloadInfo(file).catch((error: unknown) => {
      if (error instanceof InvalidApiResponseFormatError) return plainInfo(remote, path);
      throw error;
    });
    // Plain HTTP, which is what mirrors speak.
    return downloadInfo && (await downloadFile({ ...file, downloadInfo, xet: false }));
  } catch (error) {
    if (!(error instanceof HubApiError)) throw error;
    if (error.statusCode === 404) return null;
    const advice = error.statusCode === 401 ? ": check the model's name, and HF_TOKEN" : "";
    // eslint-disable-next-line preserve-caught-error -- the library's message can be a whole error page
    throw new Error(`HTTP ${error.statusCode} for ${path}${advice}`);
  }
}

/** The library needs an ETag on a range of the file, which many mirrors do not give. The size is 0 if unknown. */
async function plainInfo(remote: Remote, path: string): Promise<FileDownloadInfoOutput> {
  const url = urlOf(remote, path);
  const { ok, headers } = await remote.fetch(url, { method: "HEAD", headers: { "accept-encoding": "identity" } });
  return { url, size: ok ? Number(headers.get("content-length")) : 0, etag: "" };
}

/** A file gets its name once it is whole and checked, so several processes may fetch it at once. */
async function store(
  blob: Blob,
  folder: string,
  file: string,
  { sha256, onProgress }: { sha256?: string; onProgress?: (fraction: number) => void } = {},
): Promise<void> {
  const hash = createHash("sha256");
  let received = 0;
  async function* measured(): AsyncGenerator<Uint8Array> {
    let reported = 0;
    for await (const chunk of blob.stream() as AsyncIterable<Uint8Array>) {
      hash.update(chunk);
      received += chunk.length;
      const percent = Math.floor((100 * received) / blob.size);
      if (onProgress && percent > reported && percent < 100) {
        reported = percent;
        onProgress(percent / 100);
      }
      yield chunk;
    }
  }

  // Not named by the process id, which containers that share a volume often have in common.
  const partial = join(folder, randomUUID() + PARTIAL);
  try {
    await pipeline(measured, createWriteStream(partial));
    if (!startsLike(file, partial)) throw new Error(`what came is not ${file}, but perhaps an error or sign-in page`);
    if (received < blob.size) throw new Error(`${file} broke off after ${received} of ${blob.size} bytes`);
    if (sha256 && hash.digest("hex") !== sha256)
      throw new Error(`its ${file} is not that of the pinned commit; end the model's name in @main to use it anyway`);
    await mkdir(dirname(join(folder, file)), { recursive: true });
    await rename(partial, join(folder, file));
    onProgress?.(1);
  } finally {
    await rm(partial, { force: true });
  }
}

/** A process that is killed, as a cancelled training's is, leaves its partial file behind. */
async function removeAbandoned(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const written = name.endsWith(PARTIAL) ? await stat(join(folder, name)).catch(() => null) : null;
    if (written && Date.now() - written.mtimeMs > ABANDONED_AFTER_MS) await rm(join(folder, name), { force: true });
  }
}
