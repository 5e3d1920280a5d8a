import { Random } from "../../random.js";
import type { TaxonomyNode } from "../taxonomy/taxonomy.js";

const MAX_CHILDREN = 50;

const POSITION = { parent: 0, anchor: 1, child: 2 };

/** A candidate parent (the anchor) among its neighbours. */
export interface Egonet {
  parents: TaxonomyNode[];
  anchor: TaxonomyNode;
  children: TaxonomyNode[];
}

/** Without `random`, an anchor always keeps the same children. */
export function egonetOf(anchor: TaxonomyNode, hidden?: ReadonlySet<TaxonomyNode>, random = new Random(0)): Egonet {
  const visible = hidden ? anchor.children.filter((child) => !hidden.has(child)) : anchor.children;
  return {
    parents: anchor.parents,
    anchor,
    children: visible.length > MAX_CHILDREN ? random.sample(visible, MAX_CHILDREN) : visible,
  };
}

/** Many egonets as one graph with no edges between them. */
export interface EgonetBatch {
  egonetCount: number;
  /** One for each distinct concept, which may stand in many egonets. */
  vectors: Float32Array[];
  /** By node: its row of `vectors`, its position, and its egonet. */
  nodes: { vector: number[]; position: number[]; egonet: number[] };
  /** Downward edges and self-loops. */
  edges: { source: number[]; target: number[] };
}

export function batchEgonets(egonets: readonly Egonet[]): EgonetBatch {
  const rows = new Map<TaxonomyNode, number>();
  const nodes: EgonetBatch["nodes"] = { vector: [], position: [], egonet: [] };
  const edges: EgonetBatch["edges"] = { source: [], target: [] };
  const link = (source: number, target: number): void => {
    edges.source.push(source);
    edges.target.push(target);
  };
  egonets.forEach(({ parents, anchor, children }, egonet) => {
    const add = (concept: TaxonomyNode, position: number): number => {
      const node = nodes.egonet.length;
      const row = rows.get(concept) ?? rows.size;
      rows.set(concept, row);
      nodes.vector.push(row);
      nodes.position.push(position);
      nodes.egonet.push(egonet);
      link(node, node);
      return node;
    };
    const centre = add(anchor, POSITION.anchor);
    for (const parent of parents) link(add(parent, POSITION.parent), centre);
    for (const child of children) link(centre, add(child, POSITION.child));
  });
  return { egonetCount: egonets.length, vectors: [...rows.keys()].map(({ vector }) => vector), nodes, edges };
}
