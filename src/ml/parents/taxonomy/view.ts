import { append, reachable, unique } from "../../../common/collections.js";
import type { Taxonomy, TaxonomyNode } from "./taxonomy.js";

/**
 * What is hidden with a concept:
 * - branch: all that is below it.
 * - family: that, and all else below its parents, which become leaves.
 * - alone: nothing. Its children move up to its parents, so that it belongs between them.
 */
export type Hiding = "branch" | "family" | "alone";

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

  constructor(
    private readonly taxonomy: Taxonomy,
    concept?: TaxonomyNode,
    hiding: Hiding = "branch",
  ) {
    const siblings = concept && hiding === "family" ? concept.parents.flatMap(({ children }) => children) : [];
    this.hidden = reachable(concept ? [concept, ...siblings] : [], (node) => (hiding === "alone" ? [] : node.children));
    for (const node of this.hidden)
      for (const parent of node.parents) if (this.has(parent)) append(this.bereft, parent, node);
    const lifted = concept && hiding === "alone" ? concept.children : [];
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
}
