import { groupBy } from "../common/collections.js";
import { type ConceptText, TEXT_KINDS } from "../common/concept-texts.js";
import { type Queryable, queryRows, readBatches, type Sql, sql } from "../db/database.js";
import type { ExportedConcept, ExportedTaxonomy } from "../formats/records.js";
import { type Declarations, declarationsOf, type ManualOrder } from "./properties/declarations.js";
import { asOf } from "./reading/as-of.js";

/** A graph at a past revision, or with none in the present. */
export interface Viewpoint {
  graphId: number;
  revision?: number;
}

export function seenFrom({ graphId, revision }: Viewpoint, query: Sql): Sql {
  return revision === undefined ? query : asOf({ graphId, revision }, query);
}

/** Its order depends on keys and texts alone, so equal graphs give equal files. Call it inside a snapshot. */
export async function exportedTaxonomy(tx: Queryable, viewpoint: Viewpoint): Promise<ExportedTaxonomy> {
  const { graphId } = viewpoint;
  const read = <Row>(query: Sql): Promise<Row[]> => queryRows<Row>(tx, seenFrom(viewpoint, query));
  const textSlots = await read<Omit<ConceptText, "value">>(sql`
    SELECT * FROM (
      SELECT DISTINCT kind, language FROM concepts, jsonb_to_recordset(texts) AS text(kind text, language text) WHERE graph_id = ${graphId}
    ) AS slots
    ORDER BY array_position(${TEXT_KINDS}::text[], kind), language COLLATE "C" NULLS FIRST`);
  const valueSlots = await read<{ name: string; language: string | null }>(sql`
    SELECT DISTINCT name, language COLLATE "C" FROM concepts, jsonb_to_recordset(attributes) AS own(name text, language text)
    WHERE graph_id = ${graphId} AND attributes IS NOT NULL ORDER BY 2 NULLS FIRST`);
  const slotsByName = groupBy(valueSlots, ({ name }) => name);
  const [{ attributes, relationTypes }] = await read<Declarations>(declarationsOf(graphId));
  const [traits] = await read<{ hasDeprecated: boolean; hasChosenSlugs: boolean }>(sql`
    SELECT coalesce(bool_or(deprecated), false) AS has_deprecated,
      coalesce(bool_or(former_slugs IS NOT NULL AND slug NOT LIKE '%-' || key_suffix(key)), false) AS has_chosen_slugs
    FROM concepts WHERE graph_id = ${graphId}`);
  return {
    language: await languageAt(tx, viewpoint),
    concepts: () => exportedConcepts(tx, viewpoint),
    textSlots,
    attributes: attributes.map((attribute) => ({
      ...attribute,
      languages: slotsByName.get(attribute.name)?.map(({ language }) => language ?? undefined) ?? [undefined],
    })),
    relationTypes,
    orders: await manualOrders(tx, viewpoint),
    ...traits,
  };
}

async function languageAt(tx: Queryable, { graphId, revision }: Viewpoint): Promise<string> {
  const [{ language }] = await tx.$queryRaw<{ language: string }[]>`
    SELECT coalesce((
      SELECT former_language FROM changes
      WHERE graph_id = graphs.id AND revision > coalesce(${revision ?? null}::int, graphs.revision) AND former_language IS NOT NULL
      ORDER BY revision LIMIT 1
    ), language) AS language FROM graphs WHERE id = ${graphId}`;
  return language;
}

/** By the parent's key, or null for the roots: the keys that are in a manual order. */
export async function manualOrders(tx: Queryable, viewpoint: Viewpoint): Promise<Map<string | null, string[]>> {
  const read = <Row>(query: Sql): Promise<Row[]> => queryRows<Row>(tx, seenFrom(viewpoint, query));
  const orders = await read<ManualOrder>(
    sql`SELECT parent_id, keys FROM sibling_orders WHERE graph_id = ${viewpoint.graphId}`,
  );
  if (orders.length === 0) return new Map();
  // Not a join, which could go through all the history's concepts for each order.
  const parentIds = orders.flatMap(({ parentId }) => parentId ?? []);
  const parents = await read<{ id: number; key: string }>(
    sql`SELECT id, key FROM concepts WHERE id = ANY(${parentIds}::int[])`,
  );
  const keysById = new Map<number | null, string>(parents.map(({ id, key }) => [id, key]));
  return new Map(orders.map(({ parentId, keys }) => [keysById.get(parentId) ?? null, keys]));
}

/** In batches, by key: all of a graph's concepts, or those with the ids. Call it inside a transaction. */
export async function* exportedConcepts(
  tx: Queryable,
  viewpoint: Viewpoint,
  ids?: readonly number[],
): AsyncGenerator<ExportedConcept[]> {
  const inGraph = sql`graph_id = ${viewpoint.graphId}`;
  const namedIds = sql`SELECT parent_id FROM links UNION SELECT replaced_by_id FROM chosen`;
  const sorted = (list: Sql, order: Sql = sql`item::text COLLATE "C"`): Sql =>
    sql`(SELECT coalesce(jsonb_agg(item ORDER BY ${order}), '[]') FROM jsonb_array_elements(${list}) AS item)`;
  const query = sql`
    WITH chosen AS (SELECT * FROM concepts WHERE ${ids ? sql`id = ANY(${ids}::int[])` : inGraph}),
    links AS (SELECT parent_id, child_id FROM edges WHERE ${ids ? sql`child_id = ANY(${ids}::int[])` : inGraph}),
    named AS (SELECT id, key FROM concepts WHERE ${ids ? sql`id = ANY(ARRAY(${namedIds}))` : inGraph})
    SELECT chosen.id, chosen.key, label, deprecated, slug, successor.key AS replaced_by, coalesce(parent_keys, '{}') AS parent_keys,
      ${sorted(sql`texts`, sql`array_position(${TEXT_KINDS}::text[], item ->> 'kind'), item::text COLLATE "C"`)} AS texts,
      ${sorted(sql`attributes`)} AS attributes, ${sorted(sql`relations`)} AS relations
    FROM chosen
    LEFT JOIN named AS successor ON successor.id = replaced_by_id
    LEFT JOIN (
      SELECT child_id, array_agg(key ORDER BY key COLLATE "C") AS parent_keys FROM links JOIN named ON id = parent_id GROUP BY child_id
    ) AS parents ON child_id = chosen.id
    ORDER BY chosen.key COLLATE "C"`;
  // Postgres cannot tell how many rows the history holds, and a nested loop over many would take hours.
  await tx.$executeRaw`SET LOCAL enable_nestloop = off`;
  yield* readBatches<ExportedConcept>(tx, seenFrom(viewpoint, query));
  await tx.$executeRaw`SET LOCAL enable_nestloop = on`;
}

export async function allExportedConcepts(...reading: Parameters<typeof exportedConcepts>): Promise<ExportedConcept[]> {
  const batches: ExportedConcept[][] = [];
  for await (const batch of exportedConcepts(...reading)) batches.push(batch);
  return batches.flat();
}
