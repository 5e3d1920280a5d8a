// A graph's entities with all their facts, as the exports read them.
import type { AttributeDeclaration } from "../common/concept-properties.js";
import { type Entity, type Graph, type Queryable, readBatches, sql } from "../db/database.js";
import { RELATION_ENDS } from "../graph/entities/entity-relations.js";
import type { EntityValues } from "../graph/properties/entity-values.js";

export interface ExportedEntity
  extends Pick<Entity, "description" | "aliases" | "externalIds">, Omit<EntityValues, "overridden"> {
  /** These three are of its concepts. */
  keys: string[] | null;
  labels: string[] | null;
  ids: number[] | null;
  /** Those that go by their type's own name, each with the entity at its other end. */
  relations: (Pick<Entity, "id" | "key" | "name"> & { type: string })[] | null;
}

export function entityAttributeField({ name, type }: AttributeDeclaration): string {
  return `attribute:${name}:${type.toLowerCase()}`;
}

/** Those with a key come first. Equal ones without a key stay in the order in which an import matches them. */
export function exportedEntities(tx: Queryable, graph: Graph): AsyncGenerator<ExportedEntity[]> {
  const query = sql`
    SELECT id, key, name, description, aliases, external_ids, attributes, keys, labels, ids, (
      SELECT jsonb_agg(
        jsonb_build_object('type', ends.name, 'id', other.id, 'key', other.key, 'name', other.name)
        ORDER BY ends.name COLLATE "C", other.key COLLATE "C", other.name COLLATE "C", other.id
      )
      FROM ${RELATION_ENDS} AS ends JOIN entities AS other ON other.id = other_id
      WHERE owner_id = entities.id AND NOT is_inverse
    ) AS relations
    FROM entities CROSS JOIN LATERAL (
      SELECT array_agg(key ORDER BY key COLLATE "C") AS keys, array_agg(label ORDER BY key COLLATE "C") AS labels,
        array_agg(concept_id) AS ids
      FROM memberships JOIN concepts ON concepts.id = concept_id WHERE entity_id = entities.id
    ) AS filed
    WHERE graph_id = ${graph.id} ORDER BY key COLLATE "C", name COLLATE "C", description COLLATE "C", id`;
  return readBatches<ExportedEntity>(tx, query);
}
