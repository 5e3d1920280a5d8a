// How a taxonomy file was read, as plain data that a preview shows and `ReadingOptions` correct.
// Types rather than interfaces, so that they count as JSON.
import type { ConceptText } from "../../common/concept-texts.js";
import { Refusal } from "../../common/refusal.js";
import type { ConceptRecord } from "../records.js";
import type { ColumnRole } from "./column-roles.js";
import type { Format, HeadedRole, Hierarchy } from "./options.js";
import type { FileField } from "./property-fields.js";

export type ColumnReading = ColumnRole & {
  /** From 0. */
  index: number;
  header: string;
};

/** All but `format` and `encoding` are about sheets. */
export type Reading = {
  format: Format;
  /** Of a text file. */
  encoding?: string;
  /** Between the cells of a text file. */
  delimiter?: string;
  /** Of a workbook: the one that was read, and all that it has. */
  sheet?: string;
  sheets?: string[];
  /** From 1. It is 0 when the sheet has no header. */
  headerRow?: number;
  hierarchy?: Hierarchy;
  /** Every column, in order, with the ignored ones. */
  columns?: ColumnReading[];
};

/** Of a file of any kind: a catalogue has formats and roles of its own. */
export type ShownReading = Omit<Reading, "format" | "columns"> & {
  format: string;
  columns?: (Omit<ColumnReading, "role"> & { role: string })[];
};

/** What a file is able to say. Silence on anything else is no reason to change it, remove it or count it as missing. */
export type Coverage = {
  /**
   * `stated`: a record without parents is at the top.
   * `guessed`: they come from the shape of the codes, so a concept that has a parent already keeps its parents as they are.
   * `none`: the file has no way to name a parent, so no edge is replaced or missing.
   */
  parents: "stated" | "guessed" | "none";
  /** Of a partial sheet: the kinds and languages of text that it has columns for. Undefined means all. */
  textSlots?: Omit<ConceptText, "value">[];
  /** The same for any sheet, whole or partial. */
  textColumns?: Omit<ConceptText, "value">[];
  /** Of a partial sheet with no labels: it cannot create a concept, so an unknown key is a flaw and is left out. */
  updatesOnly?: boolean;
  /** Of a sheet whose labels come from a column such as "description", for want of a better one: that header. */
  fallbackLabelHeader?: string;
};

export const FULL_COVERAGE: Coverage = { parents: "stated" };

/** Before the records' texts are compared with those of concepts that exist, `reconcileTexts` must see them. */
export interface TaxonomyFile {
  records: ConceptRecord[];
  reading: Reading;
  coverage: Coverage;
  /** The attributes and relations that it has a place for. */
  fields?: FileField[];
  /** Of a sheet with a header: the roles that the user chose. */
  chosenRoles?: HeadedRole[];
  /** What was wrong with the first row that was left out. */
  lostRow?: string;
}

/** A refusal that carries what was found before it, so that the user can correct that. */
export class ReadingRefusal extends Refusal {
  constructor(
    { code, message }: Refusal,
    readonly reading: ShownReading,
  ) {
    super(code, message);
  }
}
