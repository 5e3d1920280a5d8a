import { Field, Float, ID, InputType, InterfaceType, ObjectType } from "type-graphql";
import { ChangePayload, SeenRevision } from "./change.js";
import { Edge } from "./edge.js";
import { Entity } from "./entity.js";
import { MappingRelation } from "./mapping.js";

const TYPE_OF_KIND: Record<string, string> = {
  PARENT: "ParentSuggestion",
  SYNONYM: "SynonymSuggestion",
  DISMISSAL: "DismissalSuggestion",
  CONCEPT: "ConceptSuggestion",
  MEMBER: "MemberSuggestion",
  ENTITY: "EntitySuggestion",
  FILING: "FilingSuggestion",
  TEXT: "TextSuggestion",
  RELATION: "RelationSuggestion",
  MAPPING: "MappingSuggestion",
  TAG: "TagSuggestion",
};

@InterfaceType({
  description: "Something that a model proposes. It can be decided on by its id, on any server of the deployment.",
  resolveType: ({ proposal }: { proposal: { kind: string } }) => TYPE_OF_KIND[proposal.kind],
})
export abstract class Suggestion {
  @Field(() => ID) id!: string;
  @Field(() => Float, {
    description:
      "From 0 to 1, higher is surer. For a queued answer for a term, a move or a member, it is the probability that approving it is right.",
  })
  confidence!: number;
}

@InputType({ description: "If an input does not apply to one of the suggestions, the whole call is refused." })
export class ApproveSuggestionsInput {
  @Field(() => [ID], { description: "Those that cannot be committed each get a user error; the others are committed." })
  ids!: string[];
  @Field(() => ID, {
    nullable: true,
    description:
      "For members: the concept they join, by default the expanded one, else the class name's. For filings and tags: another concept than the suggested one.",
  })
  conceptId?: string | null;
  @Field(() => ID, {
    nullable: true,
    description:
      "For placements: another parent than the suggested one. With a synonym or a dismissal: the term is new, and goes under this.",
  })
  parentId?: string | null;
  @Field(() => ID, { nullable: true, description: "For any answer about a term: it is another name for this concept." })
  sameAsId?: string | null;
  @Field(() => String, {
    nullable: true,
    description:
      "Another label for the new term, the synonym, the extracted concept or the class, or another name for the new entity.",
  })
  label?: string | null;
  @Field(() => String, { nullable: true, description: "For one drafted text: the text to add in its place." })
  text?: string | null;
  @Field(() => String, {
    nullable: true,
    description: "For an extracted concept or a filing whose description is not stored yet: that text again.",
  })
  description?: string | null;
  @Field(() => MappingRelation, {
    nullable: true,
    description: "For mappings: another relation than the suggested one.",
  })
  relation?: keyof typeof MappingRelation | null;
  @Field(() => String, {
    nullable: true,
    description: "For mappings: another concept of the target. If NONE was suggested, give `relation` too.",
  })
  targetKey?: string | null;
  @SeenRevision("For an item that is not stored: a later change to an entity of its name gives `CONFLICT`.")
  seenRevision?: number | null;
  @Field(() => Boolean, { defaultValue: false, description: "Also moves the concepts in `adopts`." }) adopt!: boolean;
  @Field(() => [ID], {
    nullable: true,
    description: "Moves only these of the concepts in `adopts`, whatever `adopt` says.",
  })
  adoptIds?: string[] | null;
  @Field(() => Boolean, {
    defaultValue: false,
    description:
      "Refuses a suggestion that is no longer pending, unless this very answer was approved. So nobody's decision is overruled unseen.",
  })
  pendingOnly!: boolean;
}

@ObjectType()
export class ApproveSuggestionsPayload extends ChangePayload {
  @Field(() => [Edge]) edges!: Edge[];
  @Field(() => [Entity]) entities!: Entity[];
}

@InputType()
export class RejectSuggestionsInput {
  @Field(() => [ID]) ids!: string[];
  @Field(() => String, { nullable: true }) reason?: string | null;
  @Field(() => String, {
    nullable: true,
    description:
      "For an extracted concept or a filing whose description is not stored: that text again, so that training can learn from it.",
  })
  description?: string | null;
}

@ObjectType()
export class RejectSuggestionsPayload extends ChangePayload {}

@InputType({ description: "With neither `parentId` nor `parentTermId`, the term goes to the top." })
export class MoveProposedTermInput {
  @Field(() => ID, { description: "The pending `ParentSuggestion` of a new term." }) id!: string;
  @Field(() => ID, { nullable: true, description: "The concept that it is to go under." }) parentId?: string | null;
  @Field(() => ID, {
    nullable: true,
    description: "The pending `ParentSuggestion` of the term that it is to go under.",
  })
  parentTermId?: string | null;
}

@InputType()
export class RenameProposedTermInput {
  @Field(() => ID, { description: "The pending `ParentSuggestion` of a new term." }) id!: string;
  @Field(() => String) label!: string;
}

@ObjectType()
export class ProposedTermPayload extends ChangePayload {}
