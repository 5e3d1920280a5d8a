// The values of the import's options that say how to read a file, with their names for people.

export const FORMATS: Record<string, string> = {
  sheet: "Sheet",
  paths: "List of paths",
  outline: "Indented outline",
  json: "JSON",
  yaml: "YAML",
  relations: "List of relations",
  turtle: "Turtle or N-Triples",
  rdfxml: "RDF/XML",
  jsonld: "JSON-LD",
  obo: "OBO",
};

export const ENCODINGS: Record<string, string> = {
  "utf-8": "UTF-8",
  "utf-16le": "UTF-16",
  "utf-16be": "UTF-16, big-endian",
  "windows-1252": "Western (Windows-1252)",
  "windows-1250": "Central European (Windows-1250)",
  "windows-1251": "Cyrillic (Windows-1251)",
  "windows-1253": "Greek (Windows-1253)",
  "windows-1254": "Turkish (Windows-1254)",
  "windows-1255": "Hebrew (Windows-1255)",
  "windows-1256": "Arabic (Windows-1256)",
  "windows-1257": "Baltic (Windows-1257)",
  macintosh: "Western (Mac)",
  gb18030: "Simplified Chinese (GB 18030)",
  big5: "Traditional Chinese (Big5)",
  shift_jis: "Japanese (Shift JIS)",
  "euc-kr": "Korean (EUC-KR)",
};

export const HIERARCHIES: Record<string, string> = {
  parents: "A parent column",
  levels: "Level columns",
  path: "A path column",
  depth: "A depth column",
  codes: "The codes",
  indentation: "Indentation",
  none: "Nowhere",
};

export const IDENTITIES: Record<string, string> = { path: "Path", label: "Label" };

export const PATH_SEPARATORS: Record<string, string> = { ">": "The sign >", "/": "A slash" };

export const DEFINED_PARENTS: Record<string, string> = { read: "Read", ignore: "Ignored" };

export const ROLES: Record<string, string> = {
  ignored: "Ignored",
  id: "Id",
  label: "Label",
  parent: "Parent",
  parentLabel: "Parent’s label",
  path: "Path",
  depth: "Depth",
  level: "Label of a level",
  levelId: "Id of a level",
  definition: "Definition",
  synonyms: "List of synonyms",
  altLabel: "Synonym",
  hiddenLabel: "Hidden label",
  notation: "Notation",
  deprecated: "Deprecated",
  replacedBy: "Replaced by",
  attribute: "Attribute",
  relation: "Relation",
  slug: "Slug",
  position: "Position among siblings",
  note: "Note",
  scopeNote: "Scope note",
  example: "Example",
  historyNote: "History note",
  editorialNote: "Editorial note",
  changeNote: "Change note",
  related: "Related",
  exactMatch: "Exact match",
  closeMatch: "Close match",
  broadMatch: "Broad match",
  narrowMatch: "Narrow match",
  relatedMatch: "Related match",
  inScheme: "In scheme",
  topConceptOf: "Top concept of",
};
