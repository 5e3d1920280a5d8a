import { useVirtualizer } from "@tanstack/react-virtual";
import {
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  type RefObject,
  useEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { useLocation, useNavigate, useParams } from "react-router";
import { useAccess } from "../api/access";
import { refresh } from "../api/client";
import { graphPath, useGraphKey } from "../api/routes";
import { Failure, Loading } from "../ui/states";
import type { Selection } from "./selection/useSelection";
import {
  INDENT_PX,
  lastIdOf,
  OVERSCAN_ROWS,
  parentPathOf,
  pathOf,
  type Row,
  ROW_HEIGHT_PX,
  rowsOf,
  useSteadyRows,
} from "./tree-rows";
import { TOP, useBranches, type WantedBranches } from "./useBranches";
import { useRowDrag } from "./useRowDrag";

interface TreeProps {
  /** The ids from a root down to the open concept, once they are known. */
  trail: string[];
  scroller: RefObject<HTMLDivElement | null>;
  selection: Selection;
}

/** Reads a branch when it is opened, and draws only the rows in view. Other people's edits never scroll it. */
export function Tree({ trail, scroller, selection }: TreeProps): ReactNode {
  const graph = useGraphKey();
  const { canEdit } = useAccess();
  const navigate = useNavigate();
  const { conceptId } = useParams();
  const [openPaths, setOpenPaths] = useState<ReadonlySet<string>>(new Set());
  const [wanted, setWanted] = useState<WantedBranches>({ pageCounts: new Map([[TOP, 1]]), trailToReveal: [] });
  const [cursorPath, setCursorPath] = useState("");
  const { branches, isCurrent, error } = useBranches(graph, wanted);
  const rows = useMemo(() => rowsOf(branches, openPaths), [branches, openPaths]);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT_PX,
    overscan: OVERSCAN_ROWS,
  });
  const rowPaths = useMemo(() => rows.map(({ path }) => path), [rows]);
  useSteadyRows(scroller, rowPaths);
  const drag = useRowDrag(rows);

  function unfold(paths: string[]): void {
    const firstPages = paths.map((path) => [lastIdOf(path), 1] as const);
    setOpenPaths((old) => new Set([...old, ...paths]));
    setWanted((old) => ({ ...old, pageCounts: new Map([...firstPages, ...old.pageCounts]) }));
  }
  const fold = (path: string): void => setOpenPaths((old) => new Set([...old].filter((other) => other !== path)));

  // Each visit to a concept reveals its row once, unless the visit began at a row, which is in view already.
  const visit = useLocation().key;
  const handledVisit = useRef<string>(undefined);
  const isVisitFromRow = useRef(false);
  useEffect(() => {
    if (handledVisit.current === visit || (trail.length === 0 && !isVisitFromRow.current)) return;
    handledVisit.current = visit;
    if (!isVisitFromRow.current) {
      const ancestorPaths = trail.slice(0, -1).map((_, depth) => pathOf(trail.slice(0, depth + 1)));
      unfold(ancestorPaths);
      setWanted((old) => ({ ...old, trailToReveal: trail }));
      setCursorPath(pathOf(trail));
    }
    isVisitFromRow.current = false;
  }, [visit, trail, handledVisit, isVisitFromRow]);

  // Once the branches on the way have been read, scroll to that row.
  useEffect(() => {
    if (wanted.trailToReveal.length === 0 || !isCurrent) return;
    const index = rows.findIndex(({ path }) => path === pathOf(wanted.trailToReveal));
    const { startIndex = 0, endIndex = 0 } = virtualizer.range ?? {};
    const isOutOfView = index < startIndex || index > endIndex;
    if (index >= 0) virtualizer.scrollToIndex(index, { align: isOutOfView ? "center" : "auto" });
    setWanted((old) => ({ ...old, trailToReveal: [] }));
  }, [wanted, isCurrent, rows, virtualizer]);

  // When the last row read of a long branch comes into view, read its next page.
  const visible = virtualizer.getVirtualItems();
  const unfinishedId = visible.map(({ index }) => rows[index].unfinishedParentId).find((id) => id !== undefined);
  const pageCount = unfinishedId === undefined ? 0 : (branches.get(unfinishedId)?.pageCount ?? 0);
  useEffect(() => {
    if (unfinishedId === undefined) return;
    setWanted((old) => ({ ...old, pageCounts: new Map(old.pageCounts).set(unfinishedId, pageCount + 1) }));
  }, [unfinishedId, pageCount]);

  function open({ concept, path }: Row): void {
    isVisitFromRow.current = true;
    setCursorPath(path);
    void navigate(graphPath(graph, `browse/${concept.id}`));
  }
  const cursorIndex = rows.findIndex(({ path }) => path === cursorPath);
  function moveTo(index: number): void {
    if (!(index in rows)) return;
    setCursorPath(rows[index].path);
    virtualizer.scrollToIndex(index);
  }
  function onClick(event: MouseEvent, row: Row): void {
    const isOnTick = (event.target as Element).matches(".tick");
    setCursorPath(row.path);
    if (canEdit && event.shiftKey) selection.extend(rows, rows[cursorIndex] ?? row, row);
    else if (canEdit && (isOnTick || event.ctrlKey || event.metaKey)) selection.toggle(row);
    else {
      unfold([row.path]);
      open(row);
    }
  }
  function onKeyDown(event: KeyboardEvent): void {
    const row = rows.at(Math.max(0, cursorIndex));
    if (!row || event.altKey) return;
    const parentPath = parentPathOf(row.path);
    const isOpen = openPaths.has(row.path) && row.concept.childCount > 0;
    const stepTo = (index: number): void => {
      moveTo(index);
      if (canEdit && event.shiftKey && index in rows) selection.extend(rows, row, rows[index]);
    };
    const keys: Record<string, (() => void) | undefined> = {
      ArrowDown: () => stepTo(cursorIndex + 1),
      ArrowUp: () => stepTo(Math.max(0, cursorIndex - 1)),
      Home: () => moveTo(0),
      End: () => moveTo(rows.length - 1),
      ArrowRight: () => unfold([row.path]),
      ArrowLeft: () => (isOpen ? fold(row.path) : moveTo(rows.findIndex(({ path }) => path === parentPath))),
      Enter: () => open(row),
      ...(canEdit && { " ": () => selection.toggle(row), Escape: selection.clear }),
    };
    if (keys[event.key]) event.preventDefault();
    keys[event.key]?.();
  }

  return (
    <>
      <Failure error={error} retry={() => void refresh()} />
      <Failure error={drag.error} />
      {branches.size === 0 && !error && <Loading />}
      <div
        ref={scroller}
        role="tree"
        aria-label="Concepts"
        aria-multiselectable={canEdit}
        tabIndex={0}
        className="tree"
        onKeyDown={onKeyDown}
        aria-activedescendant={visible.some(({ index }) => index === cursorIndex) ? `row${cursorIndex}` : undefined}
      >
        <div role="none" style={{ height: virtualizer.getTotalSize() }}>
          {visible.map(({ index, start }) => {
            const row = rows[index];
            const { concept, path, depth } = row;
            const isOpen = openPaths.has(path);
            return (
              <div
                key={path}
                id={`row${index}`}
                role="treeitem"
                aria-level={depth + 1}
                aria-expanded={concept.childCount > 0 ? isOpen : undefined}
                aria-selected={concept.id === conceptId}
                aria-checked={canEdit ? selection.keys.has(concept.key) : undefined}
                data-drop-target={path === drag.targetPath}
                data-cursor={index === cursorIndex}
                style={{ top: start, height: ROW_HEIGHT_PX, paddingLeft: INDENT_PX * depth }}
                onClick={(event) => onClick(event, row)}
                {...drag.propsOf(row)}
              >
                <span
                  className="twisty"
                  onClick={(event) => {
                    event.stopPropagation();
                    setCursorPath(path);
                    if (isOpen) fold(path);
                    else unfold([path]);
                  }}
                />
                <span className="grow clipped" title={row.name}>
                  {row.name}
                </span>
                {concept.childCount > 0 && <small>{concept.childCount}</small>}
                {canEdit && <span className="tick" />}
              </div>
            );
          })}
        </div>
      </div>
    </>
  );
}
