import { type Graph, type Queryable, raw } from "../db/database.js";
import { BYTE_ORDER_MARK, csvRows } from "../formats/csv-output.js";
import { listCell } from "../formats/objects.js";
import { relationField } from "../formats/taxonomy/property-fields.js";
import { aliasesOf, externalIdsOf } from "../graph/entities/aliases.js";
import { readAttributes, readRelationTypes } from "../graph/properties/declarations.js";
import { valueIn } from "../graph/properties/entity-values.js";
import { type MappedColumns, mappedColumns } from "./crosswalks/mapped-columns.js";
import { entityAttributeField, type ExportedEntity, exportedEntities } from "./exported-entities.js";

/** An import reads `concepts`, which holds keys. The labels are there for people. */
const HEADERS = ["key", "name", "description", "concepts", "conceptLabels"];

/** Each is written only if some entity has any. */
const IDENTIFIERS = [
  { header: "aliases", column: "aliases", itemsOf: aliasesOf },
  { header: "externalIds", column: "external_ids", itemsOf: externalIdsOf },
];

interface ListColumn {
  header: string;
  itemsOf: (entity: ExportedEntity) => string[];
}

/** A relation names the other entity by its key, or by its name if it has none. */
async function listColumns(tx: Queryable, graph: Graph): Promise<ListColumn[]> {
  const columns: ListColumn[] = [];
  for (const own of IDENTIFIERS) {
    const holders = await tx.$queryRaw<object[]>`
      SELECT id FROM entities WHERE graph_id = ${graph.id} AND ${raw(own.column)} IS NOT NULL LIMIT 1`;
    if (holders.length > 0) columns.push(own);
  }
  for (const type of await readRelationTypes({ tx, graph }, "ENTITY"))
    columns.push({
      header: relationField(type),
      itemsOf: ({ relations }) =>
        (relations ?? []).flatMap((other) => (other.type === type.name ? (other.key ?? other.name) : [])),
    });
  return columns;
}

export async function* writeEntitySheet(
  tx: Queryable,
  graph: Graph,
  targets: readonly Graph[],
): AsyncGenerator<string> {
  const lists = await listColumns(tx, graph);
  const declared = await readAttributes({ tx, graph }, "ENTITY");
  const mapped: MappedColumns[] = [];
  for (const target of targets) mapped.push(await mappedColumns(tx, graph, target));
  const factHeaders = [...lists.map(({ header }) => header), ...declared.map(entityAttributeField)];
  yield BYTE_ORDER_MARK + csvRows([[...HEADERS, ...factHeaders, ...mapped.flatMap(({ headers }) => headers)]]);
  for await (const entities of exportedEntities(tx, graph)) {
    yield csvRows(
      entities.map((entity) => [
        entity.key,
        entity.name,
        entity.description,
        listCell(entity.keys ?? []),
        listCell(entity.labels ?? []),
        ...lists.map(({ itemsOf }) => listCell(itemsOf(entity))),
        ...declared.map((attribute) => {
          const value = valueIn(entity.attributes, attribute.name);
          return value && attribute.type === "NUMBER" ? Number(value) : value;
        }),
        ...mapped.flatMap((columns) => columns.cellsOf(entity.ids ?? [])),
      ]),
    );
  }
}
