import { GraphQLJSONObject } from "graphql-scalars";
import { FieldResolver, Resolver, Root } from "type-graphql";
import type { Model as Row } from "../models/store.js";
import { FeatureImportance, IndexFigures, Model, ValidationFigures } from "../schema/model.js";

@Resolver(() => Model)
export class ModelResolver {
  @FieldResolver(() => ValidationFigures)
  validation(@Root() model: Row): ValidationFigures {
    return model.manifest.validation;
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

  @FieldResolver(() => GraphQLJSONObject, { description: "The training options, defaults and seed included." })
  settings(@Root() model: Row): unknown {
    return model.manifest.settings;
  }
}
