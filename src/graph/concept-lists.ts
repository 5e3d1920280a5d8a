// The paged lists of concepts and edges. Each is sorted in the graph's language.
import { memoised } from "../common/collections.js";
import { type Edge, type Sql, sql } from "../db/database.js";
import type { Listing } from "../db/listing.js";
import { alphabetically } from "./collation.js";
import type { Concept } from "./concepts.js";
import { idsAbove, idsBelow } from "./edges.js";

export interface ListOptions {
  includeDeprecated?: boolean;
}

export function inUse({ includeDeprecated }: ListOptions = {}): Sql {
  return includeDeprecated ? sql`true` : sql`NOT item.deprecated`;
}

export const CONCEPT_OUTLINE = ["id", "graph_id", "key", "label"];

/** Each is made once: a tree asks for the same one for every concept. */
export function byLabel(from: Sql): (language: string) => Listing<Concept> {
  return memoised((language) => ({
    from,
    outline: CONCEPT_OUTLINE,
    order: [{ ...alphabetically(sql`item.label`, language), field: "label" }],
  }));
}

function inUseByLabel(from: Sql): (language: string, options?: ListOptions) => Listing<Concept> {
  const [current, all] = [byLabel(sql`${from} AND ${inUse()}`), byLabel(from)];
  return (language, options) => (options?.includeDeprecated ? all : current)(language);
}

export const conceptsOfGraph = inUseByLabel(sql`concepts AS item WHERE item.graph_id = owner.id`);

export const rootsOfGraph = inUseByLabel(
  sql`roots CROSS JOIN LATERAL (SELECT * FROM concepts WHERE id = roots.concept_id OFFSET 0) AS item WHERE roots.graph_id = owner.id`,
);

export const parentsOfConcept = byLabel(
  sql`edges JOIN concepts AS item ON item.id = edges.parent_id WHERE edges.child_id = owner.id`,
);

export const childrenOfConcept = inUseByLabel(
  sql`edges JOIN concepts AS item ON item.id = edges.child_id WHERE edges.parent_id = owner.id`,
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
