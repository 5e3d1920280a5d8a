import { chunks, groupBy } from "../common/collections.js";
import { foldName, locateName, type TextSpan } from "../common/names.js";
import { quoted, Refusal } from "../common/refusal.js";
import { checkedDescription, cleanLabel } from "../common/text.js";
import {
  type Entity,
  jsonRows,
  type Queryable,
  queryRows,
  replanAfter,
  ROWS_PER_STATEMENT,
  sql,
} from "../db/database.js";
import { requireConcept, requireCurrent } from "./concepts.js";
import { requireGraph } from "./graphs.js";
import { insertMemberships } from "./memberships.js";
import { type Author, writeGraph, type Writer, type Written } from "./write.js";

export interface NewEntity {
  name: string;
  description?: string | null;
}

export async function entitiesById(db: Queryable, ids: readonly number[]): Promise<Map<number, Entity>> {
  const rows = await queryRows<Entity>(db, sql`SELECT * FROM entities WHERE id = ANY(${ids}::int[])`);
  return new Map(rows.map((entity) => [entity.id, entity]));
}

/** By folded name, oldest first. */
export async function entitiesNamed(
  db: Queryable,
  graphId: number,
  names: readonly string[],
): Promise<Map<string, Entity[]>> {
  const rows = await queryRows<Entity>(
    db,
    sql`SELECT * FROM entities WHERE graph_id = ${graphId} AND folded = ANY(${names.map(foldName)}::text[]) ORDER BY id`,
  );
  return groupBy(rows, ({ folded }) => folded);
}

/** With `graphId`, an entity of another graph counts as missing. */
export async function requireEntity(db: Queryable, id: number, field: string[], graphId?: number): Promise<Entity> {
  const entity = await db.entity.findUnique({ where: { id, graphId } });
  if (!entity) throw new Refusal("NOT_FOUND", `There is no such entity${graphId ? " in this graph" : ""}.`, field);
  return entity;
}

/** Returns the new ids, in order. */
async function insertEntities({ tx, graph }: Writer, entities: readonly NewEntity[]): Promise<number[]> {
  const ids: number[] = [];
  for (const batch of chunks(entities, ROWS_PER_STATEMENT)) {
    const rows = batch.map(({ name, description }) => ({ name, folded: foldName(name), description }));
    const inserted = await tx.$queryRaw<{ id: number }[]>`
      INSERT INTO entities (graph_id, name, folded, description)
      SELECT ${graph.id}, * FROM ${jsonRows(rows, "name text, folded text, description text")}
      RETURNING id`;
    ids.push(...inserted.map(({ id }) => id));
  }
  await replanAfter(tx, ids.length);
  return ids;
}

/**
 * Finds or creates the entities. A name alone does not identify one: it takes the same description too, unless either
 * side has none, in which case the description is filled in.
 */
export async function obtainEntities(
  writer: Writer,
  wanted: readonly NewEntity[],
): Promise<{ ids: number[]; created: Set<number>; described: Set<number> }> {
  type Known = NewEntity & { id?: number };
  const stored = await entitiesNamed(
    writer.tx,
    writer.graph.id,
    wanted.map(({ name }) => name),
  );
  const byName = groupBy<Known, string>([...stored.values()].flat(), ({ name }) => name);
  const filledIn = new Set<Known>();
  const matches = wanted.map(({ name, description }) => {
    const namesakes = byName.get(name) ?? [];
    byName.set(name, namesakes);
    const same = namesakes.find((known) => (known.description ?? "") === (description ?? ""));
    const match = same ?? namesakes.find((known) => !description || !known.description) ?? { name, description };
    if (!namesakes.includes(match)) namesakes.push(match);
    if (description && !match.description) filledIn.add(Object.assign(match, { description }));
    return match;
  });

  const described = [...filledIn].filter(({ id }) => id);
  await writer.tx.$executeRaw`
    UPDATE entities SET description = given.description
    FROM ${jsonRows(described, "id int, description text")} WHERE entities.id = given.id`;
  const missing = [...new Set(matches)].filter(({ id }) => !id);
  const created = await insertEntities(writer, missing);
  missing.forEach((entity, index) => (entity.id = created[index]));
  const idOf = ({ id }: Known): number => id as number;
  return { ids: matches.map(idOf), created: new Set(created), described: new Set(described.map(idOf)) };
}

function cleanDescription(description: string | null | undefined): string | null {
  return description?.trim() ? checkedDescription(description) : null;
}

export async function createEntity(
  author: Author,
  input: NewEntity & { graph: string; conceptIds: number[] },
): Promise<Written<{ entity: Entity }>> {
  const entity = { name: cleanLabel(input.name, "name"), description: cleanDescription(input.description) };
  const graph = await requireGraph(author.db, input.graph);
  return writeGraph(author, graph.id, "EDIT", async (writer) => {
    for (const [index, id] of input.conceptIds.entries()) await requireCurrent(writer, id, ["conceptIds", `${index}`]);
    const [entityId] = await insertEntities(writer, [entity]);
    await insertMemberships(
      writer,
      input.conceptIds.map((conceptId) => ({ entityId, conceptId, origin: "EDITED" })),
    );
    writer.summarise(`Created the entity ${quoted(entity.name)}`);
    return { entity: await requireEntity(writer.tx, entityId, []) };
  });
}

/** Runs an edit of one entity, which is read again once the graph is locked. */
async function editEntity<T extends object>(
  author: Author,
  entityId: number,
  edit: (writer: Writer, entity: Entity) => Promise<T>,
): Promise<Written<T>> {
  const { graphId } = await requireEntity(author.db, entityId, ["entityId"]);
  return writeGraph(author, graphId, "EDIT", async (writer) =>
    edit(writer, await requireEntity(writer.tx, entityId, ["entityId"])),
  );
}

/** A field that is left out stays. A null description is removed. */
export function updateEntity(
  author: Author,
  input: { entityId: number; name?: string | null; description?: string | null },
): Promise<Written<{ entity: Entity }>> {
  return editEntity(author, input.entityId, async (writer, before) => {
    const name = input.name == null ? before.name : cleanLabel(input.name, "name");
    const description = input.description === undefined ? before.description : cleanDescription(input.description);
    if (name === before.name && description === before.description) return { entity: before };
    const entity = await writer.tx.entity.update({
      where: { id: before.id },
      data: { name, folded: foldName(name), description },
    });
    if (description !== before.description) await reanchorSpans(writer, entity);
    writer.summarise(`Edited the entity ${quoted(name)}`);
    return { entity };
  });
}

/** Evidence follows its words into the new description, and is dropped if they are gone. */
async function reanchorSpans({ tx }: Writer, { id: entityId, description }: Entity): Promise<void> {
  const memberships = await tx.membership.findMany({ where: { entityId } });
  const rows = memberships.flatMap(({ id, span }) =>
    span ? { id, span: locateName((span as TextSpan).text, description ?? "") } : [],
  );
  await tx.$executeRaw`
    UPDATE memberships SET span = given.span FROM ${jsonRows(rows, "id int, span jsonb")} WHERE memberships.id = given.id`;
}

export function deleteEntity(author: Author, entityId: number): Promise<Written<object>> {
  return editEntity(author, entityId, async (writer, entity) => {
    await writer.tx.entity.delete({ where: { id: entityId } });
    writer.summarise(`Deleted the entity ${quoted(entity.name)}`);
    return {};
  });
}

/** Makes the entity an instance of the concept, or ends that. Doing either twice changes nothing. */
export function setMembership(
  author: Author,
  link: { entityId: number; conceptId: number },
  isMember: boolean,
): Promise<Written<{ entity: Entity }>> {
  return editEntity(author, link.entityId, async (writer, entity) => {
    const concept = isMember
      ? await requireCurrent(writer, link.conceptId, ["conceptId"])
      : await requireConcept(writer.tx, link.conceptId, ["conceptId"], entity.graphId);
    if (isMember) await insertMemberships(writer, [{ ...link, origin: "EDITED" }]);
    else await writer.tx.membership.deleteMany({ where: link });
    writer.summarise(`${isMember ? "Linked" : "Unlinked"} ${quoted(entity.name)} and ${quoted(concept.label)}`);
    return { entity };
  });
}
