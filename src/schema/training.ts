import { Field, Float, InputType, Int, ObjectType } from "type-graphql";
import { enumType, Payload } from "./common.js";
import { Job } from "./job.js";
import { ModelKind, PrecisionAt, ValidationFigures } from "./model.js";

@ObjectType()
export class TrainingEpoch {
  @Field(() => Int) epoch!: number;
  @Field(() => Float) loss!: number;
  @Field(() => ValidationFigures) validation!: ValidationFigures;
}

@ObjectType({ implements: Job })
export class TrainingJob {}

@ObjectType({ description: "How a ranker that was trained without some leaves placed them." })
export class Evaluation {
  @Field(() => ValidationFigures) figures!: ValidationFigures;
  @Field(() => [PrecisionAt]) thresholds!: PrecisionAt[];
}

const RankerSignal = enumType("RankerSignal", {
  LEXICAL: "Shared words and characters, the parent's label inside the term or its definition, and WordNet.",
  STRUCTURE: "The parent's number of children, and the form of its label.",
  NEIGHBOURS: "Where the concepts most like the term are placed.",
  ANALOGY: "What the term's parent should look like, judging by how other concepts differ from theirs.",
  ENCODER: "Likeness to the parent, its children and its path under the quick encoder.",
  STRONG_ENCODER: "The same under a larger encoder, which takes most of the training time.",
});
const Propagation = enumType("Propagation", { GCN: null, GAT: null });
const Readout = enumType("Readout", { MEAN: null, WEIGHTED_MEAN: null, CONCATENATION: null });
const Matcher = enumType("Matcher", { LOG_BILINEAR: null, MLP: null });
const Negatives = enumType("Negatives", {
  SHARED: "A batch of queries is scored against the same anchors.",
  PRIVATE: "Each query has 31 anchors of its own, as in the paper. Much slower.",
});

@InputType({ description: "A field that is left out takes the default, which is whatever validates best." })
export class ParentRankerOptions {
  @Field(() => Boolean, { nullable: true, description: "False leaves TaxoExpan to rank the parents alone." })
  reranker?: boolean;
  @Field(() => [RankerSignal], { nullable: true, description: "What the graph's own network sees." })
  signals?: string[];
  @Field(() => Propagation, { nullable: true }) propagation?: string;
  @Field(() => Boolean, { nullable: true }) positionEmbeddings?: boolean;
  @Field(() => Readout, { nullable: true }) readout?: string;
  @Field(() => Matcher, { nullable: true }) matcher?: string;
  @Field(() => Negatives, { nullable: true }) negatives?: string;
  @Field(() => Float, { nullable: true }) learningRate?: number;
  @Field(() => Int, { nullable: true }) maxEpochs?: number;
  @Field(() => Int, {
    nullable: true,
    description: "Epochs in which TaxoExpan does no better on validation before its training stops.",
  })
  patience?: number;
  @Field(() => Int, { nullable: true }) seed?: number;
}

const SelectorFeatures = enumType("SelectorFeatures", {
  PAPER: "The paper's five.",
  EXTENDED: "Those, and more about the span's words and place.",
});

@InputType()
export class ConceptExtractorOptions {
  @Field(() => SelectorFeatures, { nullable: true }) selectorFeatures?: string;
  @Field(() => Int, { nullable: true, description: "The size of the selector's forest." }) trees?: number;
  @Field(() => Int, { nullable: true }) maxEpochs?: number;
  @Field(() => Int, { nullable: true }) seed?: number;
}

@InputType()
export class SetExpanderOptions {
  @Field(() => Boolean, {
    nullable: true,
    description:
      "Whether phrases of the documents become candidates. Default: if the graph has under 50 entities, or the last index mined.",
  })
  mining?: boolean;
  @Field(() => Int, { nullable: true, description: "How many of a name's mentions are encoded." })
  mentionsPerName?: number;
}

@InputType()
export class ClassifierOptions {
  @Field(() => Int, { nullable: true }) seed?: number;
}

@InputType()
export class TrainModelInput {
  @Field(() => String) graph!: string;
  @Field(() => ModelKind) kind!: keyof typeof ModelKind;
  @Field(() => ParentRankerOptions, { nullable: true }) parentRanker?: ParentRankerOptions | null;
  @Field(() => ConceptExtractorOptions, { nullable: true }) conceptExtractor?: ConceptExtractorOptions | null;
  @Field(() => SetExpanderOptions, { nullable: true }) setExpander?: SetExpanderOptions | null;
  @Field(() => ClassifierOptions, { nullable: true }) classifier?: ClassifierOptions | null;
  @Field(() => ClassifierOptions, { nullable: true }) tagger?: ClassifierOptions | null;
}

@InputType()
export class EvaluatePlacementInput {
  @Field(() => String) graph!: string;
  @Field(() => ParentRankerOptions, { nullable: true }) parentRanker?: ParentRankerOptions | null;
}

@ObjectType()
export class TrainModelPayload extends Payload {
  @Field(() => TrainingJob, { nullable: true }) job?: TrainingJob;
}
