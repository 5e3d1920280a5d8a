// A taxonomy from a sheet whose rows name their parents, by id or by label.
import { groupBy } from "../../common/collections.js";
import { quoted } from "../../common/refusal.js";
import { onOneLine } from "../../common/text.js";
import type { ConceptRecord } from "../records.js";
import { cellAt } from "../sheet.js";
import type { ConceptRecords } from "./concept-records.js";
import { NO_PARENT } from "./sheet-cells.js";
import type { SheetConcepts } from "./sheet-concepts.js";
import { levelReader } from "./sheet-level-rows.js";

/** Between several parents in one cell. */
export const PARENT_SEPARATOR = /\s*[;|,\n]\s*/;
/** With more than 15 digits, it might not be read exactly. */
const NUMBER = /^\d{1,15}([.,]\d+)?$/;
const ZERO_DECIMALS = /[.,]0+$/;

const labelOf = ({ texts, key }: ConceptRecord): string =>
  texts.find(({ kind }) => kind === "PREFERRED_LABEL")?.value ?? key;

const positionText = (parent: string | undefined): string => (parent ? `under ${quoted(parent)}` : "at the top");

/** `referent` is the column whose values the parents are. */
export function readByParents(concepts: SheetConcepts, referent?: number, isWorkbook = false): void {
  const { rows, columns, records } = concepts;
  const parentPlaces = columns.placesOf("parent");
  const levelsIn = columns.has("level") ? levelReader(columns) : undefined;
  /** The parent that the level columns name, beside that of the parent column. */
  const secondOpinions: { record: ConceptRecord; line: number; parent?: string }[] = [];
  const isAliased = referent !== undefined && !["id", "label"].includes(columns.roleAt(referent) ?? "");
  const aliases = isAliased ? new Map<string, string>() : undefined;
  for (const row of rows) {
    const record = concepts.add(row);
    if (!record) continue;
    aliases?.set(cellAt(row, referent), record.key);
    const named = parentPlaces.map((place) => cellAt(row, place)).filter(Boolean);
    for (const parent of named.length > 0 ? named : [concepts.cell(row, "parentLabel")])
      if (parent) records.addParent(record, parent, row.line);
    const levels = levelsIn?.(row).map(({ name }) => onOneLine(name));
    if (!levels?.length) continue;
    const endsInOwnLabel = levels.at(-1) === labelOf(record);
    secondOpinions.push({ record, line: row.line, parent: levels.at(endsInOwnLabel ? -2 : -1) });
  }
  resolveParents(concepts, aliases, isWorkbook);
  // Where no parent may be blank, a root names itself.
  const { all } = records;
  if (all.length > 1 && all.every(({ parents }) => parents.some(({ key }) => records.has(key))))
    for (const record of all) if (record.parents.every(({ key }) => key === record.key)) record.parents = [];

  for (const { record, line, parent } of secondOpinions) {
    const byId = record.parents
      .filter(({ key }) => key !== record.key && records.has(key))
      .map(({ key }) => labelOf(records.obtain(key, line)));
    const areAllKnown = byId.length === record.parents.length;
    const disagrees = parent ? !byId.includes(parent) : byId.length > 0;
    if (!areAllKnown || !disagrees) continue;
    records.warnings.flaw(
      line,
      `The parent id puts ${quoted(labelOf(record))} ${positionText(byId.at(0))}, but the level columns put it ${positionText(parent)}.`,
      "The parent id wins.",
    );
  }
}

/** A parent cell holds an id, a label, one of the `aliases` of the keys, or a list of these. */
function resolveParents(concepts: SheetConcepts, aliases: Map<string, string> | undefined, isWorkbook: boolean): void {
  const { rows, columns, records } = concepts;
  const holdsIds = columns.has("parent") || !columns.has("id");
  const holdsPairs = (columns.holdsPairs || !columns.keys.some(Boolean)) && columns.has("id") !== columns.has("label");
  let byLabel: Map<string, ConceptRecord[]> | undefined;
  const findNumber = numberFinder(records, isWorkbook);
  // A list of relations, such as ESCO's, gives a root no row, but has its id and its name.
  const naming = rows.filter((row) => concepts.cell(row, "parentLabel"));
  const names = new Map(naming.map((row) => [concepts.cell(row, "parent"), concepts.cell(row, "parentLabel")]));

  /** Null if the text could mean several. */
  function find(text: string, line?: number): string | null | undefined {
    if (aliases) return aliases.get(text) ?? aliases.get(text.replace(ZERO_DECIMALS, ""));
    if (holdsIds && records.has(text)) return text;
    byLabel ??= groupBy(records.all, (record) => labelOf(record).toLowerCase());
    const named = byLabel.get(onOneLine(text).toLowerCase()) ?? [];
    if (named.length < 2) return named.at(0)?.key ?? (holdsIds ? findNumber(text) : undefined);
    const problem = `The parent ${quoted(text)} could be the concept on line ${named[0].line} or that on line ${named[1].line}.`;
    records.warnings.flaw(line, `${problem} Give its id.`, "That link is left out.");
    return null;
  }

  const areKeys = holdsIds && !aliases;
  const unresolved = records.all.filter(({ parents }) => !areKeys || parents.some(({ key }) => !records.has(key)));
  for (const record of unresolved) {
    record.parents = record.parents.flatMap(({ key: text, line }) => {
      const whole = find(text, line);
      if (whole === null || (!whole && NO_PARENT.test(text))) return [];
      const keys = whole ? [whole] : text.split(PARENT_SEPARATOR).map((part) => find(part, line));
      if (keys.every((key) => key !== undefined)) return keys.flatMap((key) => (key ? { key, line } : []));
      if (aliases) {
        records.warnings.flaw(line, `No row is the parent ${quoted(text)}.`, "That link is left out.");
        return [];
      }
      const name = names.get(text);
      if (name)
        records.warnings.note(
          line,
          `The parent ${quoted(text)} has no row, and is named ${quoted(name)} as it is here.`,
        );
      if (name ?? holdsPairs) records.mention(text, name ?? (columns.has("label") ? text : ""), line);
      return { key: text, line };
    });
  }
}

/**
 * Finds the id that is the same number as a parent. Data tools write 12 as 12.0 in a column that has blanks, and in a
 * workbook the two columns may have different formats.
 */
function numberFinder(records: ConceptRecords, isWorkbook: boolean): (text: string) => string | undefined {
  const valueOf = (text: string): number => (NUMBER.test(text) ? Number(text.replace(",", ".")) : NaN);
  let byValue: Map<number, string[]> | undefined;
  let areWhole: boolean | undefined;
  return (text) => {
    if (!NUMBER.test(text) || text === "0") return undefined;
    byValue ??= groupBy(
      records.all.map(({ key }) => key),
      valueOf,
    );
    const whole = text.replace(ZERO_DECIMALS, "");
    const equals = (byValue.get(valueOf(text)) ?? []).filter(
      (key) => isWorkbook || whole !== text || ZERO_DECIMALS.test(key),
    );
    if (equals.length > 0)
      return equals.length === 1 ? equals[0] : equals.find((key) => key.replace(/^0+/, "") === whole);
    // The parent may be in the graph rather than in the file.
    areWhole ??= records.all.every(({ key }) => /^\d+$/.test(key));
    return areWhole && whole !== text && !NO_PARENT.test(text) ? whole : undefined;
  };
}
