import { bestText } from "../common/concept-texts.js";
import { orRefusal, Refusal } from "../common/refusal.js";
import type { Database, ModelKind } from "../db/database.js";
import type { ConceptRecord, DocumentRecord, EntityRecord, ImportCounts, TermRecord } from "../formats/records.js";
import type { MappingRecord } from "../formats/sssom/read-sssom.js";
import { type ShownReading, ReadingRefusal, type TaxonomyFile } from "../formats/taxonomy/reading.js";
import { requireGraph } from "../graph/graphs.js";
import { adoptKeysByPlace } from "../graph/importing/import-places.js";
import { type ImportPreview, previewOf, taxonomyState } from "../graph/importing/import-preview.js";
import { prepareProperties } from "../graph/importing/import-preparation.js";
import { importTaxonomy } from "../graph/importing/import-taxonomy.js";
import { type MergeReport, mergeSource } from "../graph/upstream/merge-source.js";
import { formerChoices, rememberChoices } from "../graph/upstream/source-choices.js";
import { likelySource, storedSourceName } from "../graph/upstream/sources.js";
import type { Writer } from "../graph/write.js";
import type { Jobs } from "../jobs/jobs.js";
import { LANGUAGE_SAMPLE, languageSample } from "../models/language-detection.js";
import type { ModelRuntime } from "../models/runtime.js";
import { enqueueBulk, placementInput } from "../suggestions/bulk-requests.js";
import { importMappings } from "./crosswalks/import-mappings.js";
import { adoptKeysByBase, takeMappingsToGraphs } from "./crosswalks/linked-data.js";
import { Crossing } from "./crosswalks/through.js";
import type { Sample } from "./file-language.js";
import { graphAnswers } from "./graph-answers.js";
import { importDocuments } from "./import-documents.js";
import { importEntities } from "./import-entities.js";
import type { ImportOptions } from "./import-options.js";
import type { Parsers, Upload } from "./parsing/parsers.js";
import { storableReading } from "./storable-reading.js";

/** Of each document, to tell its language. */
const SAMPLED_CHARACTERS = 300;

export interface ImportServices {
  db: Database;
  parsers: Parsers;
  jobs: Jobs;
  models: ModelRuntime;
}

type Imported = ImportCounts & {
  reading?: ShownReading;
  preview?: ImportPreview;
  merge?: MergeReport;
  likelySource?: string;
  suggestionJobId?: number;
  /** The texts that show the file's language. */
  sample: () => Sample | Promise<Sample>;
};

export interface Importer {
  /** The model that learns from this kind of file. */
  feeds?: ModelKind;
  /** Those whose statistics are refreshed after a large import. */
  tables: string[];
  /** Reads what it can before the graph is locked, and returns the step that writes. */
  read(upload: Upload, services: ImportServices, graphId: number): Promise<(writer: Writer) => Promise<Imported>>;
}

export const IMPORTERS: Record<Exclude<ImportOptions["kind"], "archive">, Importer> = {
  taxonomy: {
    feeds: "PARENT_RANKER",
    tables: ["concepts", "edges"],
    async read(upload, { db, parsers }, graphId) {
      const { source: given, ours = [], theirs = [] } = upload.options;
      const { warnings } = upload;
      const choices = given ? await formerChoices(db, graphId, await storedSourceName(db, graphId, given)) : {};
      const options = { ...choices, ...upload.options };
      const { records, taxonomy: description } = await parsers.readAll<ConceptRecord>({ ...upload, options });
      const taxonomy = { ...description, records } as TaxonomyFile;
      const { reading, lostRow } = taxonomy;
      if (lostRow && options.prune)
        throw new ReadingRefusal(
          new Refusal("INVALID", `${lostRow} Pruning would remove that row's concept.`),
          reading,
        );
      return async (writer) => {
        await adoptKeysByBase(writer, taxonomy);
        // Another import may have started the source while the file was being read.
        const source = given && (await storedSourceName(writer.tx, graphId, given));
        const likely = await likelySource(writer.tx, graphId, taxonomy, source);
        const before = options.dryRun ? await taxonomyState(writer) : undefined;
        const storeMappings = options.readsOtherGraphs ? await takeMappingsToGraphs(writer, taxonomy) : undefined;
        const counts = await orRefusal(async () => {
          // A source knows its concepts by the keys that it gave them, wherever they are now.
          if (!source) await adoptKeysByPlace(writer, taxonomy);
          await prepareProperties(writer, taxonomy, warnings, { isSource: source !== undefined });
          if (!source) return importTaxonomy(writer, taxonomy, warnings, options);
          await rememberChoices(writer, source, options, taxonomy);
          return mergeSource(writer, taxonomy, warnings, { ...options, source, ours, theirs });
        });
        if (counts instanceof Refusal) throw new ReadingRefusal(counts, reading);
        await storeMappings?.();
        const preview = before && (await previewOf(before, await taxonomyState(writer), taxonomy.records));
        const sample = (): Sample =>
          languageSample(records).flatMap(
            ({ texts }) => bestText(texts, "PREFERRED_LABEL", [writer.graph.language]) ?? [],
          );
        return { ...counts, reading: storableReading(reading), preview, likelySource: likely, sample };
      };
    },
  },
  entities: {
    feeds: "CONCEPT_EXTRACTOR",
    tables: ["entities", "memberships", "entity_relations", "concepts", "suggestions"],
    async read(upload, { db, parsers, ...services }, graphId) {
      // One supplier's feed must not prune another's products.
      const { through, source = through, attributes } = upload.options;
      const { language: graphLanguage, baseIri } = await db.graph.findUniqueOrThrow({ where: { id: graphId } });
      const options = { ...upload.options, source, keepsOtherCells: Boolean(attributes), graphLanguage, baseIri };
      const namedGraphId = through ? (await requireGraph(db, through)).id : graphId;
      const { records, skippedKeys, reading } = await parsers.readAll<EntityRecord>({
        ...upload,
        options,
        graph: graphAnswers(db, graphId, namedGraphId),
      });
      // Names are often in no language, or in that of their country.
      const sample = (): Sample =>
        languageSample(records).flatMap(({ description, concepts = [] }) =>
          (description ? [description] : concepts).map((value) => ({ value })),
        );
      return async (writer) => {
        const crossing = through ? await Crossing.load(writer, through, records, upload) : undefined;
        return {
          ...(await importEntities(writer, { records, skippedKeys }, { ...upload, options }, crossing)),
          ...(await crossing?.finish(services)),
          reading: reading && storableReading(reading),
          sample,
        };
      };
    },
  },
  mappings: {
    tables: ["concepts"],
    async read(upload, { parsers }) {
      const { options, warnings } = upload;
      if (options.source) throw new Refusal("INVALID", "The file is a mapping set in SSSOM, which takes no source.");
      const file = await parsers.readAll<MappingRecord>(upload);
      return async (writer) => ({ ...(await importMappings(writer, file, options, warnings)), sample: () => [] });
    },
  },
  documents: {
    feeds: "SET_EXPANDER",
    tables: ["documents", "taggings", "search_passages"],
    read: (upload, { parsers }) =>
      Promise.resolve(async (writer) => ({
        ...(await importDocuments(writer, parsers.stream<DocumentRecord>(upload), upload)),
        sample: () => writer.tx.$queryRaw<Sample>`
          SELECT left(text, ${SAMPLED_CHARACTERS}) AS value FROM documents WHERE graph_id = ${writer.graph.id} LIMIT ${LANGUAGE_SAMPLE}`,
      })),
  },
  terms: {
    tables: ["jobs"],
    async read(upload, { parsers, jobs }) {
      const { records: terms } = await parsers.readAll<TermRecord>(upload);
      const { nest, maxRequests } = upload.options;
      const input = placementInput(terms, { nest, maxRequests });
      return async (writer) => ({
        created: terms.length,
        updated: 0,
        unchanged: 0,
        sample: () => languageSample(terms).map(({ label }) => ({ value: label })),
        suggestionJobId: (await enqueueBulk({ jobs }, writer, input)).id,
      });
    },
  },
};
