import { Field, ID, InputType, Int, ObjectType } from "type-graphql";
import { enumType } from "./common.js";
import { Suggestion } from "./suggestion.js";

const DraftKind = enumType("DraftKind", {
  DEFINITIONS: "For concepts with none in the graph's language.",
  SYNONYMS: "For concepts with none in the graph's language.",
  TRANSLATIONS: "A label in each of `languages` that a concept has none in.",
  CHILDREN: "For concepts with one to three children, and for a leaf that is named by its id.",
});

@InputType()
export class DraftSuggestionsInput {
  @Field(() => String) graph!: string;
  @Field(() => [DraftKind]) drafts!: (keyof typeof DraftKind)[];
  @Field(() => [String], { defaultValue: [], description: "The BCP 47 tags to translate into." }) languages!: string[];
  @Field(() => ID, { nullable: true, description: "Only this concept and those below it." }) subtreeId?: string | null;
  @Field(() => [ID], { nullable: true, description: "Only these concepts." }) conceptIds?: string[] | null;
  @Field(() => Int, { nullable: true, description: "The budget. Each concept takes one request." })
  maxRequests?: number | null;
}

@ObjectType({
  implements: Suggestion,
  description:
    "A definition, a synonym or a translated label that a language model drafted. Approval adds it to `concept`.",
})
export class TextSuggestion {}
