// A sheet of items to be classified. All of its cells are kept, so that it can be written back.
import { Refusal } from "../common/refusal.js";
import { chooseColumns, type ColumnChoices, namedHeaders } from "./catalogue/choose-columns.js";
import { type Cell, textAt } from "./catalogue/feed.js";
import type { GraphQuestions } from "./catalogue/graph-questions.js";
import { ownCategoryOf } from "./catalogue/category-evidence.js";
import { readFeed } from "./catalogue/read-feed.js";
import { refusalAt, type Warnings } from "./records.js";
import type { SourceFile } from "./source-file.js";

export const MAX_ITEM_ROWS = 100_000;

export interface ItemRow {
  /** Missing where the row has none, as on the further rows of one product. */
  name?: string;
  description?: string;
  category?: string;
  cells: string[];
}

const asText = (cell: Cell | undefined): string => (Array.isArray(cell) ? JSON.stringify(cell) : (cell ?? ""));

export async function readItemSheet(
  file: SourceFile,
  warnings: Warnings,
  choices: ColumnChoices,
  graph: GraphQuestions,
): Promise<{ headers: string[]; rows: ItemRow[] }> {
  const feed = await readFeed(file, choices, namedHeaders(choices), warnings);
  if (feed.rows.length > MAX_ITEM_ROWS)
    throw new Refusal("TOO_LARGE", `The file is past the limit of ${MAX_ITEM_ROWS} rows. Split it.`);
  if (feed.rows.length === 0) throw new Refusal("INVALID", "The file has no items.");
  const { columns, categories } = await chooseColumns(
    feed,
    { ...choices, idColumn: "", conceptColumn: "" },
    graph,
    warnings,
  );
  const rows = feed.rows.map((row): ItemRow => {
    // The sheet that goes back has no room for such a row, and none may be lost.
    if (row.fault) throw refusalAt(row.line, row.fault);
    return {
      name: textAt(row, columns.name?.place) || undefined,
      description: textAt(row, columns.description?.place) || undefined,
      category: ownCategoryOf(row, categories),
      cells: Array.from(row.cells, asText),
    };
  });
  return { headers: feed.headers, rows };
}
