// A taxonomy from a sheet: decide on a reading, then apply it to the rows.
import { quoted, Refusal } from "../../common/refusal.js";
import type { Row } from "../delimited.js";
import { cellAt, checkErrors, type Table } from "../sheet.js";
import type { ConceptRecords } from "./concept-records.js";
import type { Hierarchy, ReadingOptions } from "./options.js";
import { lineagesOf } from "./path-tree.js";
import { type Coverage, FULL_COVERAGE, ReadingRefusal, type TaxonomyFile } from "./reading.js";
import { SheetCells } from "./sheet-cells.js";
import { chooseReading } from "./sheet-choice.js";
import { SheetConcepts } from "./sheet-concepts.js";
import {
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
  const { hierarchy, codes }: ShownHierarchy = stated
    ? { hierarchy: stated, codes: stated === "codes" ? codesIn(rows, columns) : undefined }
    : shownHierarchy(rows, head, warnings);
  if (codes) columns.give(codes.place, { role: "notation" });
  const places = placesToRead(head, warnings);
  for (const row of rows) checkErrors(row, head.header, places, warnings);
  const concepts = new SheetConcepts(rows, columns, records, options);
  if (hierarchy === "parents") readByParents(concepts, best?.key, isWorkbook);
  else if (hierarchy === "levels") readByLevels(concepts);
  else if (hierarchy === "path") readByPaths(concepts, best ?? {});
  else if (hierarchy === "depth" || hierarchy === "indentation")
    readByDepths(concepts, best?.outline ?? { rows, depths: depthsOf(rows, columns, hierarchy) });
  else if (codes) readByCodes(concepts, codes.place, (code) => codes.parents.get(code));
  else for (const row of rows) concepts.add(row);
  return { concepts, hierarchy };
}

/** `place` is that of the codes. A parent that has no row may be in the graph. */
export function readByCodes(
  concepts: SheetConcepts,
  place: number,
  parentOf: (code: string) => string | undefined,
): void {
  const links = concepts.rows.map((row) => ({ row, address: cellAt(row, place), above: parentOf(cellAt(row, place)) }));
  for (const { row, record, above } of concepts.addLinked(links)) concepts.records.addParent(record, above, row.line);
}

function readByDepths(concepts: SheetConcepts, { rows, depths }: { rows: Row[]; depths: number[] }): void {
  const all = rows.map((row, index) => ({ row, line: row.line, id: concepts.cell(row, "id"), depth: depths[index] }));
  const items = all.filter(({ row, id, depth }) => {
    if (!Number.isNaN(depth)) return id || concepts.label(row) || concepts.skip(row, "The row has no label.");
    return concepts.skip(row, `The depth ${quoted(concepts.cell(row, "depth"))} is not a whole number.`);
  });
  const lineages = lineagesOf(items);
  const pathOf = (index: number): string[] => lineages[index].map(({ row }) => concepts.label(row));
  if (items.every(({ id }) => id))
    concepts.addLinked(items.map(({ row, id }, index) => ({ row, address: id, above: lineages[index].at(-2)?.id })));
  else concepts.addAtPaths(items.map((item, index) => ({ ...item, path: pathOf(index) })));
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
