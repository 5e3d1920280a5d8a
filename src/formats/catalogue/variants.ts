// A variant's row often has no categories, and names its product's key instead.
import { type Column, sampleOf, shareOf } from "./column-profiles.js";
import { type FeedRow, textAt } from "./feed.js";

/** A column of related products names keys too, but in rows that have categories of their own. */
const LEAST_SHARE = 0.9;

type ConceptsOf = (row: FeedRow) => string[] | undefined;

/** `conceptsOf`, with its product's for a variant. `free` are the columns that may name the products. */
export function withVariants(
  conceptsOf: ConceptsOf,
  rows: readonly FeedRow[],
  key: Column | undefined,
  free: readonly Column[],
): ConceptsOf {
  const unfiled = key ? sampleOf(rows).filter((row) => !conceptsOf(row)) : [];
  const namedIn = ({ place }: Column): string[] => unfiled.map((row) => textAt(row, place)).filter(Boolean);
  const possible = free.filter((column) => namedIn(column).length >= Math.max(1, column.texts.length * LEAST_SHARE));
  if (!key || possible.length === 0) return conceptsOf;
  const products = new Map(rows.filter(conceptsOf).map((row) => [textAt(row, key.place), row]));
  products.delete("");
  const column = possible.find((column) => shareOf(namedIn(column), (text) => products.has(text)) > 0.5);
  if (!column) return conceptsOf;
  return (row) => conceptsOf(row) ?? conceptsOf(products.get(textAt(row, column.place)) ?? row);
}
