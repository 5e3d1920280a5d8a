import { Arg, Ctx, FieldResolver, Resolver, Root } from "type-graphql";
import type { Graph as GraphRow } from "../db/database.js";
import type { Listed } from "../graph/upstream/merge-source.js";
import { sourcesOf } from "../graph/upstream/sources.js";
import { Graph } from "../schema/graph.js";
import { MergeItem, MergeItems, Source } from "../schema/merge-report.js";
import type { Context } from "./request/context.js";

@Resolver(() => Graph)
export class GraphSourcesResolver {
  @FieldResolver(() => [Source], { description: "Those that its imports have named, by name." })
  sources(@Root() graph: GraphRow, @Ctx() { db }: Context): Promise<Source[]> {
    return sourcesOf(db, graph.id);
  }
}

@Resolver(() => MergeItems)
export class MergeItemsResolver {
  @FieldResolver(() => [MergeItem], { description: "The first 100, or of conflicts the first 1,000." })
  items(
    @Root() { items }: Listed,
    @Arg("byLabel", () => Boolean, {
      defaultValue: false,
      description: "Whether other concepts, such as parents, are given by their labels, and not by their keys.",
    })
    byLabel: boolean,
  ): Listed["items"] {
    return byLabel ? items.map((item) => ({ ...item, ...item.labelled })) : items;
  }
}
