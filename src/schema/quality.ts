import { Field, InputType, Int, ObjectType } from "type-graphql";
import type { FindingKind as Kind } from "../publishing/quality.js";
import { SuggestionJob } from "./bulk.js";
import { ChangePayload } from "./change.js";
import { connectionOf, enumType } from "./common.js";

export const FindingKind = enumType<Kind>("FindingKind", {
  DUPLICATE_LABEL: "Two siblings have the same label.",
  DEPRECATED_IN_USE: "A deprecated concept still has children or entities.",
  REDUNDANT_EDGE: "A parent is also above another parent.",
  RELATED_ANCESTOR: "A `related` link leads to an ancestor.",
  WIDE_PARENT: "A concept has very many children.",
  MISSING_TRANSLATION: "A concept has no label in one of the graph's languages.",
  MISSING_DEFINITION: null,
});

@ObjectType({ description: "What a taxonomist may want to mend in the draft." })
export class QualityReport {}

@ObjectType()
export class FindingCount {
  @Field(() => FindingKind) kind!: Kind;
  @Field(() => Int) count!: number;
}

@ObjectType()
export class Finding {
  @Field(() => String, { description: "Short enough to type, and the same for as long as the fault stands." })
  id!: string;
  @Field(() => FindingKind) kind!: Kind;
  @Field(() => String) message!: string;
  @Field(() => String, { nullable: true, description: "Of a missing translation." }) language?: string;
  @Field(() => String, {
    nullable: true,
    description: "What `mendFinding` would do. Null where a text must be written.",
  })
  remedy?: string;
}

export const FindingConnection = connectionOf("Finding", () => Finding);

@InputType()
export class MendFindingInput {
  @Field(() => String) graph!: string;
  @Field(() => String) findingId!: string;
}

@ObjectType()
export class MendFindingPayload extends ChangePayload {
  @Field(() => SuggestionJob, {
    nullable: true,
    description: "For a wide parent: the job that queues groups for review.",
  })
  job?: SuggestionJob;
}
