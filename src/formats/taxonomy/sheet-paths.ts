// A column of paths: of labels, or of ids or slugs that only place the rows. Each leads to its row, or to the row's parent.
import { quoted } from "../../common/refusal.js";
import type { Row } from "../delimited.js";
import { cellAt } from "../sheet.js";
import type { ReadingOptions } from "./options.js";
import { divisionsOf, type Splitter, splitterOf } from "./path-separators.js";
import { MAX_PATH_DEPTH } from "./path-tree.js";
import { CODE, MOST, share, type SheetCells } from "./sheet-cells.js";
import type { Proposal } from "./sheet-choice.js";
import type { SheetColumns } from "./sheet-columns.js";
import type { SheetConcepts } from "./sheet-concepts.js";

/** The best reading of each of the columns at `places`. */
export function pathProposals(cells: SheetCells, columns: SheetColumns, places: number[]): Proposal[] {
  const names = cells.places.filter((place) => cells.tellsApart(place));
  return places.flatMap((place) => {
    const texts = cells.values(place);
    const role = columns.roles.get(place)?.role;
    const isBesideLabels = role !== "path" && role !== "label" && columns.has("label");
    const tried = divisionsOf(texts, (text) => cells.rowWith(place, text) !== undefined).map((division): Proposal => {
      const { separator, split, nested, listed, recurring } = division;
      const isFound = (other: number, step = ""): boolean => cells.rowWith(other, step) !== undefined;
      // The last step may be in another column, and the step before it too unless the paths start alike.
      const holdsSteps = (other: number): boolean =>
        other !== place &&
        share(texts, (text) => isFound(other, split(text).at(-1))) >= MOST &&
        (recurring > 0.5 || share(nested, (path) => isFound(other, path.at(-2))) > 0 || role === "parent");
      // Lists of parents and decimal numbers have separators too, but only in paths does a step keep the one before it.
      const before = new Map(nested.flatMap((path) => path.map((step, index) => [step, path.at(index ? index - 1 : path.length)])));
      const isChain = share(nested, (path) => !before.get(path[0]) && before.get(path[1]) === path[0]) >= MOST;
      const key = isChain ? names.find(holdsSteps) : undefined;
      const areCodes = share(nested, (path) => CODE.test(path[path.length - 1])) > 0.5;
      const isSigned = separator === ">" && recurring === 1;
      const alone = areCodes && separator === "." ? 0 : (isBesideLabels || areCodes) && !isSigned ? listed : recurring;
      const isNumbering = areCodes && separator === "." && role !== "path" && nested.every(({ length }) => length < 3);
      const score = key !== undefined && !isNumbering ? 1 : alone > 0.5 ? Math.max(MOST, alone) - 0.001 : alone;
      const says = `${cells.name(place)} holds paths divided by ${quoted(separator)}`;
      // A parent column says the same more directly.
      return { hierarchy: "path", score: Math.min(score + 0.001, 0.99), says, roles: [[place, { role: "path" }]], key, split };
    });
    return tried.find(({ score }) => score >= MOST) ?? tried.slice(0, 1);
  });
}

export function readByPaths(
  rows: Row[],
  { key, split: proposed }: Partial<Proposal>,
  concepts: SheetConcepts,
  options: ReadingOptions,
): void {
  const texts = rows.map((row) => concepts.cell(row, "path"));
  const labels = rows.map((row) => concepts.label(row));
  const isOfLabels = key !== undefined && concepts.columns.roles.get(key)?.role === "label";
  if (!options.pathSeparator && !isOfLabels && concepts.columns.has("label"))
    if (readByAddresses(rows, texts, key, proposed, concepts)) return;
  const split =
    isOfLabels && proposed && !options.pathSeparator
      ? proposed
      : splitterOf(texts, options.pathSeparator, concepts.records.warnings);
  let paths = texts.map(keepingLabels(split, texts, labels));
  if (isOfLabels && share(rows, (row) => concepts.cell(row, "path").endsWith(concepts.label(row))) < 0.5) {
    // The parents' full names may start with that of the vocabulary, which the rows at the top leave out.
    const tops = new Set(labels.filter((_, index) => !texts[index]));
    const skipped = paths.every((path) => path.length === 0 || (!tops.has(path[0]) && tops.has(path[1]))) ? 1 : 0;
    paths = paths.map((path, index) => (labels[index] ? [...path.slice(skipped), labels[index]] : []));
  }
  concepts.addAtPaths(
    rows,
    rows.map((row, index) => concepts.entry(row, paths[index])),
    options,
  );
}

/** The label column shows which slashes are inside labels, as that of "AC/DC adapters" is. */
function keepingLabels(split: Splitter, texts: string[], labels: string[]): Splitter {
  const endings = texts.map((text, index) => [text, labels[index]] as const);
  const labelAtEnd = new Map(endings.filter(([text, label]) => label.includes("/") && split(label).length > 1 && text.endsWith(label)));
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

/** Paths such as 1/4/9 or /garden/hoses, whose steps may be in the column `key`. False if they are of labels. */
function readByAddresses(
  rows: Row[],
  texts: string[],
  key: number | undefined,
  split: Splitter | undefined,
  concepts: SheetConcepts,
): boolean {
  if (!split || (key === undefined && texts.some((text) => /[\s>›»]/.test(text)))) return false;
  const paths = rows.map((row, index) => {
    const path = split(texts[index]);
    const own = cellAt(row, key);
    return key === undefined ? path.map((_, end) => path.slice(0, end + 1).join("/")) : path.at(-1) === own ? path : [...path, own];
  });
  const addresses = new Map(paths.map((path, index) => [path.at(-1), index]));
  const isUnlabelled = share(rows, (row) => concepts.cell(row, "path").endsWith(concepts.label(row))) < 0.5;
  if (key === undefined && (addresses.size < rows.length || addresses.has(undefined) || !isUnlabelled)) return false;

  const { records } = concepts;
  const added = rows.map((row, index) => concepts.add(row, texts[index]));
  for (const [index, record] of added.entries()) {
    if (!record || paths[index].length < 2) continue;
    const parent = added[addresses.get(paths[index].at(-2)) ?? -1];
    if (parent) records.addParent(record, parent.key, rows[index].line);
    else records.warnings.flaw(rows[index].line, `No row has the path above ${quoted(texts[index])}.`, "It goes at the top.");
  }
  return true;
}
