import type { ModelKind } from "../db/database.js";
import { readDocuments } from "../formats/documents.js";
import { readEntities } from "../formats/entities.js";
import type { ImportCounts, Warnings } from "../formats/records.js";
import type { SourceFile } from "../formats/source-file.js";
import { readTaxonomy } from "../formats/taxonomy/read-taxonomy.js";
import { readTerms } from "../formats/terms.js";
import { importDocuments } from "../graph/documents.js";
import { importTaxonomy } from "../graph/import-taxonomy.js";
import type { Writer } from "../graph/write.js";
import type { Jobs } from "../jobs/jobs.js";
import { enqueueBulk, placementInput } from "../suggestions/bulk-requests.js";
import { importEntities } from "./import-entities.js";
import type { ImportOptions } from "./import-options.js";

export interface Reading {
  file: SourceFile;
  options: ImportOptions;
  warnings: Warnings;
  jobs: Jobs;
}

interface Importer {
  /** The model that learns from this kind of file. */
  feeds?: ModelKind;
  tables: string[];
  /** Reads what it can before the graph is locked, and returns the step that writes. */
  read(reading: Reading): Promise<(writer: Writer) => Promise<ImportCounts & { suggestionJobId?: number }>>;
}

export const IMPORTERS: Record<Exclude<ImportOptions["kind"], "archive">, Importer> = {
  taxonomy: {
    feeds: "PARENT_RANKER",
    tables: ["concepts", "edges"],
    async read({ file, options, warnings }) {
      const { records } = await readTaxonomy(file, options, warnings);
      return (writer) => importTaxonomy(writer, records, warnings, options.prune);
    },
  },
  entities: {
    feeds: "CONCEPT_EXTRACTOR",
    tables: ["entities", "memberships", "concepts", "suggestions"],
    async read({ file, warnings }) {
      const records = await readEntities(file, warnings);
      return (writer) => importEntities(writer, records);
    },
  },
  documents: {
    feeds: "SET_EXPANDER",
    tables: ["documents"],
    read: ({ file, warnings }) =>
      Promise.resolve((writer) => importDocuments(writer, readDocuments(file, warnings), warnings)),
  },
  terms: {
    tables: ["jobs"],
    async read({ file, warnings, jobs }) {
      const terms = await readTerms(file, warnings);
      const input = placementInput(terms);
      return async (writer) => ({
        created: terms.length,
        updated: 0,
        unchanged: 0,
        suggestionJobId: (await enqueueBulk({ jobs }, writer, input)).id,
      });
    },
  },
};
