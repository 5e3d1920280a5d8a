// Lines of `A > B > C` or `A/B/C`, with or without an id in front.
import type { ExportedTaxonomy } from "../records.js";
import type { Line, SourceFile } from "../source-file.js";
import { chunks, groupBy } from "../../common/collections.js";
import { Refusal } from "../../common/refusal.js";
import { setting } from "../wording.js";
import type { ConceptRecords } from "./concept-records.js";
import type { ReadingOptions } from "./options.js";
import { addPaths, escapedLabel, MAX_PATH_DEPTH, pathSplitter } from "./path-tree.js";
import { splitterOf } from "./path-separators.js";

export const EXPORT_HEADING = "# Format: id : path";
const COMMENT = /^(#|\/\/)/;
/** Such as `T1 - Tools` or `"T 1" : Tools`, or with a tab between. An id has no spaces unless it is quoted. */
const ID_THEN_TEXT = /^(?:"((?:[^"]|"")+)"|([^\s>]+))(?:\s+[-–:|=]\s+|\s*\t\s*)(.+)$/s;
/** Such as `1.2,Tools`. */
const NUMBER_THEN_TEXT = /^(\d[\d.]*)(?:\s*[,;:]\s*)(.+)$/s;
/** The lines have ids if there are more than so many different ones for each label. */
const MIN_IDS_PER_LABEL = 0.8;
const INDENTED_LINE = /\S\s*[\r\n][ \t]+[^\s#]/;
/** A key that can be written without quotes, and is not read back as a comment or a part of the path. */
const PLAIN_KEY = /^(?!\/\/)[^\s>"#]+$/;
const LINES_PER_PIECE = 1000;

export async function readPathList(file: SourceFile, records: ConceptRecords, options: ReadingOptions): Promise<void> {
  const lines: Line[] = [];
  for await (const line of file.lines()) if (!COMMENT.test(line.text)) lines.push(line);
  // Stray spaces in front of a path mean nothing, but in a list of labels they may.
  if (!options.format && INDENTED_LINE.test(file.head) && !lines.some(({ text }) => text.includes(">")))
    records.warnings.note(
      undefined,
      `The spaces in front of some lines are ignored. With ${setting("format", "outline")}, they are read as levels.`,
    );
  const splitAtSigns = pathSplitter(lines.map(({ text }) => text));
  const identified = withIds(lines, (text) => splitAtSigns(text).at(-1));
  const texts = identified.map(({ text }) => text);
  const separator = options.pathSeparator ?? (file.head.startsWith(EXPORT_HEADING) ? ">" : undefined);
  const split = splitterOf(texts, separator, records.warnings);
  const entries = identified.map(({ line, id, text }) => ({ line, id, path: split(text) }));
  addPaths(
    records,
    entries.filter(({ path }) => path.length > 0),
    options,
  );
}

/**
 * Takes the ids off the front of the lines, if they have them. "Food - Fresh > Apples" only looks as if it had an id: real
 * ones are on most lines, and differ from concept to concept.
 */
export function withIds(
  lines: readonly Line[],
  labelOf: (text: string) => string | undefined,
): (Line & { id?: string })[] {
  const identified = lines.map(({ line, text }) => ({ line, ...splitId(text) }));
  const ids = new Set(identified.flatMap(({ id }) => id || []));
  if (ids.size === 0) return identified;
  const labels = new Set(identified.map(({ text }) => labelOf(text)));
  return ids.size > MIN_IDS_PER_LABEL * labels.size ? identified : [...lines];
}

function splitId(line: string): { id: string | undefined; text: string } {
  const withId = ID_THEN_TEXT.exec(line);
  if (withId) {
    const [, quotedId, plainId, text] = withId;
    return { id: quotedId ? quotedId.replaceAll('""', '"') : plainId, text };
  }
  const withNumber = NUMBER_THEN_TEXT.exec(line);
  return withNumber ? { id: withNumber[1], text: withNumber[2] } : { id: undefined, text: line };
}

/**
 * A line for each root and each edge. A concept's children are listed under the first of its paths only.
 * A path cannot say that a concept is deprecated, so those are left out, and one with no other parent is at the top.
 */
export async function* writePathList({ concepts }: ExportedTaxonomy): AsyncGenerator<string> {
  const current = new Map<string, { label: string; parentKeys: string[] }>();
  for await (const batch of concepts()) {
    for (const { key, label, parentKeys, deprecated } of batch)
      if (!deprecated) current.set(key, { label, parentKeys });
  }
  const links: { parent?: string; key: string; label: string }[] = [];
  for (const [key, { label, parentKeys }] of current) {
    const parents = parentKeys.filter((parent) => current.has(parent));
    for (const parent of parents.length > 0 ? parents : [undefined]) links.push({ parent, key, label });
  }
  const children = groupBy(links, ({ parent }) => parent);
  const lines: string[] = [];
  const write = (parent: string | undefined, above: string[]): void => {
    const own = children.get(parent) ?? [];
    children.delete(parent);
    for (const { key, label } of own) {
      if (above.length === MAX_PATH_DEPTH)
        throw new Refusal(
          "INVALID",
          `The graph is deeper than a path list's limit of ${MAX_PATH_DEPTH} levels. Export it as csv.`,
        );
      const path = [...above, escapedLabel(label)];
      const id = PLAIN_KEY.test(key) ? key : `"${key.replaceAll('"', '""')}"`;
      lines.push(`${id} : ${path.join(" > ")}\n`);
      write(key, path);
    }
  };
  write(undefined, []);
  yield `${EXPORT_HEADING}\n`;
  for (const batch of chunks(lines, LINES_PER_PIECE)) yield batch.join("");
}
