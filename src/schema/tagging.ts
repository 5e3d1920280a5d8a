import { Field, ID, InputType, Int, ObjectType } from "type-graphql";
import { Model } from "./model.js";
import { Suggestion } from "./suggestion.js";

@InputType({ description: "Give `text` and perhaps `title`, or `documentId`." })
export class TagDocumentInput {
  @Field(() => String) graph!: string;
  @Field(() => String, { nullable: true }) title?: string | null;
  @Field(() => String, { nullable: true, description: "Up to 1,000,000 characters." }) text?: string | null;
  @Field(() => ID, { nullable: true }) documentId?: string | null;
  @Field(() => Int, { defaultValue: 10, description: "At most 100." }) limit!: number;
}

@ObjectType({ implements: Suggestion, description: "The document is about `concept`." })
export class TagSuggestion {}

@ObjectType()
export class Tagging {
  @Field(() => [TagSuggestion], {
    description: "Surest first. Several can be right, so each confidence is a probability of its own.",
  })
  suggestions!: TagSuggestion[];
  @Field(() => Model, { nullable: true, description: "Null when pretrained weights answered alone." }) model?: Model;
  @Field(() => Boolean, { description: "Whether the confidences were measured on this graph's own documents." })
  calibrated!: boolean;
}

@InputType()
export class SuggestTagsInput {
  @Field(() => String) graph!: string;
  @Field(() => [ID], { nullable: true, description: "Default: every document." }) documentIds?: string[] | null;
}
