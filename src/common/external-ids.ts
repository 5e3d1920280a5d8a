// An external id is an IRI, or a CURIE such as wikidata:Q7085.
import { quoted, Refusal } from "./refusal.js";
import { checkedText, MAX_LENGTH } from "./text.js";

/** The prefixes that stand for an IRI. A CURIE with any other is kept, and compared, as it is written. */
const PREFIXES = new Map([
  ["wikidata", "http://www.wikidata.org/entity/"],
  ["wd", "http://www.wikidata.org/entity/"],
  ["dbpedia", "http://dbpedia.org/resource/"],
  ["dbr", "http://dbpedia.org/resource/"],
  ["viaf", "http://viaf.org/viaf/"],
  ["gnd", "https://d-nb.info/gnd/"],
  ["isni", "https://isni.org/isni/"],
  ["orcid", "https://orcid.org/"],
  ["ror", "https://ror.org/"],
  ["doi", "https://doi.org/"],
]);

const EXTERNAL_ID = /^[a-z][a-z\d+.-]*:[^\s\p{Cc}<>"{}|\\^`]+$/iu;

export function isExternalId(text: string): boolean {
  return text.length <= MAX_LENGTH.key && EXTERNAL_ID.test(text) && text.isWellFormed();
}

export function cleanExternalId(given: string): string {
  const id = checkedText(given, "externalIds", MAX_LENGTH.key).trim();
  if (isExternalId(id)) return id;
  const message = `${quoted(id)} is not an external id. Give an IRI, or a prefix and an id, as in wikidata:Q7085.`;
  throw new Refusal("INVALID", message, ["externalIds"]);
}

/** Two ids with the same IRI are one. */
export function iriOfExternalId(id: string): string {
  const colon = id.indexOf(":");
  const base = PREFIXES.get(id.slice(0, colon));
  return base ? base + id.slice(colon + 1) : id;
}

/** The ways in which an id may have been stored. */
export function spellingsOfExternalId(id: string): string[] {
  const iri = iriOfExternalId(id);
  return [
    iri,
    ...[...PREFIXES].flatMap(([prefix, base]) => (iri.startsWith(base) ? `${prefix}:${iri.slice(base.length)}` : [])),
  ];
}
