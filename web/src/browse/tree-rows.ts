// The tree as a flat list of rows.
import { type RefObject, useLayoutEffect, useRef } from "react";
import { namerAmong } from "../ui/concepts";
import { type Branch, TOP } from "./useBranches";

export const ROW_HEIGHT_PX = 30;
export const INDENT_PX = 16;
/** Rows drawn beyond each edge of the view, so that scrolling shows no gap. */
export const OVERSCAN_ROWS = 8;

export interface Row {
  concept: Branch["nodes"][number];
  /** Its label, which is qualified if a sibling has it too. */
  name: string;
  /** The ids from the root down. A concept with two parents has two rows. */
  path: string;
  depth: number;
  /** On the last row read of a branch that has more: the id of its parent. */
  unfinishedParentId?: string;
}

export function pathOf(ids: readonly string[]): string {
  return ids.map((id) => `/${id}`).join("");
}

export function lastIdOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function parentPathOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/"));
}

/** A row for each child of `parentId`, followed by the rows below it if it is open. */
export function rowsOf(
  branches: ReadonlyMap<string, Branch>,
  openPaths: ReadonlySet<string>,
  parentId = TOP,
  parentPath = "",
  depth = 0,
): Row[] {
  const { nodes = [], hasMore } = branches.get(parentId) ?? {};
  const nameAmongSiblings = namerAmong(nodes, ({ label }) => label);
  return nodes.flatMap((concept, index) => {
    const path = `${parentPath}/${concept.id}`;
    const isLastRead = index === nodes.length - 1;
    const name = nameAmongSiblings(concept, concept);
    const row = { concept, name, path, depth, unfinishedParentId: hasMore && isLastRead ? parentId : undefined };
    const rowsBelow = openPaths.has(path) ? rowsOf(branches, openPaths, concept.id, path, depth + 1) : [];
    return [row, ...rowsBelow];
  });
}

/** Keeps the rows in view where they are, when others come or go above them. */
export function useSteadyRows(
  scroller: RefObject<HTMLElement | null>,
  rowIds: readonly string[],
  rowHeight = ROW_HEIGHT_PX,
): void {
  const shown = useRef(rowIds);
  useLayoutEffect(() => {
    const element = scroller.current;
    const before = shown.current;
    shown.current = rowIds;
    if (!element || element.scrollTop === 0) return;
    const oldTopIndex = Math.floor(element.scrollTop / rowHeight);
    const newTopIndex = rowIds.indexOf(before[oldTopIndex]);
    if (newTopIndex >= 0 && newTopIndex !== oldTopIndex) element.scrollTop += (newTopIndex - oldTopIndex) * rowHeight;
  }, [scroller, rowIds, rowHeight]);
}
