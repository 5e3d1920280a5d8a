import { append, unique } from "../../../common/collections.js";
import { topIndices } from "../../vectors.js";
import { selfAndDescendants, type Taxonomy, type TaxonomyNode } from "./taxonomy.js";

/**
 * The taxonomy as it would be without a concept. Whatever scores a query looks through one, so that a concept which is
 * hidden for training, or placed again, meets the graph that a new term would. It holds until the next edit.
 */
export class TaxonomyView {
  readonly hidden: ReadonlySet<TaxonomyNode>;
  /** The visible concepts that have hidden children, with those children. */
  readonly bereft = new Map<TaxonomyNode, TaxonomyNode[]>();
  readonly #children = new Map<TaxonomyNode, TaxonomyNode[]>();
  readonly #parents = new Map<TaxonomyNode, TaxonomyNode[]>();

  /** All that is below the concept is hidden with it. Or, if it is hidden `alone`, its children move up to its parents. */
  constructor(
    private readonly taxonomy: Taxonomy,
    concept?: TaxonomyNode,
    alone = false,
  ) {
    if (!concept) this.hidden = new Set();
    else this.hidden = alone ? new Set([concept]) : selfAndDescendants(concept);
    for (const node of this.hidden)
      for (const parent of node.parents) if (this.has(parent)) append(this.bereft, parent, node);
    const lifted = concept && alone ? concept.children : [];
    for (const parent of this.bereft.keys())
      this.#children.set(parent, unique([...parent.children.filter((child) => this.has(child)), ...lifted]));
    for (const child of lifted)
      this.#parents.set(child, unique(child.parents.flatMap((parent) => (this.has(parent) ? parent : parent.parents))));
  }

  get size(): number {
    return this.taxonomy.size - this.hidden.size;
  }

  get nodes(): TaxonomyNode[] {
    return this.taxonomy.nodes.filter((node) => this.has(node));
  }

  has(node: TaxonomyNode): boolean {
    return !this.hidden.has(node) && !this.taxonomy.removed.has(node);
  }

  childrenOf(node: TaxonomyNode): readonly TaxonomyNode[] {
    return this.#children.get(node) ?? node.children;
  }

  parentsOf(node: TaxonomyNode): readonly TaxonomyNode[] {
    return this.#parents.get(node) ?? node.parents;
  }

  /** The visible concepts with the highest scores, which are given by slot and are overwritten. */
  best(scores: Float32Array, count: number, within?: ReadonlySet<TaxonomyNode>): TaxonomyNode[] {
    const { nodes, removed } = this.taxonomy;
    const outside = within ? nodes.filter((node) => !within.has(node)) : [];
    for (const unseen of [this.hidden, removed, outside]) for (const { slot } of unseen) scores[slot] = -Infinity;
    return topIndices(scores, count).map((slot) => nodes[slot]);
  }
}
