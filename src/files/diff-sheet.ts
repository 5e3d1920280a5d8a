import { chunks } from "../common/collections.js";
import { SortedList } from "../common/paging.js";
import { BYTE_ORDER_MARK, csvRows } from "../formats/csv-output.js";
import { DIFF_ORDER, type DiffEntry } from "../publishing/diff.js";

const HEADERS = ["change", "oldKey", "newKey", "label", "field", "language", "before", "after"];

/** A row for each field that differs. A concept that came or went has one row, and several values share a cell, a line each. */
export function* writeDiffSheet(entries: readonly DiffEntry[]): Generator<string> {
  yield BYTE_ORDER_MARK + csvRows([HEADERS]);
  for (const batch of chunks(new SortedList(entries, DIFF_ORDER).rows, 1000)) yield csvRows(batch.flatMap(rowsOf));
}

function rowsOf({ kind, key, newKey, label, differences }: DiffEntry): (string | null | undefined)[][] {
  // A concept can be added and retired between two releases. Its key is then an old one, too.
  const oldKey = kind === "ADDED" && newKey === key ? null : key;
  const start = [kind.toLowerCase().replaceAll("_", " "), oldKey, newKey, label];
  const rows = (shown: DiffEntry["differences"]): ReturnType<typeof rowsOf> =>
    shown.map(({ name, language, before, after }) => [...start, name, language, before.join("\n"), after.join("\n")]);
  if (kind !== "ADDED" && kind !== "REMOVED") return rows(differences);
  return rows([differences.find(({ name }) => name === "parent") ?? { name: "parent", before: [], after: [] }]);
}
