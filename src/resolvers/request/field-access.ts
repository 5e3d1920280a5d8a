// Which fields a viewer may read, and which a release has. A field that is not listed is closed to both.
import {
  defaultFieldResolver,
  getNamedType,
  type GraphQLField,
  type GraphQLObjectType,
  type GraphQLSchema,
  isObjectType,
} from "graphql";
import { requireRole } from "../../access/permissions.js";
import { Refusal } from "../../common/refusal.js";
import type { InRelease } from "../../graph/reading/graph-state.js";
import type { Context } from "./context.js";

function connectionFields(name: string): Record<string, string> {
  return { [`${name}Connection`]: "nodes edges pageInfo totalCount", [`${name}ConnectionEdge`]: "node cursor match" };
}

/** By type: the names of its fields, separated by white space. */
const FOR_VIEWERS: Partial<Record<string, string>> = {
  Query: "graph node currentApiKey _service _entities",
  Graph: `id key language revision conceptCount edgeCount createdAt concept conceptsByKeys conceptByPath concepts roots
    tree search attributes relationTypes release releases publishedRelease diff baseIri`,
  Concept: `id key graphKey graph slug texts label labelLanguage definition synonyms version deprecated replacedBy successor
    parents children childCount ancestors descendants paths attributes attribute ownAttributes relations mappings
    neighbourhood`,
  Neighbourhood: "nodes links isCutShort",
  NeighbourLink: "kind fromId type toId inverse",
  Mapping: "relation targetGraph targetKey target iri release madeBy model confidence isBroken",
  ConceptText: "kind value language",
  SearchMatch: "kind value language",
  TreeEntry: "concept children",
  Attribute: "name type choices inherited",
  AttributeValue: "name type value number boolean language inheritedFrom",
  OwnAttributeValue: "name value language",
  RelationType: "name inverse",
  Relation: "type concept",
  Release: "id name notes revision conceptCount createdAt publishedAt isPublished isWithdrawn",
  Diff: "counts entries",
  DiffCount: "kind count",
  DiffEntry: "kind key label newKey differences",
  Difference: "name language before after",
  ApiKey: "name role graph createdAt revokedAt",
  PageInfo: "hasNextPage hasPreviousPage startCursor endCursor",
  _Service: "sdl",
  ...connectionFields("Concept"),
  ...connectionFields("Relation"),
  ...connectionFields("Release"),
  ...connectionFields("DiffEntry"),
};

/** What else a release has, for a reader. The rest, such as the queue and the history, is of the draft alone. */
const ALSO_IN_RELEASES: Partial<Record<string, string>> = {
  Graph: "entity entities entityAttributes entityRelationTypes",
  Concept: "parentEdges entities entityCount",
  Edge: "id origin parent child model",
  Entity: `id key graphKey name description category concepts memberships attributes attribute aliases externalIds
    relations neighbourhood`,
  EntityRelation: "name isInverse origin entity",
};

function isListed(fieldsByType: Partial<Record<string, string>>, type: string, field: string): boolean {
  return fieldsByType[type]?.split(/\s+/).includes(field) ?? false;
}

export function isForViewers(type: string, field: string): boolean {
  return isListed(FOR_VIEWERS, type, field);
}

/** Closes each field that leads out of what is listed. The root fields have a guard of their own. */
export function guardOtherFields(schema: GraphQLSchema): void {
  // A type that an open field leads to is closed too, unless it is listed. The loop visits what is added on the way.
  const reached = new Set(Object.keys(ALSO_IN_RELEASES).concat(Object.keys(FOR_VIEWERS)));
  for (const typeName of reached) {
    if (typeName === "Query") continue;
    const type = schema.getType(typeName) as GraphQLObjectType<InRelease, Context>;
    for (const field of Object.values(type.getFields())) {
      const result = getNamedType(field.type);
      if (!isForViewers(typeName, field.name)) close(typeName, field);
      else if (isObjectType(result)) reached.add(result.name);
    }
  }
}

/** Refuses the field to a viewer, and in a release too unless it is in `ALSO_IN_RELEASES`. */
function close(typeName: string, field: GraphQLField<InRelease, Context>): void {
  const { resolve = defaultFieldResolver } = field;
  const name = `${typeName}.${field.name}`;
  const isInReleases = isListed(ALSO_IN_RELEASES, typeName, field.name);
  field.resolve = (source, args, context, info) => {
    requireRole(context.principal, "READER", name);
    if (source.release && !isInReleases) throw new Refusal("INVALID", `${name} is of the draft, not of a release.`);
    return resolve(source, args, context, info);
  };
}
