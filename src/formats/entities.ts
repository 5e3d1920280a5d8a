// A catalogue's rows as entities.
import { textOfHtml, withoutEntities } from "../common/html.js";
import { quoted, Refusal } from "../common/refusal.js";
import { checkedDescription, checkedText, cleanKey, cleanLabel, isStorable, MAX_LENGTH } from "../common/text.js";
import { categoriesAt } from "./catalogue/category-cells.js";
import {
  chooseColumns,
  type ChosenColumns,
  type ColumnChoices,
  namedHeaders,
  readingOf,
} from "./catalogue/choose-columns.js";
import { type Feed, type FeedRow, textAt } from "./catalogue/feed.js";
import type { GraphQuestions } from "./catalogue/graph-questions.js";
import { ownCategoryOf } from "./catalogue/category-evidence.js";
import { listsOf } from "./catalogue/list-columns.js";
import { readFeed } from "./catalogue/read-feed.js";
import { isExponent, joinRowsByKey } from "./entity-keys.js";
import { ATTRIBUTE_HEADER, type EntityRecord, MAPPED_HEADER, refusalAt, type Warnings } from "./records.js";
import { type RdfChoices, readRdfEntities } from "./rdf-entities.js";
import { checkHeader } from "./sheet.js";
import type { SourceFile } from "./source-file.js";
import type { ShownReading } from "./taxonomy/reading.js";
import { endsInSum, TOTALS_NOTE } from "./totals.js";

const MAX_LISTED_FIELDS = 20;
/** WooCommerce writes `\n` between paragraphs. Elsewhere, as in `C:\new`, it is text. */
const ESCAPED_LINE_BREAK = /(?<=[>\n.!?]|\\n)\\n/g;

export interface EntityChoices extends ColumnChoices, RdfChoices {
  /** Each record gets its `otherCells`, and there is no warning that those columns are not kept. */
  keepsOtherCells?: boolean;
}

/** One record for each row, except that rows with one key make one record. A bad row is left out. */
export async function readEntities(
  file: SourceFile,
  warnings: Warnings,
  choices: EntityChoices,
  graph: GraphQuestions,
): Promise<{ records: EntityRecord[]; skippedKeys: string[]; reading: ShownReading }> {
  const linkedData = await readRdfEntities(file, warnings, choices, graph);
  if (linkedData) return linkedData;
  const feed = await readFeed(file, choices, namedHeaders(choices), warnings);
  const chosen = await chooseColumns(feed, choices, graph, warnings);
  const places = new Set([...chosen.roles.keys()].map(({ place }) => place));
  for (const [place, header] of feed.headers.entries()) if (MAPPED_HEADER.test(header.trim())) places.add(place);
  const unread = [...feed.headers.entries()].filter(([place, header]) => header.trim() && !places.has(place));
  const kept = unread.filter(([, header]) => choices.keepsOtherCells === true || ATTRIBUTE_HEADER.test(header.trim()));
  const used = [...places, ...kept.map(([place]) => place), ...chosen.categories.map(({ place }) => place)];
  if (!choices.keepsOtherCells) warnOfUnread(feed, new Set(used), warnings);

  const rows: EntityRecord[] = [];
  const skippedKeys: string[] = [];
  let firstFault: Refusal | undefined;
  const total = totalsRow(feed, chosen);
  if (total) warnings.note(total.line, TOTALS_NOTE);
  for (const row of total ? feed.rows.slice(0, -1) : feed.rows) {
    for (const { place, error } of row.errors ?? [])
      if (places.has(place))
        warnings.flaw(
          row.line,
          `The column ${quoted(feed.headers[place])} has the error ${error}.`,
          "It counts as blank.",
        );
    try {
      const record = readRow(row, chosen, warnings);
      if (kept.length > 0) record.otherCells = otherCellsOf(row, kept);
      rows.push(record);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      warnings.flaw(row.line, error.message, "The row is left out.");
      firstFault ??= refusalAt(row.line, error.message);
      const key = textAt(row, chosen.columns.key?.place);
      if (key && isStorable(key)) skippedKeys.push(key);
    }
  }
  if (firstFault && rows.length === 0) throw firstFault;
  const reading = { ...readingOf(feed, chosen.roles), encoding: file.encoding };
  return { records: joinRowsByKey(rows, warnings), skippedKeys, reading };
}

/** The last row of a sheet, if it has no key and no category, and a number that is the sum of its column. */
function totalsRow({ format, rows }: Feed, { columns, conceptsOf }: ChosenColumns): FeedRow | undefined {
  const last = rows.at(-1);
  if (format !== "sheet" || !last || !columns.key || textAt(last, columns.key.place) || conceptsOf(last))
    return undefined;
  const isSum = (_: unknown, place: number): boolean => endsInSum(rows.map((row) => textAt(row, place)));
  return last.cells.some(isSum) ? last : undefined;
}

function warnOfUnread({ headers, headerRow }: Feed, places: ReadonlySet<number>, warnings: Warnings): void {
  const unread = headers.filter((_, place) => !places.has(place)).slice(0, MAX_LISTED_FIELDS);
  if (headerRow) checkHeader({ line: headerRow, cells: headers }, places, warnings);
  else if (unread.length > 0) warnings.note(undefined, `These fields are not kept: ${unread.map(quoted).join(", ")}.`);
}

function otherCellsOf(row: FeedRow, unread: readonly [number, string][]): Record<string, string> {
  return Object.fromEntries(
    unread.map(([place, header]) => [header.trim(), [row.cells[place] ?? ""].flat().join("; ").trim()]),
  );
}

function readRow(row: FeedRow, chosen: ChosenColumns, warnings: Warnings): EntityRecord {
  const { columns, stated, view, categories, lists, conceptsOf } = chosen;
  if (row.fault) throw new Refusal("INVALID", row.fault);
  // Our own export holds the texts just as they are stored.
  const isFromExport = columns.conceptLabels !== undefined;
  const key = textAt(row, columns.key?.place);
  const givenName = textAt(row, columns.name?.place);
  const name =
    key && !givenName ? undefined : cleanLabel(isFromExport ? givenName : withoutEntities(givenName), "name");
  const given = textAt(row, columns.description?.place).replaceAll("\r\n", "\n");
  const description = isFromExport ? given : textOfHtml(given.replaceAll(ESCAPED_LINE_BREAK, "\n")).trim();
  if (description.length > MAX_LENGTH.definition)
    warnings.note(
      row.line,
      `The description has ${description.length} characters, and is cut to ${MAX_LENGTH.definition}.`,
    );
  return {
    line: row.line,
    key: key ? cleanKey(key) : undefined,
    name,
    description: description ? checkedDescription(shortened(description)) : undefined,
    concepts: conceptsOf(row)?.map((reference) => checkedText(reference, "concept", MAX_LENGTH.label)),
    category: ownCategoryOf(row, categories),
    rejectedConcepts: categoriesAt(row, columns.rejectedConcepts?.place)?.map((label) => cleanLabel(label, "concept")),
    guessedKeyHeader: stated.has("key") ? undefined : columns.key?.header,
    isFromCategories: !stated.has("concepts"),
    isFromExport,
    ...(lists.length > 0 && { lists: listsOf(row, lists, warnings) }),
    ...(view && { view: textAt(row, view.place) }),
    ...(isExponent(key) && !isFromExport && { key: undefined, roundedKey: key }),
  };
}

/** The cut leaves no half of a surrogate pair. */
function shortened(description: string): string {
  if (description.length <= MAX_LENGTH.definition) return description;
  return description.slice(0, MAX_LENGTH.definition).replace(/[\ud800-\udbff]$/, "");
}
