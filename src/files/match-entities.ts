// Which entity each row of a file is about.
import { groupBy } from "../common/collections.js";
import { textOfHtml } from "../common/html.js";
import { unitsOf } from "../common/names.js";
import { quoted } from "../common/refusal.js";
import type { Entity } from "../db/database.js";
import { hintOf } from "../formats/catalogue/header-hints.js";
import { withoutKeys } from "../formats/entity-keys.js";
import type { EntityRecord, Warnings } from "../formats/records.js";
import { headerKey } from "../formats/sheet.js";
import {
  entitiesByKey,
  entitiesNamed,
  insertEntities,
  type NewEntity,
  obtainEntities,
  rewriteEntities,
} from "../graph/entities/entities.js";
import type { Writer } from "../graph/write.js";
import { mapInTurns } from "../processes/turns.js";
import { withKeysRestored } from "./damaged-keys.js";
import { asInSheet, digestsOf, lastRowOf } from "./last-rows.js";

/** A row, and the entity that it has made or brought up to date. */
export interface MatchedRow extends EntityRecord {
  entityId: number;
  /** As the file has it. */
  given: EntityRecord;
  name: string;
  /** The graph had the key before. */
  isKnownByKey?: boolean;
  /** It has further categories, which lead to no concept yet. */
  isPartial?: boolean;
}

export interface Matches {
  rows: MatchedRow[];
  created: Set<number>;
  changed: Set<number>;
}

type NamedRecord = EntityRecord & { name: string };

/** Creates the entities that are new, and gives the others their rows' keys, names and descriptions. */
export async function matchEntities(
  writer: Writer,
  read: readonly EntityRecord[],
  warnings: Warnings,
): Promise<Matches> {
  const { tx, graph } = writer;
  const given = await withKeysRestored(writer, read, warnings);
  const keys = given.flatMap(({ key }) => key ?? []);
  const stored = await entitiesByKey(tx, graph.id, keys);
  const records = withoutRowNumbers(given, stored, warnings);

  const known: [EntityRecord, Entity][] = [];
  const others: NamedRecord[] = [];
  for (const record of records) {
    const entity = record.key && stored.get(record.key);
    if (entity) known.push([record, entity]);
    else if (record.name) others.push(record as NamedRecord);
    else {
      const problem = `The row has no name, and ${record.key ? `no entity has the key ${quoted(record.key)}` : "no key"}.`;
      warnings.flaw(record.line, problem, "It is left out.");
    }
  }
  const names = others.map(({ name }) => name);
  const namesakes = await entitiesNamed(tx, graph.id, names);
  const keyless = new KeylessEntities([...namesakes.values()].flat().filter(({ key }) => key === null));

  const rows: MatchedRow[] = [];
  const byName: NamedRecord[] = [];
  for (const record of others.filter(({ key }) => !key)) {
    const twin = keyless.takeTwin(record);
    if (twin) rows.push({ ...record, given: record, entityId: twin.id });
    else byName.push(record);
  }
  const { ids, created, described } = await obtainEntities(writer, await mapInTurns(byName, withLastRow));
  byName.forEach((record, index) => rows.push({ ...record, given: record, entityId: ids[index] }));
  keyless.withhold(ids);

  // An entity that was imported before it had a key gets one, so that adding keys to a file makes no copies.
  const unmatched: NamedRecord[] = [];
  for (const record of others.filter(({ key }) => key)) {
    const twin = keyless.takeTwin(record);
    if (twin) known.push([record, twin]);
    else unmatched.push(record);
  }
  const fresh: NamedRecord[] = [];
  for (const record of unmatched) {
    const namesake = keyless.takeNamesake(record);
    if (namesake) known.push([record, namesake]);
    else fresh.push(record);
  }
  const freshIds = await insertEntities(writer, await mapInTurns(fresh, withLastRow));
  freshIds.forEach((entityId, index) => {
    created.add(entityId);
    rows.push({ ...fresh[index], given: fresh[index], entityId });
  });

  const edits = known.map(([record, before]) => {
    const after = updated(before, record, warnings);
    const { id: entityId, name, description } = after;
    rows.push({
      ...record,
      given: record,
      entityId,
      name,
      description: description ?? undefined,
      isKnownByKey: before.key !== null,
    });
    return { before, after };
  });
  const changed = new Set([...described, ...(await rewriteEntities(writer, edits))]);
  return { rows: rows.sort((a, b) => a.line - b.line), created, changed };
}

/** What a row leaves blank stays as it is, and so does what it only repeats: somebody may have edited that since. */
function updated(entity: Entity, record: EntityRecord, warnings: Warnings): Entity {
  const after = { ...entity, key: record.key ?? null };
  const lastRow = record.isFromExport ? undefined : lastRowOf(entity);
  for (const field of ["name", "description"] as const) {
    const text = record[field];
    if (text === undefined || asInSheet(text) === asInSheet(entity[field])) continue;
    const last = lastRow?.[field];
    if (last === digestsOf(record)[field]) continue;
    after[field] = text;
    if (last && last !== digestsOf({ [field]: entity[field] })[field])
      warnings.note(record.line, `The row of ${quoted(entity.name)} has changed, and replaces its edited ${field}.`);
  }
  return after;
}

/** A new entity gets its last row at once, which saves writing it twice. */
function withLastRow(record: NamedRecord): NamedRecord & NewEntity {
  return { ...record, lastRow: record.isFromExport ? undefined : digestsOf(record) };
}

/** Files that each number their rows from 1 under "id", or under an unknown header, must not overwrite one another's entities. */
function withoutRowNumbers(
  records: readonly EntityRecord[],
  stored: ReadonlyMap<string, Entity>,
  warnings: Warnings,
): readonly EntityRecord[] {
  const known = records.filter(({ key }) => key && stored.has(key));
  const storedName = ({ key }: EntityRecord): string => stored.get(key ?? "")?.name ?? "";
  const mismatched = known.filter((record) => isRowNumber(record, storedName(record)));
  const areMostMismatched = mismatched.length > known.length / 2;
  if (!areMostMismatched) return records;
  const [example] = mismatched;
  const reason = `its numbers belong to other entities: ${example.key} is ${quoted(storedName(example))}`;
  return withoutKeys(records, example, reason, warnings);
}

/** Whether the row's key may only be its number, and so not the key of the entity that has it and is called `storedName`. */
export function isRowNumber({ guessedKeyHeader: header, key = "", name }: EntityRecord, storedName: string): boolean {
  if (!header || !name || name === storedName) return false;
  return (headerKey(header) === "id" || !hintOf(header)) && /^\d+$/.test(key) && !shareWords(name, storedName);
}

function shareWords(first: string, second: string): boolean {
  const words = new Set(unitsOf(first).map(({ folded }) => folded));
  return unitsOf(second).some(({ folded }) => /\p{L}/u.test(folded) && words.has(folded));
}

/** A stored description may be the HTML that a row's text was made from. */
function textsOf({ name, description }: { name: string; description?: string | null }): string {
  return `${name}\n${asInSheet(textOfHtml(description ?? ""))}`;
}

/** Hands out each stored entity without a key once, oldest first, so that equal rows get an entity each. */
class KeylessEntities {
  readonly #byName: Map<string, Entity[]>;
  readonly #byTexts: Map<string, Entity[]>;
  readonly #taken = new Set<number>();

  constructor(entities: readonly Entity[]) {
    const newestFirst = entities.toReversed();
    this.#byName = groupBy(newestFirst, ({ name }) => name);
    this.#byTexts = groupBy(newestFirst, textsOf);
  }

  /** One with the same name and description. */
  takeTwin(record: Pick<NamedRecord, "name" | "description">): Entity | undefined {
    return this.#take(this.#byTexts.get(textsOf(record)));
  }

  /** One with the same name, where it or the row has no description. */
  takeNamesake({ name, description }: NamedRecord): Entity | undefined {
    return description ? this.takeTwin({ name }) : this.#take(this.#byName.get(name));
  }

  withhold(ids: readonly number[]): void {
    for (const id of ids) this.#taken.add(id);
  }

  #take(stack: Entity[] = []): Entity | undefined {
    let entity = stack.pop();
    while (entity && this.#taken.has(entity.id)) entity = stack.pop();
    if (entity) this.#taken.add(entity.id);
    return entity;
  }
}
