import { chunks } from "../../common/collections.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { jsonRows, readAll, ROWS_PER_STATEMENT, sql } from "../../db/database.js";
import type { Concept } from "../concepts.js";
import type { Writer } from "../write.js";

export const MAX_VALUES = 2000;

/** The columns of a concept that hold its attributes and links. */
export type Properties = Pick<Concept, "id" | "key" | "texts" | "attributes" | "relations">;

export const PROPERTY_COLUMNS = sql`id, key, texts, attributes, relations`;

/** Writes those that differ, and returns their ids. Of the texts, only `related` may differ: no label is derived anew. */
export async function saveProperties({ tx }: Writer, concepts: readonly Properties[]): Promise<number[]> {
  const savedIds: number[] = [];
  for (const batch of chunks(concepts, ROWS_PER_STATEMENT)) {
    const rows = batch.map(({ id, key, texts, attributes, relations }) => ({
      id,
      texts,
      attributes: storable(attributes, key, "values of attributes"),
      relations: storable(relations, key, "links of declared types"),
    }));
    const saved = await tx.$queryRaw<{ id: number }[]>`
      UPDATE concepts SET (texts, attributes, relations) = (given.texts, given.attributes, given.relations)
      FROM ${jsonRows(rows, "id int, texts jsonb, attributes jsonb, relations jsonb")}
      WHERE concepts.id = given.id
        AND (concepts.texts, concepts.attributes, concepts.relations) IS DISTINCT FROM (given.texts, given.attributes, given.relations)
      RETURNING concepts.id`;
    savedIds.push(...saved.map(({ id }) => id));
  }
  return savedIds;
}

/** Null for none, which keeps the concept out of the index of those that have any. */
export function storable<T>(values: T[] | null, key: string, noun: string): T[] | null {
  if (!values?.length) return null;
  if (values.length <= MAX_VALUES) return values;
  throw new Refusal("INVALID", `${quoted(key)} would be past the limit of ${MAX_VALUES} ${noun} for a concept.`);
}

/** The concepts that have a value of an attribute, or a link of a declared type. */
export function conceptsWithProperties({ tx, graph }: Writer): Promise<Properties[]> {
  return readAll<Properties>(
    tx,
    sql`SELECT ${PROPERTY_COLUMNS} FROM concepts WHERE graph_id = ${graph.id} AND (attributes IS NOT NULL OR relations IS NOT NULL)`,
  );
}
