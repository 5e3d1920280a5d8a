// Tells a taxonomy file's format by its content before its name, since ".owl" and ".txt" each cover several formats.
import { Refusal } from "../../common/refusal.js";
import { hasHeader, type SheetLayout } from "../sheet.js";
import type { SourceFile } from "../source-file.js";
import type { Format, ReadingOptions } from "./options.js";
import { isOutline } from "./outline.js";
import { EXPORT_HEADING } from "./path-list.js";
import { unreadOwlSyntax } from "./rdf-syntaxes.js";
import { isRelationList } from "./relation-list.js";
import { taxonomyLayout } from "./sheet-columns.js";

const SHEET_EXTENSIONS = ["csv", "tsv", "xlsx"];
const OUTLINE_EXTENSIONS = ["", "txt", "text", "md", "markdown", "outline", "csv", "tsv"];

export function formatOf(file: SourceFile, options: ReadingOptions): Format {
  if (file.isZip) return "sheet";
  if (file.head.startsWith(EXPORT_HEADING)) return "paths";
  const content = file.head.trimStart().replaceAll(/^\s*#.*\s*/gm, "");
  return formatBySyntax(file, content) ?? formatByLayout(file, content, options);
}

/** `content` is the start of the file, without comments. */
function formatBySyntax(file: SourceFile, content: string): Format | undefined {
  const { extension } = file;
  const head = file.head.trimStart();
  if (/^(Prefix|Ontology)\s*\(/.test(content) && /^\s*Ontology\s*\(\s*(<|$|[A-Z]\w+\()/m.test(content))
    throw unreadOwlSyntax("OWL functional syntax");
  if (/^(Prefix:\s+\S*:\s*<|Ontology:\s*<)/.test(content) || extension === "omn")
    throw unreadOwlSyntax("OWL Manchester syntax");
  // Unlike a triple, a row that starts with an IRI has no full stop or semicolon to end it.
  const hasTurtleName = ["ttl", "nt", "n3"].includes(extension);
  if (!hasTurtleName && /^<[a-z]+:[^\s>]+>\t/.test(content) && !/[\s>"][.;]\s*$/m.test(content) && isRelationList(file))
    return "relations";
  if (/^(@?(prefix|base)\s+\S*\s*<|(<[^\s>]+>|_:\S+)\s+(<[a-z]+:|a\s))/i.test(content) || hasTurtleName)
    return "turtle";
  if (/^<[?!\w]/.test(head) && !["csv", "tsv", "md"].includes(extension)) return "rdfxml";
  if (/^(format-version:|\[Term\])/m.test(head) || extension === "obo") return "obo";
  if (extension === "jsonld") return "jsonld";
  if (/^(\{\s*"|\[\s*[{"])/.test(head) || ["json", "jsonl", "ndjson"].includes(extension))
    return isLinkedData(head) ? "jsonld" : "json";
  return undefined;
}

/** With no context, SKOS's own terms make a file JSON-LD too. */
function isLinkedData(json: string): boolean {
  if (/"(@(context|graph|id)|skos:\w+)"\s*:|"@type"\s*:[^:]*(:\w*)?(Concept|Class)/.test(json)) return true;
  const isSkos =
    /"type"\s*:\s*(\[\s*)?"(skos:)?Concept(Scheme)?"/.test(json) ||
    (json.includes('"prefLabel"') && /"(broader|narrower|topConceptOf|hasTopConcept)"/.test(json));
  return isSkos && /"id"\s*:\s*"/.test(json) && !json.includes('"children"');
}

function formatByLayout(file: SourceFile, content: string, options: ReadingOptions): Format {
  const { extension } = file;
  const layout = taxonomyLayout(options);
  const only = (isHeader: (cells: string[]) => boolean): SheetLayout => ({
    ...layout,
    findColumns: (cells) => (isHeader(cells) ? layout.findColumns(cells) : new Map<string, number>()),
  });
  // One word such as "Name" or "Category" may well be a label, further down or with children of its own.
  const fullHeader = only((cells) => layout.findColumns(cells).size > 1);
  if (options.headerRow || hasHeader(file, fullHeader)) return "sheet";
  const startsWithHeader = hasHeader(file, layout, 1);
  if (!startsWithHeader && isRelationList(file)) return "relations";
  if (options.headerRow === 0) return "sheet";
  // In plain text, a first line with an indented one below it is a root, whatever it says.
  const startsWithRoot =
    !SHEET_EXTENSIONS.includes(extension) && /^[^,;|\t\r\n]*[\r\n]+[^\p{L}\p{N}"\r\n]/u.test(file.head.trimStart());
  if (OUTLINE_EXTENSIONS.includes(extension) && (!startsWithHeader || startsWithRoot) && isOutline(file))
    return "outline";

  const hasPaths = /[>›»]/.test(content);
  // In a path list, a root called "Name" is no header.
  if (hasHeader(file, hasPaths ? only((cells) => cells.length > 1 || /path/i.test(cells[0])) : layout)) return "sheet";
  if (SHEET_EXTENSIONS.includes(extension)) return hasPaths && !/^"|,"/m.test(content) ? "paths" : "sheet";
  if (hasPaths || (extension === "txt" && !/\S\t+\S/.test(content))) return "paths";
  throw new Refusal(
    "INVALID",
    "The file's format is not known. It can be a sheet with a header (CSV, TSV or XLSX), a list of paths (A > B > C), " +
      "an indented outline, JSON, SKOS or OWL (Turtle, N-Triples, RDF/XML or JSON-LD), or OBO.",
  );
}
