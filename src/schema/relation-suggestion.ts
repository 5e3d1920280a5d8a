import { Field, ID, InputType, Int, ObjectType } from "type-graphql";
import { Suggestion } from "./suggestion.js";

@InputType()
export class SuggestRelationsInput {
  @Field(() => String) graph!: string;
  @Field(() => [ID], { nullable: true, description: "Default: all of them." }) documentIds?: string[] | null;
  @Field(() => Int, { nullable: true, description: "The budget. Each sentence with two entities takes one request." })
  maxRequests?: number | null;
}

@ObjectType({
  implements: Suggestion,
  description: "What a language model read in a sentence: `subject` `name` `object`. Approval relates the two.",
})
export class RelationSuggestion {}
