import { Field, InputType, ObjectType } from "type-graphql";
import { Budgeted } from "./language-model.js";
import { Suggestion } from "./suggestion.js";

@InputType()
export class SuggestMappingsInput extends Budgeted {
  @Field(() => String) graph!: string;
  @Field(() => String, { description: "The key of the graph to map it to." }) target!: string;
  @Field(() => String, { nullable: true, description: "By default the target's draft." }) release?: string | null;
}

@ObjectType({
  implements: Suggestion,
  description: "`concept` has this relation to a concept of another graph, or to none.",
})
export class MappingSuggestion {}

@InputType()
export class ProposeGapsInput {
  @Field(() => String, { description: "The graph that is mapped." }) graph!: string;
  @Field(() => String, { description: "The graph that is to grow." }) target!: string;
  @Field(() => [String], { nullable: true, description: "Default: every concept that has only a BROAD match." })
  conceptKeys?: string[] | null;
}
