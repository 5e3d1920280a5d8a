import { Field, Float, GraphQLISODateTime, ID, InputType, Int, ObjectType } from "type-graphql";
import { connectionOf, enumType, Node, Payload } from "./common.js";

export const ModelKind = enumType("ModelKind", {
  PARENT_RANKER: null,
  CONCEPT_EXTRACTOR: null,
  SET_EXPANDER: "Its training is the indexing of the graph's documents.",
  CLASSIFIER: null,
  TAGGER: null,
});

@ObjectType({ description: "Measured on examples held out of training. Each kind of model fills its own fields." })
export class ValidationFigures {
  @Field(() => Int, { nullable: true }) examples?: number;
  @Field(() => Float, {
    nullable: true,
    description:
      "Share of hidden leaves, items or documents whose first suggestion is right. A list of terms usually does worse than hidden leaves.",
  })
  hit1?: number;
  @Field(() => Float, { nullable: true }) hit5?: number;
  @Field(() => Float, {
    nullable: true,
    description: "Mean of 1 / the rank of the best right parent.",
  })
  mrr?: number;
  @Field(() => Float, {
    nullable: true,
    description: "Wu-Palmer similarity of the first suggestion to the nearest right parent.",
  })
  wuPalmer?: number;
  @Field(() => Float, {
    nullable: true,
    description: "Mean gap between the first suggestion's confidence and how often it is right.",
  })
  calibrationError?: number;
  @Field(() => Float, {
    nullable: true,
    description:
      "Share of right spans among the suggested ones that were judged. Null if no held-out span was rejected, since none could then count as wrong. For a tagger: among the tags with a confidence of 0.5 or more.",
  })
  precision?: number;
  @Field(() => Float, { nullable: true }) recall?: number;
  @Field(() => Float, { nullable: true, description: "Null when `precision` is." }) f1?: number;
  @Field(() => Float, { nullable: true, description: "Share of the suggested spans that nobody judged." })
  unjudged?: number;
}

@ObjectType({ description: "What the index of a set expander holds." })
export class IndexFigures {
  @Field(() => Int) documents!: number;
  @Field(() => Int) mentions!: number;
  @Field(() => Int, { description: "Entity names and mined names." }) candidates!: number;
  @Field(() => Int) minedNames!: number;
  @Field(() => Int, { description: "Texts that this version encoded. It took the others from the version before." })
  encodedTexts!: number;
}

@ObjectType({
  description: "What approving each term's first suggestion gives, if its confidence reaches the threshold.",
})
export class PrecisionAt {
  @Field(() => Float) threshold!: number;
  @Field(() => Float, { description: "Share of those approved that are right." }) precision!: number;
  @Field(() => Float, { description: "Share of the terms that are approved." }) coverage!: number;
}

@ObjectType()
export class FeatureImportance {
  @Field(() => String) feature!: string;
  @Field(() => Float, { description: "A model's importances add up to 1." }) importance!: number;
}

@ObjectType({ implements: Node, description: "One version of a trained model. It never changes." })
export class Model {
  @Field(() => ModelKind) kind!: string;
  @Field(() => Int, { description: "Counts from 1 for each graph and kind." }) version!: number;
  @Field(() => Int, { description: "The revision of the graph that it learnt from." }) graphRevision!: number;
  @Field(() => GraphQLISODateTime) createdAt!: Date;
  @Field(() => GraphQLISODateTime, {
    nullable: true,
    description: "Set on a deleted version, which is not listed, but is still named by what it suggested.",
  })
  deletedAt?: Date | null;
}

export const ModelConnection = connectionOf("Model", () => Model);

@ObjectType({ description: "How much has been written since a model was trained." })
export class Drift {
  @Field(() => Int) changes!: number;
  @Field(() => Int, { description: "Concepts that were added, edited or removed, or gained or lost an edge." })
  concepts!: number;
  @Field(() => Int) entities!: number;
  @Field(() => Int) documents!: number;
  @Field(() => Int, { description: "Approvals and rejections that the next training will learn from." })
  decisions!: number;
}

@InputType()
export class ActivateModelInput {
  @Field(() => ID) modelId!: string;
}

@ObjectType()
export class ActivateModelPayload extends Payload {
  @Field(() => Model, { nullable: true }) model?: Model;
}

@InputType()
export class DeleteModelInput {
  @Field(() => ID) modelId!: string;
}

@ObjectType()
export class DeleteModelPayload extends Payload {
  @Field(() => Model, { nullable: true }) model?: Model;
}
