// The paged lists that involve entities. Each is sorted in the graph's language.
import { foldName } from "../common/names.js";
import { checkedText, MAX_LENGTH } from "../common/text.js";
import { empty, type Entity, type Membership, type Sql, sql } from "../db/database.js";
import type { Listing } from "../db/listing.js";
import { alphabetically } from "./collation.js";
import { byLabel } from "./concept-lists.js";
import { idsBelow } from "./edges.js";

function byName(from: Sql): (language: string) => Listing<Entity> {
  return (language) => ({ from, order: [alphabetically(sql`item.name`, language)] });
}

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

/** SQL for whether the entity `item` has no concept. */
export const IS_UNFILED = sql`NOT EXISTS (SELECT FROM memberships WHERE entity_id = item.id)`;

export interface EntityFilter {
  search?: string | null;
  unfiled?: boolean | null;
}

/**
 * A search finds the entities whose name or key contains the text, ignoring case, and in names accents too. The one with
 * that very key comes first, and then the names that start with it.
 */
export function entitiesOfGraph(language: string, { search, unfiled }: EntityFilter): Listing<Entity> {
  const from = sql`entities AS item WHERE item.graph_id = owner.id ${unfiled ? sql`AND ${IS_UNFILED}` : empty}`;
  if (!search?.trim()) return byName(from)(language);
  const text = checkedText(search, "search", MAX_LENGTH.label).trim();
  const inName = sql`strpos(item.folded, ${foldName(text)})`;
  return {
    from: sql`${from} AND (${inName} > 0 OR strpos(lower(item.key), lower(${text})) > 0)`,
    order: [
      {
        value: sql`CASE WHEN lower(item.key) = lower(${text}) THEN 0 WHEN ${inName} = 1 THEN 1 ELSE 2 END`,
        type: "int",
      },
      alphabetically(sql`item.name`, language),
    ],
  };
}
