import { range } from "../common/collections.js";
import { quoted } from "../common/refusal.js";
import { cleanDefinition, cleanLabel, cleanPath } from "../common/text.js";
import { type Headers, holdsObjects, planByHeader, readObjects, type SheetPlan } from "./objects.js";
import { onLine, type TermRecord, type Warnings } from "./records.js";
import { cellAt, findHeader, type SheetChoices, type SheetLayout, type Table, widthOf } from "./sheet.js";
import type { SourceFile } from "./source-file.js";
import { outlineItems } from "./taxonomy/outline-items.js";
import { setting } from "./wording.js";

const HEADERS: Headers<keyof TermRecord> = {
  label: ["label", "term", "name", "terms", "concept", "title"],
  definition: ["definition", "description"],
  path: ["path", "breadcrumb", "breadcrumbs"],
};
/** In a list of one column, a word such as "Title" further down than this is a term. */
const MAX_TITLE_ROWS = 2;
/** These are headers however far down they stand. */
const UNMISTAKABLE_HEADER = /^(label|terms?)$/i;
const SAMPLE_ROWS = 100;
/** As in "E. coli" or "-ism", which an outline would take for a mark. */
const PART_OF_TERM = /^([A-Z]\. |-)\p{Ll}/u;

/** A sheet or JSON Lines, or plain text with a term on each line. */
export async function readTerms(file: SourceFile, warnings: Warnings, choices: SheetChoices): Promise<TermRecord[]> {
  return withoutBullets(await termsAsWritten(file, warnings, choices));
}

/** "1. FC Köln" keeps its number, unless most of the list has numbers or bullets. */
function withoutBullets(terms: TermRecord[]): TermRecord[] {
  const lines = terms.map(({ label }, line) => ({ line, text: label })).filter(({ text }) => !PART_OF_TERM.test(text));
  const marked = outlineItems(lines, "").filter(({ isMarked }) => isMarked);
  if (2 * marked.length > terms.length) for (const { line, text } of marked) terms[line].label = text;
  return terms;
}

async function termsAsWritten(file: SourceFile, warnings: Warnings, choices: SheetChoices): Promise<TermRecord[]> {
  const terms: TermRecord[] = [];
  if (!holdsObjects(file, HEADERS, choices)) {
    for await (const { line, text } of file.lines()) terms.push({ label: onLine(line, () => cleanLabel(text)) });
    return terms;
  }
  const plan = (table: Table, layout: SheetLayout): SheetPlan => planTerms(table, layout, warnings);
  for await (const row of readObjects(file, HEADERS, warnings, choices, { plan })) {
    const label = row.text("label");
    const definition = row.text("definition");
    if (label)
      terms.push(
        onLine(row.line, () => ({
          label: cleanLabel(label),
          definition: cleanDefinition(definition),
          path: cleanPath(row.text("path")),
        })),
      );
    else warnings.flaw(row.line, "The row has no term.", "It is left out.");
  }
  return terms;
}

function planTerms(table: Table, layout: SheetLayout, warnings: Warnings): SheetPlan {
  const header = findHeader(table, layout);
  if (!header) return planWithoutHeader(table, layout, warnings);
  const above = table.start.indexOf(header);
  if (!layout.headerRow && above > 0 && widthOf(header) === 1) {
    if (above > MAX_TITLE_ROWS && !UNMISTAKABLE_HEADER.test(cellAt(header, 0)))
      return planWithoutHeader(table, layout, warnings);
    warnings.note(
      header.line,
      `${quoted(cellAt(header, 0))} is read as the header, under a title. If every row is a term, import with ${setting("headerRow", "0")}.`,
    );
  }
  return planByHeader(table, layout);
}

/** The first column of words holds the terms, and the next their definitions. */
function planWithoutHeader({ start, delimiter }: Table, { headerRow }: SheetLayout, warnings: Warnings): SheetPlan {
  const rows = start.slice(0, SAMPLE_ROWS);
  if (rows.length === 0) return { columns: new Map() };
  const width = Math.max(...rows.map(widthOf));
  const holdsWords = (place: number): boolean =>
    rows.filter((row) => /\p{L}/u.test(cellAt(row, place))).length * 2 > rows.length;
  const wordColumns = range(width).filter(holdsWords);
  const label = wordColumns.at(0) ?? 0;
  const definition = wordColumns.at(1);
  const isRagged = rows.some(({ cells }) => cells.length !== rows[0].cells.length);
  const joinsCells = Boolean(delimiter) && delimiter !== "\t" && isRagged && label === 0 && definition === undefined;
  const columns = new Map(Object.entries(definition === undefined ? { label } : { label, definition }));

  const sentences: string[] = [];
  if (headerRow !== 0)
    sentences.push(`The list has no header such as "term", so ${quoted(cellAt(rows[0], label))} is its first term.`);
  if (joinsCells) sentences.push(`Each line is one term, even with ${quoted(delimiter ?? "")} in it.`);
  else if (width > 1)
    sentences.push(
      `Column ${label + 1} holds the terms${definition ? `, and column ${definition + 1} their definitions` : ""}.`,
      'Any others are not kept. To choose, add the headers "term" and "definition".',
    );
  if (sentences.length > 0) warnings.note(rows[0].line, sentences.join(" "));
  return { columns, joinsCells };
}
