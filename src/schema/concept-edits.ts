import { Field, ID, InputType, Int, ObjectType } from "type-graphql";
import type { TextKind as Kind } from "../common/concept-texts.js";
import { ChangePayload, SeenRevision } from "./change.js";
import { enumType } from "./common.js";
import { Concept, TextKind } from "./concept.js";

const ChildHandling = enumType("ChildHandling", {
  REATTACH: "They go under the deleted concept's parents.",
  DETACH: "They lose this parent, and become roots if it was their only one.",
  DELETE: "Everything below is deleted too, except what has a parent elsewhere.",
});

export const ChildrenOfDeprecated = enumType("ChildrenOfDeprecated", {
  KEEP: "They keep this parent. Those with no other show as roots until it is reinstated.",
  REATTACH: "They move up to its parents.",
  TO_REPLACEMENT: "They move to its replacement. One that is the replacement, or is above it, moves up instead.",
  DEPRECATE: "Everything below is deprecated too, except what has a parent in use elsewhere.",
});

const UNSEEN_IN_BRANCH = "A later change to the concepts below it, or to their edges, gives `CONFLICT`.";

@InputType()
export abstract class ConceptEditInput {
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
class ConceptTextInput {
  @Field(() => TextKind) kind!: Kind;
  @Field(() => String) value!: string;
  @Field(() => String, { nullable: true, description: "BCP 47. Null for untagged text." }) language?: string | null;
}

@InputType()
export class SetConceptTextsInput extends ConceptEditInput {
  @Field(() => [ConceptTextInput], { description: "All of them: one that is left out is removed." })
  texts!: ConceptTextInput[];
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
  @Field(() => ChildrenOfDeprecated, { nullable: true, description: "Default: `KEEP`." })
  children?: keyof typeof ChildrenOfDeprecated | null;
  @SeenRevision(UNSEEN_IN_BRANCH) seenRevision?: number | null;
}

@InputType()
export class ReinstateConceptInput extends ConceptEditInput {
  @Field(() => ID, {
    nullable: true,
    description: "A parent to stand under, beside any that it kept. With no parent in use, it is a root.",
  })
  parentId?: string | null;
}

@InputType()
export class DeleteConceptInput extends ConceptEditInput {
  @Field(() => ChildHandling, { nullable: true, description: "Needed if it has children." })
  children?: keyof typeof ChildHandling | null;
  @SeenRevision(UNSEEN_IN_BRANCH) seenRevision?: number | null;
}

@ObjectType()
export class ConceptPayload extends ChangePayload {
  @Field(() => Concept, { nullable: true, description: "As it is now, also after a `CONFLICT`." }) concept?: Concept;
}

@InputType()
export class SetConceptSlugInput extends ConceptEditInput {
  @Field(() => String, { description: "No sibling may have it. The former one still leads to the concept." })
  slug!: string;
}

@InputType()
export class OrderSiblingsInput {
  @Field(() => String) graph!: string;
  @Field(() => ID, { nullable: true, description: "Null to order the roots." }) parentId?: string | null;
  @Field(() => [ID], {
    description: "These come first, and the others follow by label. An empty list ends the manual order.",
  })
  conceptIds!: string[];
  @SeenRevision("A later change to this manual order gives `CONFLICT`.") seenRevision?: number | null;
}

@ObjectType()
export class OrderSiblingsPayload extends ChangePayload {}
