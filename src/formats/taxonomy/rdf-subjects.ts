// Which of the things that an RDF file describes are its concepts.
import { Refusal } from "../../common/refusal.js";
import { counted } from "../../common/text.js";
import type { Warnings } from "../records.js";
import { isBlank, objectsOf, type Statements } from "./rdf-schema.js";
import { compact } from "./vocabulary.js";

export const CLASS_TYPES = new Set(["owl:Class", "rdfs:Class", "owl:DeprecatedClass"]);
export const TOP_CLASSES = new Set(["owl:Thing", "owl:Nothing", "rdfs:Resource"]);
/** These have labels, and sometimes a place in the hierarchy, without being concepts. */
const OTHER_TYPES = new Set([...CLASS_TYPES, "skos:ConceptScheme", "skos:Collection", "skos:OrderedCollection"]);

/** Those of SKOS, or else the named classes of OWL. `conceptTypes` are `skos:Concept` and its subclasses. */
export function conceptSubjects(statements: Statements, conceptTypes: Set<string>, warnings: Warnings): Set<string> {
  const named = [...statements].filter(([subject]) => !isBlank(subject));
  const parents = new Set(named.flatMap(([, triples]) => objectsOf(triples, "skos:broader")));
  const concepts = new Set<string>();
  const classes = new Set<string>();
  /** Those that would be concepts, if the file wrote `skos:prefLabel` for `rdfs:label`. */
  const plainlyLabelled = new Set<string>();
  let saysSkos = false;
  for (const [subject, triples] of named) {
    const types = objectsOf(triples, "rdf:type");
    const has = (wanted: string): boolean => triples.some(({ predicate }) => predicate === wanted);
    const isPlaced =
      !types.some((type) => OTHER_TYPES.has(type)) &&
      (parents.has(subject) ||
        has("skos:broader") ||
        has("skos:topConceptOf") ||
        (types.includes("owl:NamedIndividual") && has("skos:inScheme")));
    if (types.some((type) => conceptTypes.has(type)) || (isPlaced && has("skos:prefLabel"))) {
      concepts.add(subject);
      saysSkos ||= types.length === 0 || types.includes("skos:Concept");
    } else if (isPlaced && has("rdfs:label")) plainlyLabelled.add(subject);
    const isClass = has("rdfs:subClassOf") || types.some((type) => CLASS_TYPES.has(type));
    if (isClass && !TOP_CLASSES.has(compact(subject))) classes.add(subject);
  }

  const rivals = [...classes].filter((subject) => !concepts.has(subject) && !conceptTypes.has(compact(subject)));
  // An ontology may keep a short code list of individuals beside its classes.
  const readsSkos = saysSkos || (concepts.size > 0 && concepts.size >= rivals.length);
  if (concepts.size > 0 && rivals.length > 0) {
    const both = `${counted(concepts.size, "SKOS concept")} and ${counted(rivals.length, "OWL class", "OWL classes")}`;
    warnings.note(undefined, `The file has ${both}. Only the ${readsSkos ? "concepts" : "classes"} are read.`);
  }
  if (readsSkos) return withoutMappingTargets(concepts, statements, parents, warnings);
  if (classes.size > 0) return classes;
  if (plainlyLabelled.size > 0) return plainlyLabelled;
  throw new Refusal("INVALID", "The file has no SKOS concept and no named OWL class.");
}

/** A file may describe what it maps to. Such terms have a namespace in which it places nothing and has nothing else. */
function withoutMappingTargets(
  concepts: Set<string>,
  statements: Statements,
  parents: Set<string>,
  warnings: Warnings,
): Set<string> {
  const linked = (subject: string, predicates: RegExp): string[] =>
    (statements.get(subject) ?? []).flatMap(({ predicate, object }) => (predicates.test(predicate) ? object : []));
  const targets = new Set([...concepts].flatMap((subject) => linked(subject, /^skos:\w+Match$/)));
  const isPlaced = (iri: string): boolean =>
    parents.has(iri) || linked(iri, /^skos:(broader|topConceptOf)$/).length > 0;
  const namespaceOf = (iri: string): string =>
    iri.slice(0, Math.max(...["/", "#", ":"].map((sign) => iri.lastIndexOf(sign))));
  const own = new Set([...concepts].filter((iri) => !targets.has(iri) || isPlaced(iri)).map(namespaceOf));
  const foreign = [...targets].filter((iri) => own.size > 0 && concepts.has(iri) && !own.has(namespaceOf(iri)));
  if (foreign.length > 0)
    warnings.note(undefined, `What is only the target of a mapping, such as <${foreign[0]}>, is not made a concept.`);
  for (const iri of foreign) concepts.delete(iri);
  return concepts;
}
