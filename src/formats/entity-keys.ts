// What it means when several rows of a file have one key.
import { groupBy, unique } from "../common/collections.js";
import { quoted } from "../common/refusal.js";
import type { EntityRecord, Warnings } from "./records.js";
import { optionName } from "./wording.js";

/** With a larger share of rows that contradict an earlier one, a column holds something else than keys, such as a group. */
export const MOST_CONTRADICTIONS = 0.1;

/** A long number as a spreadsheet shows it. */
export function isExponent(key: string): boolean {
  return /^\d([.,]\d+)?E\+\d+$/i.test(key);
}

/**
 * Rows that agree are one entity with the concepts of all, as when a shop writes a row for each variant or store view.
 * A row that contradicts an earlier one is another entity, and so loses its key.
 */
export function joinRowsByKey(rows: readonly EntityRecord[], warnings: Warnings): EntityRecord[] {
  const keyed = rows.filter(({ key }) => key);
  const groups = groupBy(keyed, ({ key }) => key);
  const firsts = new Map([...groups].map(([key, own]) => [key, own.find(({ view }) => view === "") ?? own[0]]));
  const firstOf = (row: EntityRecord): EntityRecord => firsts.get(row.key) ?? row;
  const contradicting = keyed.filter((row) => contradicts(row, firstOf(row)));

  const example = contradicting.at(0);
  if (example?.guessedKeyHeader && contradicting.length > keyed.length * MOST_CONTRADICTIONS) {
    const reason = `different entities share ${quoted(example.key ?? "")}`;
    return withoutKeys(rows, example, reason, warnings);
  }

  return rows.flatMap((row) => {
    const first = firstOf(row);
    if (first === row) return row;
    if (!contradicts(row, first)) {
      absorb(first, row);
      return [];
    }
    const problem = `The key ${quoted(row.key ?? "")} is on line ${first.line} too, with another name or description.`;
    const remedy = "This row is imported without a key.";
    if (row.guessedKeyHeader) warnings.note(row.line, `${problem} ${remedy}`);
    else warnings.flaw(row.line, problem, remedy);
    return { ...row, key: undefined, name: row.name ?? first.name };
  });
}

/** For a column that only looked as if it held keys. `example` is a row that shows it. */
export function withoutKeys(
  rows: readonly EntityRecord[],
  example: EntityRecord,
  reason: string,
  warnings: Warnings,
): EntityRecord[] {
  const header = quoted(example.guessedKeyHeader ?? "");
  warnings.note(
    example.line,
    `The column ${header} is not read as keys, since ${reason}. Name the column of keys with ${optionName("keyColumn")}.`,
  );
  return rows.map((row) => ({ ...row, key: undefined }));
}

function contradicts(row: EntityRecord, first: EntityRecord): boolean {
  const differs = (field: "name" | "description"): boolean =>
    row[field] !== undefined && first[field] !== undefined && row[field] !== first[field];
  return row.view === first.view && (differs("name") || differs("description"));
}

function absorb(first: EntityRecord, row: EntityRecord): void {
  first.name ??= row.name;
  first.description ??= row.description;
  first.category ??= row.category;
  for (const list of ["concepts", "rejectedConcepts"] as const) {
    for (const item of row[list] ?? []) (first[list] ??= []).push(item);
  }
  for (const [field, items] of Object.entries(row.lists ?? {}))
    if (items) first.lists = { ...first.lists, [field]: unique([...(first.lists?.[field] ?? []), ...items]) };
}
