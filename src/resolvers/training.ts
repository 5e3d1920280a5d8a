import { Ctx, FieldResolver, Float, Int, Mutation, Resolver, Root } from "type-graphql";
import { withoutNulls } from "../common/collections.js";
import { Refusal } from "../common/refusal.js";
import type { ModelKind as Kind, Job as Row } from "../db/database.js";
import { requireGraph } from "../graph/graphs.js";
import type { Model as ModelRow } from "../models/store.js";
import { requestTraining, type TrainingInput, type TrainingOutput } from "../models/training.js";
import { Model, ModelKind, ValidationFigures } from "../schema/model.js";
import {
  EvaluatePlacementInput,
  Evaluation,
  TrainingEpoch,
  TrainingJob,
  TrainModelInput,
  TrainModelPayload,
} from "../schema/training.js";
import type { Context } from "./request/context.js";
import { Input, type MutationPayload, payload } from "./request/payload.js";

const OPTIONS_FIELD: Record<Kind, string> = {
  PARENT_RANKER: "parentRanker",
  CONCEPT_EXTRACTOR: "conceptExtractor",
  SET_EXPANDER: "setExpander",
  CLASSIFIER: "classifier",
  TAGGER: "tagger",
};

/** The options for the kind, without those left out or null. */
function trainingInput({ graph: _, kind, ...optionsByField }: TrainModelInput): TrainingInput {
  const given = Object.entries(optionsByField).filter(([, options]) => options != null);
  const stray = given.map(([field]) => field).find((field) => field !== OPTIONS_FIELD[kind]);
  if (stray) throw new Refusal("INVALID", `The ${stray} options do not apply to a ${kind}.`, [stray]);
  return { kind, options: withoutNulls(given.at(0)?.[1] ?? {}) };
}

async function queueTraining(context: Context, graphKey: string, input: TrainingInput): Promise<{ job: Row }> {
  const graph = await requireGraph(context.db, graphKey);
  return { job: await context.db.$transaction((tx) => requestTraining(context, tx, graph, input)) };
}

function epochsOf(job: Row): TrainingEpoch[] {
  return (job.output as TrainingOutput).epochs ?? [];
}

@Resolver(() => TrainingJob)
export class TrainingResolver {
  @Mutation(() => TrainModelPayload, { description: "Queues a training. The current model serves until it has ended." })
  trainModel(@Input(TrainModelInput) input: TrainModelInput, @Ctx() context: Context): Promise<MutationPayload> {
    return payload(() => queueTraining(context, input.graph, trainingInput(input)));
  }

  @Mutation(() => TrainModelPayload, {
    description: "Trains a ranker without a fifth of the leaves, and measures it on them. No model is stored.",
  })
  evaluatePlacement(
    @Input(EvaluatePlacementInput) input: EvaluatePlacementInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() =>
      queueTraining(context, input.graph, { ...trainingInput({ ...input, kind: "PARENT_RANKER" }), evaluation: true }),
    );
  }

  @FieldResolver(() => Evaluation, { nullable: true, description: "The result of `evaluatePlacement`." })
  evaluation(@Root() job: Row): Evaluation | undefined {
    return (job.output as TrainingOutput).evaluation;
  }

  @FieldResolver(() => ModelKind)
  kind(@Root() job: Row): Kind {
    return (job.input as TrainingInput).kind;
  }

  @FieldResolver(() => Model, { nullable: true })
  model(@Root() job: Row, @Ctx() { load }: Context): Promise<ModelRow | null> {
    return load.model((job.output as TrainingOutput).modelId);
  }

  @FieldResolver(() => [TrainingEpoch], {
    description: "Every epoch so far, so that a late subscriber can draw the curves.",
  })
  epochs(@Root() job: Row): TrainingEpoch[] {
    return epochsOf(job);
  }

  @FieldResolver(() => Int, {
    nullable: true,
    description: "The last epoch to end. `loss` and `validation` are its own.",
  })
  epoch(@Root() job: Row): number | undefined {
    return epochsOf(job).at(-1)?.epoch;
  }

  @FieldResolver(() => Float, { nullable: true })
  loss(@Root() job: Row): number | undefined {
    return epochsOf(job).at(-1)?.loss;
  }

  @FieldResolver(() => ValidationFigures, { nullable: true })
  validation(@Root() job: Row): ValidationFigures | undefined {
    return epochsOf(job).at(-1)?.validation;
  }
}
