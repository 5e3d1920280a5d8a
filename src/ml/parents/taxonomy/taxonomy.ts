import { reachable } from "../../../common/collections.js";
import type { EncodedTerm, Term } from "./terms.js";

export interface ConceptData extends Term {
  id: number;
  parentIds: number[];
}

export interface TaxonomyNode extends EncodedTerm {
  readonly id: number;
  /** Its place in `Taxonomy.nodes`, and in every array of scores. */
  readonly slot: number;
  parents: TaxonomyNode[];
  children: TaxonomyNode[];
  /** Turned down by people as its parents. */
  rejected?: TaxonomyNode[];
}

/** The concepts that can be parents, as a linked graph that follows edits. */
export class Taxonomy {
  readonly nodes: TaxonomyNode[] = [];
  /** They keep their slots in `nodes`. */
  readonly removed = new Set<TaxonomyNode>();
  readonly #byId = new Map<number, TaxonomyNode>();

  constructor(concepts: readonly (ConceptData & EncodedTerm)[] = []) {
    this.update(concepts, []);
  }

  get size(): number {
    return this.nodes.length - this.removed.size;
  }

  node(id: number): TaxonomyNode | undefined {
    const node = this.#byId.get(id);
    return node && this.removed.has(node) ? undefined : node;
  }

  reject(childId: number, parentId: number): void {
    const child = this.node(childId);
    const parent = this.node(parentId);
    if (child && parent) (child.rejected ??= []).push(parent);
  }

  /** Adds, replaces and removes concepts. Returns the nodes that changed, with their former and present parents and children. */
  update(concepts: readonly (ConceptData & EncodedTerm)[], removedIds: readonly number[]): Set<TaxonomyNode> {
    const touched = new Set<TaxonomyNode>();
    const touch = (node: TaxonomyNode): void => {
      for (const near of [node, ...node.parents, ...node.children]) touched.add(near);
    };
    for (const node of new Set(removedIds.flatMap((id) => this.node(id) ?? []))) {
      touch(node);
      this.#setParents(node, []);
      for (const child of node.children) child.parents = child.parents.filter((parent) => parent !== node);
      node.children = [];
      this.removed.add(node);
    }
    const nodes = concepts.map((concept) => this.#put(concept));
    nodes.forEach((node, index) => {
      touch(node);
      this.#setParents(
        node,
        concepts[index].parentIds.flatMap((id) => this.node(id) ?? []),
      );
      touch(node);
    });
    return touched;
  }

  #put({ id, label, definition, vector, strong, names }: ConceptData & EncodedTerm): TaxonomyNode {
    const known = this.#byId.get(id);
    if (known) {
      this.removed.delete(known);
      return Object.assign(known, { label, definition, vector, strong, names });
    }
    // Field by field: a spread would give each node a hidden class of its own, and make every read of it slow.
    const slot = this.nodes.length;
    const node = { id, slot, label, definition, vector, strong, names, parents: [], children: [] };
    this.nodes.push(node);
    this.#byId.set(id, node);
    return node;
  }

  #setParents(node: TaxonomyNode, parents: TaxonomyNode[]): void {
    for (const old of node.parents) {
      if (!parents.includes(old)) old.children = old.children.filter((child) => child !== node);
    }
    for (const parent of parents) if (!node.parents.includes(parent)) parent.children.push(node);
    node.parents = parents;
  }
}

export function isPlacedLeaf({ parents, children }: TaxonomyNode): boolean {
  return parents.length > 0 && children.length === 0;
}

/** Whether a parent is of the lowest level, so that without its children it is like the graph's leaves. */
export function couldBeLeaf({ parents, children }: TaxonomyNode): boolean {
  return parents.length > 0 && children.every(isPlacedLeaf);
}

export function selfAndDescendants(node: TaxonomyNode): Set<TaxonomyNode> {
  return reachable([node], ({ children }) => children);
}
