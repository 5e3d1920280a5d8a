import type { TextVectors } from "../encoder/text-vectors.js";
import { meanDirection } from "../vectors.js";

/** All that a model sees of a concept or a query. */
export interface Term {
  label: string;
  definition?: string | null;
}

export interface EncodedTerm extends Term {
  /** The frozen feature vector. The label counts apart from the definition, which would otherwise drown it. */
  vector: Float32Array;
}

export async function encodeTerms<T extends Term>(
  terms: readonly T[],
  encode: TextVectors["once"],
): Promise<(T & EncodedTerm)[]> {
  const vectors = await encode(
    terms.flatMap(({ label, definition }) => [label, definition ? `${label}: ${definition}` : label]),
  );
  return terms.map((term, index) => ({
    ...term,
    vector: term.definition ? meanDirection(vectors.slice(2 * index, 2 * index + 2)) : vectors[2 * index],
  }));
}
