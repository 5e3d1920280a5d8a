import { Args, Ctx, FieldResolver, Resolver, Root } from "type-graphql";
import { requireRole } from "../../access/permissions.js";
import { parseGlobalId } from "../../common/global-id.js";
import { quoted, Refusal } from "../../common/refusal.js";
import type { Concept as ConceptRow } from "../../graph/concepts.js";
import type { GraphState } from "../../graph/reading/graph-state.js";
import { Taxonomy } from "../../graph/reading/taxonomy.js";
import { type MatchedText, matchedText } from "../../graph/search/matched-text.js";
import { conceptsInOrder, conceptsMatching, type Search } from "../../graph/search/search.js";
import { searchByMeaning } from "../../models/parent-ranker.js";
import { ConceptConnection } from "../../schema/concept.js";
import { Graph, SearchArgs } from "../../schema/graph.js";
import { Connection, storedConnection } from "../request/connection.js";
import type { Context } from "../request/context.js";

@Resolver(() => Graph)
export class SearchResolver {
  @FieldResolver(() => ConceptConnection, { description: "Best matches first." })
  async search(
    @Root() graph: GraphState,
    @Args(() => SearchArgs) args: SearchArgs,
    @Ctx() context: Context,
  ): Promise<Connection<ConceptRow>> {
    // The database finds fewer near spellings than the index in memory does, so a search waits for that to load.
    const snapshot = await context.snapshots.of(graph, { waitsForLoad: true });
    const taxonomy = new Taxonomy(graph, context.load.reads(graph), snapshot);
    const subtreeId = args.subtreeId == null ? undefined : await subtreeOf(taxonomy, args.subtreeId);
    const search = { ...args, subtreeId };
    if (args.mode === "MEANING") return closestInMeaning(context, graph, search);
    return new Connection(await conceptsMatching(taxonomy, search), args, (node, cursor) => ({
      node,
      cursor,
      get match(): MatchedText {
        return matchedText(node, search, graph.language);
      },
    }));
  }
}

/** A concept's id in the draft and its id in a release serve alike. */
async function subtreeOf(taxonomy: Taxonomy, id: string): Promise<number> {
  const parsed = parseGlobalId(id);
  const concept = await taxonomy.concept(parsed?.type === "Concept" ? parsed.id : null);
  if (!concept)
    throw new Refusal("NOT_FOUND", `${quoted(id)} is not the id of any Concept in this graph.`, ["subtreeId"]);
  return concept.id;
}

async function closestInMeaning(
  context: Context,
  graph: GraphState,
  search: Search & { first: number },
): Promise<Connection<ConceptRow>> {
  requireRole(context.principal, "READER", "A search by meaning");
  if (graph.release) throw new Refusal("INVALID", "A search by meaning is of the draft, not of a release.", ["mode"]);
  if (search.language) throw new Refusal("INVALID", "A search by meaning cannot keep to a language.", ["language"]);
  const ids = await searchByMeaning(context, graph, search);
  return storedConnection(context, conceptsInOrder(ids), graph.id, search);
}
