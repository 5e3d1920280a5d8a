// An entity remembers the row that was last imported for it. What a file only repeats then undoes no edit made since.
import { chunks, groupBy } from "../common/collections.js";
import { type Entity, jsonRows, ROWS_PER_STATEMENT } from "../db/database.js";
import type { EntityRecord } from "../formats/records.js";
import type { Writer } from "../graph/write.js";
import { mapInTurns } from "../processes/turns.js";
import { digest } from "../suggestions/proposal.js";

type Said = Pick<EntityRecord, "name" | "description" | "concepts">;

/** A digest of each field that some row has filled in, and under the header of each of its lists the items, as JSON. */
export type LastRow = Partial<Record<string, string>>;

export function lastRowOf(entity: Pick<Entity, "lastRow">): LastRow | undefined {
  return (entity.lastRow as LastRow | null) ?? undefined;
}

/** A sheet keeps neither the spaces around a text nor its kind of line break. */
export function asInSheet(text: string | null | undefined): string {
  return text?.trim().replaceAll("\r\n", "\n") ?? "";
}

export function digestsOf({ name, description, concepts }: Said): LastRow {
  return {
    name: name && digest(name),
    description: description && digest(asInSheet(description)),
    concepts: concepts && digest([...new Set(concepts)].sort()),
  };
}

/** By entity, what its rows say together: several rows without a key can be about one. */
export async function digestsByEntity(
  rows: readonly { entityId: number; given: EntityRecord }[],
): Promise<Map<number, LastRow>> {
  const feedRows = rows.filter(({ given }) => !given.isFromExport);
  const entries = await mapInTurns([...groupBy(feedRows, ({ entityId }) => entityId)], ([entityId, own]) => {
    const lists = own.map(({ given }) => given.concepts).filter((concepts) => concepts !== undefined);
    return [entityId, digestsOf({ ...own[0].given, concepts: lists.length > 0 ? lists.flat() : undefined })] as const;
  });
  return new Map(entries);
}

/** Writes only what differs, so that an unchanged file makes no change. A field that a row leaves blank stays. */
export async function rememberRows({ tx }: Writer, digests: ReadonlyMap<number, LastRow>): Promise<void> {
  const rows = Array.from(digests, ([id, said]) => ({ id, said }));
  for (const batch of chunks(rows, ROWS_PER_STATEMENT)) {
    await tx.$executeRaw`
      UPDATE entities SET last_row = coalesce(last_row, '{}') || said FROM ${jsonRows(batch, "id int, said jsonb")}
      WHERE entities.id = given.id AND NOT coalesce(last_row, '{}') @> said`;
  }
}
