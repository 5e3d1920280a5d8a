// A folder of articles as one file of documents, which is what the server imports.
import { createReadStream } from "node:fs";
import { mkdtemp, readdir, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, extname, join, resolve } from "node:path";
import { messageOf, quoted, Refusal } from "../common/refusal.js";
import { cleanKey, counted } from "../common/text.js";
import { ARTICLE_EXTENSIONS } from "../formats/articles.js";
import { readArticle } from "../formats/documents.js";
import { Warnings } from "../formats/records.js";
import { SourceFile } from "../formats/source-file.js";
import { inWording } from "../formats/wording.js";
import { compareCodes } from "../common/paging.js";

const MAX_LISTED_FILES = 5;
/** An encoding is told from the first piece of a file. */
const PIECE_BYTES = 2 ** 20;

export interface PackedFolder {
  /** Of the JSON Lines. */
  path: string;
  name: string;
  /** By line, from the first: the file that it came from. */
  keys: string[];
  warnings: string[];
}

export async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isDirectory() ?? false;
}

/** Each article is a row, whose key is its path within the folder. The packed file lasts as long as `use` runs. */
export async function withPackedFolder<T>(
  folder: string,
  { encoding, strict }: { encoding?: string; strict?: boolean },
  use: (packed: PackedFolder) => Promise<T>,
): Promise<T> {
  const found = await filesIn(folder);
  const keys: string[] = [];
  const warnings: string[] = [];
  if (found.others.length > 0) {
    const names = found.others.slice(0, MAX_LISTED_FILES).map(quoted).join(", ");
    const files = counted(found.others.length, "hidden or other file is", "hidden or other files are");
    const more = found.others.length > MAX_LISTED_FILES ? " and more" : "";
    warnings.push(`Only text, Markdown and HTML are read, so ${files} left out: ${names}${more}.`);
  }

  async function* lines(): AsyncGenerator<string> {
    for (const key of found.articles) {
      const own = new Warnings(strict);
      try {
        const bytes = createReadStream(join(folder, key), { highWaterMark: PIECE_BYTES });
        const file = await SourceFile.open(key, bytes, encoding);
        const row = { id: cleanKey(key.normalize()), ...(await readArticle(file).finally(() => bytes.destroy())) };
        inWording("command", () => file.warnOfEncoding(own));
        keys.push(key);
        yield `${JSON.stringify(row)}\n`;
      } catch (error) {
        if (!(error instanceof Refusal) && !(error as NodeJS.ErrnoException).syscall) throw error;
        if (strict) throw new Refusal("INVALID", `${key}: ${messageOf(error)}`);
        own.note(undefined, `${messageOf(error)} The file is left out.`);
      }
      warnings.push(...own.list().map(({ message }) => `${key}: ${message}`));
    }
  }

  const temporary = await mkdtemp(join(tmpdir(), "taxograft-"));
  try {
    const path = join(temporary, "articles.jsonl");
    await writeFile(path, lines());
    if (keys.length === 0) {
      const problem = `The folder ${folder} has no .txt, .md or .html file that can be read.`;
      throw new Refusal("INVALID", [problem, ...warnings].join("\n"));
    }
    return await use({ path, name: `${basename(resolve(folder))}/`, keys, warnings });
  } finally {
    await rm(temporary, { recursive: true });
  }
}

/** Paths within the folder, with "/" on every system. Neither a hidden folder nor a link to a folder is entered. */
async function filesIn(folder: string): Promise<{ articles: string[]; others: string[] }> {
  const articles: string[] = [];
  const others: string[] = [];
  const prefixes = [""];
  for (const prefix of prefixes) {
    const entries = await readdir(join(folder, prefix), { withFileTypes: true }).catch((error: unknown) => {
      throw new Refusal("INVALID", `The folder cannot be read: ${messageOf(error)}.`);
    });
    for (const entry of entries) {
      const path = prefix + entry.name;
      const isArticle = ARTICLE_EXTENSIONS.includes(extname(path).slice(1).toLowerCase());
      if (entry.name.startsWith(".")) others.push(path);
      else if (entry.isDirectory()) prefixes.push(`${path}/`);
      else (isArticle && (entry.isFile() || entry.isSymbolicLink()) ? articles : others).push(path);
    }
  }
  return { articles: articles.sort(compareCodes), others: others.sort(compareCodes) };
}
