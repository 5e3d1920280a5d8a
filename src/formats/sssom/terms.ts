// The terms of SSSOM (https://w3id.org/sssom) that are read and written.
import type { MappingRelation } from "../../common/concept-mappings.js";
import { PREFIXES } from "../taxonomy/vocabulary.js";

/** A mapping set may use these without declaring them, and may not give them another meaning. */
export const BUILT_IN_PREFIXES = {
  skos: PREFIXES.skos,
  owl: PREFIXES.owl,
  rdf: PREFIXES.rdf,
  rdfs: PREFIXES.rdfs,
  xsd: "http://www.w3.org/2001/XMLSchema#",
  linkml: "https://w3id.org/linkml/",
  semapv: "https://w3id.org/semapv/vocab/",
  sssom: "https://w3id.org/sssom/",
};

/** Stands in for an id, to say that a vocabulary has no match. */
export const NO_TERM = `${BUILT_IN_PREFIXES.sssom}NoTermFound`;

export const PREDICATES: Record<MappingRelation, string> = {
  EXACT: "skos:exactMatch",
  CLOSE: "skos:closeMatch",
  BROAD: "skos:broadMatch",
  NARROW: "skos:narrowMatch",
  RELATED: "skos:relatedMatch",
  NONE: "skos:exactMatch",
};

/** The part of an IRI that a prefix stands for. */
export function namespaceOf(iri: string): string {
  const obo = /^http:\/\/purl\.obolibrary\.org\/obo\/[a-z]+_(?=.)/i.exec(iri);
  return (obo ?? /^.*[/#:=](?=[^/#:=])/.exec(iri))?.[0] ?? iri;
}
