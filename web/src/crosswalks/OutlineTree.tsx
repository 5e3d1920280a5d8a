import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type ReactNode, type RefObject, useEffect, useEffectEvent, useId, useMemo } from "react";
import { INDENT_PX, OVERSCAN_ROWS, useSteadyRows } from "../browse/tree-rows";
import type { OutlineNode } from "./outline";

/** A deeper row is indented no further, so that its label keeps some room. */
const MAX_INDENTS = 8;

interface OutlineTreeProps {
  label: string;
  scroller: RefObject<HTMLDivElement | null>;
  rows: OutlineNode[];
  rowHeight: number;
  current?: OutlineNode;
  /** What is brought into view while there is no current row. */
  landmark?: OutlineNode;
  isOpen: (node: OutlineNode) => boolean;
  onFold: (node: OutlineNode, isOpen: boolean) => void;
  onMove: (node: OutlineNode) => void;
  /** More keys, for while it has the focus. */
  keys?: Record<string, (() => void) | undefined>;
  /** Is told which rows are drawn. */
  onDraw?: (first: number, last: number) => void;
  children: (node: OutlineNode) => ReactNode;
}

/** Draws only the rows in view, and scrolls only when the current row becomes another. */
export function OutlineTree(props: OutlineTreeProps): ReactNode {
  const { label, scroller, rows, rowHeight, current, isOpen, onFold, onMove, onDraw, children } = props;
  const id = useId();
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: OVERSCAN_ROWS,
  });
  const rowKeys = useMemo(() => rows.map(({ key }) => key), [rows]);
  useSteadyRows(scroller, rowKeys, rowHeight);
  const drawn = virtualizer.getVirtualItems();
  const [first, last] = [drawn.at(0)?.index ?? 0, drawn.at(-1)?.index ?? 0];
  useEffect(() => onDraw?.(first, last), [onDraw, first, last]);

  const focal = current ?? props.landmark;
  const focalIndex = focal ? rows.indexOf(focal) : -1;
  const reveal = useEffectEvent(() => {
    const { scrollTop = 0, clientHeight = 0 } = scroller.current ?? {};
    // With a row to spare on each side, so that what comes next can be seen.
    const isInView =
      (focalIndex - 1) * rowHeight >= scrollTop && (focalIndex + 2) * rowHeight <= scrollTop + clientHeight;
    if (focalIndex >= 0 && !isInView) scroller.current?.scrollTo({ top: focalIndex * rowHeight - clientHeight / 3 });
  });
  useEffect(() => reveal(), [focal?.key]);

  function onKeyDown(event: KeyboardEvent): void {
    const moveTo = (node?: OutlineNode): void => node && onMove(node);
    const step = (by: number): void => moveTo(rows[Math.max(0, focalIndex + (current ? by : 0))]);
    const hasOpenBranch = focal && focal.children.length > 0 && isOpen(focal);
    const keys: OutlineTreeProps["keys"] = {
      ArrowDown: () => step(1),
      ArrowUp: () => step(-1),
      j: () => step(1),
      k: () => step(-1),
      Home: () => moveTo(rows.at(0)),
      End: () => moveTo(rows.at(-1)),
      ArrowRight: () => focal && (hasOpenBranch ? step(1) : onFold(focal, true)),
      ArrowLeft: () => (hasOpenBranch ? onFold(focal, false) : moveTo(focal?.parent)),
      ...props.keys,
    };
    const act = keys[event.key];
    if (!act || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    act();
  }

  const isCurrentDrawn = current && focalIndex >= first && focalIndex <= last;
  return (
    <div
      ref={scroller}
      role="tree"
      aria-label={label}
      aria-activedescendant={isCurrentDrawn ? `${id}${focalIndex}` : undefined}
      tabIndex={0}
      className="tree"
      onKeyDown={onKeyDown}
    >
      <div role="none" style={{ height: virtualizer.getTotalSize() }}>
        {drawn.map(({ index, start }) => {
          const node = rows[index];
          return (
            <div
              key={node.key}
              id={`${id}${index}`}
              role="treeitem"
              aria-level={node.depth + 1}
              aria-expanded={node.children.length > 0 ? isOpen(node) : undefined}
              aria-selected={node === current}
              data-cursor={node === current}
              style={{ top: start, height: rowHeight, paddingLeft: INDENT_PX * Math.min(node.depth, MAX_INDENTS) }}
              onClick={() => onMove(node)}
            >
              <span
                className="twisty"
                onClick={(event) => {
                  event.stopPropagation();
                  onFold(node, !isOpen(node));
                }}
              />
              {children(node)}
            </div>
          );
        })}
      </div>
    </div>
  );
}
