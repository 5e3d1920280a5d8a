// The ways from a graph to its concepts.
import { Arg, Args, Ctx, FieldResolver, Int, Resolver, Root } from "type-graphql";
import { andThen, type Eventually } from "../../common/eventually.js";
import { Refusal } from "../../common/refusal.js";
import { checkedRange } from "../../common/text.js";
import type { Concept as ConceptRow } from "../../graph/concepts.js";
import type { GraphState } from "../../graph/reading/graph-state.js";
import {
  conceptAtPath,
  conceptOrSuccessor,
  requireConceptWithKey,
  type TreeEntry as TreeRow,
  treeOf,
} from "../../graph/reading/navigation.js";
import { outlineDigest, outlineOf } from "../../graph/reading/outline.js";
import { TOP } from "../../graph/reading/snapshot.js";
import {
  Concept,
  ConceptConnection,
  ConceptListArgs,
  Outline,
  SiblingListArgs,
  TreeEntry,
} from "../../schema/concept.js";
import { Graph } from "../../schema/graph.js";
import { Connection } from "../request/connection.js";
import type { Budget, Context } from "../request/context.js";
import { type Language, LanguageArg, wantedLanguages } from "../request/language.js";
import { inGraph } from "../request/open-graph.js";

const MAX_LEVELS = 100;
const OR_SUCCESSOR = "Whether the key of a merged or replaced concept gives its successor.";

function chargeForEntries(budget: Budget | undefined, count: number): void {
  if (!budget) return;
  budget.left -= count * budget.pricePerTreeEntry;
  if (budget.left < 0)
    throw new Refusal("TOO_COSTLY", "The tree is past the limit on a query's cost. Ask for fewer levels or fields.");
}

@Resolver(() => Graph)
export class NavigationResolver {
  @FieldResolver(() => Concept, { nullable: true })
  concept(
    @Root() graph: GraphState,
    @Arg("key", () => String) key: string,
    @Arg("orSuccessor", () => Boolean, { defaultValue: false, description: OR_SUCCESSOR }) orSuccessor: boolean,
    @Ctx() { load }: Context,
  ): Eventually<ConceptRow | null> {
    return andThen(load.taxonomy(inGraph(graph)), (taxonomy) =>
      orSuccessor ? conceptOrSuccessor(taxonomy, key) : taxonomy.conceptByKey(key),
    );
  }

  @FieldResolver(() => [Concept], {
    nullable: "items",
    description: "One for each key, in their order. An unknown key gives null.",
  })
  async conceptsByKeys(
    @Root() graph: GraphState,
    @Arg("keys", () => [String]) keys: string[],
    @Arg("orSuccessor", () => Boolean, { defaultValue: true, description: OR_SUCCESSOR }) orSuccessor: boolean,
    @Ctx() { load }: Context,
  ): Promise<(ConceptRow | null)[]> {
    const taxonomy = await load.taxonomy(inGraph(graph));
    return Promise.all(
      keys.map(async (key) => (orSuccessor ? conceptOrSuccessor(taxonomy, key) : taxonomy.conceptByKey(key))),
    );
  }

  @FieldResolver(() => Concept, {
    nullable: true,
    description:
      "Follows slugs down from the roots. A former slug, or that of a merged concept, leads to its successor.",
  })
  async conceptByPath(
    @Root() graph: GraphState,
    @Arg("slugs", () => [String]) slugs: string[],
    @Ctx() { load }: Context,
  ): Promise<ConceptRow | null> {
    return conceptAtPath(await load.taxonomy(inGraph(graph)), slugs);
  }

  @FieldResolver(() => ConceptConnection)
  async concepts(
    @Root() graph: GraphState,
    @Args(() => ConceptListArgs) args: ConceptListArgs,
    @Ctx() { load }: Context,
  ): Promise<Connection<ConceptRow>> {
    return new Connection((await load.taxonomy(inGraph(graph))).all(args), args);
  }

  @FieldResolver(() => ConceptConnection, {
    description:
      "The concepts with no parent, or only deprecated ones. They are in their manual order, and then by label.",
  })
  roots(
    @Root() graph: GraphState,
    @Args(() => SiblingListArgs) args: SiblingListArgs,
    @Ctx() context: Context,
  ): Eventually<Connection<ConceptRow>> {
    const options = { includeDeprecated: args.includeDeprecated, languages: wantedLanguages(args.language, context) };
    return andThen(
      context.load.taxonomy(inGraph(graph)),
      (taxonomy) => new Connection(taxonomy.children(TOP, options), args),
    );
  }

  @FieldResolver(() => [TreeEntry], {
    description: "Some levels of concepts in use, with no paging. Its cost is that of the entries that there are.",
  })
  async tree(
    @Root() graph: GraphState,
    @Arg("depth", () => Int, { defaultValue: 3, description: "How many levels." }) depth: number,
    @Arg("under", () => String, { nullable: true, description: "The key of a concept. Default: start with the roots." })
    under: string | null | undefined,
    @LanguageArg() language: Language,
    @Ctx() context: Context,
  ): Promise<TreeRow[]> {
    const taxonomy = await context.load.taxonomy(inGraph(graph));
    return treeOf(taxonomy, {
      parentId: under == null ? TOP : (await requireConceptWithKey(taxonomy, under, "under")).id,
      depth: checkedRange(depth, "depth", 1, MAX_LEVELS),
      languages: wantedLanguages(language, context),
      charge: (count) => chargeForEntries(context.budget, count),
    });
  }

  @FieldResolver(() => Outline, {
    description: "Every concept in use, with no paging. Its cost is that of the entries that there are.",
  })
  async outline(
    @Root() graph: GraphState,
    @LanguageArg() language: Language,
    @Ctx() context: Context,
  ): Promise<object> {
    const entries = await outlineOf(await context.load.taxonomy(inGraph(graph)), {
      languages: wantedLanguages(language, context),
      charge: (count) => chargeForEntries(context.budget, count),
    });
    return { entries, digest: outlineDigest(entries) };
  }
}
