// Decides where a sheet's parents come from, and says so where another reading is possible.
import { unique } from "../../common/collections.js";
import { quoted, Refusal } from "../../common/refusal.js";
import type { Row } from "../delimited.js";
import { cellAt, headerKey } from "../sheet.js";
import { optionName, setting } from "../wording.js";
import { CODE_THEN_LABEL, type CodeTree, codeTree, mayFormTree } from "./code-parents.js";
import { KIND_OF_ROLE } from "./column-roles.js";
import type { Hierarchy } from "./options.js";
import { CODE, MOST, type SheetCells } from "./sheet-cells.js";
import type { Proposal } from "./sheet-choice.js";
import type { SheetColumns } from "./sheet-columns.js";
import { LEVEL_NAME } from "./sheet-headers.js";

const forAFlatList = (): string => `For a flat list, import with ${setting("hierarchy", "none")}.`;
/** Such as "2", "2.0" or "Level 2". */
const DEPTH_NUMBER = /^\p{L}*\s*(\d+)(\.0)?$/u;
/** The share of an outline's rows that may lie more than one level below the row before. */
const MAX_SKIPPING_SHARE = 0.2;
/** Enough of the first rows to judge codes and indentation by. */
const FIRST_ROWS = 5000;
const NEEDS: Record<Hierarchy, string> = {
  parents: "a parent column and a label column",
  levels: "level columns",
  path: "a path column",
  depth: "a depth column and labels",
  codes: "an id column",
  indentation: "a label column",
  none: "an id or a label column",
};

type Note = (message: string) => void;
/** `place` is that of their column. */
type Codes = CodeTree & { place: number };
type ParentSource = { hierarchy: Hierarchy; codes?: Codes };

/** What the user chose, or else what the columns state, or else what the order and the codes of the rows show. */
export function hierarchyOf(
  cells: SheetCells,
  best: Proposal | undefined,
  chosen: Hierarchy | undefined,
  note: Note,
): ParentSource {
  const { rows, columns } = cells;
  const isShown = best?.hierarchy === "depth" || best?.hierarchy === "path";
  const hierarchy = isShown ? best.hierarchy : statedHierarchy(columns, chosen, note);
  if (!hierarchy) return shownHierarchy(cells, note);
  // "Level" is a common header, and means nothing here beside a better source of parents.
  for (const place of columns.placesOf("depth"))
    if (hierarchy !== "depth" && !columns.chosen.has(place)) columns.roles.delete(place);
  return { hierarchy, codes: hierarchy === "codes" ? codesIn(rows, columns) : undefined };
}

/** Undefined when only the values can show one. */
function statedHierarchy(columns: SheetColumns, chosen: Hierarchy | undefined, note: Note): Hierarchy | undefined {
  const isPossible: Record<Hierarchy, boolean> = {
    parents: columns.has("parent", "parentLabel") && (columns.has("label") || !columns.isLabelled),
    levels: columns.has("level", "levelId"),
    path: columns.has("path"),
    depth: columns.has("depth") && columns.has("label"),
    codes: columns.has("id"),
    indentation: columns.has("label"),
    none: columns.has("id", "label"),
  };
  if (chosen && isPossible[chosen]) return chosen;
  const lack = chosen && `${setting("hierarchy", chosen)} needs ${NEEDS[chosen]}, which the sheet lacks.`;
  // These two only say which wins where a sheet has both.
  if (chosen === "parents" || chosen === "levels") note(`${lack} That choice is left aside.`);
  else if (lack) throw new Refusal("INVALID", `${lack} Give the columns their roles with ${optionName("columns")}.`);

  const hasTexts = [...columns.roles.values()].some(({ role, level }) => KIND_OF_ROLE.has(role) && !level);
  const byPaths = (["levels", "path"] as const).find((hierarchy) => isPossible[hierarchy]);
  if (isPossible.parents && (!byPaths || (hasTexts && chosen !== "levels"))) return "parents";
  if (columns.doubtfulLevels)
    note(
      `The columns ${columns.doubtfulLevels.map(quoted).join(", ")} are read as levels, from the top down. ` +
        `If they are not, name the levels with ${optionName("levelRole")}, or import with ${setting("hierarchy", "none")}.`,
    );
  if (columns.possibleLevels)
    note(
      `The columns ${columns.possibleLevels.map(quoted).join(", ")} could be the levels above each row. ` +
        `To read them so, import with ${setting("hierarchy", "levels")}.`,
    );
  return byPaths;
}

/** For each row, a number that grows with its depth. It is NaN where the cell shows none. */
export function depthsOf(rows: Row[], columns: SheetColumns, hierarchy: "depth" | "indentation"): number[] {
  if (hierarchy === "indentation") {
    const [label] = columns.placesOf("label");
    return rows.map(({ cells }) => /^\s*/.exec(cells[label] ?? "")?.[0].replaceAll("\t", "    ").length ?? 0);
  }
  const [place] = columns.placesOf("depth");
  const values = rows.map((row) => cellAt(row, place));
  // Names such as "Section" and "Division" come up from the top down.
  const names = unique(values).filter((value) => LEVEL_NAME.test(headerKey(value)));
  return values.map((value) => (names.includes(value) ? names.indexOf(value) : Number(DEPTH_NUMBER.exec(value)?.[1])));
}

/** Whether the rows start at the top and go down one step at a time, as those of an outline do. */
function formsOutline(depths: number[]): boolean {
  const steps = unique(depths).sort((a, b) => a - b);
  if (steps.length < 2 || steps.some(Number.isNaN) || depths[0] !== steps[0]) return false;
  const rank = new Map(steps.map((depth, index) => [depth, index]));
  const ranks = depths.map((depth) => rank.get(depth) ?? 0);
  const skipping = ranks.filter((own, index) => own > ranks[index - 1] + 1);
  return skipping.length <= MAX_SKIPPING_SHARE * ranks.length;
}

/** A column of numbers that start at the top and go down one step at a time. Ranks and flags can look the same. */
export function depthProposals(cells: SheetCells, free: number[]): Proposal[] {
  return free.flatMap((place): Proposal | [] => {
    const depths = cells.rows.map((row) => Number(cellAt(row, place) || NaN));
    const fits = depths.every((depth, index) => depth >= depths[0] && depth <= (depths[index - 1] ?? 0) + 1);
    if (!fits || !depths.some((depth, index) => depth < depths[index - 1])) return [];
    const says = `${cells.columns.name(place)} holds each row's depth`;
    return { hierarchy: "depth", score: MOST, says, roles: [[place, { role: "depth" }]] };
  });
}

/** Codes that form a tree are the keys of a sheet that has none. */
export function codeProposals(cells: SheetCells, open: number[]): Proposal[] {
  const { columns } = cells;
  const isKeyed = columns.has("id");
  if (isKeyed && columns.has("label")) return [];
  return (isKeyed ? columns.placesOf("id") : open).flatMap((place): Proposal | [] => {
    if (columns.placesOf("label").includes(place) || !cells.tellsApart(place, MOST)) return [];
    if (!cells.holdsCodes(place) || !codeTree(valuesAt(cells.rows, place)).isConvincing) return [];
    const says = `the codes in ${cells.columns.name(place)} form a tree`;
    return { hierarchy: "codes", score: 0.9, says, roles: [[place, { role: "id" }]] };
  });
}

/** Where each label starts with a code, and those form a tree, gives the codes a column of their own after the others. */
export function separateCodes(rows: Row[], columns: SheetColumns): void {
  const place = columns.headers.length === 1 ? 0 : columns.placesOf("label").at(0);
  if (place === undefined || columns.has("id", "parent", "parentLabel", "level", "path")) return;
  const partsOf = (row: Row): string[] => CODE_THEN_LABEL.exec(cellAt(row, place))?.slice(1) ?? [""];
  if (!rows.every((row) => CODE.test(partsOf(row)[0]))) return;
  if (!codeTree(unique(rows.map((row) => partsOf(row)[0]))).isConvincing) return;
  const end = columns.headers.length;
  for (const row of rows) [row.cells[end], row.cells[place]] = partsOf(row);
  columns.roles.set(end, { role: "id" }).set(place, { role: "label" });
}

/** The keys, or a column of codes beside them. */
function codePlaces(columns: SheetColumns): number[] {
  return [columns.placesOf("id", "notation"), columns.find(["code"]) ?? []].flat();
}

function valuesAt(rows: Row[], place: number): string[] {
  return unique(rows.map((row) => cellAt(row, place)).filter(Boolean));
}

/** Of the first column whose codes form a tree, or else of the keys. */
function codesIn(rows: Row[], columns: SheetColumns): Codes {
  const all = codePlaces(columns).map((place) => ({ place, ...codeTree(valuesAt(rows, place)) }));
  return all.find(({ isConvincing }) => isConvincing) ?? all[0];
}

/** What the rows of a sheet with no parents, levels or paths show. */
function shownHierarchy(cells: SheetCells, note: Note): ParentSource {
  const { rows, columns } = cells;
  // Without labels, the sheet is about concepts that have their places already.
  if (!columns.has("label")) return { hierarchy: "none" };
  const sample = rows.slice(0, FIRST_ROWS);
  const judged = codePlaces(columns).some((place) => mayFormTree(valuesAt(sample, place))) ? rows : sample;
  const codes = columns.has("id") ? codesIn(judged, columns) : undefined;
  if (showsDepths(cells, codes?.isConvincing ? codes : undefined, note)) return { hierarchy: "depth" };

  const exampleLink = codes?.parents.entries().next().value?.map(quoted).join(" under ");
  if (codes?.isConvincing) {
    note(
      `The parents come from the codes in ${columns.name(codes.place)}, which put ${exampleLink}. ${forAFlatList()}`,
    );
    return { hierarchy: "codes", codes };
  }
  const indents = depthsOf(sample, columns, "indentation");
  // A single space is a slip of the hand.
  if (formsOutline(indents) && indents.filter((indent) => indent > indents[0] + 1).length * 3 >= sample.length) {
    note(`The parents come from the indentation of the labels. ${forAFlatList()}`);
    return { hierarchy: "indentation" };
  }
  if (codes && codes.parents.size * 2 > judged.length)
    note(
      `The ids are read as plain ids, so the list is flat. To put ${exampleLink} and so on, import with ${setting("hierarchy", "codes")}.`,
    );
  return { hierarchy: "none" };
}

/** A column called "Level" may as well hold a difficulty, or the depths of rows that are sorted some other way. */
function showsDepths({ rows, columns }: SheetCells, codes: Codes | undefined, note: Note): boolean {
  const place = columns.placesOf("depth").at(0);
  if (place === undefined) return false;
  const depths = depthsOf(rows, columns, "depth");
  const onlyDeepens = depths.every((depth, index) => index === 0 || depth >= depths[index - 1]);
  if (codes && (onlyDeepens || !followsOrder(rows, codes))) return false;
  if (columns.chosen.has(place)) return true;
  // Rows that are sorted by depth would all go under the last row of the level above.
  const isSortedByDepth = onlyDeepens && depths[1] === depths[0] && depths.at(-2) !== depths[0];
  const rule = "each row under the nearest less deep one above it";
  if (formsOutline(depths) && !isSortedByDepth) {
    const byCodes = codes ? ` For parents by the codes, import with ${setting("hierarchy", "codes")}.` : "";
    note(`The ${columns.name(place)} is read as the depth, which puts ${rule}. ${forAFlatList()}${byCodes}`);
    return true;
  }
  if (!codes && new Set(depths).size > 1)
    note(
      `The ${columns.name(place)} is not read as the depth, since the rows are not in the order of a tree. ` +
        `To put ${rule}, import with ${setting("hierarchy", "depth")}.`,
    );
  return false;
}

/** Whether each code's parent is the row above it or an ancestor of that row. */
function followsOrder(rows: Row[], { place, parents }: Codes): boolean {
  const lineage: string[] = [];
  return rows.every((row) => {
    const code = cellAt(row, place);
    const parent = parents.get(code);
    lineage.length = parent ? lineage.lastIndexOf(parent) + 1 : 0;
    lineage.push(code);
    return !parent || lineage.length > 1;
  });
}
