// A sheet of items to be classified. All of its cells are kept, so that it can be written back.
import { quoted, Refusal } from "../common/refusal.js";
import { type EntityChoices, entityHeaders } from "./entities.js";
import { readObjects } from "./objects.js";
import type { Warnings } from "./records.js";
import type { SourceFile } from "./source-file.js";

export const MAX_ITEM_ROWS = 100_000;

export interface ItemRow {
  /** Missing where the row has none, as on the further rows of one product. */
  name?: string;
  description?: string;
  cells: string[];
}

export async function readItemSheet(
  file: SourceFile,
  warnings: Warnings,
  choices: EntityChoices,
): Promise<{ headers: string[]; rows: ItemRow[] }> {
  const { name, description } = entityHeaders(choices);
  const rows: ItemRow[] = [];
  let headers: string[] = [];
  for await (const row of readObjects(file, { name, description }, warnings, { ...choices, keepsAll: true })) {
    if (rows.length === MAX_ITEM_ROWS)
      throw new Refusal("TOO_LARGE", `The file is past the limit of ${MAX_ITEM_ROWS} rows. Split it.`);
    if (choices.definitionColumn && rows.length === 0 && !row.header("description"))
      throw new Refusal("INVALID", `The file has no column ${quoted(choices.definitionColumn)}.`);
    const whole = row.whole();
    headers = whole.headers;
    rows.push({ name: row.text("name"), description: row.text("description"), cells: whole.cells });
  }
  if (rows.length === 0) throw new Refusal("INVALID", "The file has no items.");
  return { headers, rows };
}
