import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { join } from "node:path";
import { CHECKPOINT_FILES, neededFiles } from "./model-files.js";
import { pinOf } from "./pins.js";

const READ_BYTES = 2 ** 20;
const FINGERPRINT_LENGTH = 24;

/** The same for the same files, wherever they lie, and another as soon as one of them changes. */
export async function fingerprintOf(model: string, folder: string): Promise<string> {
  const sha256Of = async (file: string): Promise<string> => {
    const hash = createHash("sha256");
    for await (const piece of createReadStream(join(folder, file), { highWaterMark: READ_BYTES }))
      hash.update(piece as Buffer);
    return hash.digest("hex");
  };
  // A default model's weights were checked as they were downloaded, and need not be read again.
  const known = { [CHECKPOINT_FILES.weights]: pinOf(model).weightsSha256 };
  const checksums = await Promise.all(neededFiles(folder).map(async (file) => known[file] ?? sha256Of(file)));
  return createHash("sha256").update(checksums.join()).digest("hex").slice(0, FINGERPRINT_LENGTH);
}
