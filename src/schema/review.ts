import { Field, Float, GraphQLISODateTime, ID, InputType, Int, ObjectType } from "type-graphql";
import { ChangePayload } from "./change.js";
import { connectionOf, enumType, Payload } from "./common.js";
import { Suggestion } from "./suggestion.js";

export const SuggestionKind = enumType("SuggestionKind", {
  PARENT: null,
  SYNONYM: null,
  DISMISSAL: null,
  CONCEPT: null,
  MEMBER: null,
  ENTITY: null,
  FILING: null,
  TEXT: null,
  MAPPING: null,
  TAG: null,
  RELATION: null,
});

export const ReviewStatus = enumType("ReviewStatus", {
  PENDING: null,
  APPROVED: null,
  REJECTED: null,
  SUPERSEDED: "Another answer was approved for the same term or item.",
});

export const QueueOrder = enumType("QueueOrder", {
  SUREST_FIRST: "By the confidences as they were queued. A term's answers stay together, at the place of the surest.",
  LEAST_SURE_FIRST: null,
  OLDEST_FIRST: null,
});

export const SuggestionConnection = connectionOf("Suggestion", () => Suggestion);

@ObjectType({ description: "Where a suggestion stands in the review queue." })
export class Review {
  @Field(() => ReviewStatus) status!: string;
  @Field(() => String, { nullable: true, description: "Why it was rejected." }) reason?: string;
  @Field(() => String, { nullable: true }) decidedBy?: string;
  @Field(() => GraphQLISODateTime, { nullable: true }) decidedAt?: Date;
}

@InputType()
export class QueueFilter {
  @Field(() => SuggestionKind, { nullable: true }) kind?: keyof typeof SuggestionKind | null;
  @Field(() => ReviewStatus, { nullable: true, defaultValue: "PENDING", description: "Null for every status." })
  status?: keyof typeof ReviewStatus | null;
  @Field(() => ID, { nullable: true }) jobId?: string | null;
  @Field(() => Float, { nullable: true }) minConfidence?: number | null;
  @Field(() => Float, { nullable: true }) maxConfidence?: number | null;
  @Field(() => ID, { nullable: true, description: "Only suggestions that concern this concept or one below it." })
  subtreeId?: string | null;
  @Field(() => String, { nullable: true, description: "Only mappings to the graph with this key." })
  target?: string | null;
  @Field(() => Boolean, {
    defaultValue: false,
    description: "Of a term's answers, only the surest. They compete across kinds, also when `kind` is given.",
  })
  bestOnly!: boolean;
  @Field(() => Boolean, { defaultValue: false, description: "Only what spot checks have drawn." })
  inSpotCheck!: boolean;
}

const EXPECTED_PRECISION =
  "The share that should be right. Without a spot check it is the model's own estimate. Null unless each confidence is a probability.";

export const PRECISION =
  "Takes as many of the surest as keep `leastPrecision` at this or above. It needs a spot check, and no `minConfidence`.";

@ObjectType()
export class KindCount {
  @Field(() => SuggestionKind) kind!: keyof typeof SuggestionKind;
  @Field(() => Int) count!: number;
  @Field(() => Float, { nullable: true, description: EXPECTED_PRECISION }) expectedPrecision?: number;
}

@ObjectType({ description: "What a bulk approval takes only if its filter has a `kind` or a `jobId`." })
export class LeftOut {
  @Field(() => Int, { description: "The moves that audits propose." }) moves!: number;
  @Field(() => Int, { description: "Other suggestions whose confidences are not probabilities." }) scores!: number;
}

@ObjectType()
export class ApprovalPreview {
  @Field(() => Int) count!: number;
  @Field(() => Float, { nullable: true, description: EXPECTED_PRECISION }) expectedPrecision?: number;
  @Field(() => [KindCount], { description: "The same for each kind that has any." }) byKind!: KindCount[];
  @Field(() => Float, {
    nullable: true,
    description: "The precision is at least this, with 95% confidence. Null without a spot check.",
  })
  leastPrecision?: number;
  @Field(() => Int, { description: "How many decisions of a spot check the two precisions rest on." }) checked!: number;
  @Field(() => Int, {
    description: "How many were drawn that no person has decided. `leastPrecision` counts them as wrong.",
  })
  undecided!: number;
  @Field(() => Int, {
    description: "How many of `count` no sample was drawn from. `leastPrecision` counts them as wrong.",
  })
  unsampled!: number;
  @Field(() => LeftOut, { description: "What the filter selects besides `count`." }) leftOut!: LeftOut;
}

@InputType()
export class StartSpotCheckInput {
  @Field(() => String) graph!: string;
  @Field(() => QueueFilter) filter!: QueueFilter;
  @Field(() => Int, { defaultValue: 30, description: "At most 500." }) size!: number;
}

@ObjectType()
export class StartSpotCheckPayload extends Payload {
  @Field(() => [Suggestion], { description: "Those drawn that wait for a decision, in random order." })
  suggestions!: Suggestion[];
}

@InputType()
export class ApproveAboveInput {
  @Field(() => String) graph!: string;
  @Field(() => QueueFilter, {
    description:
      "Needs a `minConfidence`, unless there is a `precision`. Without a `kind` or a `jobId`, it leaves out moves, and confidences that are not probabilities.",
  })
  filter!: QueueFilter;
  @Field(() => Float, { nullable: true, description: PRECISION }) precision?: number | null;
  @Field(() => Int, {
    nullable: true,
    description: "The preview's count. If the queue has changed since, nothing is approved.",
  })
  expectedCount?: number | null;
  @Field(() => Boolean, { defaultValue: false, description: "Also moves the concepts in `adopts`." }) adopt!: boolean;
}

@ObjectType()
export class ApproveAbovePayload extends ChangePayload {
  @Field(() => Int, { nullable: true }) approvedCount?: number;
}

@InputType()
export class ReopenSuggestionsInput {
  @Field(() => [ID]) ids!: string[];
}

@ObjectType()
export class ReopenSuggestionsPayload extends ChangePayload {}
