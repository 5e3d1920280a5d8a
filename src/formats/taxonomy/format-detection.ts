// Tells a taxonomy file's format by its content before its name, since ".owl" and ".txt" each cover several formats.
import { Refusal } from "../../common/refusal.js";
import { isTable } from "../delimited.js";
import { hasHeader, type SheetLayout } from "../sheet.js";
import type { SourceFile } from "../source-file.js";
import type { Format, ReadingOptions } from "./options.js";
import { isOutline } from "./outline.js";
import { EXPORT_HEADING } from "./path-list.js";
import { PATH_SIGN } from "./path-tree.js";
import { unreadOwlSyntax } from "./rdf-syntaxes.js";
import { isRelationList } from "./relation-list.js";
import { taxonomyLayout } from "./sheet-columns.js";
import { isThesaurus } from "./thesaurus.js";

const SHEET_EXTENSIONS = ["csv", "tsv", "xlsx"];
const TURTLE_EXTENSIONS = ["ttl", "nt", "n3"];
const OUTLINE_EXTENSIONS = ["", "txt", "text", "md", "markdown", "outline", "csv", "tsv"];

const COMMENT_LINES = /^\s*#.*\s*/gm;

// The marks of each syntax.
const OWL_FUNCTIONAL_START = /^(Prefix|Ontology)\s*\(/;
const OWL_FUNCTIONAL_ONTOLOGY = /^\s*Ontology\s*\(\s*(<|$|[A-Z]\w+\()/m;
const OWL_MANCHESTER_START = /^(Prefix:\s+\S*:\s*<|Ontology:\s*<)/;
const IRI_THEN_TAB = /^<[a-z]+:[^\s>]+>\t/;
const END_OF_TRIPLE = /[\s>"][.;]\s*$/m;
/** A `prefix` or `base` directive, or a subject and its predicate. */
const TURTLE_START = /^(@?(prefix|base)\s+\S*\s*<|(<[^\s>]+>|_:\S+)\s+(<[a-z]+:|a\s))/i;
const XML_START = /^<[?!\w]/;
const OBO_LINE = /^(format-version:|\[Term\])/m;
const YAML_START = /^(%YAML|(---\s+)?(\w+:\s+)?- (id|name|label|title): .*\s+(- )?\w+:\s)/;
const JSON_START = /^(\{\s*"|\[\s*[{"])/;
const JSON_LD_KEYWORD = /"(@(context|graph|id)|skos:\w+)"\s*:|"@type"\s*:[^:]*(:\w*)?(Concept|Class)/;
const SKOS_TYPE = /"type"\s*:\s*(\[\s*)?"(skos:)?Concept(Scheme)?"/;
const SKOS_HIERARCHY_TERM = /"(broader|narrower|topConceptOf|hasTopConcept)"/;
const TEXT_ID = /"id"\s*:\s*"/;

/** RSS 1.0 has this root too, and is a feed. */
const RDF_ROOT = /^(?!.*purl\.org\/rss\/).*?<(\w+:)?RDF\s/s;
/** A shop's JSON may name schema.org as its context, and is a feed all the same. */
const OWN_JSON_LD_TERMS = /"@context"\s*:\s*\{|^\s*\[\s*\{\s*"@id"/;

// The marks of each layout.
/** A first line of one cell, and a second that starts with a space, a bullet or the like. */
const ROOT_THEN_INDENT = /^[^,;|\t\r\n]*[\r\n]+[^\p{L}\p{N}"\r\n]/u;
/** Codes of one length, whose lines are indented. The indentation says more than they do. */
const CODED_OUTLINE = /^\d{3,} .*[\r\n]+(\t| {2})\s*\d{3,} /;
const PATH_OR_ID = /[>›»]|^\d|^\S+\s[-–:|=]\s/;
const QUOTED_CELL = /^"|,"/m;
const TAB_BETWEEN_CELLS = /\S\t+\S/;

export function formatOf(file: SourceFile, options: ReadingOptions): Format {
  if (file.isZip) return "sheet";
  if (file.head.startsWith(EXPORT_HEADING)) return "paths";
  const content = file.head.trimStart().replaceAll(COMMENT_LINES, "");
  return formatBySyntax(file, content) ?? formatByLayout(file, content, options);
}

/** Of a file of entities, if it is RDF. */
export function rdfSyntaxOf(file: SourceFile): "turtle" | "rdfxml" | "jsonld" | undefined {
  if (file.isZip) return undefined;
  const head = file.head.trimStart();
  if (TURTLE_START.test(head.replaceAll(COMMENT_LINES, "")) || TURTLE_EXTENSIONS.includes(file.extension))
    return "turtle";
  if (XML_START.test(head) && RDF_ROOT.test(head)) return "rdfxml";
  return file.extension === "jsonld" || (/^[[{]/.test(head) && OWN_JSON_LD_TERMS.test(head)) ? "jsonld" : undefined;
}

/** `content` is the start of the file, without comments. */
function formatBySyntax(file: SourceFile, content: string): Format | undefined {
  const { extension } = file;
  const head = file.head.trimStart();
  if (OWL_FUNCTIONAL_START.test(content) && OWL_FUNCTIONAL_ONTOLOGY.test(content))
    throw unreadOwlSyntax("OWL functional syntax");
  if (OWL_MANCHESTER_START.test(content) || extension === "omn") throw unreadOwlSyntax("OWL Manchester syntax");
  if (["yaml", "yml"].includes(extension) || YAML_START.test(content)) return "yaml";
  const hasTurtleName = TURTLE_EXTENSIONS.includes(extension);
  // Unlike a triple, a row that starts with an IRI has no full stop or semicolon to end it.
  if (!hasTurtleName && IRI_THEN_TAB.test(content) && !END_OF_TRIPLE.test(content) && isRelationList(file))
    return "relations";
  if (TURTLE_START.test(content) || hasTurtleName) return "turtle";
  if (XML_START.test(head) && !["csv", "tsv", "md"].includes(extension)) return "rdfxml";
  if (OBO_LINE.test(head) || extension === "obo") return "obo";
  if (extension === "jsonld") return "jsonld";
  if (JSON_START.test(head) || ["json", "jsonl", "ndjson"].includes(extension))
    return isLinkedData(head) ? "jsonld" : "json";
  return undefined;
}

/** With no context, SKOS's own terms make a file JSON-LD too. */
function isLinkedData(json: string): boolean {
  if (JSON_LD_KEYWORD.test(json)) return true;
  const isSkos = SKOS_TYPE.test(json) || (json.includes('"prefLabel"') && SKOS_HIERARCHY_TERM.test(json));
  return isSkos && TEXT_ID.test(json) && !json.includes('"children"');
}

function formatByLayout(file: SourceFile, content: string, options: ReadingOptions): Format {
  const { extension } = file;
  const layout = taxonomyLayout(options);
  const layoutWhere = (isHeader: (cells: string[]) => boolean): SheetLayout => ({
    ...layout,
    findColumns: (cells) => (isHeader(cells) ? layout.findColumns(cells) : new Map<string, number>()),
  });
  // One word such as "Name" or "Category" may well be a label, further down or with children of its own.
  const fullHeader = layoutWhere((cells) => layout.findColumns(cells).size > 1);
  if (options.headerRow || hasHeader(file, fullHeader)) return "sheet";
  if (isThesaurus(content.split(/[\r\n]+/))) return "outline";
  const startsWithHeader = hasHeader(file, layout, 1);
  if (!startsWithHeader && !CODED_OUTLINE.test(content) && isRelationList(file)) return "relations";
  if (options.headerRow === 0) return "sheet";
  // In plain text, a first line with an indented one below it is a root, whatever it says.
  const startsWithRoot = !SHEET_EXTENSIONS.includes(extension) && ROOT_THEN_INDENT.test(file.head.trimStart());
  if (OUTLINE_EXTENSIONS.includes(extension) && (!startsWithHeader || startsWithRoot) && isOutline(file))
    return "outline";

  const hasPaths = PATH_SIGN.test(content);
  const [first] = content.split(/[\r\n]/, 1);
  // A first line that starts another is a root, even if it says "Name". One with an id or a path is no header either.
  const isHeading = !PATH_OR_ID.test(first) && !content.includes(`\n${first.trim()}`);
  if (hasPaths ? isHeading && startsWithHeader : hasHeader(file, layout)) return "sheet";
  if (SHEET_EXTENSIONS.includes(extension))
    return hasPaths && !QUOTED_CELL.test(content) && !isHeading ? "paths" : "sheet";
  if (isHeading && (/\bpaths?\s*$/i.test(first) || (!hasPaths && TAB_BETWEEN_CELLS.test(first)))) return "sheet";
  if (!hasPaths && isTable(file)) return "sheet";
  if (hasPaths || (extension === "txt" && !TAB_BETWEEN_CELLS.test(content))) return "paths";
  throw new Refusal(
    "INVALID",
    "The file's format is not known. It can be a sheet with a header (CSV, TSV or XLSX), a list of paths (A > B > C), " +
      "an indented outline, JSON, YAML, SKOS or OWL (Turtle, N-Triples, RDF/XML or JSON-LD), or OBO.",
  );
}
