// Which feeds have an entity, and removing those that no feed has any more.
import { chunks } from "../common/collections.js";
import { quoted } from "../common/refusal.js";
import { counted } from "../common/text.js";
import { type Entity, readAll, ROWS_PER_STATEMENT, sql } from "../db/database.js";
import type { Warnings } from "../formats/records.js";
import { optionName } from "../formats/wording.js";
import type { Writer } from "../graph/write.js";
import type { MatchedRow } from "./match-entities.js";

const LISTED_EXAMPLES = 10;

type Member = Pick<Entity, "id" | "name"> & { key: string; feeds: string[] | null };

export async function joinFeed({ tx }: Writer, feed: string, entityIds: readonly number[]): Promise<void> {
  for (const ids of chunks(entityIds, ROWS_PER_STATEMENT)) {
    await tx.$executeRaw`
      UPDATE entities SET feeds = coalesce(feeds, '[]') || to_jsonb(${feed}::text)
      WHERE id = ANY(${ids}::int[]) AND NOT coalesce(feeds, '[]') @> to_jsonb(${feed}::text)`;
  }
}

/** Removes the feed's entities that the file lacks, and returns how many. With no name, a feed has those that no other has. */
export async function pruneEntities(
  { tx, graph }: Writer,
  { rows, skippedKeys, feed }: { rows: readonly MatchedRow[]; skippedKeys: readonly string[]; feed?: string },
  warnings: Warnings,
): Promise<number> {
  if (!rows.some(({ key }) => key)) {
    const reason =
      rows.length === 0
        ? "the file has no entities."
        : `no row has a key. Name their column with ${optionName("keyColumn")}.`;
    warnings.note(undefined, `Nothing is removed, since ${reason}`);
    return 0;
  }
  const presentIds = new Set(rows.map(({ entityId }) => entityId));
  const skipped = new Set(skippedKeys);
  // A row that has lost its key may still be about the product of that name.
  const keylessNames = new Set(rows.flatMap(({ key, name }) => (key ? [] : name)));
  const isOfFeed = feed ? sql`feeds @> to_jsonb(${feed}::text)` : sql`feeds IS NULL`;
  const members = await readAll<Member>(
    tx,
    sql`SELECT id, key, name, feeds FROM entities WHERE graph_id = ${graph.id} AND key IS NOT NULL AND ${isOfFeed} ORDER BY id`,
  );
  const absent = members.filter(
    ({ id, key, name }) => !presentIds.has(id) && !skipped.has(key) && !keylessNames.has(name),
  );
  const isShared = ({ feeds }: Member): boolean => feeds !== null && feeds.length > 1;
  const shared = absent.filter(isShared);
  const gone = absent.filter((member) => !isShared(member));

  if (shared.length > 0) {
    await tx.$executeRaw`UPDATE entities SET feeds = feeds - ${feed}::text WHERE id = ANY(${shared.map(({ id }) => id)}::int[])`;
    warnings.note(
      undefined,
      `Another source still has ${counted(shared.length, "entity", "entities")} that the file lacks: ${listed(shared)}.`,
    );
  }
  for (const batch of chunks(gone, ROWS_PER_STATEMENT))
    await tx.$executeRaw`DELETE FROM entities WHERE id = ANY(${batch.map(({ id }) => id)}::int[])`;
  if (gone.length > 0)
    warnings.note(
      undefined,
      `${counted(gone.length, "entity is", "entities are")} no longer in the file, and so removed: ${listed(gone)}.`,
    );
  return gone.length;
}

function listed(members: readonly Member[]): string {
  const examples = members.slice(0, LISTED_EXAMPLES).map(({ name, key }) => `${quoted(name)} (${quoted(key)})`);
  return `${examples.join(", ")}${members.length > LISTED_EXAMPLES ? " and others" : ""}`;
}
