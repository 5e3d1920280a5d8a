import { Refusal } from "../../common/refusal.js";
import type { Warnings } from "../records.js";
import { hasHeader } from "../sheet.js";
import type { SourceFile } from "../source-file.js";
import { ConceptRecords } from "./concept-records.js";
import { readObo } from "./obo.js";
import type { Format, ReadingOptions } from "./options.js";
import { readPathList } from "./path-list.js";
import { readRdf } from "./rdf-concepts.js";
import { parseJsonLd, parseRdfXml, parseTurtle, unreadOwlSyntax } from "./rdf-syntaxes.js";
import { FULL_COVERAGE, type TaxonomyFile } from "./reading.js";
import { taxonomyLayout } from "./sheet-columns.js";
import { readTaxonomySheet } from "./sheet-rows.js";

type Reader = (file: SourceFile, records: ConceptRecords, options: ReadingOptions) => Promise<void>;

const READERS: Record<Exclude<Format, "sheet">, Reader> = {
  paths: readPathList,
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
  const format = options.format ?? formatOf(file, options);
  if (format === "sheet") return readTaxonomySheet(file, records, options);
  await READERS[format](file, records, options);
  const { all } = records;
  if (all.length === 0) throw new Refusal("INVALID", "The file has no concepts.");
  return { records: all, reading: { format }, coverage: FULL_COVERAGE };
}

/** By content before name, since ".owl" and ".txt" each cover several formats. */
function formatOf(file: SourceFile, options: ReadingOptions): Format {
  const { extension } = file;
  const head = file.head.trimStart();
  const content = head.replaceAll(/^\s*#.*\s*/gm, "");
  if (file.isZip) return "sheet";
  if (/^(Prefix|Ontology)\s*\(/.test(content) && /^\s*Ontology\s*\(\s*(<|$|[A-Z]\w+\()/m.test(content))
    throw unreadOwlSyntax("OWL functional syntax");
  if (/^(Prefix:\s+\S*:\s*<|Ontology:\s*<)/.test(content) || extension === "omn")
    throw unreadOwlSyntax("OWL Manchester syntax");
  if (
    /^(@?(prefix|base)\s+\S*\s*<|(<[^\s>]+>|_:\S+)\s+(<[a-z]+:|a\s))/i.test(content) ||
    ["ttl", "nt", "n3"].includes(extension)
  )
    return "turtle";
  if (/^<[?!\w]/.test(head) && !["csv", "tsv"].includes(extension)) return "rdfxml";
  if (/^(format-version:|\[Term\])/m.test(head) || extension === "obo") return "obo";
  if (/^(\{\s*"|\[\s*\{)/.test(head) || ["json", "jsonld"].includes(extension)) return "jsonld";

  const layout = taxonomyLayout(options);
  const hasPaths = /[>›»]/.test(content);
  // In a path list, a root called "Name" is no header.
  const strictly = {
    ...layout,
    findColumns: (cells: string[]) =>
      cells.length > 1 || /path/i.test(cells[0]) ? layout.findColumns(cells) : new Map<string, number>(),
  };
  if (hasHeader(file, hasPaths ? strictly : layout)) return "sheet";
  if (["csv", "tsv", "xlsx"].includes(extension)) return hasPaths && !/^"|,"/m.test(content) ? "paths" : "sheet";
  if (hasPaths || (extension === "txt" && !content.includes("\t"))) return "paths";
  throw new Refusal(
    "INVALID",
    "The file's format is not known. It can be a sheet with a header (CSV, TSV or XLSX), a list of paths (A > B > C), " +
      "SKOS or OWL (Turtle, N-Triples, RDF/XML or JSON-LD), or OBO.",
  );
}
