import { Field, Float, ID, InputType, Int, ObjectType } from "type-graphql";
import { Model } from "./model.js";
import { Suggestion } from "./suggestion.js";

@InputType({ description: "Give `label` for a new concept, or `conceptId` for one already in the graph." })
export class SuggestParentsInput {
  @Field(() => String) graph!: string;
  @Field(() => String, { nullable: true }) label?: string | null;
  @Field(() => String, { nullable: true }) definition?: string | null;
  @Field(() => String, {
    nullable: true,
    description: 'Where the term stands in its own source, such as "Home > Kitchen".',
  })
  path?: string | null;
  @Field(() => ID, { nullable: true }) conceptId?: string | null;
  @Field(() => ID, { nullable: true, description: "Keeps the suggestions to this concept and those below it." })
  subtreeId?: string | null;
  @Field(() => Int, { defaultValue: 5, description: "At most 100." }) limit!: number;
  @Field(() => Boolean, {
    defaultValue: false,
    description: "Asks the language model too, if the answer is doubtful. It costs money, so it needs an editor.",
  })
  judge!: boolean;
}

@ObjectType({ implements: Suggestion })
export class ParentSuggestion {}

@ObjectType({
  implements: Suggestion,
  description: "The graph has this term already. Approval makes it a synonym of `concept`.",
})
export class SynonymSuggestion {}

@ObjectType({
  implements: Suggestion,
  description: "This term does not belong in the graph. Approval only records that.",
})
export class DismissalSuggestion {}

@ObjectType()
export class ParentRanking {
  @Field(() => [ParentSuggestion], {
    description: "Their confidences assume that the term is new and belongs in the graph.",
  })
  suggestions!: ParentSuggestion[];
  @Field(() => Float, { description: "The probability that the term is new and belongs in the graph." })
  novelty!: number;
  @Field(() => [SynonymSuggestion], {
    description: "The concepts that the term may be another name for, surest first.",
  })
  synonyms!: SynonymSuggestion[];
  @Field(() => DismissalSuggestion, { nullable: true, description: "The answer that the term does not belong." })
  dismissal?: DismissalSuggestion;
  @Field(() => Model, { nullable: true, description: "Null when pretrained weights answered alone." }) model?: Model;
  @Field(() => [String], { description: "With `judge`: why the language model's word is missing, if it is." })
  warnings!: string[];
}
