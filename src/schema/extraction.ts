import { Field, ID, InputType, ObjectType } from "type-graphql";
import { ChangePayload } from "./change.js";
import { Graph } from "./graph.js";
import { Model } from "./model.js";
import { Suggestion } from "./suggestion.js";

@InputType({ description: "Give `name` and `description`, or `entityId` for an entity already in the graph." })
export class ExtractConceptsInput {
  @Field(() => String) graph!: string;
  @Field(() => String, { nullable: true }) name?: string | null;
  @Field(() => String, {
    nullable: true,
    description: "At most 20,000 characters. For an item that has only a title, give the name again.",
  })
  description?: string | null;
  @Field(() => ID, { nullable: true }) entityId?: string | null;
  @Field(() => Boolean, {
    defaultValue: true,
    description: "Whether the random forest chooses among the reader's spans.",
  })
  selector!: boolean;
  @Field(() => Boolean, { defaultValue: true, description: "Whether the pruning rules apply." }) pruner!: boolean;
}

@ObjectType({ implements: Suggestion })
export class ConceptSuggestion {}

@ObjectType()
export class ConceptExtraction {
  @Field(() => [ConceptSuggestion]) suggestions!: ConceptSuggestion[];
  @Field(() => Model, { nullable: true, description: "Null when pretrained weights answered alone." }) model?: Model;
  @Field(() => [String], { description: "Why the description was not read: it is not in the graph's language." })
  warnings!: string[];
}

@ObjectType({ description: "Two concepts that are never extracted together, in lower case and without accents." })
export class ExclusivePair {
  @Field(() => String) first!: string;
  @Field(() => String) second!: string;
}

@InputType()
export class AddExclusivePairInput {
  @Field(() => String) graph!: string;
  @Field(() => String) first!: string;
  @Field(() => String) second!: string;
}

@InputType()
export class RemoveExclusivePairInput extends AddExclusivePairInput {}

@ObjectType()
export class ExclusivePairPayload extends ChangePayload {
  @Field(() => Graph, { nullable: true }) graph?: Graph;
}
