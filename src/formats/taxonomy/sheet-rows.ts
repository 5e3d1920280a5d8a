// A taxonomy from a sheet: decide on a reading, then apply it to the rows.
import { quoted, Refusal } from "../../common/refusal.js";
import type { Row } from "../delimited.js";
import { cellAt, checkErrors, type Table } from "../sheet.js";
import { endsInSum, numberIn, TOTALS_NOTE } from "../totals.js";
import type { ConceptRecords } from "./concept-records.js";
import type { Hierarchy, ReadingOptions } from "./options.js";
import { lineagesOf } from "./path-tree.js";
import { type Coverage, FULL_COVERAGE, ReadingRefusal, type TaxonomyFile } from "./reading.js";
import { SheetCells } from "./sheet-cells.js";
import { chooseReading } from "./sheet-choice.js";
import type { SheetColumns } from "./sheet-columns.js";
import { SheetConcepts } from "./sheet-concepts.js";
import { depthsOf, hierarchyOf, separateCodes } from "./sheet-hierarchy.js";
import { readByLevels } from "./sheet-level-rows.js";
import { readByParents } from "./sheet-parents.js";
import { readByPaths } from "./sheet-paths.js";
import { chosenRolesOf, placesToRead, readHead, readingOf, type SheetHead } from "./sheet-reading.js";

export async function readTable(table: Table, records: ConceptRecords, options: ReadingOptions): Promise<TaxonomyFile> {
  const { warnings } = records;
  let head: SheetHead | undefined;
  try {
    head = readHead(table, options, warnings);
    const { header, columns } = head;
    const rows: Row[] = [];
    for await (const row of table.rows(header, new Set())) rows.push(row);
    if (endsInTotals(rows, columns)) warnings.note(rows.pop()?.line, TOTALS_NOTE);
    if ((options.hierarchy ?? "codes") === "codes") separateCodes(rows, columns);
    const cells = new SheetCells(rows, columns);
    const best = chooseReading(cells, options, warnings);
    const { hierarchy, codes } = hierarchyOf(cells, best, options.hierarchy, (text) => warnings.note(undefined, text));
    if (codes) columns.give(codes.place, { role: "notation" });
    const places = placesToRead(head, warnings);
    for (const row of rows) checkErrors(row, header, places, warnings);

    const concepts = new SheetConcepts(rows, columns, records, options);
    if (hierarchy === "parents") readByParents(concepts, best?.key, table.sheet !== undefined);
    else if (hierarchy === "levels") readByLevels(concepts);
    else if (hierarchy === "path") readByPaths(concepts, best ?? {});
    else if (hierarchy === "depth" || hierarchy === "indentation")
      readByDepths(concepts, best?.outline ?? { rows, depths: depthsOf(rows, columns, hierarchy) });
    else if (codes) readByCodes(concepts, codes.place, (code) => codes.parents.get(code));
    else for (const row of rows) concepts.add(row);
    const reading = { ...readingOf(table, head), hierarchy, delimiter: table.delimiter };
    return {
      records: records.all,
      reading,
      coverage: coverageOf(concepts, hierarchy),
      chosenRoles: chosenRolesOf(columns),
    };
  } catch (error) {
    if (!(error instanceof Refusal) || error instanceof ReadingRefusal) throw error;
    const { sheet, sheets } = table;
    throw new ReadingRefusal(error, { format: "sheet", sheet, sheets, ...(head && readingOf(table, head)) });
  } finally {
    await table.close();
  }
}

/** The last row has one word or phrase, and otherwise only the sums of its columns. */
function endsInTotals(rows: Row[], columns: SheetColumns): boolean {
  const last = rows.at(-1);
  if (!last) return false;
  const filled = [...last.cells.keys()].filter((place) => cellAt(last, place));
  const numeric = filled.filter((place) => !Number.isNaN(numberIn(cellAt(last, place))));
  const structural = columns.placesOf("id", "parent", "depth", "position");
  return (
    filled.length - numeric.length === 1 &&
    numeric.some((place) => !structural.includes(place)) &&
    numeric.every((place) => endsInSum(rows.map((row) => cellAt(row, place))))
  );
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
function coverageOf({ columns, records, texts, options }: SheetConcepts, hierarchy: Hierarchy): Coverage {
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
