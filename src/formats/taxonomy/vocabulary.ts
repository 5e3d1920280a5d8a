// The RDF terms that are read and written, and how keys become IRIs.
import { unescape } from "node:querystring";
import type { TextKind } from "../../common/concept-texts.js";
import { isStorable } from "../../common/text.js";

export const PREFIXES = {
  skos: "http://www.w3.org/2004/02/skos/core#",
  skosxl: "http://www.w3.org/2008/05/skos-xl#",
  rdf: "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
  rdfs: "http://www.w3.org/2000/01/rdf-schema#",
  owl: "http://www.w3.org/2002/07/owl#",
  dct: "http://purl.org/dc/terms/",
  oboInOwl: "http://www.geneontology.org/formats/oboInOwl#",
  obo: "http://purl.obolibrary.org/obo/",
};

export const SKOS_TERMS = {
  PREFERRED_LABEL: "prefLabel",
  ALTERNATIVE_LABEL: "altLabel",
  HIDDEN_LABEL: "hiddenLabel",
  DEFINITION: "definition",
  NOTATION: "notation",
  NOTE: "note",
  SCOPE_NOTE: "scopeNote",
  EXAMPLE: "example",
  HISTORY_NOTE: "historyNote",
  EDITORIAL_NOTE: "editorialNote",
  CHANGE_NOTE: "changeNote",
  RELATED: "related",
  EXACT_MATCH: "exactMatch",
  CLOSE_MATCH: "closeMatch",
  BROAD_MATCH: "broadMatch",
  NARROW_MATCH: "narrowMatch",
  RELATED_MATCH: "relatedMatch",
  IN_SCHEME: "inScheme",
  TOP_CONCEPT_OF: "topConceptOf",
} as const satisfies Record<TextKind, string>;

/** Whether texts of the kind name other things, rather than say something. */
export function isLink(kind: TextKind): boolean {
  return /_MATCH$|^(RELATED|IN_SCHEME|TOP_CONCEPT_OF)$/.test(kind);
}

/** Holds the concepts that are in no scheme of their own, since SKOS tools look for one. */
export const DEFAULT_SCHEME = "urn:taxograft:scheme";
const KEY_PREFIX = "urn:taxograft:key:";
/** Followed by its key, it names a graph here. */
export const GRAPH_PREFIX = "urn:taxograft:graph:";
/** How a key that is an IRI starts. Any other prefix, as in "GO:0008150", is more likely part of a code. */
export const IRI_START = String.raw`[a-z][a-z\d+.-]*://|urn:(?!taxograft:)|(?:ark|did|doi|hdl|info|mailto|tag):`;
/** With no character that Turtle forbids in an IRI. */
const IRI_REST = String.raw`[^\s\p{Cc}<>"{}|^\x60\\]+`;
const KEY_AS_IRI = new RegExp(`^(?:${IRI_START})${IRI_REST}$`, "iu");
/** JSON-LD would expand one of our own prefixes. */
const ANY_IRI = new RegExp(
  String.raw`^(?!urn:taxograft:(?!graph:)|(?:${Object.keys(PREFIXES).join("|")}):)[a-z][a-z\d+.-]*:${IRI_REST}$`,
  "iu",
);

/** A key that is no IRI is wrapped in one, and unwrapped on import. */
export function iriOf(key: string, base = KEY_PREFIX): string {
  return KEY_AS_IRI.test(key) ? key : base + encodeURIComponent(key);
}

/** The key that an IRI wraps, if it is under the base. */
export function keyUnder(base: string, iri: string): string | undefined {
  const key = iri.startsWith(base) ? unescape(iri.slice(base.length)) : "";
  return key !== "" && key === key.trim() && isStorable(key) && iriOf(key, base) === iri ? key : undefined;
}

/** An entity may have a concept's key, so it has a base of its own. */
export function entityBaseOf(baseIri?: string | null): string {
  return baseIri ? `${baseIri}entity/` : "urn:taxograft:entity:";
}

/** A file that describes this is an export of a graph's entities. */
export const ENTITY_EXPORT = "urn:taxograft:entities";

/** What tells a graph's concepts from those of other graphs, even if it has no base IRI. */
export function baseOf({ key, baseIri }: { key: string; baseIri: string | null }): string {
  return baseIri ?? `${GRAPH_PREFIX}${key}:`;
}

/** The graph, and perhaps the concept, that such a URN names. */
export function placeOfUrn(iri: string): { graph: string; key?: string } | undefined {
  if (!iri.startsWith(GRAPH_PREFIX)) return undefined;
  const [graph, ...rest] = iri.slice(GRAPH_PREFIX.length).split(":");
  const key = unescape(rest.join(":"));
  return key && isStorable(key) ? { graph, key } : { graph };
}

/** A mapping names something of somebody else's, so it stays as it is whatever its prefix. */
export function mappingIriOf(target: string): string {
  return ANY_IRI.test(target) ? target : iriOf(target);
}

export function keyOf(iri: string): string {
  return iri.startsWith(KEY_PREFIX) ? unescape(iri.slice(KEY_PREFIX.length)) : iri;
}

/** "skos:broader", for an IRI under a known prefix. */
export function compact(iri: string): string {
  for (const [prefix, start] of PREFIX_ENTRIES)
    if (iri.startsWith(start)) return `${prefix}:${iri.slice(start.length)}`;
  return iri;
}

const PREFIX_ENTRIES = Object.entries(PREFIXES);

/** The JSON-LD context that is written. */
export const SKOS_CONTEXT = {
  "@vocab": PREFIXES.skos,
  ...PREFIXES,
  id: "@id",
  type: "@type",
  deprecated: "owl:deprecated",
  isReplacedBy: { "@id": "dct:isReplacedBy", "@type": "@id" },
  ...Object.fromEntries(
    [
      "broader",
      "narrower",
      "hasTopConcept",
      ...Object.entries(SKOS_TERMS).flatMap(([kind, term]) => (isLink(kind as TextKind) ? term : [])),
    ].map((term) => [term, { "@type": "@id" }]),
  ),
};

/** What a remote context, or a missing one, is taken to say. */
export const STAND_IN_CONTEXT = { ...SKOS_CONTEXT, label: "rdfs:label", comment: "rdfs:comment" };

export const SLUG_PROPERTY = "urn:taxograft:slug";
export const CHOICES_PROPERTY = "urn:taxograft:choices";
const FIELD_PREFIX = "urn:taxograft:field:";

/** The RDF property of an attribute or a relation. */
export function propertyOf(field: string): string {
  return FIELD_PREFIX + field.split(":").map(encodeURIComponent).join(":");
}

export function fieldOf(property: string): string | undefined {
  return property.startsWith(FIELD_PREFIX) ? unescape(property.slice(FIELD_PREFIX.length)) : undefined;
}
