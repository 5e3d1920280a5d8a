import { chunks } from "../common/collections.js";
import { SortedList } from "../common/paging.js";
import { BYTE_ORDER_MARK, csvRows } from "../formats/csv-output.js";
import { DIFF_ORDER, type DiffEntry } from "../publishing/diff.js";

const HEADERS = ["change", "oldKey", "newKey", "label", "field", "language", "before", "after"];
const ENTRIES_PER_PIECE = 1000;

/** A row for each field that differs. A concept that came or went has one row, and several values share a cell, a line each. */
export function* writeDiffSheet(entries: readonly DiffEntry[]): Generator<string> {
  yield BYTE_ORDER_MARK + csvRows([HEADERS]);
  const sorted = new SortedList(entries, DIFF_ORDER).rows;
  for (const batch of chunks(sorted, ENTRIES_PER_PIECE)) yield csvRows(batch.flatMap(rowsOf));
}

function rowsOf({ kind, key, newKey, label, differences }: DiffEntry): (string | null | undefined)[][] {
  // A concept can be added and retired between two releases. Its key is then an old one, too.
  const oldKey = kind === "ADDED" && newKey === key ? null : key;
  const start = [kind.toLowerCase().replaceAll("_", " "), oldKey, newKey, label];
  const cameOrWent = kind === "ADDED" || kind === "REMOVED";
  const shown: DiffEntry["differences"] = cameOrWent
    ? [differences.find(({ name }) => name === "parent") ?? { name: "parent", before: [], after: [] }]
    : differences;
  return shown.map(({ name, language, before, after }) => [
    ...start,
    name,
    language,
    before.join("\n"),
    after.join("\n"),
  ]);
}
