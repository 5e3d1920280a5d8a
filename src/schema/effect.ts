import { Field, Int, ObjectType } from "type-graphql";
import { connectionOf, enumType } from "./common.js";

export const EffectKind = enumType("EffectKind", {
  CONCEPT: null,
  EDGE: null,
  ENTITY: null,
  MEMBERSHIP: null,
  ENTITY_RELATION: null,
  ATTRIBUTE: null,
  RELATION_TYPE: null,
  SIBLING_ORDER: null,
  SOURCE: "How the files of an import's source are read.",
  SOURCE_CONCEPT: "A concept as an import's source last had it.",
  RELEASE: null,
  EXCLUSIVE_PAIR: null,
  DOCUMENT: null,
  TAG: "A document's link to a concept.",
  MENTION: "A person's word on what some words of a document name.",
  SUGGESTION: null,
});

export const EffectAction = enumType("EffectAction", { CREATED: null, UPDATED: null, DELETED: null });

@ObjectType({ description: "What a change did to one thing. Names are as they were at the time." })
export class Effect {}

export const EffectConnection = connectionOf("Effect", () => Effect);

@ObjectType({ description: "All the values of one field in one language, on either side of a change." })
export class Difference {
  @Field(() => String, { description: 'For people, such as "label", "synonym" or "parent".' }) name!: string;
  @Field(() => String, { nullable: true }) language?: string;
  @Field(() => [String]) before!: string[];
  @Field(() => [String]) after!: string[];
}

@ObjectType()
export class EffectCount {
  @Field(() => EffectKind) kind!: string;
  @Field(() => Int) count!: number;
}
