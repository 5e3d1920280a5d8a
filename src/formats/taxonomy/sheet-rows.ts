// A taxonomy from a sheet: by parent ids, parent labels, one column for each level, or a column of paths.
import { groupBy } from "../../common/collections.js";
import { type ConceptText, TEXT_KINDS } from "../../common/concept-texts.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { type ConceptRecord, refusalAt } from "../records.js";
import { type Columns, readSheet, type SheetRow } from "../sheet.js";
import type { SourceFile } from "../source-file.js";
import type { ConceptRecords } from "./concept-records.js";
import type { ReadingOptions } from "./options.js";
import { addPaths, pathSplitter } from "./path-tree.js";
import { FULL_COVERAGE, type TaxonomyFile } from "./reading.js";
import { taxonomyLayout } from "./sheet-columns.js";

const LIST_SEPARATOR = /[;|\n；]/;
/** What databases and spreadsheets write where there is no parent. */
const NO_PARENT = /^(null|none|nan|n\/a|-|0|-1|\\N)$/i;
const YES = /^(true|yes|y|x|1)$/i;

const oneLine = (text: string): string => text.normalize().replaceAll(/\s+/g, " ");
const labelOf = ({ texts, key }: ConceptRecord): string =>
  texts.find(({ kind }) => kind === "PREFERRED_LABEL")?.value ?? key;

export async function readTaxonomySheet(
  file: SourceFile,
  records: ConceptRecords,
  options: ReadingOptions,
): Promise<TaxonomyFile> {
  let reader: RowReader | undefined;
  for await (const row of readSheet(file, taxonomyLayout(options), records.warnings))
    (reader ??= new RowReader(row.columns, records, options)).read(row);
  reader?.finish();
  if (!reader) throw new Refusal("INVALID", "The file has no concepts.");
  return {
    records: records.all,
    reading: { format: "sheet" },
    coverage: reader.namesParents ? FULL_COVERAGE : { parents: "none" },
  };
}

class RowReader {
  readonly #texts: (Omit<ConceptText, "value"> & { column: string })[];
  readonly #levels: string[];
  readonly #byParents: boolean;
  /** Paths can be read only once all are known. */
  readonly #waiting: SheetRow[] = [];
  /** The parent that the level columns name, beside that of the parent column. */
  readonly #secondOpinions: { record: ConceptRecord; line: number; parent?: string }[] = [];
  #lastLevels: string[] = [];

  constructor(
    private readonly columns: Columns,
    private readonly records: ConceptRecords,
    private readonly options: ReadingOptions,
  ) {
    const names = [...columns.keys()];
    this.#texts = names.flatMap((column) => {
      const [name, language] = column.split("@");
      const kind = name === "child" ? "PREFERRED_LABEL" : TEXT_KINDS.find((known) => known === name);
      return kind ? { column, kind, language } : [];
    });
    this.#levels = names.filter((column) => column.startsWith("level"));
    const hasPaths = this.#levels.length > 0 || columns.has("path");
    this.#byParents =
      !hasPaths ||
      ((columns.has("parent") || columns.has("parentLabel")) &&
        options.hierarchy !== "levels" &&
        this.#texts.length > 0);
  }

  get namesParents(): boolean {
    return !this.#byParents || this.columns.has("parent") || this.columns.has("parentLabel");
  }

  read(row: SheetRow): void {
    if (!this.#byParents) return void this.#waiting.push(row);
    const { line, cell } = row;
    const key = this.columns.has("id") ? cell("id") : oneLine(this.#labelIn(row));
    if (!key) throw refusalAt(line, `The row has no ${this.columns.has("id") ? "id" : "label"}.`);
    const record = this.records.obtain(key, line);
    this.#describe(record, row);
    const parent = cell("parent") || cell("parentLabel");
    if (parent) this.records.addParent(record, parent, line);
    const levels = this.#levelsIn(row);
    if (levels.length > 0)
      this.#secondOpinions.push({
        record,
        line,
        parent: levels.at(oneLine(levels[levels.length - 1]) === labelOf(record) ? -2 : -1),
      });
  }

  finish(): void {
    if (!this.#byParents) return this.#readPaths();
    this.#resolveParents();
    for (const { record, line, parent } of this.#secondOpinions) {
      const byId = record.parents
        .filter(({ key }) => key !== record.key && this.records.has(key))
        .map(({ key }) => labelOf(this.records.obtain(key, line)));
      if (byId.length === record.parents.length && (parent ? !byId.includes(oneLine(parent)) : byId.length > 0)) {
        const [first, second] = [byId.at(0), parent].map((label) => (label ? `under ${quoted(label)}` : "at the top"));
        this.records.warnings.flaw(
          line,
          `The parent id puts ${quoted(labelOf(record))} ${first}, but the level columns put it ${second}.`,
          "The parent id wins.",
        );
      }
    }
  }

  #labelIn({ cell }: SheetRow): string {
    return this.#texts.map(({ kind, column }) => (kind === "PREFERRED_LABEL" ? cell(column) : "")).find(Boolean) ?? "";
  }

  /** As in an outline, blank cells to the left repeat the row above. */
  #levelsIn({ cell }: SheetRow): string[] {
    const cells = this.#levels.map(cell);
    const first = Math.max(0, cells.findIndex(Boolean));
    this.#lastLevels = [...this.#lastLevels.slice(0, first), ...cells.slice(first)];
    return this.#lastLevels.filter(Boolean);
  }

  #describe(record: ConceptRecord, { line, cell }: SheetRow): void {
    for (const { column, kind, language } of this.#texts)
      this.records.addText(record, { kind, language, value: cell(column) }, line);
    for (const value of cell("synonyms").split(LIST_SEPARATOR))
      this.records.addText(record, { kind: "ALTERNATIVE_LABEL", value }, line);
    if (this.columns.has("deprecated")) record.deprecated = record.deprecated === true || YES.test(cell("deprecated"));
    if (cell("replacedBy")) Object.assign(record, { deprecated: true, replacedBy: cell("replacedBy") });
  }

  #readPaths(): void {
    const split = pathSplitter(this.#waiting.map(({ cell }) => cell("path")));
    const entries = this.#waiting.map((row) => {
      const [path, label] = [
        this.#levels.length > 0 ? this.#levelsIn(row) : split(row.cell("path")),
        this.#labelIn(row),
      ];
      // The path may be that of the row's concept, or only of its parent.
      if (label && oneLine(label) !== oneLine(path.at(-1) ?? "")) path.push(label);
      if (path.length === 0) throw refusalAt(row.line, "The row has no label and no path.");
      return { line: row.line, id: row.cell("id") || undefined, path };
    });
    addPaths(this.records, entries, this.options).forEach((record, index) =>
      this.#describe(record, this.#waiting[index]),
    );
  }

  /** A parent cell holds an id, a label, or a list of either. */
  #resolveParents(): void {
    const { records } = this;
    let byLabel: Map<string, ConceptRecord[]> | undefined;
    const holdsIds = this.columns.has("parent") || !this.columns.has("id");
    const find = (text: string, line?: number): string | undefined => {
      if (holdsIds && records.has(text)) return text;
      const named =
        (byLabel ??= groupBy(records.all, (record) => labelOf(record).toLowerCase())).get(
          oneLine(text).toLowerCase(),
        ) ?? [];
      if (named.length <= 1) return named.at(0)?.key;
      throw refusalAt(
        line,
        `The parent ${quoted(text)} could be the concept on line ${named[0].line} or that on line ${named[1].line}. Give its id.`,
      );
    };
    for (const record of records.all.filter(
      ({ parents }) => !holdsIds || parents.some(({ key }) => !records.has(key)),
    )) {
      record.parents = record.parents.flatMap(({ key: text, line }) => {
        const whole = find(text, line);
        if (!whole && NO_PARENT.test(text)) return [];
        const keys = whole ? [whole] : text.split(/[;|,\n]/).map((part) => find(part.trim(), line));
        if (keys.every((key) => key !== undefined)) return keys.map((key) => ({ key, line }));
        // In a list of parents and children, a root has no row of its own.
        if (this.columns.has("child") && !this.columns.has("id")) {
          const root = Object.assign(records.obtain(text, line), { isOnlyMentioned: true });
          records.addText(root, { kind: "PREFERRED_LABEL", value: text }, line);
        }
        return { key: text, line };
      });
    }
  }
}
