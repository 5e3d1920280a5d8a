// The paged lists of concepts and edges in the database. Each is sorted in the graph's language.
import { type Edge, type Sql, ROW_BY_ROW, sql } from "../../db/database.js";
import type { Listing, SortKey } from "../../db/listing.js";
import { alphabetically } from "../collation.js";
import type { Concept } from "../concepts.js";
import { idsAbove, idsBelow } from "../edges.js";
import { UNORDERED } from "./ordering.js";

export interface ListOptions {
  includeDeprecated?: boolean;
}

export function inUse({ includeDeprecated }: ListOptions = {}): Sql {
  return includeDeprecated ? sql`true` : sql`NOT item.deprecated`;
}

export function byLabel(from: Sql, firstBy: SortKey[] = []): (language: string) => Listing<Concept> {
  return (language) => ({
    from,
    order: [...firstBy, alphabetically(sql`item.label`, language)],
  });
}

function inUseByLabel(from: Sql, firstBy?: SortKey[]): (language: string, options?: ListOptions) => Listing<Concept> {
  return (language, options) => byLabel(sql`${from} AND ${inUse(options)}`, firstBy)(language);
}

/** `whichOrder` is a condition that chooses a row of `sibling_orders`. */
function byManualOrder(whichOrder: Sql): SortKey[] {
  const keys = sql`(SELECT keys FROM sibling_orders WHERE ${whichOrder})`;
  return [{ value: sql`coalesce(array_position(${keys}, item.key), ${UNORDERED}::int)`, type: "int" }];
}

export const conceptsOfGraph = inUseByLabel(sql`concepts AS item WHERE item.graph_id = owner.id`);

export const rootsOfGraph = inUseByLabel(
  sql`roots CROSS JOIN LATERAL (SELECT * FROM concepts WHERE id = roots.concept_id ${ROW_BY_ROW}) AS item WHERE roots.graph_id = owner.id`,
  byManualOrder(sql`graph_id = owner.id AND parent_id IS NULL`),
);

export const parentsOfConcept = byLabel(
  sql`concepts AS item WHERE item.id = ANY(ARRAY(SELECT parent_id FROM edges WHERE child_id = owner.id))`,
);

export const childrenOfConcept = inUseByLabel(
  sql`concepts AS item WHERE item.id = ANY(ARRAY(SELECT child_id FROM edges WHERE parent_id = owner.id))`,
  byManualOrder(sql`parent_id = owner.id`),
);

export const ancestorsOfConcept = byLabel(
  sql`concepts AS item WHERE item.id = ANY(ARRAY(${idsAbove(sql`owner.id`)})) AND item.id <> owner.id`,
);

export const descendantsOfConcept = inUseByLabel(
  sql`concepts AS item WHERE item.id = ANY(ARRAY(${idsBelow(sql`owner.id`)})) AND item.id <> owner.id`,
);

export function parentEdgesOfConcept(language: string): Listing<Edge> {
  return {
    from: sql`edges AS item JOIN concepts AS parent ON parent.id = item.parent_id WHERE item.child_id = owner.id`,
    order: [alphabetically(sql`parent.label`, language)],
  };
}
