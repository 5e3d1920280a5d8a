// The paged lists that involve entities. Each is sorted in the graph's language.
import { cleanExternalId, spellingsOfExternalId } from "../../common/external-ids.js";
import { foldName } from "../../common/names.js";
import { isSameName } from "../../common/same-name.js";
import { asSearched, foldedPattern, RESPELT_LETTER, searchForms, withFullKana } from "../../common/search-forms.js";
import { checkedText, isStorable, MAX_LENGTH } from "../../common/text.js";
import { empty, type Entity, join, type Membership, type Sql, ROW_BY_ROW, sql } from "../../db/database.js";
import type { Listing } from "../../db/listing.js";
import type { RowSource } from "../../db/read-pool.js";
import { alphabetically } from "../collation.js";
import { byLabel } from "../reading/concept-lists.js";
import { idsBelow } from "../edges.js";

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
  /** The spellings of one whole name, from `storedSpellings`. */
  names?: readonly string[];
  externalId?: string | null;
  unfiled?: boolean | null;
  /** Only those that are under every one of these concepts, at any depth. */
  underIds?: readonly number[];
}

/** How the graph's entities that have the name, as their own or as an alias, spell it. */
export async function storedSpellings(source: RowSource, graphId: number, name: string): Promise<string[]> {
  const folded = foldName(checkedText(name, "name", MAX_LENGTH.label));
  const rows = await source.rows<{ name: string }>(
    sql`
      SELECT name FROM entities WHERE graph_id = ${graphId} AND folded = ${folded}
      UNION
      SELECT jsonb_array_elements_text(aliases) FROM entities WHERE graph_id = ${graphId} AND folded_aliases @> ARRAY[${folded}::text]`,
  );
  return rows.map((row) => row.name).filter((stored) => isSameName(name, stored));
}

/** The entity into which the one with that key was merged. */
export async function survivorOfKey(source: RowSource, graphId: number, key: string): Promise<Entity | null> {
  if (!isStorable(key)) return null;
  const rows = await source.rows<Entity>(
    sql`SELECT * FROM entities WHERE graph_id = ${graphId} AND merged @> ${JSON.stringify([{ key }])}::jsonb ORDER BY id LIMIT 1`,
  );
  return rows.at(0) ?? null;
}

/** SQL for whether the entity with the id is under every one of the concepts. */
export function isUnderAll(entityId: Sql, conceptIds: readonly number[]): Sql {
  const conditions = conceptIds.map(
    (id) =>
      sql`${entityId} IN (SELECT entity_id FROM memberships WHERE concept_id = ANY(ARRAY(${idsBelow(sql`${id}::int`)})))`,
  );
  return join([sql`true`, ...conditions], " AND ");
}

/** For each of `conceptIds`: how many entities are under it, and under every one of `underIds` too. */
export async function countEntitiesUnder(
  source: RowSource,
  conceptIds: readonly number[],
  underIds: readonly number[],
): Promise<number[]> {
  const rows = await source.rows<{ id: number; total: number }>(sql`
    WITH RECURSIVE below(top_id, id) AS (
      SELECT id, id FROM unnest(${conceptIds}::int[]) AS id
      UNION
      SELECT top_id, child_id FROM below, LATERAL (SELECT child_id FROM edges WHERE parent_id = below.id ${ROW_BY_ROW}) AS children
    )
    SELECT top_id AS id, count(DISTINCT entity_id)::int AS total
    FROM below, LATERAL (SELECT entity_id FROM memberships WHERE concept_id = below.id ${ROW_BY_ROW}) AS filed
    WHERE ${isUnderAll(sql`filed.entity_id`, underIds)} GROUP BY top_id`);
  const totals = new Map(rows.map(({ id, total }) => [id, total]));
  return conceptIds.map((id) => totals.get(id) ?? 0);
}

/**
 * A search finds the entities whose name, alias or key contains the text, ignoring case, and in names accents too. The one with
 * that very key comes first, and then the names that start with it.
 */
export function entitiesOfGraph(
  language: string,
  { search, names, externalId, unfiled, underIds = [] }: EntityFilter,
): Listing<Entity> {
  const folded = foldName(names?.at(0) ?? "");
  const isNamed = names
    ? sql`(item.folded = ${folded} AND item.name = ANY(${names}::text[])
        OR item.folded_aliases @> ARRAY[${folded}::text] AND item.aliases ?| ${names}::text[])`
    : sql`true`;
  const isIdentified =
    externalId == null
      ? sql`true`
      : sql`item.external_ids ?| ${spellingsOfExternalId(cleanExternalId(externalId))}::text[]`;
  const from = sql`entities AS item WHERE item.graph_id = owner.id AND ${isNamed} AND ${isIdentified} AND ${isUnderAll(sql`item.id`, underIds)} ${unfiled ? sql`AND ${IS_UNFILED}` : empty}`;
  if (!search?.trim()) return byName(from)(language);
  const text = checkedText(search, "search", MAX_LENGTH.label).trim();
  const forms = [foldName(withFullKana(text)), ...searchForms(text).slice(1)].map(asSearched);
  const [usual, respelt] = [false, true].map((isRespelt) =>
    forms.map((form) => foldedPattern(form, isRespelt)).join("|"),
  );
  const matches = (stored: Sql, name: Sql, start: string): Sql =>
    sql`(${stored} ~ ${`${start}(?:${respelt})`} AND (${stored} ~ ${`${start}(?:${usual})`} OR ${name} ~ ${RESPELT_LETTER}))`;
  const inName = (start: string): Sql => sql`(
    ${matches(sql`item.folded`, sql`item.name`, start)} OR item.aliases IS NOT NULL AND EXISTS (
      SELECT FROM ROWS FROM (unnest(item.folded_aliases), jsonb_array_elements_text(item.aliases)) AS alias(folded, name)
      WHERE ${matches(sql`alias.folded`, sql`alias.name`, start)}
    ))`;
  return {
    from: sql`${from} AND (${inName("")} OR strpos(lower(item.key), lower(${text})) > 0)`,
    order: [
      {
        value: sql`CASE WHEN lower(item.key) = lower(${text}) THEN 0 WHEN ${inName("^")} THEN 1 ELSE 2 END`,
        type: "int",
      },
      alphabetically(sql`item.name`, language),
    ],
  };
}
