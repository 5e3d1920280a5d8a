// A whole taxonomy as a list, in the order of its tree.
import { reachable } from "../../../src/common/collections";
import type { OutlineQuery } from "../api/generated/graphql";

type Entry = NonNullable<OutlineQuery["graph"]>["outline"]["entries"][number];

export interface OutlineNode {
  id: string;
  key: string;
  label: string;
  depth: number;
  /** Its place in the outline. */
  index: number;
  parent?: OutlineNode;
  children: OutlineNode[];
}

export interface Outline {
  nodes: OutlineNode[];
  byKey: ReadonlyMap<string, OutlineNode>;
}

export function outlineOf(entries: readonly Entry[]): Outline {
  const trail: OutlineNode[] = [];
  const nodes = entries.map(({ concept: { id, key, label }, depth }, index) => {
    const parent = depth > 0 ? trail[depth - 1] : undefined;
    const node: OutlineNode = { id, key, label, depth, index, parent, children: [] };
    parent?.children.push(node);
    return (trail[depth] = node);
  });
  return { nodes, byKey: new Map(nodes.map((node) => [node.key, node])) };
}

/** From its root down to the node. */
export function trailOf(node?: OutlineNode): OutlineNode[] {
  const trail: OutlineNode[] = [];
  for (let step = node; step; step = step.parent) trail.push(step);
  return trail.reverse();
}

export function descendantsOf(top: OutlineNode): OutlineNode[] {
  return [...reachable(top.children, ({ children }) => children)];
}

export function withAncestors(nodes: readonly OutlineNode[]): Set<OutlineNode> {
  return reachable(nodes, ({ parent }) => (parent ? [parent] : []));
}

/** The nodes that no closed branch hides. */
export function unfolded(nodes: readonly OutlineNode[], isOpen: (node: OutlineNode) => boolean): OutlineNode[] {
  let closedDepth = Infinity;
  return nodes.filter((node) => {
    if (node.depth > closedDepth) return false;
    closedDepth = isOpen(node) ? Infinity : node.depth;
    return true;
  });
}

/** Those after a place in the outline, and then those before it. */
export function following(nodes: readonly OutlineNode[], index: number): OutlineNode[] {
  return [...nodes.filter((node) => node.index > index), ...nodes.filter((node) => node.index < index)];
}
