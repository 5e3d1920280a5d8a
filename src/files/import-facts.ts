// The lists in a file of entities: aliases, external ids and relations.
import { chunks, groupBy, unique } from "../common/collections.js";
import { type Entity, ROWS_PER_STATEMENT } from "../db/database.js";
import { RELATION_HEADER, type Warnings } from "../formats/records.js";
import { entitiesById } from "../graph/entities/entities.js";
import type { Writer } from "../graph/write.js";
import { type Listed, updateIdentifiers } from "./feed-lists.js";
import { updateRelations } from "./feed-relations.js";
import { type LastRow, lastRowOf, rememberRows } from "./last-rows.js";
import type { MatchedRow } from "./match-entities.js";
import { type MergedRow, rememberMergedRows } from "./merged-rows.js";

/** A blank cell empties a list only with `prune`. Returns the ids of the entities that changed. */
export async function importFacts(
  writer: Writer,
  { rows, mergedRows }: { rows: readonly MatchedRow[]; mergedRows: readonly MergedRow[] },
  prune: boolean,
  warnings: Warnings,
): Promise<number[]> {
  const fields = unique([...rows, ...mergedRows].flatMap(({ lists = {} }) => Object.keys(lists)));
  /** Several rows without a key can be about one entity. */
  function listedBy(own: readonly MatchedRow[], last: LastRow | undefined): Listed[] {
    return fields.flatMap((field) => {
      const said = own.flatMap(({ lists }) => (lists?.[field] ? [lists[field]] : []));
      if (said.length === 0 && !(prune && (!last || last[field]))) return [];
      const lastItems = last && (JSON.parse(last[field] ?? "[]") as string[]);
      return { entityId: own[0].entityId, line: own[0].line, field, items: unique(said.flat()), lastItems };
    });
  }

  const ofEntity = new Map<number, Listed[]>();
  const byEntity = fields.length > 0 ? [...groupBy(rows, ({ entityId }) => entityId)] : [];
  for (const batch of chunks(byEntity, ROWS_PER_STATEMENT)) {
    const entities = await entitiesById(
      writer.tx,
      batch.map(([id]) => id),
    );
    for (const [id, own] of batch)
      ofEntity.set(id, listedBy(own, own[0].isFromExport ? undefined : (lastRowOf(entities.get(id) as Entity) ?? {})));
  }
  const ofMerged = new Map(mergedRows.map((row) => [row, listedBy([row], lastRowOf(row.former.merged) ?? {})]));

  const lists = [...ofEntity.values(), ...ofMerged.values()].flat();
  const isRelation = ({ field }: Listed): boolean => RELATION_HEADER.test(field);
  const nodes = new Map(
    [...rows, ...mergedRows].flatMap(({ node, entityId }) => (node ? [[node, entityId] as const] : [])),
  );
  const changedIds = [
    ...(await updateIdentifiers(
      writer,
      lists.filter((list) => !isRelation(list)),
    )),
    ...(await updateRelations(writer, lists.filter(isRelation), nodes, warnings)),
  ];

  const remembered = (own: readonly Listed[] = []): LastRow =>
    Object.fromEntries(
      own.flatMap(({ field, items, lastItems }) => (lastItems ? [[field, JSON.stringify(items.toSorted())]] : [])),
    );
  await rememberRows(writer, new Map(Array.from(ofEntity, ([id, own]) => [id, remembered(own)])));
  await rememberMergedRows(writer, mergedRows, (row) => remembered(ofMerged.get(row)));
  return changedIds;
}
