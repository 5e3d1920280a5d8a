// The paged lists of concepts and edges. Each is sorted in the graph's language.
import { type Edge, type Sql, sql } from "../db/database.js";
import type { Listing } from "../db/listing.js";
import { alphabetically } from "./collation.js";
import type { Concept } from "./concepts.js";

export function byLabel(from: Sql): (language: string) => Listing<Concept> {
  return (language) => ({ from, order: [alphabetically(sql`item.label`, language)] });
}

export const conceptsOfGraph = byLabel(sql`concepts AS item WHERE item.graph_id = owner.id`);

export const rootsOfGraph = byLabel(
  sql`concepts AS item WHERE item.graph_id = owner.id AND NOT EXISTS (SELECT FROM edges WHERE child_id = item.id)`,
);

export const parentsOfConcept = byLabel(
  sql`edges JOIN concepts AS item ON item.id = edges.parent_id WHERE edges.child_id = owner.id`,
);

export const childrenOfConcept = byLabel(
  sql`edges JOIN concepts AS item ON item.id = edges.child_id WHERE edges.parent_id = owner.id`,
);

export function parentEdgesOfConcept(language: string): Listing<Edge> {
  return {
    from: sql`edges AS item JOIN concepts AS parent ON parent.id = item.parent_id WHERE item.child_id = owner.id`,
    order: [alphabetically(sql`parent.label`, language)],
  };
}
