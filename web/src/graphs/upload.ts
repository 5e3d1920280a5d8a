import { request } from "../api/client";
import { type MergeDecisions, NO_DECISIONS, type Side } from "./decisions";

export const IMPORT_KINDS = {
  taxonomy: { title: "Taxonomy", hint: "CSV, XLSX, paths, an outline, JSON, YAML, SKOS, OWL or OBO" },
  entities: {
    title: "Entities",
    hint: "A shop's export as a sheet, JSON or XML, with names, and perhaps keys, descriptions and categories",
  },
  documents: { title: "Documents", hint: "A text, Markdown or HTML file, a sheet or JSON Lines" },
  terms: { title: "Terms to place", hint: "A sheet, or a term on each line" },
  mappings: { title: "Mappings", hint: "A mapping set in SSSOM/TSV" },
  archive: { title: "Archive", hint: "A whole graph, into an empty one" },
};

/** The options that name a column of a file of entities, with their titles. */
export const ENTITY_COLUMNS = {
  idColumn: "Key column",
  labelColumn: "Name column",
  definitionColumn: "Description column",
  conceptColumn: "Concept column",
};
/** The same for the fields of a taxonomy in JSON. */
export const JSON_FIELDS = { labelColumn: "Label field", idColumn: "Id field", parentColumn: "Parent field" };
export type NamedColumn = keyof typeof ENTITY_COLUMNS | keyof typeof JSON_FIELDS;

/** The import's options that say how to read a file. One that is blank is left to the server. */
export type Corrections = Partial<
  Record<
    | "format"
    | "encoding"
    | "sheet"
    | "headerRow"
    | "hierarchy"
    | "identity"
    | "pathSeparator"
    | "definedParents"
    | "columns"
    | NamedColumn,
    string
  >
>;

export interface Upload {
  file?: File;
  kind: keyof typeof IMPORT_KINDS;
  /** Of a taxonomy, entities or mappings: whether to remove what the file no longer has. */
  prune: boolean;
  /** Of a taxonomy: whether the file's parents replace the stored ones, or are added to them. */
  replacesParents: boolean;
  /** Of entities: whether to `replace` their concepts, or `add` to them. */
  links: string;
  /** Of entities: `all`, or the headers of the columns to keep as attributes. */
  attributes: string;
  /** Of entities: the name of their source. */
  feed: string;
  /** Of entities: the supplier's graph that they are filed through. Of mappings: the graph that they lead to. */
  otherGraph: string;
  /** Of terms: whether they may go under each other. */
  nest: boolean;
  corrections: Corrections;
  /** Of a taxonomy: where it comes from. Empty for an import that is no merge. */
  source: string;
  /** The source that the file seemed to be from, and that the user says it is not. */
  declinedSource?: string;
  decisions: MergeDecisions;
}

export const NO_UPLOAD: Upload = {
  kind: "taxonomy",
  prune: false,
  replacesParents: true,
  links: "replace",
  attributes: "",
  feed: "",
  otherGraph: "",
  nest: false,
  corrections: {},
  source: "",
  decisions: NO_DECISIONS,
};

function taxonomyOptions({ prune, replacesParents, source, decisions }: Upload): Record<string, string> {
  if (!source) return { prune: `${prune}`, parents: replacesParents ? "replace" : "add" };
  const { each, unlisted } = decisions;
  const wonBy = (side: Side): string =>
    Object.keys(each)
      .filter((id) => each[id] === side)
      .join(" ");
  return { source, ours: wonBy("ours"), theirs: wonBy("theirs"), ...(unlisted && { conflicts: unlisted.side }) };
}

/** Returns the id of the import's job. */
export async function sendUpload(
  graph: string,
  upload: Upload,
  { dryRun, expectedRevision, signal }: { dryRun: boolean; expectedRevision?: number; signal?: AbortSignal },
): Promise<string> {
  const { file, kind, links, attributes, feed, otherGraph, prune, nest, corrections } = upload;
  const options = new URLSearchParams({
    kind,
    filename: file?.name ?? "",
    wording: "console",
    dryRun: `${dryRun}`,
    ...(expectedRevision !== undefined && { expectedRevision: `${expectedRevision}` }),
    ...(kind === "taxonomy" && taxonomyOptions(upload)),
    ...(kind === "entities" && { links, attributes, prune: `${prune}`, ...(feed && { source: feed }) }),
    ...(kind === "entities" && otherGraph && { through: otherGraph }),
    ...(kind === "mappings" && { prune: `${prune}`, ...(otherGraph && { target: otherGraph }) }),
    ...(kind === "terms" && { nest: `${nest}` }),
    ...Object.fromEntries(Object.entries(corrections).filter(([, value]) => value)),
  });
  const response = await postFile(`/graphs/${graph}/imports?${options.toString()}`, file, signal);
  return ((await response.json()) as { jobId: string }).jobId;
}

export async function postFile(url: string, file: File | undefined, signal?: AbortSignal): Promise<Response> {
  try {
    const headers = { "content-type": "application/octet-stream" };
    return await request(url, { method: "POST", headers, body: file, signal });
  } catch (error) {
    if (file && (await hasChanged(file)))
      throw new Error("The file has changed or moved since it was chosen. Choose it again.", { cause: error });
    throw error;
  }
}

/** A browser refuses to read such a file, and says no more than that the request failed. */
async function hasChanged(file: File): Promise<boolean> {
  try {
    await file.slice(0, 1).arrayBuffer();
    return false;
  } catch {
    return true;
  }
}
