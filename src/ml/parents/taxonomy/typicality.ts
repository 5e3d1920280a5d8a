// How like a graph's inner concepts, and how like its leaves, a term is. Their difference says how general it sounds.
import { memoised } from "../../../common/collections.js";
import { addInto, dot } from "../../vectors.js";
import type { Query } from "./query.js";
import type { Taxonomy, TaxonomyNode } from "./taxonomy.js";

/** Of each sort, evenly spread. More would make the first query after an edit slow. */
const SAMPLED = 512;

type Sort = "inner" | "leaves";

/** It holds until the next edit. */
export class Typicality {
  readonly #sorts: Record<Sort, { nodes: Set<TaxonomyNode>; total?: Float32Array }>;

  constructor({ nodes, removed }: Taxonomy) {
    const sampleOf = (hasChildren: boolean): { nodes: Set<TaxonomyNode>; total?: Float32Array } => {
      const all = nodes.filter((node) => node.children.length > 0 === hasChildren && !removed.has(node));
      const sample = all.filter((_, place) => place % Math.ceil(all.length / SAMPLED) === 0);
      const total = sample.at(0)?.strong.text.map(() => 0);
      for (const { strong } of sample) addInto(total as Float32Array, strong.text);
      return { nodes: new Set(sample), total };
    };
    this.#sorts = { inner: sampleOf(true), leaves: sampleOf(false) };
  }

  get innerCount(): number {
    return this.#sorts.inner.nodes.size;
  }

  /** Its mean cosine with each sort. A concept is left out of its own, or it would vouch for itself. */
  of({ strong, node }: Pick<Query, "strong" | "node">): Record<Sort, number> {
    const likenessTo = (sort: Sort): number => {
      const { nodes, total } = this.#sorts[sort];
      const ownPart = Number(node !== undefined && nodes.has(node)); // its cosine with itself, and its count
      return total ? (dot(strong.text, total) - ownPart) / Math.max(1, nodes.size - ownPart) : 0;
    };
    return { inner: likenessTo("inner"), leaves: likenessTo("leaves") };
  }

  readonly ofConcept = memoised((node: TaxonomyNode) => this.of({ strong: node.strong, node }));
}
