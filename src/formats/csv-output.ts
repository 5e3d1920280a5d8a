import { stringify } from "csv-stringify/sync";

/** Excel reads a CSV file as UTF-8 only if it starts with this. */
export const BYTE_ORDER_MARK = "\ufeff";

export type Cell = string | number | null | undefined;

/** An apostrophe keeps a spreadsheet from running text as a formula. Text that already looks so guarded gets another. */
export function csvRows(rows: readonly Cell[][]): string {
  return stringify(
    rows.map((cells) =>
      cells.map((cell) => (typeof cell === "string" ? cell.replace(/^(?='*[=+\-@\t\r])/, "'") : cell)),
    ),
    { record_delimiter: "\r\n", quoted_match: /[\r\n;\t|]/ },
  );
}

export function unguarded(cell: string): string {
  return cell.replace(/^'(?='*[=+\-@\t\r])/, "");
}
