import { useRef, useState } from "react";
import type { Row } from "../tree-rows";

/** The concepts that are ticked in the tree. One with two rows is ticked in both. */
export interface Selection {
  keys: ReadonlySet<string>;
  toggle: (row: Row) => void;
  /** Ticks the rows from the one last toggled, or else from `start`, to `end`. */
  extend: (rows: Row[], start: Row, end: Row) => void;
  clear: () => void;
}

export function useSelection(): Selection {
  const [keys, setKeys] = useState<ReadonlySet<string>>(new Set());
  /** Where a range starts, and what was ticked apart from it, so that the range can shrink again. */
  const anchor = useRef<{ path: string; keys: ReadonlySet<string> }>(undefined);

  function toggle({ concept, path }: Row): void {
    const next = new Set(keys);
    if (!next.delete(concept.key)) next.add(concept.key);
    anchor.current = { path, keys: next };
    setKeys(next);
  }
  function extend(rows: Row[], start: Row, end: Row): void {
    const indexOf = (path?: string): number => rows.findIndex((row) => row.path === path);
    if (!anchor.current || indexOf(anchor.current.path) < 0) anchor.current = { path: start.path, keys };
    const ends = [indexOf(anchor.current.path), indexOf(end.path)];
    const range = rows.slice(Math.min(...ends), Math.max(...ends) + 1);
    setKeys(new Set([...anchor.current.keys, ...range.map(({ concept }) => concept.key)]));
  }
  function clear(): void {
    anchor.current = undefined;
    setKeys(new Set());
  }
  return { keys, toggle, extend, clear };
}
