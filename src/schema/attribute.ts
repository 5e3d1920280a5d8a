import { Field, Float, InputType, ObjectType } from "type-graphql";
import type { AttributeHolder as Holder, AttributeType as Type } from "../common/concept-properties.js";
import { ChangePayload, SeenRevision } from "./change.js";
import { enumType } from "./common.js";
import { Concept } from "./concept.js";
import { ConceptEditInput } from "./concept-edits.js";

const AttributeType = enumType<Type>("AttributeType", {
  TEXT: "It can have a value in each language.",
  NUMBER: null,
  BOOLEAN: null,
  URL: null,
  CHOICE: "One of the attribute's `choices`.",
  DATE: "A day, a month or a year, as 2024-03-05, 2024-03 or 2024. These sort as text.",
});

const AttributeHolder = enumType<Holder>("AttributeHolder", { CONCEPT: null, ENTITY: null, DOCUMENT: null });

@ObjectType({ description: "A typed value that the concepts, the entities or the documents of a graph can have." })
export class Attribute {
  @Field(() => String) name!: string;
  @Field(() => AttributeType) type!: Type;
  @Field(() => [String]) choices!: string[];
  @Field(() => Boolean, { description: "Whether a concept with no value of its own takes its nearest ancestor's." })
  inherited!: boolean;
}

@ObjectType({ description: "A value as it is stored on a concept." })
export class OwnAttributeValue {
  @Field(() => String) name!: string;
  @Field(() => String, { description: "As text, whatever its type." }) value!: string;
  @Field(() => String, { nullable: true }) language?: string;
}

@ObjectType({ description: "The value that holds for a concept, an entity or a document. A concept may inherit it." })
export class AttributeValue extends OwnAttributeValue {
  @Field(() => AttributeType) type!: Type;
  @Field(() => Float, { nullable: true, description: "Of a `NUMBER`." }) number?: number;
  @Field(() => Boolean, { nullable: true, description: "Of a `BOOLEAN`." }) boolean?: boolean;
  @Field(() => Concept, { nullable: true, description: "Null if it is the concept's own." }) inheritedFrom?: object;
}

@InputType()
export class RemoveAttributeInput {
  @Field(() => String) graph!: string;
  @Field(() => String) name!: string;
  @Field(() => AttributeHolder, { defaultValue: "CONCEPT", description: "Each has attributes of its own." })
  holder!: Holder;
  @SeenRevision("A later change to the declaration of that name gives `CONFLICT`.") seenRevision?: number | null;
}

@InputType()
export class DeclareAttributeInput extends RemoveAttributeInput {
  @Field(() => AttributeType) type!: Type;
  @Field(() => [String], { nullable: true, description: "For a `CHOICE`." }) choices?: string[] | null;
  @Field(() => Boolean, { defaultValue: true }) inherited!: boolean;
}

@ObjectType()
export class AttributePayload extends ChangePayload {
  @Field(() => Attribute, { nullable: true, description: "Null after a removal." }) attribute?: Attribute;
}

@InputType()
export class AttributeValueInput {
  @Field(() => String) name!: string;
  @Field(() => String, { nullable: true, description: "As text, whatever its type. Null removes it." }) value?:
    string | null;
  @Field(() => String, { nullable: true, description: "Of a `TEXT`." }) language?: string | null;
}

@InputType()
export class SetAttributeValuesInput extends ConceptEditInput {
  @Field(() => [AttributeValueInput], { description: "Those that are left out stay as they are." })
  values!: AttributeValueInput[];
}
