// From terms whose answers are known to the examples that a network learns from.
import { groupBy, range } from "../../../common/collections.js";
import { IMPOSSIBLE } from "../../probability/shortlist-network.js";
import type { TaxonomyNode } from "../taxonomy/taxonomy.js";
import type { Candidates } from "./candidates.js";
import type { Cause } from "./causes.js";
import { causesOf, type Example, UNLISTED } from "./matcher.js";

export interface Solved extends Candidates {
  /** Its cause. Whether it is respelt or renamed, and deeper or wider, counts only if the shortlist has missed its concepts. */
  cause: Exclude<Cause, "respelt">;
  /** Those that it names or goes under. */
  concepts: readonly TaxonomyNode[];
}

export function rightOptions({ anchors, cause, concepts }: Solved): number[] {
  const rows = range(anchors.length).filter((row) => concepts.includes(anchors[row]));
  if (rows.length === 0) return [2 * anchors.length + UNLISTED.indexOf(cause)];
  return rows.map((row) => (cause === "renamed" ? row : anchors.length + row));
}

/** The terms must be of one graph. Their own shares are allowed for, so the network learns nothing from how they were mixed. */
export function examplesOf(terms: readonly Solved[]): Example[] {
  const byCause = groupBy(terms, (term) => causesOf(term)[rightOptions(term)[0]]);
  const logShare = (cause: Cause): number =>
    Math.max(IMPOSSIBLE, Math.log((byCause.get(cause)?.length ?? 0) / terms.length));
  return terms.map((term) => ({
    ...term,
    right: rightOptions(term),
    offsets: Float32Array.from(causesOf(term), logShare),
  }));
}
