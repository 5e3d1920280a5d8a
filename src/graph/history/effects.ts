// What a change did to each row that it wrote, in words: before and after.
import { groupBy, unique } from "../../common/collections.js";
import { type Change, sql } from "../../db/database.js";
import type { Listing } from "../../db/listing.js";
import type { ReadPool } from "../../db/read-pool.js";
import { type Difference, differencesOf } from "../facts.js";
import { type Image, rowsAt } from "./past-rows.js";
import type { Portrayer, Reference } from "./portraits.js";

/** By table, in the order in which a change's effects are listed. */
const KINDS = {
  concepts: "CONCEPT",
  edges: "EDGE",
  entities: "ENTITY",
  memberships: "MEMBERSHIP",
  entity_relations: "ENTITY_RELATION",
  attributes: "ATTRIBUTE",
  relation_types: "RELATION_TYPE",
  sibling_orders: "SIBLING_ORDER",
  sources: "SOURCE",
  source_concepts: "SOURCE_CONCEPT",
  releases: "RELEASE",
  exclusive_pairs: "EXCLUSIVE_PAIR",
  documents: "DOCUMENT",
  taggings: "TAG",
  mention_corrections: "MENTION",
  suggestions: "SUGGESTION",
} as const;

type Table = keyof typeof KINDS;
export type EffectKind = (typeof KINDS)[Table];
const TABLES = Object.keys(KINDS) as Table[];

/** A row that a change wrote. */
export interface WrittenRow {
  changeId: number;
  tableName: Table;
  id: number;
}

export interface Effect {
  action: "CREATED" | "UPDATED" | "DELETED";
  title: string;
  differences: Difference[];
}

export function kindOf({ tableName }: Pick<WrittenRow, "tableName">): EffectKind {
  return KINDS[tableName];
}

export const rowsOfChange: Listing<WrittenRow> = {
  from: sql`(
    SELECT DISTINCT change_id, table_name, unnest(row_ids) AS id FROM change_effects WHERE change_id = owner.id
  ) AS item WHERE item.table_name = ANY(${TABLES}::text[])`,
  order: [{ value: sql`array_position(${TABLES}::text[], item.table_name)`, type: "int" }],
};

/** For each change, how many rows of each kind it wrote. */
export async function extentsOf(
  readPool: ReadPool,
  changeIds: readonly number[],
): Promise<{ kind: EffectKind; count: number }[][]> {
  const counts = await readPool.rows<Omit<WrittenRow, "id"> & { count: number }>(sql`
    SELECT change_id, table_name, count(DISTINCT row_id)::int AS count
    FROM change_effects, unnest(row_ids) AS row_id
    WHERE change_id = ANY(${changeIds}::int[]) AND table_name = ANY(${TABLES}::text[])
    GROUP BY change_id, table_name ORDER BY array_position(${TABLES}::text[], table_name)`);
  const byChange = groupBy(counts, ({ changeId }) => changeId);
  return changeIds.map((id) => (byChange.get(id) ?? []).map((row) => ({ kind: kindOf(row), count: row.count })));
}

/** The effects of one change on some rows of one table, in the order of `ids`. */
export async function effectsOn(
  readPool: ReadPool,
  { graphId, revision }: Change,
  table: string,
  ids: readonly number[],
  portrayer: Portrayer,
): Promise<Effect[]> {
  const earlier = await portraitsOf(readPool, { graphId, revision: revision - 1 }, table, ids, portrayer);
  const later = await portraitsOf(readPool, { graphId, revision }, table, ids, portrayer);
  return ids.map((id) => {
    const before = earlier.get(id);
    const after = later.get(id);
    return {
      action: actionOf({ existedBefore: before !== undefined, existsAfter: after !== undefined }),
      title: (after ?? before)?.title ?? "(made and removed by this change)",
      differences: differencesOf(before?.facts ?? [], after?.facts ?? []),
    };
  });
}

/** A row that the change both made and removed counts as deleted. */
function actionOf({ existedBefore, existsAfter }: { existedBefore: boolean; existsAfter: boolean }): Effect["action"] {
  if (!existsAfter) return "DELETED";
  return existedBefore ? "UPDATED" : "CREATED";
}

type Portraits = Map<number, ReturnType<Portrayer["portray"]>>;

async function portraitsOf(
  readPool: ReadPool,
  moment: { graphId: number; revision: number },
  table: string,
  ids: readonly number[],
  portrayer: Portrayer,
): Promise<Portraits> {
  const rows = await rowsAt(readPool, moment, table, ids);
  const referencesOf = (row: Image): Reference[] => portrayer.references?.(row) ?? [];
  const references = [...rows.values()].flatMap(referencesOf);
  const referredRows = (wantedTable: Reference[0]): Promise<Map<number, Image>> => {
    const referredIds = references.flatMap(([otherTable, id]) => (otherTable === wantedTable && id ? id : []));
    return rowsAt(readPool, moment, wantedTable, unique(referredIds));
  };
  const concepts = await referredRows("concepts");
  const entities = await referredRows("entities");
  const documents = await referredRows("documents");
  const relationTypes = await referredRows("relation_types");
  const nameOf = ([otherTable, id]: Reference): string | undefined => {
    if (!id) return undefined;
    if (otherTable === "documents") return (documents.get(id)?.title ?? documents.get(id)?.key) as string | undefined;
    if (otherTable === "relation_types") return relationTypes.get(id)?.name as string | undefined;
    const name = otherTable === "concepts" ? concepts.get(id)?.label : entities.get(id)?.name;
    return name as string | undefined;
  };
  return new Map([...rows].map(([id, row]) => [id, portrayer.portray(row, referencesOf(row).map(nameOf))]));
}
