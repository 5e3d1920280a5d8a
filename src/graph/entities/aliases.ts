// An entity's other names, and its identifiers in other people's data.
import { chunks } from "../../common/collections.js";
import { cleanExternalId, iriOfExternalId } from "../../common/external-ids.js";
import { foldName } from "../../common/names.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { cleanLabel } from "../../common/text.js";
import { type Entity, jsonRows, ROWS_PER_STATEMENT } from "../../db/database.js";
import { mapInTurns } from "../../processes/turns.js";
import type { Writer } from "../write.js";

/** For the aliases of one entity, and for its external ids. */
export const MAX_ALIASES = 1000;

export interface Identifiers {
  name: string;
  aliases?: readonly string[] | null;
  externalIds?: readonly string[] | null;
}

export const IDENTIFIER_COLUMNS = "aliases jsonb, folded_aliases text[], external_ids jsonb";

export function aliasesOf({ aliases }: Pick<Entity, "aliases">): string[] {
  return (aliases as string[] | null) ?? [];
}

export function externalIdsOf({ externalIds }: Pick<Entity, "externalIds">): string[] {
  return (externalIds as string[] | null) ?? [];
}

/** Checks both lists, and drops their repeats. An empty one is null, which keeps the entity out of its index. */
export function identifierColumns({ name, aliases, externalIds }: Identifiers): Record<string, string[] | undefined> {
  if (!aliases?.length && !externalIds?.length) return {};
  const names = new Set((aliases ?? []).map((alias) => cleanLabel(alias, "aliases")));
  names.delete(name);
  const ids = new Map<string, string>();
  for (const id of (externalIds ?? []).map(cleanExternalId))
    if (!ids.has(iriOfExternalId(id))) ids.set(iriOfExternalId(id), id);
  const listed = (values: string[], field: string, noun: string): string[] | undefined => {
    if (values.length <= MAX_ALIASES) return values.length > 0 ? values : undefined;
    throw new Refusal("INVALID", `${quoted(name)} would be past the limit of ${MAX_ALIASES} ${noun}.`, [field]);
  };
  const kept = listed([...names], "aliases", "aliases");
  return {
    aliases: kept,
    folded_aliases: kept?.map(foldName),
    external_ids: listed([...ids.values()], "externalIds", "external ids"),
  };
}

/** Gives each entity just these aliases and external ids. Returns the ids of those that had others. */
export async function saveIdentifiers(
  { tx }: Writer,
  entities: readonly (Required<Identifiers> & { id: number })[],
): Promise<number[]> {
  const savedIds: number[] = [];
  for (const batch of chunks(entities, ROWS_PER_STATEMENT)) {
    const rows = await mapInTurns(batch, (entity) => ({ id: entity.id, ...identifierColumns(entity) }));
    const saved = await tx.$queryRaw<{ id: number }[]>`
      UPDATE entities SET (aliases, folded_aliases, external_ids) = (given.aliases, given.folded_aliases, given.external_ids)
      FROM ${jsonRows(rows, `id int, ${IDENTIFIER_COLUMNS}`)}
      WHERE entities.id = given.id
        AND (entities.aliases, entities.external_ids) IS DISTINCT FROM (given.aliases, given.external_ids)
      RETURNING entities.id`;
    savedIds.push(...saved.map(({ id }) => id));
  }
  return savedIds;
}
