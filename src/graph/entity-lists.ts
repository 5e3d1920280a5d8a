// The paged lists that involve entities. Each is sorted in the graph's language.
import { foldName } from "../common/names.js";
import { checkedText, MAX_LENGTH } from "../common/text.js";
import { type Entity, type Membership, type Sql, sql } from "../db/database.js";
import type { Listing } from "../db/listing.js";
import { alphabetically } from "./collation.js";
import { byLabel } from "./concept-lists.js";
import { idsBelow } from "./edges.js";

function byName(from: Sql): (language: string) => Listing<Entity> {
  return (language) => ({ from, order: [alphabetically(sql`item.name`, language)] });
}

export const entitiesOfGraph = byName(sql`entities AS item WHERE item.graph_id = owner.id`);

export const entitiesOfConcept = byName(
  sql`memberships JOIN entities AS item ON item.id = memberships.entity_id WHERE memberships.concept_id = owner.id`,
);

export const entitiesOfSubtree = byName(
  sql`entities AS item WHERE item.id IN (SELECT entity_id FROM memberships WHERE concept_id = ANY(ARRAY(${idsBelow(sql`owner.id`)})))`,
);

export const conceptsOfEntity = byLabel(
  sql`memberships JOIN concepts AS item ON item.id = memberships.concept_id WHERE memberships.entity_id = owner.id`,
);

export function membershipsOfEntity(language: string): Listing<Membership> {
  return {
    from: sql`memberships AS item JOIN concepts ON concepts.id = item.concept_id WHERE item.entity_id = owner.id`,
    order: [alphabetically(sql`concepts.label`, language)],
  };
}

/** Entities whose name contains the text, ignoring case and accents. Those that start with it come first. */
export function entitiesMatching(text: string, language: string): Listing<Entity> {
  const folded = foldName(checkedText(text, "search", MAX_LENGTH.label));
  return {
    from: sql`entities AS item WHERE item.graph_id = owner.id AND strpos(item.folded, ${folded}) > 0`,
    order: [
      { value: sql`least(strpos(item.folded, ${folded}), 2)`, type: "int" },
      alphabetically(sql`item.name`, language),
    ],
  };
}
