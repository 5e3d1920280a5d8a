import { stringify } from "csv-stringify/sync";

/** Excel reads a CSV file as UTF-8 only if it starts with this. */
export const BYTE_ORDER_MARK = "\ufeff";

/** Where a cell starts that a spreadsheet would run as a formula, perhaps behind apostrophes. */
const FORMULA_START = /^(?='*[=+\-@\t\r])/;
const FORMULA_GUARD = /^'(?='*[=+\-@\t\r])/;
/** As people write one. It holds nothing that could be run. */
const NEGATIVE_NUMBER = /^-[.,]?\d[\d.,\u00a0\u202f]*(e[+-]?\d+)?%?$/i;
/** A reader may take any of these for the end of a row or of a cell. */
const NEEDS_QUOTES = /[\r\n;\t|]/;

export type Cell = string | number | null | undefined;

/**
 * An apostrophe keeps a spreadsheet from running text as a formula. Text that already looks so guarded gets another.
 * With `keepsNumbers`, the cells are a user's own, in which "-5.5" is a number. `isTabbed` gives TSV, for programs.
 */
export function csvRows(rows: readonly Cell[][], { keepsNumbers = false, isTabbed = false } = {}): string {
  const guarded = (cell: Cell): Cell =>
    typeof cell === "string" && !(keepsNumbers && NEGATIVE_NUMBER.test(cell)) ? cell.replace(FORMULA_START, "'") : cell;
  return stringify(
    rows.map((cells) => cells.map(guarded)),
    { delimiter: isTabbed ? "\t" : ",", record_delimiter: isTabbed ? "\n" : "\r\n", quoted_match: NEEDS_QUOTES },
  );
}

/** Takes off the apostrophe that `csvRows` puts before a formula. */
export function unguarded(cell: string): string {
  return cell.replace(FORMULA_GUARD, "");
}
