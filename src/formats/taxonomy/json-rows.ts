// A list of flat objects is a sheet. Where its fields' names show no hierarchy, its values may.
import { Readable } from "node:stream";
import { unique } from "../../common/collections.js";
import { orRefusal, Refusal } from "../../common/refusal.js";
import type { Warnings } from "../records.js";
import type { Table } from "../sheet.js";
import { ConceptRecords } from "./concept-records.js";
import { readDocument } from "./json-concepts.js";
import { checkNesting, isObject, listsIn } from "./json-values.js";
import type { ReadingOptions } from "./options.js";
import { FULL_COVERAGE, type TaxonomyFile } from "./reading.js";
import { readTable } from "./sheet-rows.js";

const MAX_FIELDS = 200;
/** The fields' names stand on no line, so that a row's line can be its number. */
const NO_LINE = -1;

/** An inner field gets a header such as "name.de". */
const cellsOf = (value: unknown, header = ""): [string, string][] =>
  isObject(value)
    ? Object.entries(value).flatMap(([field, inner]) => cellsOf(inner, header ? `${header}.${field}` : field))
    : [[header, [value ?? []].flat().map(String).join("|")]];

/** Of the one list in the document, under any wrappers. */
function tableIn(document: unknown): Table | undefined {
  const [list = [], ...others] = listsIn(document);
  if (others.length > 0 || list.some((item) => listsIn(item).length > 0)) return undefined;
  const objects = list.filter(isObject).map((object) => new Map(cellsOf(object)));
  const fields = unique(objects.flatMap((object) => [...object.keys()]));
  if (objects.length < 2 || fields.length > MAX_FIELDS) return undefined;
  const rows = objects.map((object, index) => ({
    line: index + 1,
    cells: fields.map((name) => object.get(name) ?? ""),
  }));
  return {
    start: [{ line: NO_LINE, cells: fields }, ...rows],
    rows: () => Readable.from(rows),
    close: () => Promise.resolve(),
  };
}

const hasLinks = (records: ConceptRecords): boolean =>
  records.all.some(({ parents }) => parents.some(({ key }) => records.has(key)));

/** The reading by the fields' names, unless that gives no parents and the reading as a sheet does. */
export async function readObjects(
  document: unknown,
  options: ReadingOptions,
  warnings: Warnings,
): Promise<Omit<TaxonomyFile, "reading">> {
  checkNesting(document);
  const [byNames, byCells] = [0, 1].map(() => new ConceptRecords(warnings.blank()));
  const outcome = await orRefusal(() => readDocument(document, byNames, options));
  const table = !hasLinks(byNames) && options.hierarchy !== "none" && tableIn(document);
  const sheet = table && (await orRefusal(() => readTable(table, byCells, { ...options, headerRow: NO_LINE })));
  if (sheet && !(sheet instanceof Refusal) && hasLinks(byCells)) {
    for (const { line, message } of byCells.warnings.list())
      warnings.note(line === NO_LINE ? undefined : line, message);
    warnings.lostRow ??= byCells.warnings.lostRow;
    return { records: sheet.records, coverage: sheet.coverage, fields: [...byCells.fields.values()] };
  }
  if (outcome instanceof Refusal) throw outcome;
  warnings.add(byNames.warnings.toData());
  // A flat list of objects may only be there to reword concepts.
  const records = byNames.all;
  return { records, coverage: records.some(({ parents }) => parents.length > 0) ? FULL_COVERAGE : { parents: "none" } };
}
