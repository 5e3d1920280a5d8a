// Gives entities the values that their rows have.
import { chunks, groupBy } from "../common/collections.js";
import type { AttributeValue } from "../common/concept-properties.js";
import { readDate } from "../common/dates.js";
import { quoted, Refusal } from "../common/refusal.js";
import { counted } from "../common/text.js";
import { ROWS_PER_STATEMENT, sql } from "../db/database.js";
import type { Warnings } from "../formats/records.js";
import { checkedValue, withValue } from "../graph/properties/attribute-values.js";
import {
  edited,
  type EntityValues,
  entityValues,
  saveEntityValues,
  valueIn,
} from "../graph/properties/entity-values.js";
import { readNumber } from "../graph/properties/numbers.js";
import type { Writer } from "../graph/write.js";
import { mapInTurns } from "../processes/turns.js";
import { cellOf, type FeedColumn, type ValuedRow } from "./feed-columns.js";
import type { MatchedRow } from "./match-entities.js";

/** The records with their `attributes`, so that a new entity is written once. A column's misfits share one warning. */
export async function withValues<Row extends ValuedRow>(
  records: readonly Row[],
  columns: readonly FeedColumn[],
  warnings: Warnings,
): Promise<(Row & { attributes: AttributeValue[] })[]> {
  const misfits = new Map<FeedColumn, { line: number; problem: string; count: number }>();
  const valued = await mapInTurns(records, (record) => {
    const attributes: AttributeValue[] = [];
    for (const column of columns) {
      const cell = cellOf(record, column.header);
      try {
        if (cell) attributes.push(readCell(column, cell));
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        const first = misfits.get(column) ?? { line: record.line, problem: error.message, count: 0 };
        misfits.set(column, { ...first, count: first.count + 1 });
      }
    }
    return { ...record, attributes };
  });
  for (const [{ header, attribute }, { line, problem, count }] of misfits) {
    const remedy = attribute.type === "TEXT" ? "" : " To keep any value, change the attribute's type to text.";
    warnings.flaw(line, problem, `The column ${quoted(header)} is left out in ${counted(count, "row")}.${remedy}`);
  }
  return valued;
}

function readCell({ attribute, mark, order }: FeedColumn, cell: string): AttributeValue {
  if (attribute.type === "NUMBER" && /^0\d+$/.test(cell))
    throw new Refusal("INVALID", `${quoted(attribute.name)} takes a number, so ${quoted(cell)} would lose its zeros.`);
  const number = mark && readNumber(cell, mark);
  return checkedValue(attribute, number?.toString() ?? (order && readDate(cell, order)) ?? cell);
}

/** A blank cell removes a value only with `prune`. Returns the ids of the entities that changed. */
export async function updateValues(
  writer: Writer,
  rows: readonly MatchedRow[],
  { columns, prune }: { columns: readonly FeedColumn[]; prune: boolean },
  warnings: Warnings,
): Promise<number[]> {
  function updated(entity: EntityValues, row: MatchedRow): EntityValues {
    let attributes = entity.attributes ?? [];
    let overridden = entity.overridden ?? [];
    for (const { header, attribute } of columns) {
      const { name } = attribute;
      const value = valueIn(row.attributes ?? null, name);
      if (!value && (!prune || cellOf(row, header))) continue;
      const former = row.isFromExport ? undefined : overridden.find((own) => own.name === name);
      if (former?.value === value) continue;
      overridden = overridden.filter((own) => own !== former);
      if (value === valueIn(attributes, name)) continue;
      if (former?.value)
        warnings.note(row.line, `The row of ${quoted(entity.name)} replaces its edited ${quoted(name)}.`);
      attributes = value ? withValue(attributes, { name, value }) : attributes.filter((own) => own.name !== name);
    }
    return row.isFromExport ? edited(entity, attributes) : { ...entity, attributes, overridden };
  }

  const changedIds: number[][] = [];
  for (const batch of chunks([...groupBy(rows, ({ entityId }) => entityId)], ROWS_PER_STATEMENT)) {
    const firstRows = new Map(batch.map(([id, [first]]) => [id, first]));
    const entities = await entityValues(writer, sql`id = ANY(${[...firstRows.keys()]}::int[])`);
    const after = await mapInTurns(entities, (entity) => updated(entity, firstRows.get(entity.id) as MatchedRow));
    changedIds.push(await saveEntityValues(writer, after));
  }
  return changedIds.flat();
}
