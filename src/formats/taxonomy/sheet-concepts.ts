// What a row of a taxonomy's sheet says about its concept.
import type { ConceptText, TextKind } from "../../common/concept-texts.js";
import { quoted } from "../../common/refusal.js";
import { onOneLine } from "../../common/text.js";
import type { Row } from "../delimited.js";
import type { ConceptRecord } from "../records.js";
import { cellAt } from "../sheet.js";
import { KIND_OF_ROLE, type Role } from "./column-roles.js";
import type { ConceptRecords } from "./concept-records.js";
import type { ReadingOptions } from "./options.js";
import { addPaths, type PathEntry } from "./path-tree.js";
import type { SheetColumns } from "./sheet-columns.js";
import { IRI_START } from "./vocabulary.js";

const LIST_SEPARATOR = /[;|\n；]/;
/** An IRI may hold a comma or a semicolon, so those divide mappings only where another IRI starts. */
const MAPPING_SEPARATOR = new RegExp(String.raw`[,;|\s]\s*(?=${IRI_START})`, "i");

function valuesIn(cell: string, kind: TextKind, isList: boolean): string[] {
  if (kind.endsWith("_MATCH")) return cell.split(MAPPING_SEPARATOR);
  return isList ? cell.split(LIST_SEPARATOR) : [cell];
}
/** As SPARQL writes a text. */
const TAGGED_TEXT = /^"(.*)"@([a-z][\w-]*)$/i;
const YES = /^(true|yes|y|x|1)$/i;

type TextColumn = Omit<ConceptText, "value"> & { place: number; isList: boolean };

/** A row, the code or the like by which others name it, and that of its parent. `name` is as for `add`. */
type Link = { row: Row; address?: string; above?: string; name?: string };

/** Turns the rows of a sheet into concepts, once its columns have their roles. */
export class SheetConcepts {
  readonly texts: TextColumn[];
  readonly #fields: { place: number; add: ReturnType<ConceptRecords["field"]> }[];
  readonly #places: Partial<Record<Role, number>>;

  constructor(
    readonly rows: Row[],
    readonly columns: SheetColumns,
    readonly records: ConceptRecords,
    readonly options: ReadingOptions,
  ) {
    const roles = [...columns.roles];
    // Reversed, so that the first column with each role wins.
    this.#places = Object.fromEntries(roles.toReversed().map(([place, { role }]) => [role, place]));
    this.#fields = roles.flatMap(([place, { role, field, language }]) =>
      field ? { place, add: records.field(`${role}:${field}`, language) } : [],
    );
    this.texts = roles
      .flatMap(([place, { role, language, level }]) => {
        const kind = role === "synonyms" ? "ALTERNATIVE_LABEL" : KIND_OF_ROLE.get(role);
        return kind && !level ? { place, kind, language, isList: role === "synonyms" } : [];
      })
      .sort((a, b) => Number(a.isList) - Number(b.isList));
  }

  /** Of the first column with the role. */
  cell(row: Row, role: Role): string {
    return cellAt(row, this.#places[role]);
  }

  /** The first that is not blank. */
  label(row: Row): string {
    const column = this.texts.find(({ kind, place }) => kind === "PREFERRED_LABEL" && cellAt(row, place));
    return cellAt(row, column?.place);
  }

  skip({ line }: Row, problem: string): undefined {
    this.records.warnings.loseRow(line, problem);
  }

  /** The concept goes by its id, or in a sheet with no ids by `name` or its label. */
  add(row: Row, name?: string): ConceptRecord | undefined {
    const hasIds = this.#places.id !== undefined;
    const key = hasIds ? this.cell(row, "id") : (name ?? onOneLine(this.label(row)));
    if (!key) return this.skip(row, `The row has no ${hasIds ? "id" : "label"}.`);
    const record = this.records.obtain(key, row.line);
    this.describe(record, row);
    return record;
  }

  /** Adds each row under the one that it names. Returns those whose parent has no row. */
  addLinked(links: Link[]): { row: Row; record: ConceptRecord; above: string }[] {
    const added = links.map(({ row, name }) => this.add(row, name));
    const byAddress = new Map(links.map(({ address }, index) => [address, added[index]]));
    return links.flatMap(({ row, above }, index) => {
      const [record, parent] = [added[index], byAddress.get(above)];
      if (!record || !above) return [];
      if (!parent) return { row, record, above };
      this.records.addParent(record, parent.key, row.line);
      return [];
    });
  }

  /** `labels` may be the path of the row's concept, or only of its parent. */
  entry(row: Row, labels: string[]): PathEntry & { row: Row } {
    const label = this.label(row);
    const path = label && onOneLine(label) !== onOneLine(labels.at(-1) ?? "") ? [...labels, label] : labels;
    if (path.length === 0) this.skip(row, "The row has no label and no path.");
    return { row, line: row.line, id: this.cell(row, "id") || undefined, path };
  }

  addAtPaths(entries: (PathEntry & { row: Row })[]): void {
    const kept = entries.filter(({ path }) => path.length > 0);
    addPaths(this.records, kept, this.options).forEach((record, index) => this.describe(record, kept[index].row));
  }

  describe(record: ConceptRecord, row: Row): void {
    for (const { place, kind, language, isList } of this.texts) {
      const cell = cellAt(row, place);
      const tagged = TAGGED_TEXT.exec(cell);
      for (const value of valuesIn(tagged?.[1] ?? cell, kind, isList))
        this.records.addText(record, { kind, language: tagged?.[2] ?? language, value }, row.line);
    }
    if (this.#places.deprecated !== undefined)
      record.deprecated = record.deprecated === true || YES.test(this.cell(row, "deprecated"));
    const replacedBy = this.cell(row, "replacedBy");
    if (replacedBy) Object.assign(record, { deprecated: true, replacedBy });
    for (const { place, add } of this.#fields) add?.(record, cellAt(row, place), row.line);
    if (this.cell(row, "slug")) record.slug = this.cell(row, "slug");
    this.#addPosition(record, row);
  }

  #addPosition(record: ConceptRecord, row: Row): void {
    const cell = this.cell(row, "position");
    if (!cell) return;
    const position = Number(cell);
    if (Number.isFinite(position)) (record.positions ??= []).push({ position, line: row.line });
    else this.records.warnings.flaw(row.line, `The position ${quoted(cell)} is not a number.`, "It is left out.");
  }
}
