import { Arg, Args, Ctx, FieldResolver, Mutation, Query, Resolver, Root } from "type-graphql";
import type { Graph as GraphRow, ModelKind as Kind } from "../db/database.js";
import { conceptsOfGraph, rootsOfGraph } from "../graph/concept-lists.js";
import { type Concept as ConceptRow, conceptByKey } from "../graph/concepts.js";
import { createGraph, findGraph } from "../graph/graphs.js";
import { activeModel, type Model as ModelRow } from "../models/store.js";
import { First50, type PageArgs } from "../schema/common.js";
import { Concept, ConceptConnection } from "../schema/concept.js";
import { CreateGraphInput, CreateGraphPayload, Graph } from "../schema/graph.js";
import { Model, ModelKind } from "../schema/model.js";
import { Connection } from "./connection.js";
import type { Context } from "./context.js";
import { Input, type MutationPayload, payload } from "./payload.js";

@Resolver(() => Graph)
export class GraphResolver {
  @Query(() => Graph, { nullable: true })
  async graph(@Arg("key", () => String) key: string, @Ctx() { db, load }: Context): Promise<GraphRow | null> {
    const graph = await findGraph(db, key);
    if (graph) await load.language(graph.id, graph.language);
    return graph;
  }

  @FieldResolver(() => Concept, { nullable: true })
  concept(
    @Root() graph: GraphRow,
    @Arg("key", () => String) key: string,
    @Ctx() { db }: Context,
  ): Promise<ConceptRow | null> {
    return conceptByKey(db, graph.id, key);
  }

  @FieldResolver(() => ConceptConnection)
  concepts(
    @Root() graph: GraphRow,
    @Args(() => First50) page: PageArgs,
    @Ctx() context: Context,
  ): Connection<ConceptRow> {
    return new Connection(context, conceptsOfGraph(graph.language), graph.id, page);
  }

  @FieldResolver(() => ConceptConnection)
  roots(@Root() graph: GraphRow, @Args(() => First50) page: PageArgs, @Ctx() context: Context): Connection<ConceptRow> {
    return new Connection(context, rootsOfGraph(graph.language), graph.id, page);
  }

  @FieldResolver(() => Model, {
    nullable: true,
    description: "The version that serves. Null before the first training.",
  })
  model(
    @Root() graph: GraphRow,
    @Arg("kind", () => ModelKind) kind: Kind,
    @Ctx() { db }: Context,
  ): Promise<ModelRow | null> {
    return activeModel(db, graph.id, kind);
  }

  @Mutation(() => CreateGraphPayload)
  createGraph(@Input(CreateGraphInput) input: CreateGraphInput, @Ctx() { db }: Context): Promise<MutationPayload> {
    return payload(async () => ({ graph: await createGraph(db, input) }));
  }
}
