// Reading a taxonomy into memory, and bringing it forward from the change log.
import { append } from "../../common/collections.js";
import { raw, type Release, type Sql, sql } from "../../db/database.js";
import { fieldName } from "../../db/pool.js";
import type { RowSource } from "../../db/read-pool.js";
import { giveWay } from "../../processes/turns.js";
import type { Concept } from "../concepts.js";
import type { Link } from "../edges.js";
import { declarationsOf } from "../properties/declarations.js";
import { asOf, laterEffects, type Moment } from "./as-of.js";
import type { GraphState } from "./graph-state.js";
import { bytesOf, type PlacedRow, type Settings, Snapshot } from "./snapshot.js";

const ROWS_PER_READ = 2000;
const CONCEPT_COLUMNS = [
  "id",
  "graph_id",
  "key",
  "label",
  "texts",
  "deprecated",
  "replaced_by_id",
  "version",
  "slug",
  "former_slugs",
  "attributes",
  "relations",
  "mappings",
];
const EDGE_COLUMNS = ["id", "parent_id", "child_id"];
const SETTINGS_TABLES = ["attributes", "relation_types", "sibling_orders"];

type EdgeRow = Link & { id: number };

/**
 * Reads the present in batches, and then puts back what has been written since the state's revision. So it needs no
 * transaction, and a release is loaded just as the draft is. It gives up when `hasRoom` says that the bytes are too many.
 */
export async function loadSnapshot(
  source: RowSource,
  { id: graphId, revision, language, release }: GraphState,
  hasRoom: (bytes: number) => boolean,
): Promise<Snapshot | undefined> {
  const concepts = new Map<number, Concept>();
  const edges = new Map<number, EdgeRow>();
  let bytes = 0;
  for await (const batch of presentConcepts(source, graphId)) {
    for (const concept of batch) {
      concepts.set(concept.id, keptRow(concept, release));
      // Its edges have not been read yet, so it is reckoned to have one parent.
      bytes += bytesOf({ concept, parentIds: [0] });
    }
    if (!hasRoom(bytes)) return undefined;
    const ids = batch.map(({ id }) => id);
    const links = sql`SELECT ${raw(EDGE_COLUMNS.join())} FROM edges WHERE child_id = ANY(${ids}::int[])`;
    for (const edge of await source.rows<EdgeRow>(links)) edges.set(edge.id, edge);
  }

  const moment = { graphId, revision };
  for await (const [id, concept] of formerRows<Concept>(source, moment, "concepts", CONCEPT_COLUMNS)) {
    if (concept) concepts.set(id, keptRow(concept, release));
    else concepts.delete(id);
  }
  for await (const [id, edge] of formerRows<EdgeRow>(source, moment, "edges", EDGE_COLUMNS)) {
    if (edge) edges.set(id, edge);
    else edges.delete(id);
  }
  const snapshot = new Snapshot(language, revision);
  snapshot.configure((await source.rows<Settings>(asOf(moment, settingsOf(graphId))))[0]);
  await fill(snapshot, concepts, edges);
  return hasRoom(snapshot.bytes) ? snapshot : undefined;
}

/** Every concept in memory has one shape, which keeps the code that reads them fast. */
function keptRow(row: Concept, release: Release | undefined): Concept {
  return {
    id: row.id,
    graphId: row.graphId,
    key: row.key,
    label: row.label,
    texts: row.texts,
    deprecated: row.deprecated,
    replacedById: row.replacedById,
    version: row.version,
    slug: row.slug,
    formerSlugs: row.formerSlugs,
    attributes: row.attributes,
    relations: row.relations,
    mappings: row.mappings,
    release,
  };
}

async function* presentConcepts(source: RowSource, graphId: number): AsyncGenerator<Concept[]> {
  let lastKey: string | undefined = "";
  while (lastKey !== undefined) {
    const batch: Concept[] = await source.rows<Concept>(sql`
      SELECT ${raw(CONCEPT_COLUMNS.join())} FROM concepts WHERE graph_id = ${graphId} AND key > ${lastKey}
      ORDER BY key LIMIT ${raw(String(ROWS_PER_READ))}`);
    yield batch;
    // A batch that is not full is the last.
    lastKey = batch.at(ROWS_PER_READ - 1)?.key;
  }
}

/** The rows that were written after the moment, as they were then: undefined if they did not exist. The oldest comes last. */
async function* formerRows<Row extends { id: number | null }>(
  source: RowSource,
  moment: Moment,
  table: string,
  columns: readonly string[],
): AsyncGenerator<[number, Row | undefined]> {
  const batches = await source.rows<{ effectIds: number[] }>(sql`
    SELECT array_agg(id ORDER BY rows_so_far) AS effect_ids FROM (
      SELECT change_effects.id, sum(cardinality(row_ids)) OVER (ORDER BY revision DESC, change_effects.id DESC) AS rows_so_far
      FROM ${laterEffects(moment, table)}
    ) AS effects
    GROUP BY rows_so_far / ${ROWS_PER_READ}::int ORDER BY min(rows_so_far)`);
  for (const { effectIds } of batches) {
    const rows = await source.rows<Row & { rowId: number }>(sql`
      SELECT row_id, ${raw(columns.map((column) => `former.${column}`).join())}
      FROM unnest(${effectIds}::int[]) WITH ORDINALITY AS wanted(id, place) JOIN change_effects USING (id),
        ROWS FROM (unnest(row_ids), jsonb_array_elements(before)) AS row(row_id, image),
        jsonb_populate_record(NULL::${raw(table)}, image) AS former
      ORDER BY place`);
    for (const row of rows) yield [row.rowId, row.id === null ? undefined : row];
  }
}

async function fill(snapshot: Snapshot, concepts: Map<number, Concept>, edges: Map<number, EdgeRow>): Promise<void> {
  const parentIds = new Map<number, number[]>();
  const edgeIdsOldestFirst = Int32Array.from(edges.keys()).sort();
  for (const id of edgeIdsOldestFirst) {
    const { childId, parentId } = edges.get(id) as EdgeRow;
    append(parentIds, childId, parentId);
  }
  for (const concept of concepts.values()) {
    await giveWay();
    snapshot.add({ concept, parentIds: parentIds.get(concept.id) ?? [] });
  }
  for (const id of concepts.keys()) {
    await giveWay();
    snapshot.refreshRoot(id);
  }
}

/** A query for one row of `Settings`. */
function settingsOf(graphId: number): Sql {
  return sql`
    SELECT *, (
      SELECT coalesce(jsonb_agg(jsonb_build_object('parentId', parent_id, 'keys', keys)), '[]')
      FROM sibling_orders WHERE graph_id = ${graphId}
    ) AS orders
    FROM (${declarationsOf(graphId)}) AS declarations`;
}

/** What has been written since a snapshot's revision. */
interface Updates {
  revision: number;
  language: string;
  ids: number[];
  /** Null if they are too many. */
  rows: PlacedRow[] | null;
  /** Null if they have not changed. */
  settings: (Omit<Settings, "relationTypes"> & { relation_types: Settings["relationTypes"] }) | null;
}

/** Brings a draft's snapshot to the present, in one statement. False if so much has changed that it should be loaded anew. */
export async function catchUp(source: RowSource, graphId: number, snapshot: Snapshot): Promise<boolean> {
  const conceptAsJson = raw(CONCEPT_COLUMNS.map((column) => `'${fieldName(column)}', ${column}`).join());
  const answer = await source.rows<Updates>(sql`
    WITH effects AS (
      SELECT table_name, concept_ids FROM changes JOIN change_effects ON change_id = changes.id
      WHERE graph_id = ${graphId} AND revision > ${snapshot.revision}
    ),
    touched AS (
      SELECT ARRAY(
        SELECT DISTINCT unnest(concept_ids) FROM effects WHERE table_name IN ('concepts', 'edges') LIMIT ${raw(String(ROWS_PER_READ))}
      ) AS ids
    )
    SELECT revision, language, ids,
      CASE WHEN cardinality(ids) < ${ROWS_PER_READ} THEN (
        SELECT coalesce(json_agg(json_build_object(
          'concept', json_build_object(${conceptAsJson}),
          'parentIds', ARRAY(SELECT parent_id FROM edges WHERE child_id = concepts.id ORDER BY id)
        )), '[]') FROM concepts WHERE id = ANY(ids)
      ) END AS rows,
      CASE WHEN EXISTS (SELECT FROM effects WHERE table_name = ANY(${SETTINGS_TABLES}::text[]))
        THEN (SELECT to_jsonb(settings) FROM (${settingsOf(graphId)}) AS settings) END AS settings
    FROM graphs, touched WHERE id = ${graphId}`);
  const updates = answer.at(0);
  if (!updates?.rows || updates.language !== snapshot.language) return false;
  const { ids, rows, settings, revision } = updates;
  snapshot.update(
    ids,
    rows.map(({ concept, parentIds }) => ({ concept: keptRow(concept, undefined), parentIds })),
  );
  if (settings)
    snapshot.configure({
      attributes: settings.attributes,
      relationTypes: settings.relation_types,
      orders: settings.orders,
    });
  snapshot.revision = revision;
  return true;
}
