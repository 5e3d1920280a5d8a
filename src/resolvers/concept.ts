import { Arg, Args, Ctx, FieldResolver, Int, Resolver, Root } from "type-graphql";
import { bestText, type ConceptText, type TextKind } from "../common/concept-texts.js";
import { fitOf } from "../common/languages.js";
import { checkedRange } from "../common/text.js";
import type { Edge as EdgeRow, Graph as GraphRow } from "../db/database.js";
import * as lists from "../graph/concept-lists.js";
import type { Concept as Row } from "../graph/concepts.js";
import { First10, First50, type PageArgs } from "../schema/common.js";
import { Concept, ConceptConnection, ConceptListArgs } from "../schema/concept.js";
import { EdgeConnection } from "../schema/edge.js";
import { Graph } from "../schema/graph.js";
import { type SortedConnection, sortedConnection } from "./connection.js";
import type { Context } from "./context.js";

const MAX_PATHS = 100;

type Language = string | null | undefined;
const LanguageArg = (): ReturnType<typeof Arg> => Arg("language", () => String, { nullable: true });

async function textOf(
  concept: Row,
  kind: TextKind,
  language: Language,
  { load }: Context,
): Promise<ConceptText | undefined> {
  return bestText(concept.texts, kind, [...(language ? [language] : []), await load.language(concept.graphId)]);
}

@Resolver(() => Concept)
export class ConceptTextResolver {
  @FieldResolver(() => String, {
    description:
      "Falls back by BCP 47: to a shorter tag, another region with the same script, untagged text, then the graph's language.",
  })
  label(@Root() concept: Row, @LanguageArg() language: Language, @Ctx() context: Context): string | Promise<string> {
    if (!language) return concept.label;
    return textOf(concept, "PREFERRED_LABEL", language, context).then((text) => text?.value ?? concept.label);
  }

  @FieldResolver(() => String, {
    nullable: true,
    description: "The language that `label` serves. Null for untagged text.",
  })
  async labelLanguage(
    @Root() concept: Row,
    @LanguageArg() language: Language,
    @Ctx() context: Context,
  ): Promise<string | undefined> {
    return (await textOf(concept, "PREFERRED_LABEL", language, context))?.language;
  }

  @FieldResolver(() => String, { nullable: true })
  async definition(
    @Root() concept: Row,
    @LanguageArg() language: Language,
    @Ctx() context: Context,
  ): Promise<string | undefined> {
    return (await textOf(concept, "DEFINITION", language, context))?.value;
  }

  @FieldResolver(() => [String], {
    description: "The alternative labels in any region of the language with the same script, and the untagged ones.",
  })
  async synonyms(@Root() concept: Row, @LanguageArg() language: Language, @Ctx() { load }: Context): Promise<string[]> {
    const wanted = language ?? (await load.language(concept.graphId));
    return concept.texts
      .filter((text) => text.kind === "ALTERNATIVE_LABEL" && fitOf(text.language ?? wanted, wanted) > 0)
      .map(({ value }) => value);
  }
}

@Resolver(() => Concept)
export class ConceptPlaceResolver {
  @FieldResolver(() => Graph)
  graph(@Root() concept: Row, @Ctx() { load }: Context): Promise<GraphRow | null> {
    return load.graph(concept.graphId);
  }

  @FieldResolver(() => Concept, { nullable: true })
  replacedBy(@Root() concept: Row, @Ctx() { load }: Context): Promise<Row | null> {
    return load.concept(concept.replacedById);
  }

  @FieldResolver(() => ConceptConnection)
  parents(@Root() concept: Row, @Args(() => First10) page: PageArgs, @Ctx() context: Context): SortedConnection<Row> {
    return sortedConnection(context, lists.parentsOfConcept, concept, page);
  }

  @FieldResolver(() => ConceptConnection)
  children(
    @Root() concept: Row,
    @Args(() => ConceptListArgs) args: ConceptListArgs,
    @Ctx() context: Context,
  ): SortedConnection<Row> {
    return sortedConnection(context, lists.childrenOfConcept, concept, args);
  }

  @FieldResolver(() => Int, { description: "Without the deprecated ones." })
  async childCount(@Root() concept: Row, @Ctx() { load }: Context): Promise<number> {
    return load.count(lists.childrenOfConcept(await load.language(concept.graphId)), concept.id);
  }

  @FieldResolver(() => ConceptConnection, { description: "At any height, each once." })
  ancestors(@Root() concept: Row, @Args(() => First50) page: PageArgs, @Ctx() context: Context): SortedConnection<Row> {
    return sortedConnection(context, lists.ancestorsOfConcept, concept, page);
  }

  @FieldResolver(() => ConceptConnection, { description: "At any depth, each once." })
  descendants(
    @Root() concept: Row,
    @Args(() => ConceptListArgs) args: ConceptListArgs,
    @Ctx() context: Context,
  ): SortedConnection<Row> {
    return sortedConnection(context, lists.descendantsOfConcept, concept, args);
  }

  @FieldResolver(() => [[Concept]], { description: `Up to ${MAX_PATHS} paths, each from a root down to this concept.` })
  paths(
    @Root() concept: Row,
    @Arg("limit", () => Int, { defaultValue: 10 }) limit: number,
    @Arg("includeDeprecated", () => Boolean, {
      defaultValue: true,
      description: "False gives the paths as the tree shows them, where nothing is below a deprecated concept.",
    })
    includeDeprecated: boolean,
    @Ctx() { load }: Context,
  ): Promise<Row[][]> {
    return load.paths(concept.id, checkedRange(limit, "limit", 1, MAX_PATHS), includeDeprecated);
  }

  @FieldResolver(() => EdgeConnection)
  parentEdges(
    @Root() concept: Row,
    @Args(() => First10) page: PageArgs,
    @Ctx() context: Context,
  ): SortedConnection<EdgeRow> {
    return sortedConnection(context, lists.parentEdgesOfConcept, concept, page);
  }
}
