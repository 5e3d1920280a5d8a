import { orRefusal, Refusal } from "../../common/refusal.js";
import type { Warnings } from "../records.js";
import type { SourceFile } from "../source-file.js";
import { parseYaml } from "../yaml.js";
import { ConceptRecords } from "./concept-records.js";
import { formatOf } from "./format-detection.js";
import { parseDocument, readDocument } from "./json-concepts.js";
import { readObo } from "./obo.js";
import type { Format, ReadingOptions } from "./options.js";
import { readOutline } from "./outline.js";
import { readPathList } from "./path-list.js";
import { readRdf } from "./rdf-concepts.js";
import { parseJsonLd, parseRdfXml, parseTurtle } from "./rdf-syntaxes.js";
import { FULL_COVERAGE, ReadingRefusal, type TaxonomyFile } from "./reading.js";
import { readRelationList } from "./relation-list.js";
import { readTaxonomySheet } from "./sheet-rows.js";

type Reader = (file: SourceFile, records: ConceptRecords, options: ReadingOptions) => Promise<void>;

const READERS: Record<Exclude<Format, "sheet" | "relations">, Reader> = {
  paths: readPathList,
  outline: readOutline,
  json: async (file, records, options) => readDocument(await parseDocument(file, records.warnings), records, options),
  yaml: async (file, records, options) => readDocument(await parseYaml(file), records, options),
  turtle: (file, records, options) => readRdf(parseTurtle, file, records, options),
  rdfxml: (file, records, options) => readRdf(parseRdfXml, file, records, options),
  jsonld: (file, records, options) => readRdf(parseJsonLd, file, records, options),
  obo: readObo,
};

export async function readTaxonomy(
  file: SourceFile,
  options: ReadingOptions,
  warnings: Warnings,
): Promise<TaxonomyFile> {
  const records = new ConceptRecords(warnings);
  const taxonomy = {
    ...(await readFormat(file, records, options)),
    fields: [...records.fields.values()],
    lostRow: warnings.lostRow,
  };
  if (file.encoding) taxonomy.reading.encoding = file.encoding;
  return taxonomy;
}

async function readFormat(file: SourceFile, records: ConceptRecords, options: ReadingOptions): Promise<TaxonomyFile> {
  const format = options.format ?? formatOf(file, options);
  if (format === "sheet") return readTaxonomySheet(file, records, options);
  if (format === "relations") return readRelationList(file, records, options);
  const outcome = await orRefusal(() => READERS[format](file, records, options));
  if (outcome instanceof Refusal) throw new ReadingRefusal(outcome, { format });
  const { all } = records;
  if (all.length === 0) throw new Refusal("INVALID", "The file has no concepts.");
  // A flat list of objects may only be there to reword concepts.
  const isSilentOnParents = ["json", "yaml"].includes(format) && all.every(({ parents }) => parents.length === 0);
  return { records: all, reading: { format }, coverage: isSilentOnParents ? { parents: "none" } : FULL_COVERAGE };
}
