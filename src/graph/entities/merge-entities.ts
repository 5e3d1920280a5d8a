// Makes one entity of two.
import { unique } from "../../common/collections.js";
import type { AttributeValue } from "../../common/concept-properties.js";
import type { TextSpan } from "../../common/names.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { type Entity, type Queryable, readAll, sql } from "../../db/database.js";
import { entitySubject, refuseUnseen, type Seen } from "../history/unseen.js";
import { handOverMentions } from "../mentions/corrections.js";
import { edited, type EntityValues, entityValues, saveEntityValues } from "../properties/entity-values.js";
import type { Author, Writer, Written } from "../write.js";
import { aliasesOf, externalIdsOf, saveIdentifiers } from "./aliases.js";
import { requireEntity } from "./entities.js";
import { editEntity } from "./entity-edits.js";
import { insertRelations, keyOfTriple, tripleOf } from "./entity-relations.js";

/** What the survivor keeps of a merged entity, to know that one's row in a feed and to tell what is new in it. */
export type MergedEntity = Pick<Entity, "key" | "name" | "description" | "lastRow"> & { values: AttributeValue[] };

export function mergedInto({ merged }: Pick<Entity, "merged">): MergedEntity[] {
  return (merged as MergedEntity[] | null) ?? [];
}

export function survivorsOf(tx: Queryable, graphId: number): Promise<Entity[]> {
  return readAll<Entity>(
    tx,
    sql`SELECT * FROM entities WHERE graph_id = ${graphId} AND merged IS NOT NULL ORDER BY id`,
  );
}

/** Where both have a description, or a value of one attribute, the survivor's stays. */
export function mergeEntities(
  author: Author,
  input: Seen & { entityId: number; intoId: number },
): Promise<Written<{ entity: Entity }>> {
  return editEntity(author, input.entityId, async (writer, other) => {
    if (input.intoId === other.id) throw new Refusal("INVALID", "An entity cannot be merged into itself.", ["intoId"]);
    const survivor = await requireEntity(writer.tx, input.intoId, ["intoId"], other.graphId);
    for (const entity of [other, survivor]) await refuseUnseen(writer, input, entitySubject(entity));
    await moveMemberships(writer, other, survivor);
    await moveRelations(writer, other.id, survivor.id);
    await handOverMentions(writer, "entityId", other.id, survivor.id);
    await joinRows(writer, other, survivor);
    writer.summarise(`Merged the entity ${quoted(other.name)} into ${quoted(survivor.name)}`);
    return { entity: await requireEntity(writer.tx, survivor.id, []) };
  });
}

/** The links count as a person's from now on, so that a feed which knows only one of the two does not remove the other's. */
async function moveMemberships({ tx }: Writer, other: Entity, survivor: Entity): Promise<void> {
  if (survivor.key === null && other.key !== null)
    await tx.membership.updateMany({
      where: { entityId: survivor.id, origin: "IMPORTED" },
      data: { origin: "EDITED" },
    });
  const keepsSpans = survivor.description === null || survivor.description === other.description;
  await tx.$executeRaw`
    INSERT INTO memberships (graph_id, entity_id, concept_id, origin, model_id, span)
    SELECT graph_id, ${survivor.id}, concept_id, CASE origin WHEN 'IMPORTED' THEN 'EDITED' ELSE origin END, model_id,
      CASE WHEN ${keepsSpans} THEN span END
    FROM memberships WHERE entity_id = ${other.id} ON CONFLICT DO NOTHING`;
}

/** A link between the two is dropped. Of one that both have, the survivor's stays, and gains evidence if it has none. */
async function moveRelations(writer: Writer, otherId: number, survivorId: number): Promise<void> {
  const touching = (id: number): object[] => [{ subjectId: id }, { objectId: id }];
  const { entityRelation } = writer.tx;
  const relations = await entityRelation.findMany({
    where: { OR: touching(otherId), NOT: touching(survivorId) },
    include: { type: true },
  });
  const renamed = (id: number): number => (id === otherId ? survivorId : id);
  const moved = relations.map(({ subjectId, type, objectId, origin, documentId, span }) => ({
    ...tripleOf(renamed(subjectId), type, type.name, renamed(objectId)),
    origin: origin === "IMPORTED" ? "EDITED" : origin,
    documentId,
    span: span as TextSpan | null,
  }));
  const evidenced = await entityRelation.findMany({ where: { OR: touching(survivorId), documentId: { not: null } } });
  const isEvidenced = new Set(evidenced.map(keyOfTriple));
  await insertRelations(
    writer,
    moved.filter((triple) => !isEvidenced.has(keyOfTriple(triple))),
  );
}

async function joinRows(writer: Writer, other: Entity, survivor: Entity): Promise<void> {
  // The survivor takes the key if it has none, and with it what that key's feed last said.
  const [keyed, absorbed] = survivor.key === null && other.key !== null ? [other, survivor] : [survivor, other];
  const held = await entityValues(writer, sql`id IN (${other.id}, ${survivor.id})`);
  const valuesOf = ({ id }: Entity): EntityValues => held.find((own) => own.id === id) as EntityValues;
  const { key, name, description, lastRow } = absorbed;
  const { attributes, overridden } = valuesOf(absorbed);
  const merged = [
    ...mergedInto(survivor),
    ...mergedInto(other),
    { key, name, description, lastRow, values: firstOfEach(overridden, attributes) },
  ];
  const feeds = unique([survivor, other].flatMap((entity) => (entity.feeds as string[] | null) ?? []));

  await writer.tx.entity.delete({ where: { id: other.id } });
  await writer.tx.entity.update({
    where: { id: survivor.id },
    data: {
      key: keyed.key,
      lastRow: keyed.lastRow ?? undefined,
      description: survivor.description ?? other.description,
      category: survivor.category ?? other.category,
      feeds: feeds.length > 0 ? feeds : undefined,
      merged,
    },
  });
  const values = firstOfEach(valuesOf(survivor).attributes, valuesOf(other).attributes);
  await saveEntityValues(writer, [{ ...edited(valuesOf(keyed), values), id: survivor.id }]);
  await saveIdentifiers(writer, [
    {
      id: survivor.id,
      name: survivor.name,
      aliases: [...aliasesOf(survivor), other.name, ...aliasesOf(other)],
      externalIds: [...externalIdsOf(survivor), ...externalIdsOf(other)],
    },
  ]);
}

/** For each attribute, the value of the first list that has one. */
function firstOfEach(first: AttributeValue[] | null, second: AttributeValue[] | null): AttributeValue[] {
  return [...(first ?? []), ...(second ?? []).filter(({ name }) => !first?.some((own) => own.name === name))];
}
