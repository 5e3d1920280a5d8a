import type { Taxonomy } from "../taxonomy/taxonomy.js";

/** A fit is made again once the graph has grown or shrunk by this factor. */
const DRIFT = 1.2;

/** Keeps a fit while the taxonomy stays about the size that it was made for. */
export function whileSimilar<Fit>(taxonomy: Taxonomy, fit: () => Fit): () => Fit {
  let last: { size: number; fit: Fit } | undefined;
  return () => {
    const { size } = taxonomy;
    if (!last || size > DRIFT * last.size || DRIFT * size < last.size) last = { size, fit: fit() };
    return last.fit;
  };
}
