import { Arg, Args, Ctx, FieldResolver, Mutation, Query, Resolver, Root } from "type-graphql";
import { requireScope } from "../../access/permissions.js";
import type { Graph as GraphRow, Job as JobRow } from "../../db/database.js";
import { createGraph, deleteGraph, graphsFor } from "../../graph/graphs.js";
import { changeLanguage } from "../../graph/editing/language.js";
import type { GraphState } from "../../graph/reading/graph-state.js";
import { jobsOfGraph } from "../../jobs/jobs.js";
import { ChangeGraphLanguageInput, ChangeGraphLanguagePayload } from "../../schema/language.js";
import { First20, First50, type PageArgs } from "../../schema/common.js";
import {
  CreateGraphInput,
  CreateGraphPayload,
  DeleteGraphInput,
  DeleteGraphPayload,
  Graph,
  GraphConnection,
} from "../../schema/graph.js";
import { JobConnection } from "../../schema/job.js";
import { type Connection, NO_OWNER, storedConnection } from "../request/connection.js";
import type { Context } from "../request/context.js";
import { Needs } from "../request/guard.js";
import { openGraph } from "../request/open-graph.js";
import { Input, type MutationPayload, payload } from "../request/payload.js";

@Resolver(() => Graph)
export class GraphResolver {
  @Query(() => Graph, { nullable: true })
  graph(
    @Arg("key", () => String) key: string,
    @Arg("release", () => String, {
      nullable: true,
      description: "The name of a release, or `published`. Default: the draft, or for a viewer the published release.",
    })
    release: string | null | undefined,
    @Ctx() context: Context,
  ): Promise<GraphState | undefined> {
    return openGraph(context, key, release);
  }

  @Query(() => GraphConnection, { description: "By key." })
  graphs(@Args(() => First50) page: PageArgs, @Ctx() context: Context): Connection<GraphRow> {
    return storedConnection(context, graphsFor(context.principal?.graph ?? null), NO_OWNER, page);
  }

  @FieldResolver(() => JobConnection, { description: "Newest first." })
  jobs(@Root() graph: GraphRow, @Args(() => First20) page: PageArgs, @Ctx() context: Context): Connection<JobRow> {
    return storedConnection(context, jobsOfGraph, graph.id, page);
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
    return payload(() => changeLanguage(context, input.graph, input.language));
  }

  @Needs("ADMIN")
  @Mutation(() => DeleteGraphPayload, {
    description: "Deletes a graph with its history and models. This cannot be undone.",
  })
  deleteGraph(@Input(DeleteGraphInput) input: DeleteGraphInput, @Ctx() { db }: Context): Promise<MutationPayload> {
    return payload(async () => ({ deletedKey: (await deleteGraph(db, input.graph)).key }));
  }
}
