import { Arg, Args, Ctx, FieldResolver, Mutation, Query, Resolver, Root } from "type-graphql";
import { requireScope } from "../access/permissions.js";
import type { Graph as GraphRow, Job as JobRow } from "../db/database.js";
import { conceptsOfGraph, rootsOfGraph } from "../graph/concept-lists.js";
import type { Concept as ConceptRow } from "../graph/concepts.js";
import { createGraph, deleteGraph, graphsFor } from "../graph/graphs.js";
import { changeLanguage } from "../graph/language.js";
import { jobsOfGraph } from "../jobs/jobs.js";
import { ChangeGraphLanguageInput, ChangeGraphLanguagePayload } from "../schema/language.js";
import { First20, First50, type PageArgs } from "../schema/common.js";
import { Concept, ConceptConnection, ConceptListArgs } from "../schema/concept.js";
import {
  CreateGraphInput,
  CreateGraphPayload,
  DeleteGraphInput,
  DeleteGraphPayload,
  Graph,
  GraphConnection,
} from "../schema/graph.js";
import { JobConnection } from "../schema/job.js";
import { Connection } from "./connection.js";
import type { Context } from "./context.js";
import { Needs } from "./guard.js";
import { Input, type MutationPayload, payload } from "./payload.js";

@Resolver(() => Graph)
export class GraphResolver {
  @Query(() => Graph, { nullable: true })
  graph(@Arg("key", () => String) key: string, @Ctx() { load, principal }: Context): Promise<GraphRow | undefined> {
    requireScope(principal, key);
    return load.graphByKey(key);
  }

  @Query(() => GraphConnection, { description: "By key." })
  graphs(@Args(() => First50) page: PageArgs, @Ctx() context: Context): Connection<GraphRow> {
    return new Connection(context, graphsFor(context.principal?.graph ?? null), 0, page);
  }

  @FieldResolver(() => Concept, { nullable: true })
  concept(
    @Root() graph: GraphRow,
    @Arg("key", () => String) key: string,
    @Ctx() { load }: Context,
  ): Promise<ConceptRow | undefined> {
    return load.rowByKey("Concept", graph.id, key);
  }

  @FieldResolver(() => ConceptConnection)
  concepts(
    @Root() graph: GraphRow,
    @Args(() => ConceptListArgs) args: ConceptListArgs,
    @Ctx() context: Context,
  ): Connection<ConceptRow> {
    return new Connection(context, conceptsOfGraph(graph.language, args), graph.id, args);
  }

  @FieldResolver(() => ConceptConnection, { description: "The concepts with no parent, or only deprecated ones." })
  roots(
    @Root() graph: GraphRow,
    @Args(() => ConceptListArgs) args: ConceptListArgs,
    @Ctx() context: Context,
  ): Connection<ConceptRow> {
    return new Connection(context, rootsOfGraph(graph.language, args), graph.id, args);
  }

  @FieldResolver(() => JobConnection, { description: "Newest first." })
  jobs(@Root() graph: GraphRow, @Args(() => First20) page: PageArgs, @Ctx() context: Context): Connection<JobRow> {
    return new Connection(context, jobsOfGraph, graph.id, page);
  }

  @Mutation(() => CreateGraphPayload)
  createGraph(
    @Input(CreateGraphInput) input: CreateGraphInput,
    @Ctx() { db, principal }: Context,
  ): Promise<MutationPayload> {
    requireScope(principal, null);
    return payload(async () => ({ graph: await createGraph(db, input) }));
  }

  @Mutation(() => ChangeGraphLanguagePayload, {
    description:
      "Changes the default labels, the sort order and the default models, but no text. A trained model serves only in its own language. This can be undone.",
  })
  changeGraphLanguage(
    @Input(ChangeGraphLanguageInput) input: ChangeGraphLanguageInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    const changing = payload(() => changeLanguage(context, input.graph, input.language));
    return changing.finally(() => context.load.forgetLanguages());
  }

  @Needs("ADMIN")
  @Mutation(() => DeleteGraphPayload, {
    description: "Deletes a graph with its history and models. This cannot be undone.",
  })
  deleteGraph(@Input(DeleteGraphInput) input: DeleteGraphInput, @Ctx() { db }: Context): Promise<MutationPayload> {
    return payload(async () => ({ deletedKey: (await deleteGraph(db, input.graph)).key }));
  }
}
