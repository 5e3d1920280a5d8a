// A column of paths: of labels, or of ids or slugs that only place the rows. Each leads to its row, or to the row's parent.
import { quoted } from "../../common/refusal.js";
import type { Row } from "../delimited.js";
import { cellAt } from "../sheet.js";
import { type Division, divisionsOf, type Splitter, splitterOf } from "./path-separators.js";
import { MAX_PATH_DEPTH } from "./path-tree.js";
import { CODE, MOST, share, type SheetCells } from "./sheet-cells.js";
import type { Proposal } from "./sheet-choice.js";
import type { SheetConcepts } from "./sheet-concepts.js";

/** A parent column that resolves as well says the same more directly. */
const PATH_SCORE = 0.99;
const NO_ROW: Row = { line: 0, cells: [] };

/** The best reading of each of the columns at `places`. */
export function pathProposals(cells: SheetCells, places: number[], only?: string): Proposal[] {
  return places.flatMap((place) => {
    const role = cells.columns.roleAt(place);
    const isBesideLabels = role !== "path" && role !== "label" && cells.columns.has("label");
    const divisions = divisionsOf(cells.values(place), (text) => cells.rowWith(place, text) !== undefined);
    const tried = divisions
      .filter(({ separator }) => separator === (only ?? separator))
      .map((division): Proposal => {
        const { separator, split, nested, listed, recurring } = division;
        const areCodes = share(nested, (path) => CODE.test(path[path.length - 1])) > 0.5;
        // Prices and versions have dots too, and the names of images start alike.
        const isNumbering = areCodes && separator === ".";
        const isDecimal = isNumbering && role !== "path" && nested.every(({ length }) => length < 3);
        const key = isDecimal ? undefined : columnOfSteps(cells, place, division, role === "parent");
        const alone =
          isNumbering && role !== "path" ? 0 : (isBesideLabels || areCodes) && separator !== ">" ? listed : recurring;
        const score =
          key !== undefined || alone > 0.5 ? Math.max(MOST, PATH_SCORE * (key === undefined ? alone : 1)) : alone;
        const says = `${cells.columns.name(place)} holds paths divided by ${quoted(separator)}`;
        return { hierarchy: "path", score, says, roles: [[place, { role: "path" }]], key, split, areCodes };
      });
    return tried.find(({ score }) => score >= MOST) ?? tried.slice(0, 1);
  });
}

/** The column of ids or labels in which the paths at `place` end. */
function columnOfSteps(
  cells: SheetCells,
  place: number,
  { split, nested, recurring }: Division,
  areParents: boolean,
): number | undefined {
  // A list of parents has separators too, but only in paths does a step keep its place.
  const seconds = new Map(nested.map(([first, second]) => [second, first]));
  if (share(nested, ([first, second]) => !seconds.has(first) && seconds.get(second) === first) < 0.5) return undefined;
  return cells.places.find((other) => {
    const isFound = (step = ""): boolean => {
      const row = cells.rowWith(other, step);
      return row !== undefined && cellAt(row, other) === step;
    };
    const isUnlike = cells.holdsCodes(other) && !nested.some((path) => path.some((step) => CODE.test(step)));
    if (other === place || isUnlike || !cells.tellsApart(other)) return false;
    if (share(cells.values(place), (text) => isFound(split(text).at(-1))) < MOST) return false;
    // In a list of children, no step's own row leads through the step before it.
    const endsAt = (step: string): string | undefined =>
      split(cellAt(cells.rowWith(other, step) ?? NO_ROW, place)).at(-1);
    const leadsDown = (path: string[]): boolean => path.slice(-2).some((step) => endsAt(step) === path.at(-2));
    return (
      areParents ||
      nested.some(leadsDown) ||
      (recurring > 0.5 && share(cells.sample, (row) => split(cellAt(row, place)).at(-1) === cellAt(row, other)) >= MOST)
    );
  });
}

export function readByPaths(concepts: SheetConcepts, { key, split: proposed }: Partial<Proposal>): void {
  const { rows, options } = concepts;
  const texts = rows.map((row) => concepts.cell(row, "path"));
  const labels = rows.map((row) => concepts.label(row));
  const isOfLabels = key !== undefined && concepts.columns.roleAt(key) === "label";
  const omitsLabels = share(rows, (row) => concepts.cell(row, "path").endsWith(concepts.label(row))) < 0.5;
  const mayBeAddresses = key !== undefined || (omitsLabels && !texts.some((text) => /[\s>›»]/.test(text)));
  if (proposed && mayBeAddresses && !options.pathSeparator && !isOfLabels && concepts.columns.has("label"))
    if (readByAddresses(concepts, key, proposed)) return;
  const split =
    isOfLabels && proposed && !options.pathSeparator
      ? proposed
      : splitterOf(texts, options.pathSeparator, concepts.records.warnings);
  let paths = texts.map(keepingLabels(split, texts, labels));
  if (isOfLabels && omitsLabels) {
    // The parents' full names may start with that of the vocabulary, which the rows at the top leave out.
    const tops = new Set(labels.filter((_, index) => !texts[index]));
    const skipped = paths.every((path) => path.length === 0 || (!tops.has(path[0]) && tops.has(path[1]))) ? 1 : 0;
    paths = paths.map((path, index) => (labels[index] ? [...path.slice(skipped), labels[index]] : []));
  }
  concepts.addAtPaths(rows.map((row, index) => concepts.entry(row, paths[index])));
}

/** The label column shows which slashes are inside labels, as that of "AC/DC adapters" is. */
function keepingLabels(split: Splitter, texts: string[], labels: string[]): Splitter {
  const endings = texts.map((text, index) => [text, labels[index]] as const);
  const labelAtEnd = new Map(
    endings.filter(([text, label]) => label.includes("/") && split(label).length > 1 && text.endsWith(label)),
  );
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
function readByAddresses(concepts: SheetConcepts, key: number | undefined, split: Splitter): boolean {
  const links = concepts.rows.map((row) => {
    const name = concepts.cell(row, "path");
    const path = split(name);
    if (key === undefined) return { row, name, address: path.join("/"), above: path.slice(0, -1).join("/") };
    const address = cellAt(row, key);
    return { row, name, address, above: path.at(path.at(-1) === address ? -2 : -1) };
  });
  const addresses = new Set(links.map(({ address }) => address));
  const isListed = share(links, ({ above }) => !above || addresses.has(above)) > 0.5;
  if (key === undefined && (addresses.size < links.length || !isListed)) return false;
  for (const { row } of concepts.addLinked(links)) {
    const problem = `No row has the path above ${quoted(concepts.cell(row, "path"))}.`;
    concepts.records.warnings.flaw(row.line, problem, "It goes at the top.");
  }
  return true;
}
