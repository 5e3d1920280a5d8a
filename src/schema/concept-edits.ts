import { Field, ID, InputType, Int, ObjectType } from "type-graphql";
import { ChangePayload } from "./change.js";
import { enumType } from "./common.js";
import { Concept } from "./concept.js";

const ChildHandling = enumType("ChildHandling", {
  REATTACH: "They go under the deleted concept's parents.",
  DETACH: "They lose this parent, and become roots if it was their only one.",
  DELETE: "Everything below is deleted too, except what has a parent elsewhere.",
});

@InputType()
abstract class ConceptEditInput {
  @Field(() => ID) conceptId!: string;
  @Field(() => Int, {
    nullable: true,
    description: "The version that the edit is based on. Any other gives `CONFLICT`.",
  })
  version?: number | null;
}

@InputType({ description: "A field that is left out stays as it is." })
export class UpdateConceptInput extends ConceptEditInput {
  @Field(() => String, {
    nullable: true,
    description: "Whose texts to edit. Default: those served for the graph's language.",
  })
  language?: string | null;
  @Field(() => String, { nullable: true, description: "Null removes that language's label." }) label?: string | null;
  @Field(() => String, { nullable: true, description: "Null removes it." }) definition?: string | null;
  @Field(() => [String], { nullable: true }) addSynonyms?: string[] | null;
  @Field(() => [String], { nullable: true }) removeSynonyms?: string[] | null;
}

@InputType()
export class MoveConceptInput extends ConceptEditInput {
  @Field(() => ID, { nullable: true, description: "The new parent. Null for none." }) parentId?: string | null;
  @Field(() => ID, { nullable: true, description: "The parent to leave. Default: all of them." }) fromParentId?:
    string | null;
}

@InputType()
export class MergeConceptInput extends ConceptEditInput {
  @Field(() => ID, { description: "The concept that stays in use." }) intoId!: string;
}

@InputType()
export class DeprecateConceptInput extends ConceptEditInput {
  @Field(() => ID, { nullable: true }) replacementId?: string | null;
}

@InputType()
export class ReinstateConceptInput extends ConceptEditInput {}

@InputType()
export class DeleteConceptInput extends ConceptEditInput {
  @Field(() => ChildHandling, { nullable: true, description: "Needed if it has children." })
  children?: keyof typeof ChildHandling | null;
}

@ObjectType()
export class ConceptPayload extends ChangePayload {
  @Field(() => Concept, { nullable: true, description: "As it is now, also after a `CONFLICT`." }) concept?: Concept;
}
