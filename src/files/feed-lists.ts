// Gives entities the aliases and the external ids that their rows list.
import { chunks, groupBy, unique } from "../common/collections.js";
import { iriOfExternalId } from "../common/external-ids.js";
import { ROWS_PER_STATEMENT } from "../db/database.js";
import { saveIdentifiers } from "../graph/entities/aliases.js";
import { entitiesById, withLists } from "../graph/entities/entities.js";
import type { Writer } from "../graph/write.js";
import { mapInTurns } from "../processes/turns.js";

/** What a row lists under one header, and what it listed in the last import. */
export interface Listed {
  entityId: number;
  line: number;
  field: string;
  items: string[];
  /** Undefined for a row that was exported here: it is a person's edit of the list that the entity has. */
  lastItems?: string[];
}

/** What a row only repeats undoes no edit: it adds what it has gained, and removes what it has lost and no row still has. */
export function differenceOf<T>(
  rows: readonly { items: readonly T[]; lastItems: readonly T[] }[],
  keyOf: (item: T) => string,
): { added: T[]; removed: T[] } {
  const said = new Set(rows.flatMap(({ items }) => items.map(keyOf)));
  return {
    added: rows.flatMap(({ items, lastItems }) => {
      const last = new Set(lastItems.map(keyOf));
      return items.filter((item) => !last.has(keyOf(item)));
    }),
    removed: rows.flatMap(({ lastItems }) => lastItems.filter((item) => !said.has(keyOf(item)))),
  };
}

/** Returns the ids of the entities that changed. */
export async function updateIdentifiers(writer: Writer, lists: readonly Listed[]): Promise<number[]> {
  const changedIds: number[][] = [];
  for (const batch of chunks([...groupBy(lists, ({ entityId }) => entityId)], ROWS_PER_STATEMENT)) {
    const listsOf = new Map(batch);
    const entities = await entitiesById(writer.tx, [...listsOf.keys()]);
    const after = await mapInTurns([...entities.values()].map(withLists), (entity) => {
      const updated = (field: "aliases" | "externalIds", keyOf: (item: string) => string): string[] => {
        const own = (listsOf.get(entity.id) ?? []).filter((list) => list.field === field);
        const { added, removed } = differenceOf(
          own.map(({ items, lastItems = entity[field] }) => ({ items, lastItems })),
          keyOf,
        );
        const gone = new Set(removed.map(keyOf));
        return unique([...entity[field].filter((item) => !gone.has(keyOf(item))), ...added]);
      };
      return { ...entity, aliases: updated("aliases", String), externalIds: updated("externalIds", iriOfExternalId) };
    });
    changedIds.push(await saveIdentifiers(writer, after));
  }
  return changedIds.flat();
}
