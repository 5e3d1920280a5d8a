import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type ReactNode, type RefObject, useEffect, useMemo, useRef, useState } from "react";
import { useLocation, useNavigate, useParams } from "react-router";
import { refresh } from "../api/client";
import { graphPath, useGraphKey } from "../api/routes";
import { Failure, Loading } from "../ui/states";
import { pathOf, type Row, ROW_HEIGHT, rowsOf, useSteadyRows } from "./tree-rows";
import { TOP, useBranches, type Wanted } from "./useBranches";

const INDENT = 16;

interface TreeProps {
  /** The ids from a root down to the selected concept, once they are known. */
  trail: string[];
  scroller: RefObject<HTMLDivElement | null>;
}

/** Reads a branch when it is opened, and draws only the rows in view. It scrolls only to follow its own user. */
export function Tree({ trail, scroller }: TreeProps): ReactNode {
  const graph = useGraphKey();
  const navigate = useNavigate();
  const { conceptId } = useParams();
  const [open, setOpen] = useState<ReadonlySet<string>>(new Set());
  const [wanted, setWanted] = useState<Wanted>({ pages: new Map([[TOP, 1]]), sought: [] });
  const [cursor, setCursor] = useState("");
  const { branches, isCurrent, error } = useBranches(graph, wanted);
  const rows = useMemo(() => rowsOf(branches, open), [branches, open]);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  });
  useSteadyRows(scroller, rows);

  function unfold(paths: string[]): void {
    const firstPages = paths.map((path) => [path.slice(path.lastIndexOf("/") + 1), 1] as const);
    setOpen((old) => new Set([...old, ...paths]));
    setWanted((old) => ({ ...old, pages: new Map([...firstPages, ...old.pages]) }));
  }
  const fold = (path: string): void => setOpen((old) => new Set([...old].filter((other) => other !== path)));

  // Each visit to a concept seeks its row once, unless it began at a row, which is in view already.
  const visit = useLocation().key;
  const soughtVisit = useRef<string>(undefined);
  const beganHere = useRef(false);
  useEffect(() => {
    if (soughtVisit.current === visit || (trail.length === 0 && !beganHere.current)) return;
    soughtVisit.current = visit;
    if (!beganHere.current) {
      unfold(trail.slice(0, -1).map((_, index) => pathOf(trail.slice(0, index + 1))));
      setWanted((old) => ({ ...old, sought: trail }));
      setCursor(pathOf(trail));
    }
    beganHere.current = false;
  }, [visit, trail, soughtVisit, beganHere]);
  useEffect(() => {
    if (wanted.sought.length === 0 || !isCurrent) return;
    const index = rows.findIndex(({ path }) => path === pathOf(wanted.sought));
    const { startIndex = 0, endIndex = 0 } = list.range ?? {};
    if (index >= 0) list.scrollToIndex(index, { align: index < startIndex || index > endIndex ? "center" : "auto" });
    setWanted((old) => ({ ...old, sought: [] }));
  }, [wanted, isCurrent, rows, list]);

  const visible = list.getVirtualItems();
  const unfinished = visible.map(({ index }) => rows[index].continues).find((id) => id !== undefined);
  const pageCount = unfinished === undefined ? 0 : (branches.get(unfinished)?.pageCount ?? 0);
  useEffect(() => {
    if (unfinished === undefined) return;
    setWanted((old) => ({ ...old, pages: new Map(old.pages).set(unfinished, pageCount + 1) }));
  }, [unfinished, pageCount]);

  function select({ concept, path }: Row): void {
    beganHere.current = true;
    setCursor(path);
    void navigate(graphPath(graph, `browse/${concept.id}`));
  }
  const at = rows.findIndex(({ path }) => path === cursor);
  function moveTo(index: number): void {
    if (!(index in rows)) return;
    setCursor(rows[index].path);
    list.scrollToIndex(index);
  }
  function onKeyDown(event: KeyboardEvent): void {
    const row = rows.at(Math.max(0, at));
    if (!row || event.altKey) return;
    const parentPath = row.path.slice(0, row.path.lastIndexOf("/"));
    const isOpen = open.has(row.path) && row.concept.childCount > 0;
    const keys: Record<string, (() => void) | undefined> = {
      ArrowDown: () => moveTo(at + 1),
      ArrowUp: () => moveTo(Math.max(0, at - 1)),
      Home: () => moveTo(0),
      End: () => moveTo(rows.length - 1),
      ArrowRight: () => unfold([row.path]),
      ArrowLeft: () => (isOpen ? fold(row.path) : moveTo(rows.findIndex(({ path }) => path === parentPath))),
      Enter: () => select(row),
    };
    if (keys[event.key]) event.preventDefault();
    keys[event.key]?.();
  }

  return (
    <>
      <Failure error={error} retry={() => void refresh()} />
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
                aria-selected={concept.id === conceptId}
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
                    setCursor(path);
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
