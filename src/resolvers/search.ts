import { Args, Ctx, FieldResolver, Resolver, Root } from "type-graphql";
import { optionalRowId } from "../common/global-id.js";
import { Refusal } from "../common/refusal.js";
import type { Graph as GraphRow } from "../db/database.js";
import { type Concept as ConceptRow, requireConcept } from "../graph/concepts.js";
import { type MatchedText, matchedText } from "../graph/search/matched-text.js";
import { conceptsInOrder, conceptsMatching } from "../graph/search/search.js";
import { searchByMeaning } from "../models/parent-ranker.js";
import { ConceptConnection } from "../schema/concept.js";
import { Graph, SearchArgs } from "../schema/graph.js";
import { Connection } from "./connection.js";
import type { Context } from "./context.js";

@Resolver(() => Graph)
export class SearchResolver {
  @FieldResolver(() => ConceptConnection, { description: "Best matches first." })
  async search(
    @Root() graph: GraphRow,
    @Args(() => SearchArgs) args: SearchArgs,
    @Ctx() context: Context,
  ): Promise<Connection<ConceptRow>> {
    const search = { ...args, subtreeId: optionalRowId("Concept", args.subtreeId, "subtreeId") };
    if (search.subtreeId) await requireConcept(context.db, search.subtreeId, ["subtreeId"], graph.id);
    if (args.mode === "MEANING") {
      if (args.language) throw new Refusal("INVALID", "A search by meaning cannot keep to a language.", ["language"]);
      return new Connection(
        context,
        conceptsInOrder(await searchByMeaning(context, graph, args.text), search),
        graph.id,
        args,
      );
    }
    return new Connection(context, await conceptsMatching(context, graph, search), graph.id, args, (node, cursor) => ({
      node,
      cursor,
      // The node may have been read without its texts.
      get match(): Promise<MatchedText | null> {
        return context.load.concept(node.id).then((concept) => concept && matchedText(concept, search, graph.language));
      },
    }));
  }
}
