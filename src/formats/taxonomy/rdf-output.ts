// Writes Turtle and JSON-LD, and a taxonomy as SKOS in either.
import { type BlankNode, DataFactory, type NamedNode, Writer } from "n3";
import { groupBy } from "../../common/collections.js";
import { type ConceptText, type TextKind, withoutRepeatedNames } from "../../common/concept-texts.js";
import type { ExportedConcept, ExportedTaxonomy } from "../records.js";
import { DEMOTED } from "./concept-records.js";
import { attributeField, choiceList, relationField } from "./property-fields.js";
import { isBlank } from "./rdf-schema.js";
import { SCHEME_KINDS, type Standing, standingReader } from "./schemes.js";
import {
  CHOICES_PROPERTY,
  iriOf,
  isLink,
  mappingIriOf,
  PREFIXES,
  propertyOf,
  SKOS_CONTEXT,
  SKOS_TERMS,
  SLUG_PROPERTY,
} from "./vocabulary.js";

const XSD_BOOLEAN = "http://www.w3.org/2001/XMLSchema#boolean";
const FOREIGN_TERMS: Record<string, string | undefined> = {
  type: `${PREFIXES.rdf}type`,
  deprecated: `${PREFIXES.owl}deprecated`,
  isReplacedBy: `${PREFIXES.dct}isReplacedBy`,
};

type Value = { iri: string } | { text: string; language?: string; datatype?: string } | true;

/** Its terms are those of `SKOS_CONTEXT`, or else whole IRIs. */
export interface Resource {
  iri: string;
  statements: [term: string, value: Value][];
}

const isIri = (term: string): boolean => term.includes(":");

/** The kinds of text that are in some language. */
const isWording = (kind: TextKind): boolean => kind !== "NOTATION" && !isLink(kind);

/** Untagged wording gets the graph's language. SKOS allows one label in a language, and no name as two kinds of label. */
function skosTexts(key: string, texts: readonly ConceptText[], language: string): ConceptText[] {
  // A vocabulary that tags none of a concept's texts, as for "USB-C", means them for every language.
  const isNeutral = iriOf(key) === key && texts.every((text) => !text.language);
  const isTaken = (kind: TextKind): boolean =>
    kind in DEMOTED && texts.some((text) => text.kind === kind && text.language === language);
  const tagged = texts
    .filter(({ kind }) => !SCHEME_KINDS.includes(kind))
    .map((text) =>
      !isNeutral && isWording(text.kind) && !text.language && !isTaken(text.kind) ? { ...text, language } : text,
    );
  return withoutRepeatedNames(tagged, language);
}

function objectOfText({ kind, value, language, datatype }: ConceptText, baseIri: string | undefined): Value {
  if (!isLink(kind)) return { text: value, language, datatype: datatype && mappingIriOf(datatype) };
  return { iri: kind === "RELATED" ? iriOf(value, baseIri) : mappingIriOf(value) };
}

function conceptResource(
  { key, texts, parentKeys, deprecated, replacedBy }: ExportedConcept,
  { language, baseIri }: ExportedTaxonomy,
  standing: Standing,
  properties: Resource["statements"],
): Resource {
  const statements: Resource["statements"] = [["type", { iri: `${PREFIXES.skos}Concept` }]];
  for (const text of skosTexts(key, texts, language))
    statements.push([SKOS_TERMS[text.kind], objectOfText(text, baseIri)]);
  for (const [term, schemes] of Object.entries(standing)) for (const iri of schemes) statements.push([term, { iri }]);
  for (const parent of parentKeys) statements.push(["broader", { iri: iriOf(parent, baseIri) }]);
  if (deprecated) statements.push(["deprecated", true]);
  if (replacedBy) statements.push(["isReplacedBy", { iri: iriOf(replacedBy, baseIri) }]);
  return { iri: iriOf(key, baseIri), statements: [...statements, ...properties] };
}

/** A link is written from one end only, by its type's own name. */
function propertyWriter({
  attributes,
  relationTypes,
  hasChosenSlugs,
  baseIri,
}: ExportedTaxonomy): (concept: ExportedConcept) => Resource["statements"] {
  const ofAttribute = new Map(attributes.map((attribute) => [attribute.name, propertyOf(attributeField(attribute))]));
  const ofRelation = new Map(relationTypes.map((type) => [type.name, propertyOf(relationField(type))]));
  const statement = (term: string | undefined, value: Value): Resource["statements"] => (term ? [[term, value]] : []);
  return (concept) => [
    ...concept.attributes.flatMap(({ name, value, language }) =>
      statement(ofAttribute.get(name), { text: value, language }),
    ),
    ...concept.relations.flatMap(({ name, key }) => statement(ofRelation.get(name), { iri: iriOf(key, baseIri) })),
    ...(hasChosenSlugs && concept.slug ? statement(SLUG_PROPERTY, { text: concept.slug }) : []),
  ];
}

/** The concepts, then the schemes that they name, and the choices of the attributes. */
export async function* skosResources(taxonomy: ExportedTaxonomy): AsyncGenerator<Resource[]> {
  const propertiesOf = propertyWriter(taxonomy);
  const standingOf = await standingReader(taxonomy);
  const schemes = new Map<string, Resource>();
  for await (const batch of taxonomy.concepts()) {
    const resources = batch.map((concept) =>
      conceptResource(concept, taxonomy, standingOf(concept), propertiesOf(concept)),
    );
    for (const { iri, statements } of resources) {
      for (const [term, value] of statements.filter(([name]) => name === "inScheme" || name === "topConceptOf")) {
        const { iri: schemeIri } = value as { iri: string };
        const scheme = schemes.get(schemeIri) ?? {
          iri: schemeIri,
          statements: [["type", { iri: `${PREFIXES.skos}ConceptScheme` }]],
        };
        schemes.set(schemeIri, scheme);
        if (term === "topConceptOf") scheme.statements.push(["hasTopConcept", { iri }]);
      }
    }
    yield resources;
  }
  yield [...schemes.values()];
  yield taxonomy.attributes.flatMap((own): Resource | [] =>
    own.type === "CHOICE"
      ? { iri: propertyOf(attributeField(own)), statements: [[CHOICES_PROPERTY, { text: choiceList(own.choices) }]] }
      : [],
  );
}

export async function* writeTurtle(batches: AsyncIterable<Resource[]>): AsyncGenerator<string> {
  const pieces: string[] = [];
  const { skos, owl, dct, rdfs } = PREFIXES;
  const writer = new Writer(
    { write: (piece: string) => pieces.push(piece) },
    { prefixes: { skos, owl, dct, rdfs }, end: false },
  );
  const nodeOf = (iri: string): BlankNode | NamedNode =>
    isBlank(iri) ? DataFactory.blankNode(iri.slice(2)) : DataFactory.namedNode(iri);
  const objectOf = (value: Value): Parameters<Writer["addQuad"]>[0]["object"] => {
    if (value === true) return DataFactory.literal("true", DataFactory.namedNode(XSD_BOOLEAN));
    return "iri" in value
      ? nodeOf(value.iri)
      : DataFactory.literal(value.text, value.datatype ? DataFactory.namedNode(value.datatype) : value.language);
  };
  for await (const resources of batches) {
    for (const { iri, statements } of resources) {
      for (const [term, value] of statements)
        writer.addQuad(
          nodeOf(iri),
          DataFactory.namedNode(isIri(term) ? term : (FOREIGN_TERMS[term] ?? skos + term)),
          objectOf(value),
        );
    }
    yield pieces.splice(0).join("");
  }
  writer.end();
  yield pieces.join("");
}

export async function* writeJsonLd(batches: AsyncIterable<Resource[]>): AsyncGenerator<string> {
  const jsonOf = (term: string, value: Value): unknown => {
    if (value === true) return value;
    // The context says which of its own terms take IRIs.
    if ("iri" in value) return isIri(term) ? { id: value.iri } : value.iri;
    if (value.datatype) return { "@value": value.text, "@type": value.datatype };
    return value.language ? { "@value": value.text, "@language": value.language } : value.text;
  };
  yield `{"@context":${JSON.stringify(SKOS_CONTEXT)},\n"@graph":[`;
  let separator = "\n";
  for await (const resources of batches) {
    if (resources.length === 0) continue;
    const nodes = resources.map(({ iri, statements }) => {
      const fields = [...groupBy(statements, ([term]) => term)].map(
        ([term, own]) => [term, own.map(([, value]) => jsonOf(term, value))] as const,
      );
      return JSON.stringify({ id: iri, ...Object.fromEntries(fields) });
    });
    yield separator + nodes.join(",\n");
    separator = ",\n";
  }
  yield "\n]}\n";
}
