import { Field, ID, InputType, Int, ObjectType } from "type-graphql";
import { enumType, Payload } from "./common.js";
import { Job } from "./job.js";
import { Budgeted } from "./language-model.js";

export const SuggestionMethod = enumType("SuggestionMethod", {
  PLACE: null,
  EXTRACT: null,
  EXPAND: null,
  AUDIT: null,
  CLASSIFY: null,
  GROUP: null,
  DRAFT: null,
  NAMES: null,
  MAP: null,
  GAPS: null,
  RELATIONS: null,
  DISCOVER: null,
  TAG: null,
});

@ObjectType({ implements: Job, description: "Fills the review queue, all at once when it succeeds." })
export class SuggestionJob {}

@ObjectType()
export class SuggestionJobPayload extends Payload {
  @Field(() => SuggestionJob, { nullable: true }) job?: SuggestionJob;
}

@InputType()
export class TermInput {
  @Field(() => String) label!: string;
  @Field(() => String, { nullable: true }) definition?: string | null;
  @Field(() => String, {
    nullable: true,
    description: 'Where the term stands in its own source, such as "Home > Kitchen".',
  })
  path?: string | null;
}

@InputType({ description: "Up to 50,000 terms and existing concepts in all." })
export class PlaceTermsInput extends Budgeted {
  @Field(() => String) graph!: string;
  @Field(() => [TermInput], { defaultValue: [] }) terms!: TermInput[];
  @Field(() => [ID], { nullable: true }) conceptIds?: string[] | null;
  @Field(() => Int, { defaultValue: 3, description: "How many parents to queue for each. At most 10." })
  alternatives!: number;
  @Field(() => Boolean, {
    defaultValue: false,
    description:
      "Lets the terms be each other's parents, up to 20,000 of them. On an empty graph, that builds a taxonomy.",
  })
  nest!: boolean;
}

@InputType()
export class ExtractFromEntitiesInput {
  @Field(() => String) graph!: string;
  @Field(() => [ID], { nullable: true, description: "Default: every entity with a description or a mention." })
  entityIds?: string[] | null;
}

@InputType()
export class ExpandConceptsInput {
  @Field(() => String) graph!: string;
  @Field(() => [ID]) conceptIds!: string[];
  @Field(() => Int, { defaultValue: 50, description: "For each concept. At most 200." }) limit!: number;
}

@InputType()
export class ClassifyEntitiesInput extends Budgeted {
  @Field(() => String) graph!: string;
  @Field(() => [ID], { nullable: true, description: "Default: every entity that has no concept." }) entityIds?:
    string[] | null;
  @Field(() => ID, { nullable: true, description: "Keeps the suggestions to this concept and those below it." })
  subtreeId?: string | null;
  @Field(() => Int, { defaultValue: 3, description: "How many concepts to queue for each. At most 10." })
  alternatives!: number;
  @Field(() => Boolean, {
    defaultValue: true,
    description: "Whether to group the entities that fit no concept well, and to suggest a new concept for each group.",
  })
  newConcepts!: boolean;
}

@InputType()
export class AuditEdgesInput extends Budgeted {
  @Field(() => String) graph!: string;
  @Field(() => ID, { nullable: true, description: "Default: the whole graph." }) subtreeId?: string | null;
}

@InputType()
export class SuggestGroupsInput extends Budgeted {
  @Field(() => String) graph!: string;
  @Field(() => ID, { nullable: true, description: "Default: the whole graph." }) subtreeId?: string | null;
}
