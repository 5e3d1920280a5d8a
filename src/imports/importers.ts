import { readDocuments } from "../formats/documents.js";
import { importDocuments } from "../graph/documents.js";
import type { ModelKind } from "../db/database.js";
import { readEntities } from "../formats/entities.js";
import type { ImportCounts, Warnings } from "../formats/records.js";
import { readTaxonomySheet } from "../formats/taxonomy-sheet.js";
import { type Bytes, decodeText } from "../formats/text-file.js";
import { importTaxonomy } from "../graph/import-taxonomy.js";
import type { Writer } from "../graph/write.js";
import { importEntities } from "./import-entities.js";

export const IMPORT_KINDS = ["taxonomy", "entities", "documents"] as const;

interface Importer {
  /** The model that learns from this kind of file. */
  feeds: ModelKind;
  tables: string[];
  /** Reads what it can before the graph is locked, and returns the step that writes. */
  read(bytes: Bytes, warnings: Warnings, filename: string): Promise<(writer: Writer) => Promise<ImportCounts>>;
}

export const IMPORTERS: Record<(typeof IMPORT_KINDS)[number], Importer> = {
  taxonomy: {
    feeds: "PARENT_RANKER",
    tables: ["concepts", "edges"],
    async read(bytes, warnings) {
      const records = await readTaxonomySheet(decodeText(bytes), warnings);
      return (writer) => importTaxonomy(writer, records, warnings);
    },
  },
  entities: {
    feeds: "CONCEPT_EXTRACTOR",
    tables: ["entities", "memberships", "concepts", "suggestions"],
    async read(bytes, warnings) {
      const records = await readEntities(decodeText(bytes), warnings);
      return (writer) => importEntities(writer, records);
    },
  },
  documents: {
    feeds: "SET_EXPANDER",
    tables: ["documents"],
    read(bytes, warnings, filename) {
      const records = readDocuments(filename, decodeText(bytes), warnings);
      return Promise.resolve((writer) => importDocuments(writer, records, warnings));
    },
  },
};
