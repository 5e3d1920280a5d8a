// What every file format is read into, and written from.
import type {
  AttributeDeclaration,
  AttributeValue,
  Relation,
  RelationDeclaration,
} from "../common/concept-properties.js";
import type { ConceptText } from "../common/concept-texts.js";
import { Refusal } from "../common/refusal.js";

export interface ConceptRecord {
  key: string;
  line?: number;
  texts: ConceptText[];
  /** Further labels and definitions in a language that has one. `texts` holds them as synonyms and notes. */
  rivalTexts?: ConceptText[];
  parents: { key: string; line?: number }[];
  /** The file has it only as the parent of another, and so does not say where it belongs. */
  isOnlyMentioned?: boolean;
  /** Undefined when the file has no way to say. */
  deprecated?: boolean;
  replacedBy?: string;
  /** The keys of the concepts that its source has merged into it. */
  formerKeys?: string[];
  /** As the file has them: only the graph knows their types. */
  attributes?: (AttributeValue & { line?: number })[];
  /** The attributes whose values are flawed. The concept keeps those that it has. */
  unreadAttributes?: Omit<AttributeValue, "value">[];
  relations?: (Relation & { line?: number })[];
  slug?: string;
  /** Its place among its siblings, under the parent that is named on the same line. */
  positions?: { position: number; line?: number }[];
}

export interface ExportedConcept {
  id: number;
  key: string;
  label: string;
  slug: string | null;
  texts: ConceptText[];
  attributes: AttributeValue[];
  relations: Relation[];
  parentKeys: string[];
  deprecated: boolean;
  replacedBy: string | null;
}

export interface ExportedTaxonomy {
  /** That of the texts with no tag. */
  language: string;
  /** What stands before the keys in RDF. */
  baseIri?: string;
  /** In batches, by key. */
  concepts: () => AsyncIterable<ExportedConcept[]>;
  /** Each kind and language that some text has. */
  textSlots: Omit<ConceptText, "value">[];
  /** Each with the languages that its values are in. */
  attributes: (AttributeDeclaration & { languages: (string | undefined)[] })[];
  relationTypes: RelationDeclaration[];
  /** By the parent's key, or null for the roots: the keys that are in a manual order. */
  orders: Map<string | null, string[]>;
  hasDeprecated: boolean;
  /** Whether somebody has set a slug. */
  hasChosenSlugs: boolean;
}

export type TermRecord = { label: string; definition?: string; path?: string };

/** Of a column of entities that is always kept, with a name and perhaps a type. The export writes it. */
export const ATTRIBUTE_HEADER = /^attribute:([^:]+)(?::(\w+))?$/i;

/** Of the columns in which the export says where an entity stands in another graph. An import passes over them. */
export const MAPPED_HEADER = /^mapped:[^:]+:(id|path)$/;

/** `relation:NAME` or `relation:NAME:INVERSE`. JSON may have the names inside a field `relations`. */
export const RELATION_HEADER = /^relations?[:.]([^:]+)(?::([^:]*))?$/i;

export interface EntityRecord {
  line: number;
  key?: string;
  /** Only a row with a key may lack it. */
  name?: string;
  description?: string;
  /** Keys, paths or labels. Undefined where the row says nothing of them. */
  concepts?: string[];
  /** What the feed files it under, whether or not that names a concept. */
  category?: string;
  /** The header, such as "SKU", of a column that was taken for the keys without being called that. */
  guessedKeyHeader?: string;
  /** In place of a key that a spreadsheet has rounded, such as 4.00123E+12. */
  roundedKey?: string;
  /** Where a product has a row for each store view or language: this row's. The default one is "". */
  view?: string;
  /** The concepts are from a column such as "Category", which need not be meant for this graph. */
  isFromCategories?: boolean;
  /** The row is from the sheet that a graph exports, so what it changes is a person's edit. */
  isFromExport?: boolean;
  /** Present when people decided on this entity's concepts, even if they rejected none. */
  rejectedConcepts?: string[];
  /** Under `aliases`, `externalIds` and the relations' headers: the items, or null for a blank cell. */
  lists?: Record<string, string[] | null>;
  /** What the file's relations call it, if it has no key. */
  node?: string;
  /** By header: the cells of the attributes' columns or, with `keepsOtherCells`, of all that no field is read from. A blank one is "". */
  otherCells?: Record<string, string>;
  /** The import fills these in: the other cells as checked values, and the name of the feed. */
  attributes?: AttributeValue[];
  feeds?: string[];
}

export interface DocumentRecord {
  line: number;
  key: string;
  title?: string;
  text: string;
  /** These are as an entity's row has them. */
  concepts?: string[];
  isFromExport?: boolean;
  otherCells?: Record<string, string>;
  attributes?: AttributeValue[];
}

export type ImportCounts = {
  created: number;
  updated: number;
  unchanged: number;
  /** What the graph has and the file does not. It is removed only when asked. */
  missing?: { concepts: number; edges: number; texts: number; removed: boolean };
  removedEntities?: number;
  removedMappings?: number;
  /** The entities that have a category which is not mapped yet. */
  waiting?: number;
};

export type ImportWarning = { line?: number; message: string };

const MAX_LISTED_WARNINGS = 1000;

export function refusalAt(line: number | undefined, message: string): Refusal {
  return new Refusal("INVALID", line === undefined ? message : `Line ${line}: ${message}`);
}

/** Gives a refusal from `read` the line that it is about. */
export function onLine<T>(line: number | undefined, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof Refusal ? refusalAt(line, error.message) : error;
  }
}

export type WarningsData = { listed: ImportWarning[]; unlisted: number };

/** What a user should know about a file. */
export class Warnings {
  #listed: ImportWarning[] = [];
  #unlisted = 0;
  /** What was wrong with the first row that was left out. */
  lostRow?: string;

  constructor(private readonly strict = false) {}

  /** A flaw that the import can work around, unless it is strict. */
  flaw(line: number | undefined, problem: string, remedy: string): void {
    if (this.strict) throw refusalAt(line, problem);
    this.note(line, `${problem} ${remedy}`);
  }

  /** A flaw that costs a whole row. */
  loseRow(line: number | undefined, problem: string): void {
    this.flaw(line, problem, "The row is left out.");
    this.lostRow ??= refusalAt(line, problem).message;
  }

  /** A value that `read` refuses is a flaw, and is left out. */
  orFlaw<T>(line: number | undefined, read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.flaw(line, error.message, "It is left out.");
      return undefined;
    }
  }

  note(line: number | undefined, message: string): void {
    if (this.#listed.length < MAX_LISTED_WARNINGS) this.#listed.push({ line, message });
    else this.#unlisted++;
  }

  /** For a reading that is only tried. */
  blank(): Warnings {
    return new Warnings(this.strict);
  }

  /** For when more is known than when the warnings that start so were given. */
  withdraw(start: string): void {
    this.#listed = this.#listed.filter(({ message }) => !message.startsWith(start));
  }

  /** For another process to `add`. */
  toData(): WarningsData {
    return { listed: this.#listed, unlisted: this.#unlisted };
  }

  add({ listed, unlisted }: WarningsData): void {
    for (const { line, message } of listed) this.note(line, message);
    this.#unlisted += unlisted;
  }

  list(): ImportWarning[] {
    const byLine = this.#listed.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0));
    return this.#unlisted > 0 ? [...byLine, { message: `${this.#unlisted} more warnings are not listed.` }] : byLine;
  }
}
