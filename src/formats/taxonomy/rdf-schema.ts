// What a file's own classes and properties mean for its taxonomy, as far as RDFS and OWL say without a reasoner.
import { append, reachable } from "../../common/collections.js";
import type { Triple } from "./rdf-syntaxes.js";
import { compact } from "./vocabulary.js";

/** By subject. Predicates, and the objects of `rdf:type`, are compact. */
export type Statements = Map<string, Triple[]>;

export function objectsOf(triples: readonly Triple[] | undefined, predicate: string): string[] {
  return (triples ?? []).filter((triple) => triple.predicate === predicate).map(({ object }) => object);
}

export const isBlank = (node: string): boolean => node.startsWith("_:");

/** Returns a function that lists a class or a property, and all that the file declares to be a special case of it. */
export function specialisations(statements: Statements): (general: string) => Set<string> {
  const below = new Map<string, string[]>();
  for (const triples of statements.values()) {
    for (const { subject, predicate, object } of triples) {
      if (predicate === "rdfs:subClassOf" || predicate === "rdfs:subPropertyOf")
        append(below, compact(object), compact(subject));
    }
  }
  return (general) => reachable([general], (term) => below.get(term) ?? []);
}

/** The named classes in an `owl:intersectionOf`, however nested. Whatever is in the intersection is in each of them. */
export function intersectedClasses(statements: Statements, expression: string): string[] {
  const parts = reachable([expression], (node) =>
    isBlank(node)
      ? ["owl:intersectionOf", "rdf:first", "rdf:rest"].flatMap((link) => objectsOf(statements.get(node), link))
      : [],
  );
  return [...parts].filter((node) => !isBlank(node) && compact(node) !== "rdf:nil");
}
