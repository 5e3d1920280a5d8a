// Relates the entities of an import to those that their rows name.
import { append, groupBy, unique } from "../common/collections.js";
import { orRefusal, quoted, Refusal } from "../common/refusal.js";
import { readAll, type RelationType, sql } from "../db/database.js";
import { RELATION_HEADER, type Warnings } from "../formats/records.js";
import { headerKey } from "../formats/sheet.js";
import { referenceFinder } from "../graph/entities/entity-references.js";
import {
  deleteRelations,
  insertRelations,
  keyOfTriple,
  RELATION_ENDS,
  type RelationEnd,
  type Triple,
  tripleOf,
} from "../graph/entities/entity-relations.js";
import { cleanName, readRelationTypes } from "../graph/properties/declarations.js";
import { isCalled, relationNamed, saveRelationType, standInInverse } from "../graph/properties/relations.js";
import type { Writer } from "../graph/write.js";
import { mapInTurns } from "../processes/turns.js";
import { differenceOf, type Listed } from "./feed-lists.js";

type Named = { name: string; type: RelationType };

/**
 * `nodes` are the entities that the file knows by a name of its own. Items that link nothing are taken out of their lists,
 * so that the next import tries them again. Returns the ids of the entities that changed.
 */
export async function updateRelations(
  writer: Writer,
  lists: readonly Listed[],
  nodes: ReadonlyMap<string, number>,
  warnings: Warnings,
): Promise<number[]> {
  if (lists.length === 0) return [];
  const types = await declareRelations(writer, lists, warnings);
  const references = unique(lists.flatMap(({ items, lastItems = [] }) => [...items, ...lastItems]));
  const inGraph = await referenceFinder(
    writer.tx,
    writer.graph.id,
    references.filter((reference) => !nodes.has(reference)),
  );
  const candidatesOf = (reference: string): number[][] => {
    const nodeId = nodes.get(reference);
    return nodeId ? [[nodeId]] : inGraph(reference);
  };
  const ends = await readAll<RelationEnd>(
    writer.tx,
    sql`SELECT owner_id, name, other_id FROM ${RELATION_ENDS} AS ends WHERE owner_id = ANY(${unique(lists.map(({ entityId }) => entityId))}::int[])`,
  );
  const held = groupBy(ends, ({ ownerId, name }) => `${ownerId} ${name}`);

  const unlinked = new Map<string, number[]>();
  const rows = await mapInTurns(lists, (list) => {
    const { entityId, line, field } = list;
    const named = types.get(field);
    const linkedIds = new Set(held.get(`${entityId} ${named?.name}`)?.map(({ otherId }) => otherId));
    const meant = (reference: string): number[] => {
      const tiers = candidatesOf(reference).map((ids) => ids.filter((id) => id !== entityId));
      // A link that the entity has settles what is meant.
      const linked = tiers.flat().filter((id) => linkedIds.has(id));
      const best = tiers.find(({ length }) => length > 0) ?? [];
      return linked.length > 0 ? linked : best.length === 1 ? best : [];
    };
    const isWhole = list.items.every((item) => meant(item).length > 0);
    for (const item of named && !isWhole ? list.items : []) if (meant(item).length === 0) append(unlinked, item, line);
    list.items = named ? list.items.filter((item) => meant(item).length > 0) : [];
    const triplesOf = (otherIds: number[]): (Triple & { isEdit: boolean })[] =>
      named
        ? otherIds.map((id) => ({ ...tripleOf(entityId, named.type, named.name, id), isEdit: !list.lastItems }))
        : [];
    const items = triplesOf(list.items.flatMap(meant));
    const lastItems = triplesOf(list.lastItems?.flatMap(meant) ?? [...linkedIds]);
    if (isWhole) return { items, lastItems };
    // A slip in the file must not cost an entity the links that it has.
    list.items = unique([...list.items, ...(list.lastItems ?? [])]);
    return { items: [...items, ...lastItems], lastItems };
  });

  for (const [reference, lines] of unlinked) {
    const count = candidatesOf(reference).find(({ length }) => length > 0)?.length ?? 0;
    const problem = [
      `No entity has the key, external id or name ${quoted(reference)}.`,
      `${quoted(reference)} is the entity of the row itself.`,
      `${quoted(reference)} is ambiguous: ${count} entities go by it. Give a key.`,
    ][Math.min(count, 2)];
    warnings.flaw(lines[0], problem, `It is not related${lines.length > 1 ? `, in ${lines.length} rows` : ""}.`);
  }
  const { added, removed } = differenceOf(rows, keyOfTriple);
  const written = [
    ...(await deleteRelations(writer, removed)),
    ...(await insertRelations(
      writer,
      added.map(({ isEdit, ...triple }) => ({ ...triple, origin: isEdit ? "EDITED" : "IMPORTED" })),
    )),
  ];
  return written.flatMap(({ subjectId, objectId }) => [subjectId, objectId]);
}

/** By header. A column that has items and no relation type yet gets one. */
async function declareRelations(
  writer: Writer,
  lists: readonly Listed[],
  warnings: Warnings,
): Promise<Map<string, Named>> {
  const named = new Map<string, Named>();
  const columns = Array.from(
    groupBy(lists, ({ field }) => field),
    ([field, own]) => {
      const [, givenName = "", givenInverse = ""] = RELATION_HEADER.exec(field) ?? [];
      return { field, givenName, givenInverse: givenInverse.trim(), isUsed: own.some(({ items }) => items.length > 0) };
    },
  );
  // One that states its inverse may declare another column's name too.
  for (const { field, givenName, givenInverse, isUsed } of columns.toSorted(
    (a, b) => Number(!a.givenInverse) - Number(!b.givenInverse),
  )) {
    const declared = await readRelationTypes(writer, "ENTITY");
    const found = await orRefusal(async () => {
      const name = cleanName(givenName);
      const spelling = declared.some((type) => isCalled(type, name))
        ? name
        : declared.flatMap((type) => [type.name, type.inverse]).find((own) => headerKey(own) === headerKey(name));
      if (!spelling) {
        if (!isUsed) return undefined;
        const { inverse } = await saveRelationType(writer, {
          holder: "ENTITY",
          name,
          inverse: givenInverse || standInInverse(name),
        });
        if (!givenInverse)
          warnings.note(
            undefined,
            `The new relation ${quoted(name)} is called ${quoted(inverse)} from its other end, until you declare it with an inverse.`,
          );
      }
      return relationNamed(writer, "ENTITY", spelling ?? name, "name");
    });
    if (found instanceof Refusal) warnings.flaw(undefined, found.message, `${quoted(field)} is not kept.`);
    else if (found) named.set(field, found);
  }
  return named;
}
