import { useMemo, useState } from "react";
import { type OutlineNode, trailOf, unfolded } from "./outline";

export interface Folds {
  rows: OutlineNode[];
  isOpen: (node: OutlineNode) => boolean;
  onFold: (node: OutlineNode, isOpen: boolean) => void;
}

interface FoldOptions {
  /** The branches above it are always open. Closing one of them moves to that. */
  current?: OutlineNode;
  onMove: (node: OutlineNode) => void;
  /** The branches that are open at first. Default: all. */
  opened?: ReadonlySet<OutlineNode>;
  /** With another one, what was opened and closed by hand is forgotten. */
  view: string;
}

const UNTOUCHED: ReadonlyMap<string, boolean> = new Map();

export function useFolds(nodes: readonly OutlineNode[], { current, onMove, opened, view }: FoldOptions): Folds {
  const [byHand, setByHand] = useState({ view, isOpen: UNTOUCHED });
  const toggled = byHand.view === view ? byHand.isOpen : UNTOUCHED;
  const parent = current?.parent;
  const { rows, isOpen } = useMemo(() => {
    const above = new Set(trailOf(parent));
    const isOpen = (node: OutlineNode): boolean =>
      above.has(node) || (toggled.get(node.key) ?? opened?.has(node) ?? true);
    return { rows: unfolded(nodes, isOpen), isOpen };
  }, [nodes, parent, toggled, opened]);

  function onFold(node: OutlineNode, isToOpen: boolean): void {
    setByHand({ view, isOpen: new Map(toggled).set(node.key, isToOpen) });
    if (!isToOpen && trailOf(parent).includes(node)) onMove(node);
  }
  return { rows, isOpen, onFold };
}
