import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { useNavigate } from "react-router";
import { graphPath, useGraphKey } from "../api/routes";
import { Failure, Loading } from "../ui/states";
import { type Branch, TOP, useBranches } from "./useBranches";

const ROW_HEIGHT = 30;
const INDENT = 16;

interface Row {
  concept: Branch["nodes"][number];
  /** The ids from the root down. A concept with two parents has two rows. */
  path: string;
  depth: number;
  /** Set on the last row read of a branch that has more. */
  continues?: string;
}

function rowsOf(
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

/** Reads a branch when it is opened, and draws only the rows in view. `trail` leads to the selected concept. */
export function Tree({ trail }: { trail: string[] }): ReactNode {
  const graph = useGraphKey();
  const navigate = useNavigate();
  const [open, setOpen] = useState<ReadonlySet<string>>(new Set());
  const [wanted, setWanted] = useState<ReadonlyMap<string, number>>(new Map([[TOP, 1]]));
  const [cursor, setCursor] = useState("");
  const { branches, error } = useBranches(graph, wanted);
  const rows = rowsOf(branches, open);
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  });

  function unfold(paths: string[]): void {
    setOpen((old) => new Set([...old, ...paths]));
    setWanted((old) => new Map([...paths.map((path) => [path.slice(path.lastIndexOf("/") + 1), 1] as const), ...old]));
  }
  const fold = (path: string): void => setOpen((old) => new Set([...old].filter((other) => other !== path)));

  const selected = trail.map((id) => `/${id}`).join("");
  useEffect(() => {
    const ids = selected.split("/");
    unfold(ids.slice(1, -1).map((_, index) => ids.slice(0, index + 2).join("/")));
    setCursor(selected);
  }, [selected]);

  const at = rows.findIndex(({ path }) => path === cursor);
  useEffect(() => {
    if (at >= 0) list.scrollToIndex(at);
  }, [list, at]);

  const visible = list.getVirtualItems();
  const unfinished = visible.map(({ index }) => rows[index].continues).find((id) => id !== undefined);
  useEffect(() => {
    if (unfinished !== undefined) setWanted((old) => new Map(old).set(unfinished, (old.get(unfinished) ?? 1) + 1));
  }, [unfinished]);

  const select = ({ concept }: Row): void => void navigate(graphPath(graph, `browse/${concept.id}`));
  function onKeyDown(event: KeyboardEvent): void {
    const row = rows.at(Math.max(0, at));
    if (!row) return;
    const keys: Record<string, (() => void) | undefined> = {
      ArrowDown: () => setCursor(rows[Math.min(rows.length - 1, at + 1)].path),
      ArrowUp: () => setCursor(rows[Math.max(0, at - 1)].path),
      ArrowRight: () => unfold([row.path]),
      ArrowLeft: () =>
        open.has(row.path) ? fold(row.path) : setCursor(row.path.slice(0, row.path.lastIndexOf("/")) || row.path),
      Enter: () => select(row),
    };
    if (keys[event.key]) event.preventDefault();
    keys[event.key]?.();
  }

  return (
    <>
      <Failure error={error} />
      {branches.size === 0 && !error && <Loading />}
      <div
        ref={scroller}
        role="tree"
        aria-label="Concepts"
        tabIndex={0}
        className="tree"
        onKeyDown={onKeyDown}
        aria-activedescendant={visible.some(({ index }) => index === at) ? `row${at}` : undefined}
      >
        <div role="none" style={{ height: list.getTotalSize() }}>
          {visible.map(({ index, start }) => {
            const row = rows[index];
            const { concept, path, depth } = row;
            const isOpen = open.has(path);
            return (
              <div
                key={path}
                id={`row${index}`}
                role="treeitem"
                aria-level={depth + 1}
                aria-expanded={concept.childCount > 0 ? isOpen : undefined}
                aria-selected={concept.id === trail.at(-1)}
                data-cursor={index === at}
                style={{ top: start, height: ROW_HEIGHT, paddingLeft: INDENT * depth }}
                onClick={() => {
                  unfold([path]);
                  select(row);
                }}
              >
                <span
                  className="twisty"
                  onClick={(event) => {
                    event.stopPropagation();
                    if (isOpen) fold(path);
                    else unfold([path]);
                  }}
                />
                <span className="grow clipped" title={concept.label}>
                  {concept.label}
                </span>
                {concept.childCount > 0 && <small>{concept.childCount}</small>}
              </div>
            );
          })}
        </div>
      </div>
    </>
  );
}
