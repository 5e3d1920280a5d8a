import { Arg, Ctx, FieldResolver, Mutation, Resolver, Root } from "type-graphql";
import type { AttributeHolder, AttributeType, AttributeValue } from "../../common/concept-properties.js";
import type { Entity as EntityRow } from "../../db/database.js";
import type { Concept as ConceptRow } from "../../graph/concepts.js";
import type { DocumentHeading } from "../../graph/documents/documents.js";
import { declareAttribute, removeAttribute, setAttributeValues } from "../../graph/properties/attributes.js";
import type { GraphState } from "../../graph/reading/graph-state.js";
import { attributesOf } from "../../graph/reading/lineage.js";
import * as types from "../../schema/attribute.js";
import { Concept } from "../../schema/concept.js";
import { ConceptPayload } from "../../schema/concept-edits.js";
import { Document } from "../../schema/document.js";
import { Entity } from "../../schema/entity.js";
import { Graph } from "../../schema/graph.js";
import type { Context } from "../request/context.js";
import { type Language, LanguageArg, wantedLanguages } from "../request/language.js";
import { inGraph } from "../request/open-graph.js";
import { editOf, Input, type MutationPayload, payload } from "../request/payload.js";

function typed(held: AttributeValue, type: AttributeType): types.AttributeValue {
  return {
    ...held,
    type,
    number: type === "NUMBER" ? Number(held.value) : undefined,
    boolean: type === "BOOLEAN" ? held.value === "true" : undefined,
  };
}

async function ownValues(
  holder: AttributeHolder,
  row: EntityRow | DocumentHeading,
  { load }: Context,
): Promise<types.AttributeValue[]> {
  const values = row.attributes as AttributeValue[] | null;
  if (!values) return [];
  const declared = await (await load.taxonomy(row)).attributesOf(holder);
  return declared.flatMap(({ name, type }) => values.filter((own) => own.name === name).map((own) => typed(own, type)));
}

async function valuesOf(concept: ConceptRow, language: Language, context: Context): Promise<types.AttributeValue[]> {
  const taxonomy = await context.load.taxonomy(concept);
  const { attributes } = await taxonomy.declarations();
  if (attributes.length === 0) return [];
  const languages = [...wantedLanguages(language, context), taxonomy.graph.language];
  return attributesOf(concept, await taxonomy.lineage(concept.id), attributes, languages).map(
    ({ attribute: { type }, holder, ...held }) => ({
      ...typed(held, type),
      inheritedFrom: holder,
    }),
  );
}

@Resolver(() => Concept)
export class ConceptAttributesResolver {
  @FieldResolver(() => [types.AttributeValue], { description: "One value for each attribute that has any, by name." })
  attributes(
    @Root() concept: ConceptRow,
    @LanguageArg() language: Language,
    @Ctx() context: Context,
  ): Promise<types.AttributeValue[]> {
    return valuesOf(concept, language, context);
  }

  @FieldResolver(() => types.AttributeValue, { nullable: true })
  async attribute(
    @Root() concept: ConceptRow,
    @Arg("name", () => String) name: string,
    @LanguageArg() language: Language,
    @Ctx() context: Context,
  ): Promise<types.AttributeValue | undefined> {
    return (await valuesOf(concept, language, context)).find((value) => value.name === name);
  }

  @FieldResolver(() => [types.OwnAttributeValue], { description: "In every language, and without what it inherits." })
  ownAttributes(@Root() concept: ConceptRow): types.OwnAttributeValue[] {
    return concept.attributes ?? [];
  }

  @Mutation(() => ConceptPayload)
  setAttributeValues(
    @Input(types.SetAttributeValuesInput) input: types.SetAttributeValuesInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => setAttributeValues(context, editOf(input)));
  }
}

@Resolver(() => Entity)
export class EntityAttributesResolver {
  @FieldResolver(() => [types.AttributeValue], { description: "By name." })
  attributes(@Root() entity: EntityRow, @Ctx() context: Context): Promise<types.AttributeValue[]> {
    return ownValues("ENTITY", entity, context);
  }

  @FieldResolver(() => types.AttributeValue, { nullable: true })
  async attribute(
    @Root() entity: EntityRow,
    @Arg("name", () => String) name: string,
    @Ctx() context: Context,
  ): Promise<types.AttributeValue | undefined> {
    return (await ownValues("ENTITY", entity, context)).find((value) => value.name === name);
  }
}

@Resolver(() => Document)
export class DocumentAttributesResolver {
  @FieldResolver(() => [types.AttributeValue], { description: "By name." })
  attributes(@Root() document: DocumentHeading, @Ctx() context: Context): Promise<types.AttributeValue[]> {
    return ownValues("DOCUMENT", document, context);
  }

  @FieldResolver(() => types.AttributeValue, { nullable: true })
  async attribute(
    @Root() document: DocumentHeading,
    @Arg("name", () => String) name: string,
    @Ctx() context: Context,
  ): Promise<types.AttributeValue | undefined> {
    return (await ownValues("DOCUMENT", document, context)).find((value) => value.name === name);
  }
}

@Resolver(() => Graph)
export class GraphAttributesResolver {
  @FieldResolver(() => [types.Attribute], { description: "Those that its entities can have, by name." })
  async entityAttributes(@Root() graph: GraphState, @Ctx() { load }: Context): Promise<types.Attribute[]> {
    return (await load.taxonomy(inGraph(graph))).attributesOf("ENTITY");
  }

  @FieldResolver(() => [types.Attribute], { description: "Those that its documents can have, by name." })
  async documentAttributes(@Root() graph: GraphState, @Ctx() { load }: Context): Promise<types.Attribute[]> {
    return (await load.taxonomy(inGraph(graph))).attributesOf("DOCUMENT");
  }

  @FieldResolver(() => [types.Attribute], { description: "By name." })
  async attributes(@Root() graph: GraphState, @Ctx() { load }: Context): Promise<types.Attribute[]> {
    const taxonomy = await load.taxonomy(inGraph(graph));
    return (await taxonomy.declarations()).attributes;
  }

  @Mutation(() => types.AttributePayload, {
    description:
      "Declares an attribute, or changes the one with that name. It is refused if a value would no longer fit.",
  })
  declareAttribute(
    @Input(types.DeclareAttributeInput) input: types.DeclareAttributeInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => declareAttribute(context, input));
  }

  @Mutation(() => types.AttributePayload, { description: "Its values go with it." })
  removeAttribute(
    @Input(types.RemoveAttributeInput) input: types.RemoveAttributeInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => removeAttribute(context, input));
  }
}
