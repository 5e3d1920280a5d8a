import { range } from "../../common/collections.js";
import { unguarded } from "../csv-output.js";
import type { Row } from "../delimited.js";
import type { Warnings } from "../records.js";
import {
  findHeader,
  headerKey,
  likeliestHeader,
  openTable,
  rowsBelow,
  type SheetChoices,
  type SheetLayout,
  type Table,
  widthOf,
} from "../sheet.js";
import type { SourceFile } from "../source-file.js";
import type { Feed, FeedRow } from "./feed.js";
import { hintOf } from "./header-hints.js";
import { readJsonFeed } from "./json-feed.js";
import { readXmlFeed } from "./xml-feed.js";

const JSON_START = /^\s*(\{|\[\s*[{\]])/;
const XML_START = /^\s*<(\?xml|!|[\w:.-]+(\s[^<>]*)?>\s*<)/;

/** `named` are the headers that the user has given, which help to find the header row. */
export async function readFeed(
  file: SourceFile,
  choices: SheetChoices,
  named: readonly string[],
  warnings: Warnings,
): Promise<Feed> {
  if (JSON_START.test(file.head)) return readJsonFeed(file);
  if (XML_START.test(file.head)) return readXmlFeed(file);
  const layout = layoutOf(choices, named.map(headerKey));
  const table = await openTable(file, layout, warnings);
  try {
    const header = headerOf(table, layout);
    const rows: FeedRow[] = [];
    for await (const row of table.rows(undefined, new Set()))
      if (rowsBelow(header, [row]).length > 0) rows.push(feedRow(row, header));
    // Amazon's templates give each column a second, technical header.
    const next = header && rowsBelow(header, table.start).at(0);
    if (next && isSecondHeader(next, header)) rows.shift();
    const width = rows.reduce((most, { cells }) => Math.max(most, cells.length), 0);
    return {
      format: "sheet",
      headers: header?.cells ?? range(width).map((place) => `Column ${place + 1}`),
      rows,
      headerRow: header?.line ?? 0,
      isHeaderGuessed: header && !layout.headerRow && layout.findColumns(header.cells).size === 0,
      sheet: table.sheet,
      sheets: table.sheets,
    };
  } finally {
    await table.close();
  }
}

function layoutOf({ sheet, headerRow }: SheetChoices, named: readonly string[]): SheetLayout {
  const meaningOf = (cell: string): string | undefined =>
    named.includes(headerKey(cell)) ? cell : hintOf(cell)?.field;
  return {
    sheet,
    headerRow,
    needs: 'the column "name"',
    findColumns: (cells) =>
      new Map(
        cells.flatMap((cell, place): [string, number][] => {
          const meaning = meaningOf(cell);
          return meaning ? [[meaning, place]] : [];
        }),
      ),
  };
}

/** One known word may be a title or a product's cell, so it counts only in a row that is as wide as a header. */
function headerOf(table: Table, layout: SheetLayout): Row | undefined {
  const known = findHeader(table, layout);
  if (layout.headerRow !== undefined || (known && layout.findColumns(known.cells).size > 1)) return known;
  const widest = likeliestHeader(table);
  if (!known || !widest) return widest;
  const below = rowsBelow(known, table.start);
  const isTitle =
    widthOf(known) === 1 &&
    !hintOf(known.cells[0])?.isOwn &&
    below.length > 1 &&
    below.every((row) => widthOf(row) > 1);
  return known.line > widest.line || isTitle ? widest : known;
}

function isSecondHeader({ cells }: Row, header: Row): boolean {
  const fields = cells.map((cell) => hintOf(cell)?.field);
  return fields.filter((field, place) => field && field === hintOf(header.cells.at(place) ?? "")?.field).length > 1;
}

function feedRow(row: Row, header: Row | undefined): FeedRow {
  const read: FeedRow = {
    ...row,
    cells: row.cells.map((cell) => (cell.includes("'") ? unguarded(cell.trim()) : cell)),
  };
  if (header && widthOf(row) > header.cells.length)
    read.fault = `The row has ${widthOf(row)} cells, and the header ${header.cells.length}. Put quotes around text that contains the separator.`;
  return read;
}
