// A taxonomy from a sheet with a column of paths.
import { quoted } from "../../common/refusal.js";
import type { Row } from "../delimited.js";
import { setting } from "../wording.js";
import type { ReadingOptions } from "./options.js";
import { MAX_PATH_DEPTH, pathSplitter } from "./path-tree.js";
import type { SheetConcepts } from "./sheet-concepts.js";
import { slashSplitter } from "./slash-paths.js";

const SIGN_OR_SPACED_SLASH = /[>›»]|\s\/\s/;
const NEVER_IN_AN_ADDRESS = /[\s>›»]/;
const ADDRESS_SEPARATOR = /[/.,|\\]/;

type Splitter = (text: string) => string[];

export function readByPaths(rows: Row[], concepts: SheetConcepts, options: ReadingOptions): void {
  const texts = rows.map((row) => concepts.cell(row, "path"));
  if (!options.pathSeparator && readByAddresses(rows, texts, concepts)) return;
  const separator = options.pathSeparator ?? slashesByLabels(rows, texts, concepts);
  const atSlashes = slashSplitter(texts, separator, concepts.records.warnings);
  const labels = rows.map((row) => concepts.label(row));
  const split = atSlashes ? keepingLabels(atSlashes, texts, labels) : pathSplitter(texts);
  const entries = rows.map((row, index) => concepts.entry(row, split(texts[index])));
  concepts.addAtPaths(rows, entries, options);
}

/** The label column shows which slashes are inside labels, as that of "AC/DC adapters" is. */
function keepingLabels(split: Splitter, texts: string[], labels: string[]): Splitter {
  const endings = texts.map((text, index) => [text, labels[index]] as const);
  const labelAtEnd = new Map(endings.filter(([text, label]) => label.includes("/") && text.endsWith(label)));
  const splitAround: Splitter = (text) => {
    for (let end = text.length; end > 0; end = text.lastIndexOf("/", end - 1)) {
      const start = text.slice(0, end).trimEnd();
      const label = labelAtEnd.get(start);
      if (!label) continue;
      const before = start.slice(0, -label.length).trimEnd().replace(/\/$/, "").trimEnd();
      return [...splitAround(before), label, ...split(text.slice(end + 1))];
    }
    return split(text);
  };
  return (text) => (labelAtEnd.size === 0 || text.split("/").length > MAX_PATH_DEPTH ? split(text) : splitAround(text));
}

/** Slashes are surely separators where the labels are what follows them. */
function slashesByLabels(rows: Row[], texts: string[], concepts: SheetConcepts): "/" | undefined {
  if (texts.some((text) => SIGN_OR_SPACED_SLASH.test(text))) return undefined;
  const ending = rows.filter((row, index) => concepts.label(row) && texts[index].endsWith(`/${concepts.label(row)}`));
  return ending.length * 2 >= rows.length ? "/" : undefined;
}

/** Paths of ids or slugs, such as 1/4/9 or /garden/hoses, give each row an address and no labels. False if they are none. */
function readByAddresses(rows: Row[], texts: string[], concepts: SheetConcepts): boolean {
  const { records } = concepts;
  if (texts.some((text) => NEVER_IN_AN_ADDRESS.test(text))) return false;
  const paths = texts.map((text) => text.split(ADDRESS_SEPARATOR).filter(Boolean));
  const addresses = new Map(paths.map((path, index) => [path.join("/"), index]));
  const parentOf = (path: string[]): number | undefined => addresses.get(path.slice(0, -1).join("/"));
  const nested = paths.filter(({ length }) => length > 1);
  const unlabelled = rows.filter((row, index) => !texts[index].endsWith(concepts.label(row)));
  if (addresses.size < rows.length || addresses.has("") || unlabelled.length * 2 <= rows.length) return false;
  if (nested.filter((path) => parentOf(path) !== undefined).length * 2 <= nested.length) return false;

  const added = rows.map((row, index) => records.obtain(concepts.cell(row, "id") || texts[index], row.line));
  rows.forEach((row, index) => {
    concepts.describe(added[index], row);
    const parent = parentOf(paths[index]);
    if (parent !== undefined) records.addParent(added[index], added[parent].key, row.line);
    else if (paths[index].length > 1)
      records.warnings.flaw(row.line, `No row has the path above ${quoted(texts[index])}.`, "It goes at the top.");
  });
  records.warnings.note(
    undefined,
    `Paths such as ${quoted(nested[0].join("/"))} are read as ids, which only place the rows. If they are labels, import with ${setting("pathSeparator", "/")}.`,
  );
  return true;
}
