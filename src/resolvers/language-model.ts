import { Ctx, FieldResolver, Mutation, Resolver, Root } from "type-graphql";
import type { Graph as GraphRow, Job as JobRow } from "../db/database.js";
import { requireGraph, setLanguageModelUse } from "../graph/graphs.js";
import { Graph } from "../schema/graph.js";
import * as types from "../schema/language-model.js";
import { checkLanguageModel, type CheckOutput } from "../suggestions/judging/check.js";
import type { Context } from "./request/context.js";
import { Needs } from "./request/guard.js";
import { Input, type MutationPayload, payload } from "./request/payload.js";

@Resolver(() => Graph)
export class LanguageModelResolver {
  @FieldResolver(() => types.LanguageModel, { nullable: true, description: "Null if the server has none set." })
  languageModel(@Root() graph: GraphRow, @Ctx() { chatServer }: Context): types.LanguageModel | undefined {
    return chatServer && { model: chatServer.model, isEnabled: graph.usesLanguageModel };
  }

  @Needs("ADMIN")
  @Mutation(() => types.SetLanguageModelUsePayload, {
    description:
      "Turns the language model off or on for a graph. While it is off, nothing of the graph is sent to it, even by a job that is under way.",
  })
  setLanguageModelUse(
    @Input(types.SetLanguageModelUseInput) { graph, isEnabled }: types.SetLanguageModelUseInput,
    @Ctx() { db }: Context,
  ): Promise<MutationPayload> {
    return payload(async () => ({ graph: await setLanguageModelUse(db, graph, isEnabled) }));
  }
}

@Resolver(() => types.LanguageModelCheckJob)
export class LanguageModelCheckResolver {
  @FieldResolver(() => [types.LanguageModelTrial], { description: "One for each kind of work, once it has succeeded." })
  trials(@Root() job: JobRow): types.LanguageModelTrial[] {
    return (job.output as CheckOutput).trials ?? [];
  }

  @FieldResolver(() => [String], { description: "Why any questions got no answer." })
  warnings(@Root() job: JobRow): string[] {
    return (job.output as CheckOutput).warnings ?? [];
  }

  @FieldResolver(() => types.LanguageModelUsage, { nullable: true })
  languageModel(@Root() job: JobRow): CheckOutput["languageModel"] {
    return (job.output as CheckOutput).languageModel;
  }

  @Mutation(() => types.CheckLanguageModelPayload, {
    description:
      "Sends the language model one request, to see whether it answers, and then starts a job that measures it on the graph. It fails with `MODEL_UNAVAILABLE` if none is set, or it is off for the graph.",
  })
  checkLanguageModel(
    @Input(types.CheckLanguageModelInput) input: types.CheckLanguageModelInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(async () => {
      const graph = input.graph == null ? undefined : await requireGraph(context.db, input.graph);
      return checkLanguageModel(context, graph);
    });
  }
}
