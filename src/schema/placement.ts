import { Field, ID, InputType, Int, ObjectType } from "type-graphql";
import { Model } from "./model.js";
import { Suggestion } from "./suggestion.js";

@InputType({ description: "Give `label` for a new concept, or `conceptId` for one already in the graph." })
export class SuggestParentsInput {
  @Field(() => String) graph!: string;
  @Field(() => String, { nullable: true }) label?: string | null;
  @Field(() => String, { nullable: true }) definition?: string | null;
  @Field(() => ID, { nullable: true }) conceptId?: string | null;
  @Field(() => ID, { nullable: true, description: "Keeps the suggestions to this concept and those below it." })
  subtreeId?: string | null;
  @Field(() => Int, { defaultValue: 5, description: "At most 100." }) limit!: number;
}

@ObjectType({ implements: Suggestion })
export class ParentSuggestion {}

@ObjectType()
export class ParentRanking {
  @Field(() => [ParentSuggestion]) suggestions!: ParentSuggestion[];
  @Field(() => Model, { nullable: true, description: "Null when pretrained weights answered alone." }) model?: Model;
}
