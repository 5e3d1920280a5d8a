// Readings in which one column names the parents, by the values of another.
import type { Row } from "../delimited.js";
import { cellAt } from "../sheet.js";
import { MAX_PATH_DEPTH } from "./path-tree.js";
import { MOST, NO_PARENT, type SheetCells } from "./sheet-cells.js";
import type { Proposal } from "./sheet-choice.js";
import { PARENT_SEPARATOR } from "./sheet-parents.js";

/** A column that links fewer of the rows is more likely a cross-reference. */
const MIN_LINKED_SHARE = 0.3;

/** `open` are the columns whose roles neither the user nor a clear header has settled. */
export function parentProposals(cells: SheetCells, open: number[]): Proposal[] {
  const { columns } = cells;
  const named = columns.placesOf("parent", "parentLabel").at(0);
  const parents = named === undefined ? open.filter((place) => !columns.roles.has(place)) : [named];
  const keys = cells.places.filter(
    (place) => columns.roleAt(place) === "id" || (cells.tellsApart(place) && !columns.roles.get(place)?.field),
  );
  return parents.flatMap((parent) =>
    keys.flatMap((key) => {
      if (key === parent || Math.abs(cells.likeNames(key) - cells.likeNames(parent)) === 1) return [];
      const fit = tryParents(cells, key, parent, parent === named);
      // "parent_trade_id" points to "trade_id".
      const isNamed = parent === named && columns.keys[key] && columns.keys[parent].includes(columns.keys[key]);
      const isKnown = ["id", "label"].includes(columns.roleAt(key) ?? "");
      const endsAlike = parent === named && columns.keys[key].slice(-2) === columns.keys[parent].slice(-2);
      // Where the ids are spelt much as the labels are, "parent" still means the id.
      const isUsual = columns.roleAt(parent) === "parent" && columns.roleAt(key) === "id";
      const hints = [isNamed, isNamed, isKnown, isUsual, endsAlike, cells.tellsApart(key, 1)].filter(Boolean).length;
      const says = `${columns.name(parent)} names each row's parent by its ${columns.name(key)}`;
      const parentOf = (row: Row): Row | undefined => cells.rowWith(key, cellAt(row, parent));
      return { hierarchy: "parents", ...fit, hints, says, roles: [[parent, { role: "parent" }]], key, parentOf };
    }),
  );
}

/** The score is the share of the parents that are found, and that lead up to a root. */
function tryParents(
  cells: SheetCells,
  key: number,
  parent: number,
  isNamed: boolean,
): Pick<Proposal, "score" | "isDoubtful"> {
  const values = cells.values(parent);
  // A column has one way to say "no parent", so beside blanks, 0 is an id.
  const hasBlanks = values.length < cells.sample.length;
  const above = (row: Row): Row | undefined => {
    const text = cellAt(row, parent);
    return cells.rowWith(key, text) ?? cells.rowWith(key, text.split(PARENT_SEPARATOR)[0]);
  };
  const isOwn = (row: Row): boolean => cellAt(row, parent) === cellAt(row, key);
  const reachesTop = (start: Row): boolean => {
    let row: Row | undefined = start;
    for (let depth = 0; row && !isOwn(row) && depth < MAX_PATH_DEPTH; depth++) row = above(row);
    return !row || isOwn(row);
  };
  const linking = cells.sample.filter((row) => cellAt(row, parent) && !isOwn(row));
  const found = linking.filter((row) => above(row) && reachesTop(row)).map((row) => cellAt(row, parent));
  const missed = linking.filter((row) => !above(row)).map((row) => cellAt(row, parent));
  // The export of a branch leaves out the one concept above it, and a list of pairs leaves out its roots.
  const arePairs = !isNamed && cells.places.length === 2 && !cells.holdsCodes(key);
  const roots = hasBlanks ? [] : missed.filter((text) => arePairs || NO_PARENT.test(text) || text === missed[0]);
  const score = found.length / (linking.length - roots.length || 1);
  if (isNamed || score < MOST) return { score };

  const distinct = new Set(found);
  const fansOut = distinct.size < found.length || cells.sample.length < cells.rows.length;
  if (!fansOut || found.length < MIN_LINKED_SHARE * cells.sample.length) return { score: 0 };
  // Flags, ranks and counts are small numbers, which running ids contain by chance.
  const isDense = [...distinct].every((text) => Number(text) <= distinct.size + 1);
  const hasOwn = linking.length < values.length;
  const hasClearRoots = hasBlanks || roots.some((text) => text !== "0");
  // Ids that were given out level by level make the parents rise, and there are more of those than of depths.
  const rises = values.every((text, index) => Number(text) >= Number(values[index - 1] ?? 0));
  const isByLevel = rises && distinct.size > 1 && 2 * distinct.size ** 2 > found.length;
  return { score, isDoubtful: isDense && (hasOwn || !(hasClearRoots || isByLevel)) };
}

/** In a nested set, each row has two numbers that enclose those of the rows below it. */
export function nestedSetProposals(cells: SheetCells, open: number[]): Proposal[] {
  const numbered = open.filter((place) => cells.tellsApart(place, 1) && cells.values(place).every(Number));
  const at = (row: Row, place: number): number => Number(cellAt(row, place));
  return numbered.flatMap((left) =>
    numbered.flatMap((right): Proposal | [] => {
      // Each row below takes two numbers, so the ends are an odd number apart.
      if (!cells.sample.every((row) => (at(row, right) - at(row, left)) % 2 === 1)) return [];
      const rows = cells.rows.toSorted((a, b) => at(a, left) - at(b, left));
      const ends: number[] = [];
      const depths = rows.map((row) => {
        while (ends[ends.length - 1] < at(row, left)) ends.pop();
        return ends[ends.length - 1] <= at(row, right) || ends.includes(at(row, left))
          ? NaN
          : ends.push(at(row, right));
      });
      if (depths.some(Number.isNaN) || !depths.includes(2)) return [];
      const says = `${cells.columns.name(left)} and ${cells.columns.name(right)} are the ends of nested sets`;
      const roles: Proposal["roles"] = [left, right].map((place) => [place, { role: "ignored" }]);
      return { hierarchy: "depth", score: 0.95, says, roles, outline: { rows, depths } };
    }),
  );
}
