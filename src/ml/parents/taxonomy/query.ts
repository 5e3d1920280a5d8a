import type { Taxonomy, TaxonomyNode } from "./taxonomy.js";
import type { EncodedTerm } from "./terms.js";
import { TaxonomyView } from "./view.js";

export interface Query extends EncodedTerm {
  /** Set when the query is a concept of the taxonomy, which is then hidden with all that is below it. */
  node?: TaxonomyNode;
  /** Hides that concept alone, so that the query is a term which belongs between a parent and some of its children. */
  isInserted?: boolean;
  /** Anchors that must not be suggested. */
  barred?: readonly TaxonomyNode[];
  /** Anchors that are scored however unlikely they look. */
  forced?: readonly TaxonomyNode[];
  /** The branch that the answer is wanted from. Its likeliest anchors are scored too, beside the whole graph's. */
  within?: ReadonlySet<TaxonomyNode>;
}

export function queryFor(node: TaxonomyNode): Query {
  const { label, definition, vector, strong } = node;
  return { label, definition, vector, strong, node };
}

export function viewFor({ node, isInserted }: Query, taxonomy: Taxonomy): TaxonomyView {
  return new TaxonomyView(taxonomy, node, isInserted);
}
