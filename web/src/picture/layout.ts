// The links by which the figures were reached make a tree. It spreads to both sides, with a row for each leaf, so that no
// name covers another. Cytoscape's own layouts let them overlap.
import { groupBy, sum } from "../../../src/common/collections";
import type { Scene } from "./scene";

const COLUMN_WIDTH = 165;
/** On each side of the centre, for its name. */
const CENTRE_MARGIN = 25;
const ROW_HEIGHT = 26;

export interface Place {
  x: number;
  y: number;
  /** Where its name has room. */
  side: "left" | "right" | "above";
}

/** By the figures' positions in the scene. */
export function placesOf({ links }: Scene): Place[] {
  const branches = groupBy(
    links.filter(({ isBranch }) => isBranch),
    ({ near }) => near,
  );
  const beyond = (figure: number): number[] => branches.get(figure)?.map(({ far }) => far) ?? [];
  // A fork has one more row, for its name.
  const rowsOf = (figure: number): number => 1 + sum(beyond(figure).map(rowsOf));
  const places: Place[] = [{ x: 0, y: 0, side: "above" }];

  function stack(figures: number[], middle: number, column: number): void {
    let top = middle - sum(figures.map(rowsOf)) / 2;
    for (const figure of figures) {
      const rows = rowsOf(figure);
      const row = top + (rows > 1 ? rows + 1 : 1) / 2;
      const side = rows > 1 ? "above" : column < 0 ? "left" : "right";
      places[figure] = { x: column * COLUMN_WIDTH + Math.sign(column) * CENTRE_MARGIN, y: row * ROW_HEIGHT, side };
      stack(beyond(figure), row, column + Math.sign(column));
      top += rows;
    }
  }

  const first = beyond(0);
  const imbalances = first.map((_, count) =>
    Math.abs(sum(first.slice(0, count).map(rowsOf)) - sum(first.slice(count).map(rowsOf))),
  );
  const leftCount = imbalances.indexOf(Math.min(...imbalances));
  stack(first.slice(0, leftCount), 0, -1);
  stack(first.slice(leftCount), 0, 1);
  return places;
}
