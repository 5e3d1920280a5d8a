import type { ShownReading } from "../formats/taxonomy/reading.js";

const MAX_LISTED = 500;
const MAX_NAME_LENGTH = 200;

/** Headers and the names of sheets come straight from the file: there may be thousands, of any length and with any character. */
export function storableReading({ sheet, sheets, columns, ...reading }: ShownReading): ShownReading {
  const storable = (name: string): string => name.slice(0, MAX_NAME_LENGTH).replaceAll("\0", "�").toWellFormed();
  return {
    ...reading,
    sheet: sheet && storable(sheet),
    sheets: sheets?.slice(0, MAX_LISTED).map(storable),
    columns: columns?.slice(0, MAX_LISTED).map((column) => ({ ...column, header: storable(column.header) })),
  };
}
