// A graph's entities as RDF.
import { iriOfExternalId } from "../common/external-ids.js";
import type { Graph, Queryable } from "../db/database.js";
import { relationField } from "../formats/taxonomy/property-fields.js";
import type { Resource } from "../formats/taxonomy/rdf-output.js";
import {
  ENTITY_EXPORT,
  entityBaseOf,
  iriOf,
  mappingIriOf,
  PREFIXES,
  propertyOf,
} from "../formats/taxonomy/vocabulary.js";
import { aliasesOf, externalIdsOf } from "../graph/entities/aliases.js";
import { readAttributes, readRelationTypes } from "../graph/properties/declarations.js";
import { entityAttributeField, exportedEntities } from "./exported-entities.js";

const XSD = "http://www.w3.org/2001/XMLSchema#";
const DATATYPES: Partial<Record<string, string>> = { NUMBER: "decimal", BOOLEAN: "boolean", URL: "anyURI" };

type Statement = Resource["statements"][number];

/** An entity without a key is a blank node. */
export async function* entityResources(tx: Queryable, graph: Graph): AsyncGenerator<Resource[]> {
  const { rdfs, owl } = PREFIXES;
  const attributes = new Map((await readAttributes({ tx, graph }, "ENTITY")).map((own) => [own.name, own]));
  const types = await readRelationTypes({ tx, graph }, "ENTITY");
  const predicates = new Map(types.map((type) => [type.name, propertyOf(relationField(type))]));
  const nodeOf = ({ id, key }: { id: number; key: string | null }): string =>
    key === null ? `_:e${id}` : iriOf(key, entityBaseOf(graph.baseIri));
  const valueOf = ({ name, value }: { name: string; value: string }): Statement[] => {
    const attribute = attributes.get(name);
    if (!attribute) return [];
    const type = attribute.type === "NUMBER" && value.includes("e") ? "double" : DATATYPES[attribute.type];
    return [[propertyOf(entityAttributeField(attribute)), { text: value, datatype: type && XSD + type }]];
  };

  yield [{ iri: ENTITY_EXPORT, statements: [["type", { iri: `${owl}Ontology` }]] }];
  for await (const entities of exportedEntities(tx, graph)) {
    yield entities.map((entity) => ({
      iri: nodeOf(entity),
      statements: [
        ...(entity.keys ?? []).map((key): Statement => ["type", { iri: iriOf(key, graph.baseIri ?? undefined) }]),
        [`${rdfs}label`, { text: entity.name }],
        ...aliasesOf(entity).map((text): Statement => ["altLabel", { text }]),
        ...(entity.description === null ? [] : [[`${rdfs}comment`, { text: entity.description }] satisfies Statement]),
        ...externalIdsOf(entity).map((id): Statement => [`${owl}sameAs`, { iri: mappingIriOf(iriOfExternalId(id)) }]),
        ...(entity.attributes ?? []).flatMap(valueOf),
        ...(entity.relations ?? []).map((other): Statement => [
          predicates.get(other.type) as string,
          { iri: nodeOf(other) },
        ]),
      ],
    }));
  }
}
