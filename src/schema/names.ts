import { Field, ID, InputType, ObjectType } from "type-graphql";
import { enumType } from "./common.js";
import { Span } from "./entity.js";
import { Suggestion } from "./suggestion.js";

export const NameType = enumType("NameType", {
  PERSON: null,
  PLACE: null,
  ORGANIZATION: null,
  OTHER: "Such as a nationality, an event or a work.",
});

@InputType()
export class FindEntitiesInput {
  @Field(() => String) graph!: string;
  @Field(() => String, { description: "At most 200,000 characters." }) text!: string;
}

@ObjectType()
export class FoundMention {
  @Field(() => Span, { description: "In the given text." }) span!: Span;
  @Field(() => NameType) type!: string;
}

@ObjectType()
export class FoundEntities {
  @Field(() => [FoundMention], { description: "In the order of the text." }) mentions!: FoundMention[];
}

@InputType()
export class SuggestEntitiesInput {
  @Field(() => String) graph!: string;
  @Field(() => [ID], { nullable: true, description: "Default: every document." }) documentIds?: string[] | null;
}

@ObjectType({
  implements: Suggestion,
  description: "A person, a place or an organisation that the documents name, and that is no entity yet.",
})
export class EntitySuggestion {}
