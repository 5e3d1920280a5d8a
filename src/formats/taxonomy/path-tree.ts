// Turns paths of labels into concepts and edges. Path lists, path columns and level columns all come through here.
import { createHash } from "node:crypto";
import { cleanLabel, MAX_LENGTH } from "../../common/text.js";
import { type ConceptRecord, onLine, refusalAt } from "../records.js";
import type { ConceptRecords } from "./concept-records.js";
import type { ReadingOptions } from "./options.js";

export const MAX_PATH_DEPTH = 200;
/** What stands between the labels of a path. */
export const PATH_SIGN = /[>›»]/;
const SPACED_SIGN = /(?<=\s)[>›»](?=\s|$)/;
const UNESCAPED_SIGN = /(?<!\\)[>›»]/;
const ESCAPED_CHARACTER = /\\([\\>›»#"])/g;
/** A text that is too long for a key is cut by so many characters more, and ends in so many digits of its hash. */
const LONG_KEY = { roomForHash: 20, hashDigits: 16 };

export interface PathEntry {
  line?: number;
  path: string[];
  id?: string;
}

/** In a file that has spaces around its separators, "Weight >5kg" is one label. A backslash keeps a `>` in a label too. */
export function pathSplitter(samples: readonly string[]): (text: string) => string[] {
  const separator = samples.some((sample) => /\s>\s/.test(sample)) ? SPACED_SIGN : UNESCAPED_SIGN;
  return (text) =>
    text
      .split(separator)
      .map((label) => label.trim().replaceAll(ESCAPED_CHARACTER, "$1"))
      .filter(Boolean);
}

export function escapedLabel(label: string): string {
  return label.replaceAll(/[\\>›»]/g, "\\$&");
}

export function keyOfText(text: string): string {
  if (text.length <= MAX_LENGTH.key) return text;
  const start = text.slice(0, MAX_LENGTH.key - LONG_KEY.roomForHash).toWellFormed();
  const hash = createHash("sha256").update(text).digest("hex").slice(0, LONG_KEY.hashDigits);
  return `${start}~${hash}`;
}

/** For each item of an outline: its ancestors from the top down, and itself. Its parent is the nearest that is less deep. */
export function lineagesOf<Item extends { line: number; depth: number }>(items: readonly Item[]): Item[][] {
  let lineage: Item[] = [];
  return items.map((item) => {
    lineage = [...lineage.filter(({ depth }) => depth < item.depth), item];
    if (lineage.length > MAX_PATH_DEPTH)
      throw refusalAt(item.line, `The outline is past the limit of ${MAX_PATH_DEPTH} levels.`);
    return lineage;
  });
}

/** Returns each entry's concept. Ancestors that have no entry of their own are created. */
export function addPaths(
  records: ConceptRecords,
  given: readonly PathEntry[],
  { identity }: Pick<ReadingOptions, "identity">,
): ConceptRecord[] {
  const entries = given.map(({ line, path, id }) => {
    if (path.length > MAX_PATH_DEPTH) throw refusalAt(line, `The path is past the limit of ${MAX_PATH_DEPTH} levels.`);
    return { line, id, path: onLine(line, () => path.map((label) => cleanLabel(label))) };
  });
  const nameOf = (path: readonly string[]): string => (identity === "label" ? path[path.length - 1] : path.join(" > "));
  // A parent may be listed below its children. Where a path has several ids, the one listed last before a child is meant.
  const ids = new Map(entries.toReversed().flatMap(({ path, id }) => (id ? [[nameOf(path), id]] : [])));
  const linked = new Set<string>();
  const tops = new Set<ConceptRecord>();
  const linkOf = (key: string, path: readonly string[]): string => `${key}\n${path.join("\n")}`;

  function add(path: readonly string[], line: number | undefined): ConceptRecord {
    const record = records.obtain(ids.get(nameOf(path)) ?? keyOfText(nameOf(path)), line);
    const link = linkOf(record.key, path);
    if (linked.has(link)) return record;
    linked.add(link);
    records.addText(record, { kind: "PREFERRED_LABEL", value: path[path.length - 1] }, line);
    if (path.length > 1) records.addParent(record, add(path.slice(0, -1), line).key, line);
    else tops.add(record);
    return record;
  }

  const listed = entries.map(({ line, path, id }) => {
    if (id && ids.get(nameOf(path)) !== id && identity !== "label") ids.set(nameOf(path), id);
    if (id) linked.delete(linkOf(id, path));
    return add(path, line);
  });
  // "Fruit > Kiwi" says where Kiwi belongs, but not that Fruit is at the top.
  for (const record of listed) tops.delete(record);
  for (const top of tops) top.isOnlyMentioned = true;
  return listed;
}
