import { type Entity, type Graph, type Queryable, readBatches, sql } from "../db/database.js";
import { BYTE_ORDER_MARK, csvRows } from "../formats/csv-output.js";
import { listCell } from "../formats/objects.js";
import { readAttributes } from "../graph/properties/declarations.js";
import { type EntityValues, valueIn } from "../graph/properties/entity-values.js";
import { type MappedColumns, mappedColumns } from "./crosswalks/mapped-columns.js";

/** An import reads `concepts`, which holds keys. The labels are there for people. */
const HEADERS = ["key", "name", "description", "concepts", "conceptLabels"];

type Row = Pick<Entity, "key" | "name" | "description"> &
  Pick<EntityValues, "attributes"> & { keys: string[] | null; labels: string[] | null; ids: number[] | null };

/** Those with a key come first. Equal ones without a key stay in the order in which an import matches them. */
export async function* writeEntitySheet(
  tx: Queryable,
  graph: Graph,
  targets: readonly Graph[],
): AsyncGenerator<string> {
  const declared = await readAttributes({ tx, graph }, "ENTITY");
  const valueHeaders = declared.map(({ name, type }) => `attribute:${name}:${type.toLowerCase()}`);
  const mapped: MappedColumns[] = [];
  for (const target of targets) mapped.push(await mappedColumns(tx, graph, target));
  yield BYTE_ORDER_MARK + csvRows([[...HEADERS, ...valueHeaders, ...mapped.flatMap(({ headers }) => headers)]]);
  const query = sql`
    SELECT key, name, description, attributes, keys, labels, ids FROM entities CROSS JOIN LATERAL (
      SELECT array_agg(key ORDER BY key COLLATE "C") AS keys, array_agg(label ORDER BY key COLLATE "C") AS labels,
        array_agg(concept_id) AS ids
      FROM memberships JOIN concepts ON concepts.id = concept_id WHERE entity_id = entities.id
    ) AS filed
    WHERE graph_id = ${graph.id} ORDER BY key COLLATE "C", name COLLATE "C", description COLLATE "C", id`;
  for await (const rows of readBatches<Row>(tx, query)) {
    yield csvRows(
      rows.map(({ key, name, description, attributes, keys, labels, ids }) => [
        key,
        name,
        description,
        listCell(keys ?? []),
        listCell(labels ?? []),
        ...declared.map((attribute) => {
          const value = valueIn(attributes, attribute.name);
          return value && attribute.type === "NUMBER" ? Number(value) : value;
        }),
        ...mapped.flatMap((columns) => columns.cellsOf(ids ?? [])),
      ]),
    );
  }
}
