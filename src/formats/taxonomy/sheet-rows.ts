// A taxonomy from a sheet: decide on a reading, then apply it to the rows.
import { quoted, Refusal } from "../../common/refusal.js";
import type { Row } from "../delimited.js";
import { type ConceptRecord, refusalAt } from "../records.js";
import { cellAt, checkErrors, type Table } from "../sheet.js";
import type { ConceptRecords } from "./concept-records.js";
import type { Hierarchy, ReadingOptions } from "./options.js";
import { MAX_PATH_DEPTH } from "./path-tree.js";
import { type Coverage, FULL_COVERAGE, ReadingRefusal, type TaxonomyFile } from "./reading.js";
import { SheetCells } from "./sheet-cells.js";
import { chooseReading } from "./sheet-choice.js";
import { SheetConcepts } from "./sheet-concepts.js";
import {
  type Codes,
  codesIn,
  depthsOf,
  separateCodes,
  type ShownHierarchy,
  shownHierarchy,
  statedHierarchy,
} from "./sheet-hierarchy.js";
import { readByLevels } from "./sheet-level-rows.js";
import { readByParents } from "./sheet-parents.js";
import { readByPaths } from "./sheet-paths.js";
import { chosenRolesOf, placesToRead, readHead, readingOf, type SheetHead } from "./sheet-reading.js";

export async function readTable(table: Table, records: ConceptRecords, options: ReadingOptions): Promise<TaxonomyFile> {
  let head: SheetHead | undefined;
  try {
    head = readHead(table, options, records.warnings);
    if (head.refusal) throw head.refusal;
    const rows: Row[] = [];
    for await (const row of table.rows(head.header, new Set())) rows.push(row);
    const { concepts, hierarchy } = readRows(rows, head, records, options, table.sheet !== undefined);
    const reading = { ...readingOf(table, head), hierarchy, delimiter: table.delimiter };
    const coverage = coverageOf(concepts, hierarchy, options);
    return { records: records.all, reading, coverage, chosenRoles: chosenRolesOf(head, options) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { sheet, sheets } = table;
    throw new ReadingRefusal(error, { format: "sheet", sheet, sheets, ...(head && readingOf(table, head)) });
  } finally {
    await table.close();
  }
}

function readRows(
  rows: Row[],
  head: SheetHead,
  records: ConceptRecords,
  options: ReadingOptions,
  isWorkbook = false,
): { concepts: SheetConcepts; hierarchy: Hierarchy } {
  const { columns } = head;
  const { warnings } = records;
  if ((options.hierarchy ?? "codes") === "codes") separateCodes(rows, columns);
  const best = chooseReading(new SheetCells(rows, columns.headers), head, options, warnings);
  const isShown = best?.hierarchy === "depth" || best?.hierarchy === "path";
  const stated = isShown ? best.hierarchy : statedHierarchy(columns, options.hierarchy, warnings);
  // "Level" is a common header, and means nothing here beside a better source of parents.
  if (stated && stated !== "depth")
    for (const place of columns.placesOf("depth")) if (!head.chosen.has(place)) columns.roles.delete(place);
  const places = placesToRead(head, warnings);
  for (const row of rows) checkErrors(row, head.header, places, warnings);
  const concepts = new SheetConcepts(columns, records);
  const { hierarchy, codes }: ShownHierarchy = stated
    ? { hierarchy: stated, codes: stated === "codes" ? codesIn(rows, columns) : undefined }
    : shownHierarchy(rows, head, warnings);
  if (hierarchy === "parents") readByParents(rows, best?.key, concepts, isWorkbook);
  else if (hierarchy === "levels") readByLevels(rows, concepts, options);
  else if (hierarchy === "path") readByPaths(rows, best ?? {}, concepts, options);
  else if (hierarchy === "depth" || hierarchy === "indentation")
    readByDepths(best?.outline ?? { rows, depths: depthsOf(rows, columns, hierarchy) }, concepts, options);
  else if (codes) readByCodes(rows, codes, concepts);
  else for (const row of rows) concepts.add(row);
  return { concepts, hierarchy };
}

function readByCodes(rows: Row[], { place, parents }: Codes, concepts: SheetConcepts): void {
  const { columns, records } = concepts;
  const isUnread = !columns.roles.has(place);
  if (isUnread) columns.give(place, { role: "notation" });
  const byCode = new Map<string, ConceptRecord>();
  for (const row of rows) {
    const record = concepts.add(row);
    if (!record) continue;
    if (isUnread) records.addText(record, { kind: "NOTATION", value: cellAt(row, place) }, row.line);
    byCode.set(cellAt(row, place), record);
  }
  for (const [code, parentCode] of parents) {
    const record = byCode.get(code);
    const parent = byCode.get(parentCode);
    if (record && parent) records.addParent(record, parent.key, record.line);
  }
}

/** A row goes under the nearest one above it that is less deep. */
function readByDepths(
  outline: { rows: Row[]; depths: number[] },
  concepts: SheetConcepts,
  options: ReadingOptions,
): void {
  const { records } = concepts;
  const rows = outline.rows.filter((row, index) => {
    if (!Number.isNaN(outline.depths[index]))
      return concepts.cell(row, "id") || concepts.label(row) || concepts.skip(row, "The row has no label.");
    return concepts.skip(row, `The depth ${quoted(concepts.cell(row, "depth"))} is not a whole number.`);
  });
  const depthOf = new Map(outline.rows.map((row, index) => [row, outline.depths[index]]));
  const depths = rows.map((row) => depthOf.get(row) ?? 0);
  /** The indexes of the latest row and of its ancestors, from the top down. */
  const branch: number[] = [];
  const lineages = rows.map((row, index) => {
    while (branch.length > 0 && depths[branch[branch.length - 1]] >= depths[index]) branch.pop();
    branch.push(index);
    if (branch.length > MAX_PATH_DEPTH)
      throw refusalAt(row.line, `The row is past the limit of ${MAX_PATH_DEPTH} levels.`);
    return [...branch];
  });
  if (rows.every((row) => concepts.cell(row, "id"))) {
    lineages.forEach((lineage, index) => {
      const record = concepts.add(rows[index]);
      const parent = lineage.at(-2);
      if (record && parent !== undefined)
        records.addParent(record, concepts.cell(rows[parent], "id"), rows[index].line);
    });
    return;
  }
  // A row with no id goes by its path.
  const entries = rows.map((row, index) => ({
    line: row.line,
    id: concepts.cell(row, "id") || undefined,
    path: lineages[index].map((above) => concepts.label(rows[above])),
  }));
  concepts.addAtPaths(rows, entries, options);
}

/** A sheet that states both labels and parents is whole. Any other speaks only of its own columns. */
function coverageOf(
  { columns, records, texts }: SheetConcepts,
  hierarchy: Hierarchy,
  options: ReadingOptions,
): Coverage {
  const isGuessed = hierarchy === "codes" && options.hierarchy !== "codes";
  const parents = hierarchy === "none" ? "none" : isGuessed ? "guessed" : "stated";
  const textColumns = texts.map(({ kind, language }) =>
    language ? { kind, language: records.language(language, undefined) } : { kind },
  );
  if (parents === "stated" && columns.isLabelled) return { ...FULL_COVERAGE, textColumns };
  const { fallbackLabelHeader } = columns;
  // Whether a description is a label or a definition differs from concept to concept, so neither can be missing.
  const textSlots = textColumns.filter(({ kind }) => !fallbackLabelHeader || kind !== "PREFERRED_LABEL");
  return {
    parents,
    textSlots,
    textColumns,
    ...(parents === "none" && !columns.has("label") && { updatesOnly: true }),
    ...(fallbackLabelHeader && { fallbackLabelHeader }),
  };
}
