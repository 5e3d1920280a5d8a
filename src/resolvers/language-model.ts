import { Ctx, FieldResolver, Mutation, Resolver, Root } from "type-graphql";
import type { Graph as GraphRow } from "../db/database.js";
import { setLanguageModelUse } from "../graph/graphs.js";
import { Graph } from "../schema/graph.js";
import * as types from "../schema/language-model.js";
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
