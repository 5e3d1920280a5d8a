import { selfAndDescendants, type TaxonomyNode } from "./taxonomy.js";
import type { EncodedTerm } from "./terms.js";

export interface Query extends EncodedTerm {
  /** Set when the query is a concept of the taxonomy, which is then hidden with all that is below it. */
  node?: TaxonomyNode;
  /** Anchors that must not be suggested. */
  barred?: readonly TaxonomyNode[];
  /** The only concepts that may be looked at. */
  within?: ReadonlySet<TaxonomyNode>;
}

export function queryFor(node: TaxonomyNode): Query {
  const { label, definition, vector, strong } = node;
  return { label, definition, vector, strong, node };
}

export function visibilityFor({ node, within }: Query): (other: TaxonomyNode) => boolean {
  if (!within && !node?.children.length) return (other) => other !== node && !other.removed;
  const hidden = node && selfAndDescendants(node);
  return (other) => !other.removed && !hidden?.has(other) && (within?.has(other) ?? true);
}
