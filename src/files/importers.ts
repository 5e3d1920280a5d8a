import { orRefusal, Refusal } from "../common/refusal.js";
import type { ModelKind } from "../db/database.js";
import type { ConceptRecord, DocumentRecord, EntityRecord, ImportCounts, TermRecord } from "../formats/records.js";
import { type Reading, ReadingRefusal, type TaxonomyFile } from "../formats/taxonomy/reading.js";
import { importDocuments } from "../graph/entities/documents.js";
import { type ImportPreview, previewOf, taxonomyState } from "../graph/importing/import-preview.js";
import { prepareProperties } from "../graph/importing/import-preparation.js";
import { importTaxonomy } from "../graph/importing/import-taxonomy.js";
import { type MergeReport, mergeSource } from "../graph/upstream/merge-source.js";
import type { Writer } from "../graph/write.js";
import type { Jobs } from "../jobs/jobs.js";
import { enqueueBulk, placementInput } from "../suggestions/bulk-requests.js";
import { importEntities } from "./import-entities.js";
import type { ImportOptions } from "./import-options.js";
import type { Parsers, Upload } from "./parsing/parsers.js";
import { storableReading } from "./storable-reading.js";

export interface ImportServices {
  parsers: Parsers;
  jobs: Jobs;
}

type Imported = ImportCounts & {
  reading?: Reading;
  preview?: ImportPreview;
  merge?: MergeReport;
  suggestionJobId?: number;
};

export interface Importer {
  /** The model that learns from this kind of file. */
  feeds?: ModelKind;
  /** Those whose statistics are refreshed after a large import. */
  tables: string[];
  /** Reads what it can before the graph is locked, and returns the step that writes. */
  read(upload: Upload, services: ImportServices): Promise<(writer: Writer) => Promise<Imported>>;
}

export const IMPORTERS: Record<Exclude<ImportOptions["kind"], "archive">, Importer> = {
  taxonomy: {
    feeds: "PARENT_RANKER",
    tables: ["concepts", "edges"],
    async read(upload, { parsers }) {
      const { options, warnings } = upload;
      const { records, taxonomy: description } = await parsers.readAll<ConceptRecord>(upload);
      const taxonomy = { ...description, records } as TaxonomyFile;
      const { reading } = taxonomy;
      return async (writer) => {
        const before = options.dryRun ? await taxonomyState(writer) : undefined;
        const counts = await orRefusal(async () => {
          const { source, ours = [], theirs = [] } = options;
          await prepareProperties(writer, taxonomy, warnings, { isSource: source !== undefined });
          return source
            ? mergeSource(writer, taxonomy, warnings, { ...options, source, ours, theirs })
            : importTaxonomy(writer, taxonomy, warnings, options);
        });
        if (counts instanceof Refusal) throw new ReadingRefusal(counts, reading);
        const preview = before && (await previewOf(before, await taxonomyState(writer), records));
        return { ...counts, reading: storableReading(reading), preview };
      };
    },
  },
  entities: {
    feeds: "CONCEPT_EXTRACTOR",
    tables: ["entities", "memberships", "concepts", "suggestions"],
    async read(upload, { parsers }) {
      const { records } = await parsers.readAll<EntityRecord>(upload);
      return (writer) => importEntities(writer, records, upload);
    },
  },
  documents: {
    feeds: "SET_EXPANDER",
    tables: ["documents"],
    read: (upload, { parsers }) =>
      Promise.resolve((writer) => importDocuments(writer, parsers.stream<DocumentRecord>(upload), upload.warnings)),
  },
  terms: {
    tables: ["jobs"],
    async read(upload, { parsers, jobs }) {
      const { records: terms } = await parsers.readAll<TermRecord>(upload);
      const input = placementInput(terms, { nest: upload.options.nest });
      return async (writer) => ({
        created: terms.length,
        updated: 0,
        unchanged: 0,
        suggestionJobId: (await enqueueBulk({ jobs }, writer, input)).id,
      });
    },
  },
};
