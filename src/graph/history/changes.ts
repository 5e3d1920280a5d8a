// Reading a graph's history.
import { foldName } from "../../common/names.js";
import { checkedText, MAX_LENGTH } from "../../common/text.js";
import { type Change, type Database, type Queryable, raw, type Sql, sql } from "../../db/database.js";
import type { Listing } from "../../db/listing.js";
import type { Notifications } from "../../db/notifications.js";
import type { ReadPool } from "../../db/read-pool.js";
import { byLabel } from "../reading/concept-lists.js";

const CHANGES_PER_READ = 100;

function newestFirst(from: Sql): Listing<Change> {
  return { from, order: [{ value: sql`-item.revision`, type: "int" }] };
}

export const changesOfGraph = newestFirst(sql`changes AS item WHERE item.graph_id = owner.id`);

/**
 * The changes whose summary, author or key has the text in it, or whose revision it is. Also those that touched a
 * concept, an entity or a suggestion that has the text as its whole name. A concept or an entity may have been renamed or removed since.
 */
export function changesMatching(search: string): Listing<Change> {
  const text = checkedText(search, "search", MAX_LENGTH.label).trim();
  const folded = foldName(text);
  const likePattern = `%${text.replaceAll(/[\\%_]/g, "\\$&")}%`;
  const named = (table: string): Sql =>
    sql`SELECT id FROM ${raw(table)} WHERE graph_id = owner.id AND folded = ${folded}`;
  const onceHaving = (table: string, columns: object): Sql => sql`
    SELECT (image ->> 'id')::int
    FROM changes AS past JOIN change_effects AS effect ON effect.change_id = past.id, jsonb_array_elements(effect.before) AS image
    WHERE past.graph_id = owner.id AND effect.table_name = ${table} AND image @> ${JSON.stringify(columns)}::jsonb`;
  return newestFirst(sql`changes AS item WHERE item.graph_id = owner.id AND (
    concat_ws(chr(10), item.summary, item.actor, item.api_key) COLLATE "und-x-icu" ILIKE ${likePattern}
    OR item.revision::text = ${text}
    OR EXISTS (
      SELECT FROM change_effects WHERE change_id = item.id AND (
        concept_ids && ARRAY(
          SELECT id FROM concepts WHERE graph_id = owner.id AND names @> ARRAY[${folded}::text]
          UNION ${onceHaving("concepts", { names: [folded] })}
        )
        OR table_name = 'entities' AND row_ids && ARRAY(${named("entities")} UNION ${onceHaving("entities", { folded })})
        OR table_name = 'suggestions' AND row_ids && ARRAY(${named("suggestions")})
      )
    )
  )`);
}

/** For each change, the undoing that holds: one that has not been undone in its turn. */
export async function undoingsOf(readPool: ReadPool, changeIds: readonly number[]): Promise<(Change | undefined)[]> {
  const undoings = await readPool.rows<Change>(sql`
    WITH RECURSIVE undoings AS (
      SELECT * FROM changes WHERE undoes_id = ANY(${changeIds}::int[])
      UNION
      SELECT changes.* FROM undoings JOIN changes ON changes.undoes_id = undoings.id
    )
    SELECT * FROM undoings ORDER BY revision DESC`);
  // Newest first, so whether each has been undone itself is known when its turn comes.
  const undoneBy = new Map<number | null, Change>();
  for (const undoing of undoings) if (!undoneBy.has(undoing.id)) undoneBy.set(undoing.undoesId, undoing);
  return changeIds.map((id) => undoneBy.get(id));
}

export const changesOfConcept = newestFirst(
  sql`changes AS item WHERE item.id IN (SELECT change_id FROM change_effects WHERE concept_ids @> ARRAY[owner.id])`,
);

export const conceptsOfChange = byLabel(
  sql`concepts AS item WHERE item.id IN (SELECT unnest(concept_ids) FROM change_effects WHERE change_id = owner.id)`,
);

/** Each change after a revision, in order and once, as they are committed. It ends when the graph is deleted. */
export async function* watchChanges(
  { db, notifications }: { db: Database; notifications: Notifications },
  graphId: number,
  afterRevision: number,
  signal: AbortSignal,
): AsyncGenerator<Change> {
  let seen = afterRevision;
  for await (const _ of notifications.wakeUps(`graph:${graphId}`, signal)) {
    let mayBeMore = true;
    while (mayBeMore) {
      const unseen = {
        where: { revision: { gt: seen } },
        orderBy: { revision: "asc" },
        take: CHANGES_PER_READ,
      } as const;
      // While the database is away, wait for the next wake-up.
      const graph = await db.graph
        .findUnique({ where: { id: graphId }, select: { changes: unseen } })
        .catch(() => undefined);
      if (graph === null) return;
      for (const change of graph?.changes ?? []) {
        seen = change.revision;
        yield change;
      }
      mayBeMore = graph?.changes.length === CHANGES_PER_READ;
    }
  }
}

export interface Drift {
  changes: number;
  concepts: number;
  entities: number;
  documents: number;
  decisions: number;
}

/** How much has been written since a revision. */
export async function driftSince(db: Queryable, graphId: number, revision: number): Promise<Drift> {
  const [drift] = await db.$queryRaw<Drift[]>`
    WITH later AS (SELECT id FROM changes WHERE graph_id = ${graphId} AND revision > ${revision} AND kind <> 'SUGGEST'),
    effects AS (SELECT table_name, row_ids, concept_ids FROM change_effects WHERE change_id IN (SELECT id FROM later))
    SELECT
      (SELECT count(*)::int FROM later) AS changes,
      (SELECT count(DISTINCT id)::int FROM effects, unnest(concept_ids) AS id WHERE table_name IN ('concepts', 'edges')) AS concepts,
      (SELECT count(DISTINCT id)::int FROM effects, unnest(row_ids) AS id WHERE table_name = 'entities') AS entities,
      (SELECT count(DISTINCT id)::int FROM effects, unnest(row_ids) AS id WHERE table_name = 'documents') AS documents,
      (
        SELECT count(*)::int FROM suggestions
        WHERE graph_id = ${graphId} AND status IN ('APPROVED', 'REJECTED') AND change_id IN (SELECT id FROM later)
      ) AS decisions`;
  return drift;
}
