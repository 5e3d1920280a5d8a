import type { Taxonomy, TaxonomyNode } from "./taxonomy.js";
import type { EncodedQuery } from "./terms.js";
import { type Hiding, TaxonomyView } from "./view.js";

export interface Query extends EncodedQuery {
  /** Set when the query is a concept of the taxonomy, which is then hidden. */
  node?: TaxonomyNode;
  hiding?: Hiding;
  /** Anchors that are scored however unlikely they look. */
  forced?: readonly TaxonomyNode[];
  /** The branch that the answer is wanted from. Its likeliest anchors are scored too, beside the whole graph's. */
  within?: ReadonlySet<TaxonomyNode>;
}

export function queryFor(node: TaxonomyNode): Query {
  const { label, definition, vector, strong, names } = node;
  return { label, definition, vector, strong, names, node };
}

export function viewFor({ node, hiding }: Query, taxonomy: Taxonomy): TaxonomyView {
  return new TaxonomyView(taxonomy, node, hiding);
}
