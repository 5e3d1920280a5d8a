import { GraphQLJSONObject } from "graphql-scalars";
import { Arg, Args, Ctx, FieldResolver, Mutation, Resolver, Root } from "type-graphql";
import { rowId } from "../common/global-id.js";
import { baseLanguage } from "../common/languages.js";
import type { Graph as GraphRow, ModelKind as Kind } from "../db/database.js";
import { driftSince } from "../graph/history/changes.js";
import { activeModel, isChosen, isOutdated, type Model as Row, modelsOfGraph } from "../models/store.js";
import { activateModel, deleteModel } from "../models/versions.js";
import { First20, type PageArgs } from "../schema/common.js";
import { Graph } from "../schema/graph.js";
import {
  ActivateModelInput,
  ActivateModelPayload,
  DeleteModelInput,
  DeleteModelPayload,
  Drift,
  FeatureImportance,
  IndexFigures,
  Model,
  ModelConnection,
  ModelKind,
  PrecisionAt,
  ValidationFigures,
} from "../schema/model.js";
import { type Connection, storedConnection } from "./request/connection.js";
import type { Context } from "./request/context.js";
import { Needs } from "./request/guard.js";
import { Input, type MutationPayload, payload } from "./request/payload.js";

@Resolver(() => Model)
export class ModelResolver {
  @FieldResolver(() => ValidationFigures)
  validation(@Root() model: Row): ValidationFigures {
    return model.manifest.validation;
  }

  @FieldResolver(() => [PrecisionAt], {
    description:
      "For a parent ranker or a classifier, on what it held out. A ranker holds out the graph's own leaves, so for a list, ask `approvalPreview`.",
  })
  thresholds(@Root() model: Row): PrecisionAt[] {
    return model.manifest.thresholds ?? [];
  }

  @FieldResolver(() => IndexFigures, { nullable: true })
  index(@Root() model: Row): object | undefined {
    return model.manifest.index;
  }

  @FieldResolver(() => [FeatureImportance], {
    description: "What the model's trees rely on, most first. Empty if it has none.",
  })
  featureImportances(@Root() model: Row): FeatureImportance[] {
    return (model.manifest.featureImportances ?? []).toSorted((a, b) => b.importance - a.importance);
  }

  @FieldResolver(() => String, { description: "The pretrained model that it is built on." })
  encoder(@Root() model: Row): string {
    return model.manifest.encoder;
  }

  @FieldResolver(() => String, { description: "What it was computed on: `tfjs-node`, `wasm` or `onnx`." })
  backend(@Root() model: Row): string {
    return model.manifest.backend;
  }

  @FieldResolver(() => String, {
    description: "The language that it was trained for, without script or region. It serves in no other.",
  })
  async language(@Root() model: Row, @Ctx() { load }: Context): Promise<string> {
    return model.language ?? baseLanguage(await load.language(model));
  }

  @FieldResolver(() => GraphQLJSONObject, { description: "The training options, defaults and seed included." })
  settings(@Root() model: Row): unknown {
    return model.manifest.settings;
  }

  @FieldResolver(() => Boolean, { description: "Whether this is the version that serves." })
  async active(@Root() { id, graphId, kind }: Row, @Ctx() { db }: Context): Promise<boolean> {
    return (await activeModel(db, graphId, kind))?.id === id;
  }

  @FieldResolver(() => Boolean, {
    description: "Whether it is in a format that this release no longer reads. Such a version never serves.",
  })
  outdated(@Root() model: Row): boolean {
    return isOutdated(model);
  }

  @FieldResolver(() => Boolean, {
    description:
      "Whether a person has activated it. It is then never pruned, and an import's training does not replace it.",
  })
  chosen(@Root() model: Row): boolean {
    return isChosen(model);
  }

  @FieldResolver(() => Drift)
  drift(@Root() model: Row, @Ctx() { db }: Context): Promise<Drift> {
    return driftSince(db, model.graphId, model.graphRevision);
  }

  @Mutation(() => ActivateModelPayload, {
    description:
      "Makes a version the one that serves, until a person trains or activates another. An outdated one is trained again.",
  })
  activateModel(
    @Input(ActivateModelInput) input: ActivateModelInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(async () => ({ model: await activateModel(context, rowId("Model", input.modelId, "modelId")) }));
  }

  @Needs("ADMIN")
  @Mutation(() => DeleteModelPayload, { description: "Deletes a version that is not in use. This cannot be undone." })
  deleteModel(@Input(DeleteModelInput) input: DeleteModelInput, @Ctx() { db }: Context): Promise<MutationPayload> {
    return payload(async () => ({ model: await deleteModel(db, rowId("Model", input.modelId, "modelId")) }));
  }
}

@Resolver(() => Graph)
export class GraphModelsResolver {
  @FieldResolver(() => Model, {
    nullable: true,
    description: "The version that serves. Null before the first training, and while an outdated one is trained again.",
  })
  model(
    @Root() graph: GraphRow,
    @Arg("kind", () => ModelKind) kind: Kind,
    @Ctx() { db }: Context,
  ): Promise<Row | null> {
    return activeModel(db, graph.id, kind);
  }

  @FieldResolver(() => ModelConnection, { description: "Every version, newest first." })
  models(
    @Root() graph: GraphRow,
    @Arg("kind", () => ModelKind, { nullable: true }) kind: Kind | null | undefined,
    @Args(() => First20) page: PageArgs,
    @Ctx() context: Context,
  ): Connection<Row> {
    return storedConnection(context, modelsOfGraph(kind), graph.id, page);
  }
}
