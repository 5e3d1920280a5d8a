import { Field, ID, InputType, Int, ObjectType } from "type-graphql";
import { Model } from "./model.js";
import { Suggestion } from "./suggestion.js";

@InputType({ description: "Give `name` and perhaps `description`, or `entityId` for an entity already in the graph." })
export class ClassifyInput {
  @Field(() => String) graph!: string;
  @Field(() => String, { nullable: true }) name?: string | null;
  @Field(() => String, { nullable: true }) description?: string | null;
  @Field(() => String, {
    nullable: true,
    description: "What a feed files it under, such as `Kitchen > Cups`. With `entityId`, it replaces the stored one.",
  })
  category?: string | null;
  @Field(() => ID, { nullable: true }) entityId?: string | null;
  @Field(() => ID, { nullable: true, description: "Keeps the suggestions to this concept and those below it." })
  subtreeId?: string | null;
  @Field(() => Int, { defaultValue: 5, description: "At most 100." }) limit!: number;
  @Field(() => Boolean, {
    defaultValue: false,
    description: "Asks the language model too, if the answer is doubtful. It costs money, so it needs an editor.",
  })
  judge!: boolean;
}

@ObjectType({ implements: Suggestion, description: "The item is an instance of `concept`." })
export class FilingSuggestion {}

@ObjectType()
export class Classification {
  @Field(() => [FilingSuggestion], {
    description: "Surest first. What their confidences leave of 1 is the probability that none of them is right.",
  })
  suggestions!: FilingSuggestion[];
  @Field(() => Model, { nullable: true, description: "Null when pretrained weights answered alone." }) model?: Model;
  @Field(() => [String], { description: "With `judge`: why the language model's word is missing, if it is." })
  warnings!: string[];
}
