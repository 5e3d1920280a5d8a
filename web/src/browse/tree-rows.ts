// The tree as a flat list of rows.
import { type RefObject, useLayoutEffect, useRef } from "react";
import { type Branch, TOP } from "./useBranches";

export const ROW_HEIGHT = 30;

export interface Row {
  concept: Branch["nodes"][number];
  /** The ids from the root down. A concept with two parents has two rows. */
  path: string;
  depth: number;
  /** Set on the last row read of a branch that has more. */
  continues?: string;
}

export function pathOf(ids: readonly string[]): string {
  return ids.map((id) => `/${id}`).join("");
}

export function rowsOf(
  branches: ReadonlyMap<string, Branch>,
  open: ReadonlySet<string>,
  parentId = TOP,
  above = "",
  depth = 0,
): Row[] {
  const { nodes = [], hasMore } = branches.get(parentId) ?? {};
  return nodes.flatMap((concept, index) => {
    const path = `${above}/${concept.id}`;
    const row = { concept, path, depth, continues: hasMore && index === nodes.length - 1 ? parentId : undefined };
    return [row, ...(open.has(path) ? rowsOf(branches, open, concept.id, path, depth + 1) : [])];
  });
}

/** Keeps the rows in view where they are, when others come or go above them. */
export function useSteadyRows(scroller: RefObject<HTMLElement | null>, rows: Row[]): void {
  const shown = useRef(rows);
  useLayoutEffect(() => {
    const element = scroller.current;
    const before = shown.current;
    shown.current = rows;
    if (!element || element.scrollTop === 0) return;
    const top = Math.floor(element.scrollTop / ROW_HEIGHT);
    const now = rows.findIndex(({ path }) => path === before.at(top)?.path);
    if (now >= 0 && now !== top) element.scrollTop += (now - top) * ROW_HEIGHT;
  }, [scroller, rows]);
}
