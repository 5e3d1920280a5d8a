import { append } from "../../../common/collections.js";
import { topIndices } from "../../vectors.js";
import { selfAndDescendants, type Taxonomy, type TaxonomyNode } from "./taxonomy.js";

/**
 * The taxonomy as it would be without some branches. Whatever scores a query looks through one, so that a concept which
 * is hidden for training, or placed again, meets the graph that a new term would. It holds until the next edit.
 */
export class TaxonomyView {
  /** All that is below a hidden concept is hidden too, so a visible concept's parents are all visible. */
  readonly hidden: ReadonlySet<TaxonomyNode>;
  /** The visible concepts that have hidden children, with those children. */
  readonly bereft = new Map<TaxonomyNode, TaxonomyNode[]>();
  readonly #remainingChildren = new Map<TaxonomyNode, TaxonomyNode[]>();

  constructor(
    private readonly taxonomy: Taxonomy,
    hiddenBranches: readonly TaxonomyNode[] = [],
  ) {
    this.hidden = new Set(hiddenBranches.flatMap((top) => [...selfAndDescendants(top)]));
    for (const node of this.hidden)
      for (const parent of node.parents) if (this.has(parent)) append(this.bereft, parent, node);
    for (const parent of this.bereft.keys()) {
      const remaining = parent.children.filter((child) => !this.hidden.has(child));
      this.#remainingChildren.set(parent, remaining);
    }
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
    return this.#remainingChildren.get(node) ?? node.children;
  }

  /** The visible concepts with the highest scores, which are given by slot and are overwritten. */
  best(scores: Float32Array, count: number, within?: ReadonlySet<TaxonomyNode>): TaxonomyNode[] {
    const { nodes, removed } = this.taxonomy;
    const outside = within ? nodes.filter((node) => !within.has(node)) : [];
    for (const unseen of [this.hidden, removed, outside]) for (const { slot } of unseen) scores[slot] = -Infinity;
    return topIndices(scores, count).map((slot) => nodes[slot]);
  }
}
