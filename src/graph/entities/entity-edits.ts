// Edits to one entity, each a change of its own.
import { unique } from "../../common/collections.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { checkedDescription, cleanKey, cleanLabel } from "../../common/text.js";
import type { Entity } from "../../db/database.js";
import { requireAllCurrent, requireConcept, requireCurrent } from "../concepts.js";
import { aliasesOf, externalIdsOf, saveIdentifiers } from "./aliases.js";
import {
  entitiesByKey,
  entitiesNamed,
  insertEntities,
  type NewEntity,
  requireEntity,
  rewriteEntities,
} from "./entities.js";
import { requireGraph } from "../graphs.js";
import { entitySubject, madeSince, refuseUnseen, type Seen } from "../history/unseen.js";
import { insertMemberships } from "./memberships.js";
import { type GivenValue, saveValuesOfEntity } from "../properties/attributes.js";
import { type Author, writeGraph, type Writer, type Written } from "../write.js";

/** Refuses a key that another entity than `ownId` has. */
async function checkedKey(
  { tx, graph }: Writer,
  given: string | null | undefined,
  ownId?: number,
): Promise<string | null> {
  if (given == null) return null;
  const key = cleanKey(given);
  const holder = (await entitiesByKey(tx, graph.id, [key])).get(key);
  if (!holder || holder.id === ownId) return key;
  throw new Refusal("DUPLICATE", `The key ${quoted(key)} already belongs to ${quoted(holder.name)}.`, ["key"]);
}

/** Leaves the entity with just these concepts. A link that it has stays as it is, even to a deprecated concept. */
async function setConcepts(writer: Writer, entityId: number, conceptIds: readonly number[]): Promise<void> {
  const { membership } = writer.tx;
  const formerIds = (await membership.findMany({ where: { entityId } })).map(({ conceptId }) => conceptId);
  await requireAllCurrent(writer, conceptIds, "conceptIds", formerIds);
  await membership.deleteMany({ where: { entityId, conceptId: { notIn: [...conceptIds] } } });
  await insertMemberships(
    writer,
    conceptIds.map((conceptId) => ({ entityId, conceptId, origin: "EDITED" })),
  );
}

function cleanDescription(description: string | null | undefined): string | null {
  return description?.trim() ? checkedDescription(description) : null;
}

/** An entity with the same name, key and description that was made after the author looked. */
async function unseenTwin(
  writer: Writer,
  seen: Seen,
  { name, key, description }: NewEntity,
): Promise<Entity | undefined> {
  const namesakes = [...(await entitiesNamed(writer.tx, writer.graph.id, [name])).values()].flat();
  const twins = namesakes.filter(
    (other) => other.name === name && other.key === key && other.description === description,
  );
  const unseenIds = await madeSince(
    writer,
    seen,
    "entities",
    twins.map(({ id }) => id),
  );
  return twins.find(({ id }) => unseenIds.includes(id));
}

/** With `seenRevision` it is safe to repeat: the entity that the first call made is returned. */
export async function createEntity(
  author: Author,
  input: NewEntity & Seen & { graph: string; conceptIds: number[]; attributes?: GivenValue[] | null },
): Promise<Written<{ entity: Entity }>> {
  const entity = {
    name: cleanLabel(input.name, "name"),
    key: input.key == null ? null : cleanKey(input.key),
    description: cleanDescription(input.description),
    aliases: input.aliases,
    externalIds: input.externalIds,
  };
  const graph = await requireGraph(author.db, input.graph);
  return writeGraph(author, graph.id, "EDIT", async (writer) => {
    const twin = await unseenTwin(writer, input, entity);
    if (twin) {
      // Somebody else may have made it, so it loses no concept.
      const links = await writer.tx.membership.findMany({ where: { entityId: twin.id } });
      await setConcepts(writer, twin.id, unique([...input.conceptIds, ...links.map(({ conceptId }) => conceptId)]));
      const aliases = [...aliasesOf(twin), ...(input.aliases ?? [])];
      const externalIds = [...externalIdsOf(twin), ...(input.externalIds ?? [])];
      await saveIdentifiers(writer, [{ id: twin.id, name: twin.name, aliases, externalIds }]);
      await saveValuesOfEntity(writer, twin.id, input.attributes);
      writer.summarise(`Edited the entity ${quoted(twin.name)}`);
      return { entity: await requireEntity(writer.tx, twin.id, []) };
    }
    const [entityId] = await insertEntities(writer, [{ ...entity, key: await checkedKey(writer, entity.key) }]);
    await setConcepts(writer, entityId, input.conceptIds);
    await saveValuesOfEntity(writer, entityId, input.attributes);
    writer.summarise(`Created the entity ${quoted(entity.name)}`);
    return { entity: await requireEntity(writer.tx, entityId, []) };
  });
}

/** Runs an edit of one entity, which is read again once the graph is locked. */
export async function editEntity<T extends object>(
  author: Author,
  entityId: number,
  edit: (writer: Writer, entity: Entity) => Promise<T>,
): Promise<Written<T>> {
  const { graphId } = await requireEntity(author.db, entityId, ["entityId"]);
  return writeGraph(author, graphId, "EDIT", async (writer) =>
    edit(writer, await requireEntity(writer.tx, entityId, ["entityId"])),
  );
}

/** A field that is left out stays. A null key or description is removed. */
export function updateEntity(
  author: Author,
  input: Seen & {
    entityId: number;
    key?: string | null;
    name?: string | null;
    description?: string | null;
    aliases?: string[] | null;
    externalIds?: string[] | null;
    conceptIds?: number[];
    attributes?: GivenValue[] | null;
  },
): Promise<Written<{ entity: Entity }>> {
  return editEntity(author, input.entityId, async (writer, before) => {
    await refuseUnseen(writer, input, entitySubject(before));
    const name = input.name == null ? before.name : cleanLabel(input.name, "name");
    const description = input.description === undefined ? before.description : cleanDescription(input.description);
    const key = input.key === undefined ? before.key : await checkedKey(writer, input.key, before.id);
    await rewriteEntities(writer, [{ before, after: { ...before, key, name, description } }]);
    const aliases = input.aliases ?? aliasesOf(before);
    await saveIdentifiers(writer, [
      { id: before.id, name, aliases, externalIds: input.externalIds ?? externalIdsOf(before) },
    ]);
    if (input.conceptIds) await setConcepts(writer, before.id, input.conceptIds);
    await saveValuesOfEntity(writer, before.id, input.attributes);
    writer.summarise(`Edited the entity ${quoted(name)}`);
    return { entity: await requireEntity(writer.tx, before.id, []) };
  });
}

export function deleteEntity(author: Author, input: Seen & { entityId: number }): Promise<Written<object>> {
  return editEntity(author, input.entityId, async (writer, entity) => {
    await refuseUnseen(writer, input, entitySubject(entity));
    await writer.tx.entity.delete({ where: { id: entity.id } });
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
