import { append, chunks, groupBy, unique } from "../../common/collections.js";
import type { AttributeValue } from "../../common/concept-properties.js";
import { iriOfExternalId, isExternalId, spellingsOfExternalId } from "../../common/external-ids.js";
import { foldName, locateName, type TextSpan } from "../../common/names.js";
import { Refusal } from "../../common/refusal.js";
import { isStorable } from "../../common/text.js";
import {
  type Entity,
  jsonRows,
  type Membership,
  type Queryable,
  queryRows,
  readAll,
  replanAfter,
  ROWS_PER_STATEMENT,
  sql,
} from "../../db/database.js";
import { mapInTurns } from "../../processes/turns.js";
import {
  aliasesOf,
  externalIdsOf,
  IDENTIFIER_COLUMNS,
  identifierColumns,
  type Identifiers,
  saveIdentifiers,
} from "./aliases.js";
import type { Writer } from "../write.js";

export interface NewEntity extends Identifiers {
  key?: string | null;
  description?: string | null;
  category?: string | null;
  lastRow?: Entity["lastRow"];
}

export async function entitiesById(db: Queryable, ids: readonly number[]): Promise<Map<number, Entity>> {
  const rows = await queryRows<Entity>(db, sql`SELECT * FROM entities WHERE id = ANY(${ids}::int[])`);
  return new Map(rows.map((entity) => [entity.id, entity]));
}

export async function entitiesByKey(
  db: Queryable,
  graphId: number,
  keys: readonly string[],
): Promise<Map<string, Entity>> {
  const found = new Map<string, Entity>();
  for (const batch of chunks(keys.filter(isStorable), ROWS_PER_STATEMENT)) {
    const query = sql`SELECT * FROM entities WHERE graph_id = ${graphId} AND key = ANY(${batch}::text[])`;
    for (const entity of await queryRows<Entity & { key: string }>(db, query)) found.set(entity.key, entity);
  }
  return found;
}

/** By folded name, oldest first. */
export async function entitiesNamed(
  db: Queryable,
  graphId: number,
  names: readonly string[],
): Promise<Map<string, Entity[]>> {
  const rows = await queryRows<Entity>(
    db,
    sql`SELECT * FROM entities WHERE graph_id = ${graphId} AND folded = ANY(${await mapInTurns(names, foldName)}::text[]) ORDER BY id`,
  );
  return groupBy(rows, ({ folded }) => folded);
}

/** By folded name: the entities that have it as their name or as an alias, oldest first. */
export async function entitiesCalled(
  db: Queryable,
  graphId: number,
  names: readonly string[],
): Promise<Map<string, Entity[]>> {
  const folded = new Set(await mapInTurns(names, foldName));
  const wanted = sql`${[...folded]}::text[]`;
  const rows = await queryRows<Entity>(
    db,
    sql`
      SELECT * FROM entities WHERE graph_id = ${graphId} AND folded = ANY(${wanted})
      UNION
      SELECT entities.* FROM entities, unnest(folded_aliases) AS alias WHERE graph_id = ${graphId} AND alias = ANY(${wanted})
      ORDER BY id`,
  );
  const called = new Map<string, Entity[]>();
  for (const entity of rows)
    for (const name of unique([entity.folded, ...aliasesOf(entity).map(foldName)]))
      if (folded.has(name)) append(called, name, entity);
  return called;
}

/** By each of the texts that is an external id, in either spelling: the entities that have it. */
export async function entitiesByExternalId(
  db: Queryable,
  graphId: number,
  texts: readonly string[],
): Promise<Map<string, Entity[]>> {
  const given = unique(texts.filter(isExternalId));
  if (given.length === 0) return new Map();
  const spellings = (await mapInTurns(given, spellingsOfExternalId)).flat();
  const rows = await readAll<Entity & { spelling: string }>(
    db,
    sql`
      SELECT spelling, entities.* FROM entities, jsonb_array_elements_text(external_ids) AS spelling
      WHERE graph_id = ${graphId} AND spelling = ANY(${spellings}::text[]) ORDER BY id`,
  );
  const byIri = groupBy(rows, ({ spelling }) => iriOfExternalId(spelling));
  const found = given.map((text) => [text, byIri.get(iriOfExternalId(text)) ?? []] as [string, Entity[]]);
  return new Map(found.filter(([, holders]) => holders.length > 0));
}

/** With `graphId`, an entity of another graph counts as missing. */
export async function requireEntity(db: Queryable, id: number, field: string[], graphId?: number): Promise<Entity> {
  const entity = await db.entity.findUnique({ where: { id, graphId } });
  if (!entity) throw new Refusal("NOT_FOUND", `There is no such entity${graphId ? " in this graph" : ""}.`, field);
  return entity;
}

const COLUMNS = "key text, name text, folded text, description text, last_row jsonb";

function columnsOfEntity({ key, name, description, lastRow }: Omit<NewEntity, "aliases" | "externalIds">): object {
  return { key, name, folded: foldName(name), description, last_row: lastRow };
}

/** Returns the new ids, in order. */
export async function insertEntities(
  { tx, graph }: Writer,
  entities: readonly (NewEntity & { attributes?: AttributeValue[]; feeds?: string[] })[],
): Promise<number[]> {
  const ids: number[] = [];
  for (const batch of chunks(entities, ROWS_PER_STATEMENT)) {
    const rows = await mapInTurns(batch, (entity) => ({
      ...columnsOfEntity(entity),
      ...identifierColumns(entity),
      attributes: entity.attributes?.length ? entity.attributes : undefined,
      feeds: entity.feeds,
      category: entity.category,
    }));
    const inserted = await tx.$queryRaw<{ id: number }[]>`
      INSERT INTO entities (graph_id, key, name, folded, description, last_row, attributes, feeds, category, aliases, folded_aliases, external_ids)
      SELECT ${graph.id}, * FROM ${jsonRows(rows, `${COLUMNS}, attributes jsonb, feeds jsonb, category text, ${IDENTIFIER_COLUMNS}`)}
      RETURNING id`;
    ids.push(...inserted.map(({ id }) => id));
  }
  await replanAfter(tx, ids.length);
  return ids;
}

/** Writes those that differ from what they were, and returns their ids. */
export async function rewriteEntities(
  writer: Writer,
  edits: readonly { before: Entity; after: Entity }[],
): Promise<number[]> {
  const fields = ["key", "name", "description"] as const;
  const changed = edits.filter(({ before, after }) => fields.some((field) => before[field] !== after[field]));
  for (const batch of chunks(changed, ROWS_PER_STATEMENT)) {
    const rows = await mapInTurns(batch, ({ after }) => ({ id: after.id, ...columnsOfEntity(after) }));
    await writer.tx.$executeRaw`
      UPDATE entities SET (key, name, folded, description) = (given.key, given.name, given.folded, given.description)
      FROM ${jsonRows(rows, `id int, ${COLUMNS}`)} WHERE entities.id = given.id`;
    await reanchorSpans(
      writer,
      batch.flatMap(({ before, after }) => (before.description === after.description ? [] : after)),
    );
  }
  return changed.map(({ after }) => after.id);
}

/** Returns the ids of those whose category was another. */
export async function setCategories({ tx }: Writer, categories: ReadonlyMap<number, string>): Promise<number[]> {
  const rows = Array.from(categories, ([id, category]) => ({ id, category }));
  const ids: number[] = [];
  for (const batch of chunks(rows, ROWS_PER_STATEMENT)) {
    const changed = await tx.$queryRaw<{ id: number }[]>`
      UPDATE entities SET category = given.category FROM ${jsonRows(batch, "id int, category text")}
      WHERE entities.id = given.id AND entities.category IS DISTINCT FROM given.category RETURNING entities.id`;
    ids.push(...changed.map(({ id }) => id));
  }
  return ids;
}

/** A membership's span moves to where its words are in the new description, and is dropped if they are gone. */
async function reanchorSpans({ tx }: Writer, entities: readonly Entity[]): Promise<void> {
  const descriptions = new Map(entities.map(({ id, description }) => [id, description]));
  const memberships = await readAll<Membership>(
    tx,
    sql`SELECT * FROM memberships WHERE entity_id = ANY(${[...descriptions.keys()]}::int[]) AND span IS NOT NULL`,
  );
  const rows = await mapInTurns(memberships, ({ id, entityId, span }) => ({
    id,
    span: span && locateName((span as TextSpan).text, descriptions.get(entityId) ?? ""),
  }));
  await tx.$executeRaw`
    UPDATE memberships SET span = given.span FROM ${jsonRows(rows, "id int, span jsonb")} WHERE memberships.id = given.id`;
}

/** The entity, with its aliases and its external ids as lists. */
export function withLists(
  entity: Entity,
): Omit<Entity, "aliases" | "externalIds"> & { aliases: string[]; externalIds: string[] } {
  return { ...entity, aliases: aliasesOf(entity), externalIds: externalIdsOf(entity) };
}

/**
 * Finds or creates the entities. A name alone does not identify one: it takes the same description too, unless either
 * side has none, in which case the description is filled in. One that is found gains the aliases and the external ids.
 */
export async function obtainEntities(
  writer: Writer,
  wanted: readonly NewEntity[],
): Promise<{ ids: number[]; created: Set<number>; described: Set<number> }> {
  /** One that is stored or, with no id yet, one that is to be created. */
  type Known = NewEntity & { id?: number };
  const names = wanted.map(({ name }) => name);
  const stored = await entitiesNamed(writer.tx, writer.graph.id, names);
  const byName = groupBy<Known, string>([...stored.values()].flat().map(withLists), ({ name }) => name);
  const extended = new Set<Known>();
  const filledIn = new Set<Known>();
  const matches = wanted.map(({ name, description, category, lastRow, aliases, externalIds }) => {
    const namesakes = byName.get(name) ?? [];
    byName.set(name, namesakes);
    const same = namesakes.find((known) => (known.description ?? "") === (description ?? ""));
    const compatible = same ?? namesakes.find((known) => !description || !known.description);
    const match: Known = compatible ?? { name, description, category, lastRow };
    if (!namesakes.includes(match)) namesakes.push(match);
    if (description && !match.description) {
      match.description = description;
      filledIn.add(match);
    }
    if (aliases?.length || externalIds?.length) {
      match.aliases = [...(match.aliases ?? []), ...(aliases ?? [])];
      match.externalIds = [...(match.externalIds ?? []), ...(externalIds ?? [])];
      extended.add(match);
    }
    return match;
  });

  const described = [...filledIn].filter(({ id }) => id);
  await writer.tx.$executeRaw`
    UPDATE entities SET description = given.description
    FROM ${jsonRows(described, "id int, description text")} WHERE entities.id = given.id`;
  await saveIdentifiers(
    writer,
    [...extended].flatMap(({ id, name, aliases = [], externalIds = [] }) =>
      id ? { id, name, aliases, externalIds } : [],
    ),
  );
  const missing = [...new Set(matches)].filter(({ id }) => !id);
  const created = await insertEntities(writer, missing);
  missing.forEach((entity, index) => (entity.id = created[index]));
  const idOf = ({ id }: Known): number => id as number;
  return { ids: matches.map(idOf), created: new Set(created), described: new Set(described.map(idOf)) };
}
