// A dry run leaves a note of the revision that it saw, which the import of the same file then expects.
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { readConfig } from "../server/config.js";
import { program } from "./program.js";

export class PreviewNote {
  private constructor(private readonly path: string) {}

  /** It goes by the file's content, so an old preview does not hold up a feed's next file. */
  static async of(graph: string, file: string): Promise<PreviewNote> {
    const hash = createHash("sha256").update(JSON.stringify([program.opts().url, graph]));
    for await (const bytes of createReadStream(file)) hash.update(bytes as Buffer);
    return new PreviewNote(join(readConfig(process.env).home, "previews", hash.digest("hex")));
  }

  /** Undefined if there has been no dry run. */
  revision(): Promise<string | undefined> {
    return readFile(this.path, "utf8").catch(() => undefined);
  }

  /** Says whether it could be written: a client of a remote server may have no home of its own. */
  async write(revision: number): Promise<boolean> {
    try {
      await mkdir(dirname(this.path), { recursive: true });
      await writeFile(this.path, String(revision));
      return true;
    } catch {
      return false;
    }
  }

  remove(): Promise<void> {
    return rm(this.path);
  }
}
