// A feed's row for an entity that has been merged into another. What is new in it reaches the survivor, as an edit.
import { groupBy } from "../common/collections.js";
import { quoted } from "../common/refusal.js";
import { counted } from "../common/text.js";
import { type Entity, jsonRows } from "../db/database.js";
import type { EntityRecord, Warnings } from "../formats/records.js";
import { aliasesOf, externalIdsOf, saveIdentifiers } from "../graph/entities/aliases.js";
import { entitiesByExternalId, entitiesByKey, entitiesNamed, rewriteEntities } from "../graph/entities/entities.js";
import { type MergedEntity, mergedInto, survivorsOf } from "../graph/entities/merge-entities.js";
import { withValue } from "../graph/properties/attribute-values.js";
import { valueIn } from "../graph/properties/entity-values.js";
import type { Writer } from "../graph/write.js";
import { asInSheet, digestsOf, type LastRow, lastRowOf } from "./last-rows.js";
import { isRowNumber, type MatchedRow } from "./match-entities.js";

/** An entity that is no more, and the one that stands for it. */
interface Former {
  merged: MergedEntity;
  survivor: Entity;
}

export interface MergedRow extends MatchedRow {
  former: Former;
}

/** Sets the rows of merged entities apart from the others, and cuts them down to what they have not said before. */
export async function separateMergedRows(
  writer: Writer,
  records: readonly EntityRecord[],
  warnings: Warnings,
): Promise<{ records: EntityRecord[]; mergedRows: MergedRow[] }> {
  const formerOf = await formerFinder(writer, records);
  const others: EntityRecord[] = [];
  const mergedRows: MergedRow[] = [];
  for (const record of records) {
    const former = formerOf(record);
    if (former) mergedRows.push(newsIn(record, former));
    else others.push(record);
  }
  if (mergedRows.length > 0) {
    const [{ line, key, given, name }] = mergedRows;
    const rows = counted(mergedRows.length, "row is", "rows are");
    warnings.note(
      line,
      `${rows} read into another entity that stands for the same thing: ${quoted(given.name ?? key ?? "")} is ${quoted(name)} here.`,
    );
  }
  return { records: others, mergedRows };
}

/** A key that is one entity's external id counts as merged into that. An entity that the graph has comes first. */
async function formerFinder(
  writer: Writer,
  records: readonly EntityRecord[],
): Promise<(record: EntityRecord) => Former | undefined> {
  const { tx, graph } = writer;
  const survivors = new Map((await survivorsOf(tx, graph.id)).map((entity) => [entity.id, entity]));
  const formers = [...survivors.values()].flatMap((survivor) =>
    mergedInto(survivor).map((merged) => ({ merged, survivor })),
  );
  const byKey = new Map(formers.map((former) => [former.merged.key, former]));
  const byName = groupBy(formers, ({ merged }) => merged.name);
  const keys = records.flatMap(({ key }) => key ?? []);
  const identified = await entitiesByExternalId(tx, graph.id, keys);
  const live = await entitiesByKey(
    tx,
    graph.id,
    keys.filter((key) => byKey.has(key) || identified.has(key)),
  );
  const namesakes = groupBy(
    [...(await entitiesNamed(tx, graph.id, [...byName.keys()])).values()].flat(),
    ({ name }) => name,
  );

  return (record) => {
    const { key, name = "", description } = record;
    if (key) {
      if (live.has(key)) return undefined;
      const holders = identified.get(key);
      const known = byKey.get(key);
      if (known) return isRowNumber(record, known.merged.name) ? undefined : known;
      if (holders?.length !== 1) return undefined;
      const survivor = survivors.get(holders[0].id) ?? holders[0];
      survivors.set(survivor.id, survivor);
      return { survivor, merged: { key, name: survivor.name, description: null, lastRow: null, values: [] } };
    }
    const fits = (other: Pick<Entity, "description">): boolean =>
      !description || !other.description || asInSheet(description) === asInSheet(other.description);
    const former = byName.get(name)?.find(({ merged }) => fits(merged));
    // The survivor may have taken the other's key, and with it the memory of the other's row.
    const isRival = (entity: Entity): boolean =>
      fits(entity) && (entity.id !== former?.survivor.id || entity.key === null);
    return namesakes.get(name)?.some(isRival) ? undefined : former;
  };
}

function newsIn(record: EntityRecord, former: Former): MergedRow {
  const { merged, survivor } = former;
  const last = {
    ...digestsOf({ name: merged.name, description: merged.description ?? undefined }),
    ...lastRowOf(merged),
  };
  const said = digestsOf(record);
  const isNew = (field: "name" | "description" | "concepts"): boolean => said[field] !== last[field];
  return {
    ...record,
    given: { ...record, isFromExport: true },
    former,
    entityId: survivor.id,
    name: survivor.name,
    description: isNew("description") ? record.description : undefined,
    concepts: isNew("concepts") ? record.concepts : undefined,
    attributes: record.attributes?.filter(({ name, value }) => value !== valueIn(merged.values, name)),
    rejectedConcepts: undefined,
    isFromExport: true,
  };
}

/** A new name becomes an alias. A new description replaces only the one that the survivor had from this row. */
export async function updateSurvivors(
  writer: Writer,
  rows: readonly MergedRow[],
  warnings: Warnings,
): Promise<number[]> {
  const changedIds: number[] = [];
  for (const {
    line,
    given,
    description,
    former: { merged, survivor },
  } of rows) {
    const isRenamed = given.name !== undefined && given.name !== merged.name;
    if (!isRenamed && !description) continue;
    const before = await writer.tx.entity.findUniqueOrThrow({ where: { id: survivor.id } });
    if (given.name && isRenamed) {
      const aliases = [...aliasesOf(before), given.name];
      changedIds.push(...(await saveIdentifiers(writer, [{ ...before, aliases, externalIds: externalIdsOf(before) }])));
    }
    if (!description || description === before.description) continue;
    if (before.description === null || before.description === merged.description)
      changedIds.push(...(await rewriteEntities(writer, [{ before, after: { ...before, description } }])));
    else warnings.note(line, `The row has a new description, but ${quoted(before.name)} keeps its own.`);
  }
  return changedIds;
}

/** `listsOf` gives what is to be remembered of a row's lists. */
export async function rememberMergedRows(
  { tx }: Writer,
  rows: readonly MergedRow[],
  listsOf: (row: MergedRow) => LastRow | undefined,
): Promise<void> {
  const updates = [...groupBy(rows, ({ former }) => former.survivor)].map(([survivor, own]) => {
    const merged = [...mergedInto(survivor)];
    for (const row of own) {
      const { given, former } = row;
      const said = Object.entries(digestsOf(given)).filter(([, digest]) => digest !== undefined);
      const place = mergedInto(survivor).indexOf(former.merged);
      merged[place < 0 ? merged.length : place] = {
        key: former.merged.key,
        name: given.name ?? former.merged.name,
        description: given.description ?? former.merged.description,
        lastRow: { ...lastRowOf(former.merged), ...Object.fromEntries(said), ...listsOf(row) },
        values: (row.attributes ?? []).reduce(withValue, former.merged.values),
      };
    }
    return { id: survivor.id, merged };
  });
  if (updates.length === 0) return;
  await tx.$executeRaw`
    UPDATE entities SET merged = given.merged FROM ${jsonRows(updates, "id int, merged jsonb")}
    WHERE entities.id = given.id AND entities.merged IS DISTINCT FROM given.merged`;
}
