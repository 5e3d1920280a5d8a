// The links that lead on from some concepts and entities. Each list takes turns among them, and is one statement or batch.
import { groupBy, inTurns } from "../../common/collections.js";
import { type LinkKind, RELATED, type RelationDeclaration, relationsOf } from "../../common/concept-properties.js";
import type { PagedList } from "../../common/paging.js";
import { type Sql, sql } from "../../db/database.js";
import type { Concept } from "../concepts.js";
import type { Taxonomy } from "./taxonomy.js";

export interface End {
  type: "Concept" | "Entity";
  id: number;
}

/** It reads "`from` `type` `to`", and backwards "`to` `inverse` `from`". */
export interface NeighbourLink {
  kind: LinkKind;
  type: string;
  inverse: string;
  from: End;
  to: End;
}

/** What a walk has last reached. */
export interface Frontier {
  concepts: readonly Concept[];
  entityIds: readonly number[];
}

/** Gives at least `count` links, if there are so many. */
type LinkList = (taxonomy: Taxonomy, frontier: Frontier, count: number) => Promise<NeighbourLink[]>;

const concept = (id: number): End => ({ type: "Concept", id });
const entity = (id: number): End => ({ type: "Entity", id });

function parentLink(childId: number, parentId: number): NeighbourLink {
  return { kind: "PARENT", type: "child of", inverse: "parent of", from: concept(childId), to: concept(parentId) };
}

function hierarchy(
  listOf: (taxonomy: Taxonomy, id: number) => PagedList<Concept>,
  linkOf: (id: number, otherId: number) => NeighbourLink,
): LinkList {
  return async (taxonomy, { concepts }, first) => {
    const pages = await Promise.all(concepts.map(async ({ id }) => listOf(taxonomy, id).page({ first })));
    return inTurns(pages.map(({ rows }, index) => rows.map((other) => linkOf(concepts[index].id, other.id))));
  };
}

/** Both of its ends store a link. It comes out the same from either. */
function conceptRelation(own: End, name: string, other: End, types: readonly RelationDeclaration[]): NeighbourLink {
  const declared = types.find((type) => type.name === name || type.inverse === name);
  const { name: type, inverse } = declared ?? { name: RELATED, inverse: RELATED };
  const [from, to] = (type === inverse ? own.id < other.id : type === name) ? [own, other] : [other, own];
  return { kind: "CONCEPT_RELATION", type, inverse, from, to };
}

const conceptRelations: LinkList = async (taxonomy, { concepts }, count) => {
  const { relationTypes } = await taxonomy.declarations();
  const lists = concepts.flatMap((own) =>
    [...groupBy(relationsOf(own), ({ name }) => name)].map(async ([name, relations]) => {
      const others = await Promise.all(relations.map(async ({ key }) => taxonomy.conceptByKey(key)));
      return others
        .filter((other): other is Concept => other?.deprecated === false)
        .slice(0, count)
        .map(({ id }) => conceptRelation(concept(own.id), name, concept(id), relationTypes));
    }),
  );
  return inTurns(await Promise.all(lists));
};

async function memberships(
  { reads }: Taxonomy,
  column: Sql,
  ids: readonly number[],
  count: number,
): Promise<NeighbourLink[]> {
  if (ids.length === 0) return [];
  const rows = await reads.source.rows<{ entityId: number; conceptId: number }>(sql`
    SELECT entity_id, concept_id FROM memberships WHERE ${column} = ANY(${ids}::int[])
    ORDER BY row_number() OVER (PARTITION BY ${column} ORDER BY id), id LIMIT ${count}`);
  return rows.map(({ entityId, conceptId }) => ({
    kind: "MEMBERSHIP",
    type: "instance of",
    inverse: "has instance",
    from: entity(entityId),
    to: concept(conceptId),
  }));
}

const entityRelations: LinkList = async ({ reads }, { entityIds }, count) => {
  if (entityIds.length === 0) return [];
  const rows = await reads.source.rows<RelationDeclaration & { subjectId: number; objectId: number }>(sql`
    SELECT subject_id, object_id, name, inverse FROM (
      SELECT id, subject_id, type_id, object_id, row_number() OVER (
        PARTITION BY type_id, CASE WHEN subject_id = ANY(${entityIds}::int[]) THEN subject_id ELSE -object_id END ORDER BY id
      ) AS turn
      FROM entity_relations WHERE subject_id = ANY(${entityIds}::int[]) OR object_id = ANY(${entityIds}::int[])
      ORDER BY turn, id LIMIT ${count}
    ) AS link JOIN relation_types ON relation_types.id = type_id ORDER BY turn, link.id`);
  return rows.map(({ subjectId, objectId, name, inverse }) => ({
    kind: "ENTITY_RELATION",
    type: name,
    inverse,
    from: entity(subjectId),
    to: entity(objectId),
  }));
};

/** Upwards and downwards are lists of their own, so that many children crowd out no parent. */
export const LINK_LISTS: Record<LinkKind, LinkList[]> = {
  PARENT: [
    hierarchy((taxonomy, id) => taxonomy.parents(id), parentLink),
    hierarchy(
      (taxonomy, id) => taxonomy.children(id),
      (id, childId) => parentLink(childId, id),
    ),
  ],
  CONCEPT_RELATION: [conceptRelations],
  MEMBERSHIP: [
    (taxonomy, { entityIds }, count) => memberships(taxonomy, sql`entity_id`, entityIds, count),
    (taxonomy, { concepts }, count) =>
      memberships(
        taxonomy,
        sql`concept_id`,
        concepts.map(({ id }) => id),
        count,
      ),
  ],
  ENTITY_RELATION: [entityRelations],
};
