import { withoutEntities } from "../../common/html.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { cleanLabel } from "../../common/text.js";
import type { Warnings } from "../records.js";
import { openTable } from "../sheet.js";
import type { SourceFile } from "../source-file.js";
import { parseYaml } from "../yaml.js";
import { ConceptRecords } from "./concept-records.js";
import { formatOf } from "./format-detection.js";
import { parseDocument } from "./json-concepts.js";
import { readObjects } from "./json-rows.js";
import { readObo } from "./obo.js";
import type { Format, ReadingOptions } from "./options.js";
import { readOutline } from "./outline.js";
import { readPathList } from "./path-list.js";
import { readRdf } from "./rdf-concepts.js";
import { RDF_SYNTAXES } from "./rdf-syntaxes.js";
import { FULL_COVERAGE, ReadingRefusal, type TaxonomyFile } from "./reading.js";
import { readRelationList } from "./relation-list.js";
import { taxonomyLayout } from "./sheet-columns.js";
import { readTable } from "./sheet-rows.js";

export async function readTaxonomy(
  file: SourceFile,
  options: ReadingOptions,
  warnings: Warnings,
): Promise<TaxonomyFile> {
  const format = options.format ?? formatOf(file, options);
  const records = new ConceptRecords(warnings);
  try {
    const taxonomy = await readFormat(format, file, records, options);
    if (taxonomy.records.length === 0) throw new Refusal("INVALID", "The file has no concepts.");
    if (file.encoding) taxonomy.reading.encoding = file.encoding;
    if (["sheet", "json"].includes(format)) decodeLabels(taxonomy, warnings);
    return { fields: [...records.fields.values()], ...taxonomy, lostRow: warnings.lostRow };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const found = error instanceof ReadingRefusal ? error.reading : { format };
    throw new ReadingRefusal(error, { ...found, encoding: file.encoding });
  }
}

async function readFormat(
  format: Format,
  file: SourceFile,
  records: ConceptRecords,
  options: ReadingOptions,
): Promise<TaxonomyFile> {
  const { warnings } = records;
  if (format === "sheet") return readTable(await openTable(file, taxonomyLayout(options), warnings), records, options);
  if (format === "relations") return readRelationList(file, records, options);
  if (format === "json" || format === "yaml") {
    const document = await (format === "json" ? parseDocument(file, warnings) : parseYaml(file));
    return { ...(await readObjects(document, options, warnings)), reading: { format } };
  }
  if (format === "paths") await readPathList(file, records, options);
  else if (format === "outline") await readOutline(file, records, options);
  else if (format === "obo") await readObo(file, records, options);
  else await readRdf(RDF_SYNTAXES[format], file, records, options);
  return { records: records.all, reading: { format }, coverage: FULL_COVERAGE };
}

/** WordPress and other shops store "&" as "&amp;". Under "label", as in our own export, a text is just as it is meant. */
function decodeLabels({ records, reading }: TaxonomyFile, warnings: Warnings): void {
  if (reading.columns?.some(({ header }) => /^label(@|$)/.test(header))) return;
  const having = records.flatMap(({ texts }) =>
    texts.filter(({ kind, value }) => kind.endsWith("_LABEL") && value.includes("&")),
  );
  const decoded = having.map(({ value }) => withoutEntities(value));
  if (having.length === 0 || having.some(({ value }, index) => value === decoded[index] || !decoded[index].trim()))
    return;
  warnings.note(
    undefined,
    `The labels are escaped as in HTML, so ${quoted(having[0].value)} is read as ${quoted(decoded[0])}.`,
  );
  having.forEach((text, index) => (text.value = cleanLabel(decoded[index])));
}
