import { orRefusal, Refusal } from "../common/refusal.js";
import type { ModelKind } from "../db/database.js";
import { readDocuments } from "../formats/documents.js";
import { readEntities } from "../formats/entities.js";
import type { ImportCounts, Warnings } from "../formats/records.js";
import type { SourceFile } from "../formats/source-file.js";
import { readTaxonomy } from "../formats/taxonomy/read-taxonomy.js";
import { type Reading, ReadingRefusal } from "../formats/taxonomy/reading.js";
import { readTerms } from "../formats/terms.js";
import { importDocuments } from "../graph/documents.js";
import { type ImportPreview, previewOf, taxonomyState } from "../graph/import-preview.js";
import { importTaxonomy } from "../graph/import-taxonomy.js";
import type { Writer } from "../graph/write.js";
import type { Jobs } from "../jobs/jobs.js";
import { enqueueBulk, placementInput } from "../suggestions/bulk-requests.js";
import { importEntities } from "./import-entities.js";
import type { ImportOptions } from "./import-options.js";
import { storableReading } from "./storable-reading.js";

export interface ImportRequest {
  file: SourceFile;
  options: ImportOptions;
  warnings: Warnings;
  jobs: Jobs;
}

type Imported = ImportCounts & { reading?: Reading; preview?: ImportPreview; suggestionJobId?: number };

interface Importer {
  /** The model that learns from this kind of file. */
  feeds?: ModelKind;
  tables: string[];
  /** Reads what it can before the graph is locked, and returns the step that writes. */
  read(request: ImportRequest): Promise<(writer: Writer) => Promise<Imported>>;
}

export const IMPORTERS: Record<Exclude<ImportOptions["kind"], "archive">, Importer> = {
  taxonomy: {
    feeds: "PARENT_RANKER",
    tables: ["concepts", "edges"],
    async read({ file, options, warnings }) {
      const taxonomy = await readTaxonomy(file, options, warnings);
      const { reading, records } = taxonomy;
      return async (writer) => {
        const before = options.dryRun ? await taxonomyState(writer) : undefined;
        const counts = await orRefusal(() => importTaxonomy(writer, taxonomy, warnings, options));
        if (counts instanceof Refusal) throw new ReadingRefusal(counts, reading);
        const preview = before && (await previewOf(before, await taxonomyState(writer), records));
        return { ...counts, reading: storableReading(reading), preview };
      };
    },
  },
  entities: {
    feeds: "CONCEPT_EXTRACTOR",
    tables: ["entities", "memberships", "concepts", "suggestions"],
    async read({ file, options, warnings }) {
      const records = await readEntities(file, warnings, options);
      return (writer) => importEntities(writer, records);
    },
  },
  documents: {
    feeds: "SET_EXPANDER",
    tables: ["documents"],
    read: ({ file, options, warnings }) =>
      Promise.resolve((writer) => importDocuments(writer, readDocuments(file, warnings, options), warnings)),
  },
  terms: {
    tables: ["jobs"],
    async read({ file, options, warnings, jobs }) {
      const terms = await readTerms(file, warnings, options);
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
