// Entities' values of attributes, as they are stored.
import { chunks } from "../../common/collections.js";
import type { AttributeValue } from "../../common/concept-properties.js";
import { type Entity, jsonRows, readAll, ROWS_PER_STATEMENT, type Sql, sql } from "../../db/database.js";
import type { Writer } from "../write.js";

export interface EntityValues extends Pick<Entity, "id" | "key" | "name"> {
  attributes: AttributeValue[] | null;
  /** What each edited value was before, or "" for none. A feed that still says so does not undo the edit. */
  overridden: AttributeValue[] | null;
}

export function entityValues({ tx, graph }: Writer, condition: Sql): Promise<EntityValues[]> {
  return readAll<EntityValues>(
    tx,
    sql`SELECT id, key, name, attributes, overridden FROM entities WHERE graph_id = ${graph.id} AND ${condition}`,
  );
}

/** "" for none. */
export function valueIn(values: readonly AttributeValue[] | null, name: string): string {
  return values?.find((own) => own.name === name)?.value ?? "";
}

/** The entity with these values, as a person's edit. */
export function edited(entity: EntityValues, attributes: AttributeValue[]): EntityValues {
  const names = new Set([entity.overridden ?? [], entity.attributes ?? [], attributes].flat().map(({ name }) => name));
  const overridden = [...names]
    .map(
      (name) =>
        entity.overridden?.find((own) => own.name === name) ?? { name, value: valueIn(entity.attributes, name) },
    )
    .filter(({ name, value }) => value !== valueIn(attributes, name));
  return { ...entity, attributes, overridden };
}

/** Writes those that differ, and returns their ids. */
export async function saveEntityValues({ tx }: Writer, entities: readonly EntityValues[]): Promise<number[]> {
  const savedIds: number[] = [];
  for (const batch of chunks(entities, ROWS_PER_STATEMENT)) {
    const rows = batch.map(({ id, attributes, overridden }) => ({
      id,
      attributes: attributes?.length ? attributes : null,
      overridden: overridden?.length ? overridden : null,
    }));
    const saved = await tx.$queryRaw<{ id: number }[]>`
      UPDATE entities SET (attributes, overridden) = (given.attributes, given.overridden)
      FROM ${jsonRows(rows, "id int, attributes jsonb, overridden jsonb")}
      WHERE entities.id = given.id
        AND (entities.attributes, entities.overridden) IS DISTINCT FROM (given.attributes, given.overridden)
      RETURNING entities.id`;
    savedIds.push(...saved.map(({ id }) => id));
  }
  return savedIds;
}
