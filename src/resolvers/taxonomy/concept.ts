import { Arg, Args, Ctx, FieldResolver, Int, Resolver, Root } from "type-graphql";
import { bestText, type ConceptText, type TextKind } from "../../common/concept-texts.js";
import { andThen, type Eventually } from "../../common/eventually.js";
import { fitOf } from "../../common/languages.js";
import { checkedRange } from "../../common/text.js";
import type { Edge as EdgeRow } from "../../db/database.js";
import type { Concept as Row } from "../../graph/concepts.js";
import { parentEdgesOfConcept } from "../../graph/reading/concept-lists.js";
import { type GraphState, stateOf } from "../../graph/reading/graph-state.js";
import { successorOf } from "../../graph/reading/navigation.js";
import { labelIn } from "../../graph/reading/ordering.js";
import { qualifierOf } from "../../graph/reading/qualifier.js";
import { readableTexts } from "../../publishing/internal-notes.js";
import { First10, First50, type PageArgs } from "../../schema/common.js";
import {
  Concept,
  ConceptConnection,
  ConceptListArgs,
  ConceptText as ConceptTextType,
  SiblingListArgs,
} from "../../schema/concept.js";
import { EdgeConnection } from "../../schema/edge.js";
import { Graph } from "../../schema/graph.js";
import { Connection, sortedConnection } from "../request/connection.js";
import type { Context } from "../request/context.js";
import { type Language, LanguageArg, wantedLanguages } from "../request/language.js";

const MAX_PATHS = 100;

function textOf(
  concept: Row,
  kind: TextKind,
  language: Language,
  context: Context,
): Eventually<ConceptText | undefined> {
  return andThen(context.load.language(concept), (graphLanguage) =>
    bestText(concept.texts, kind, [...wantedLanguages(language, context), graphLanguage]),
  );
}

@Resolver(() => Concept)
export class ConceptTextResolver {
  @FieldResolver(() => [ConceptTextType], {
    description: "In every language. A viewer gets no editorial or change notes.",
  })
  texts(@Root() { texts }: Row, @Ctx() { principal }: Context): ConceptText[] {
    return readableTexts(principal, texts);
  }

  @FieldResolver(() => String, {
    description:
      "Falls back by BCP 47: to a shorter tag, another region with the same script, untagged text, then the graph's language.",
  })
  label(@Root() concept: Row, @LanguageArg() language: Language, @Ctx() context: Context): Eventually<string> {
    const wanted = wantedLanguages(language, context);
    if (wanted.length === 0) return concept.label;
    return andThen(context.load.language(concept), (graphLanguage) => labelIn(concept, wanted, graphLanguage));
  }

  @FieldResolver(() => String, {
    nullable: true,
    description: "The language that `label` serves. Null for untagged text.",
  })
  labelLanguage(
    @Root() concept: Row,
    @LanguageArg() language: Language,
    @Ctx() context: Context,
  ): Eventually<string | undefined> {
    return andThen(textOf(concept, "PREFERRED_LABEL", language, context), (text) => text?.language);
  }

  @FieldResolver(() => String, { nullable: true })
  definition(
    @Root() concept: Row,
    @LanguageArg() language: Language,
    @Ctx() context: Context,
  ): Eventually<string | undefined> {
    return andThen(textOf(concept, "DEFINITION", language, context), (text) => text?.value);
  }

  @FieldResolver(() => [String], {
    description: "The alternative labels in any region of the language with the same script, and the untagged ones.",
  })
  async synonyms(
    @Root() concept: Row,
    @LanguageArg() language: Language,
    @Ctx() { load, languages }: Context,
  ): Promise<string[]> {
    const hasTextIn = (tag: string): boolean =>
      concept.texts.some((text) => text.language && fitOf(text.language, tag) > 0);
    const wanted = language ?? languages.find(hasTextIn) ?? (await load.language(concept));
    return concept.texts
      .filter((text) => text.kind === "ALTERNATIVE_LABEL" && fitOf(text.language ?? wanted, wanted) > 0)
      .map(({ value }) => value);
  }

  @FieldResolver(() => Int, {
    description:
      "Rises with each change to its texts, deprecation or parents. It is 0 in a release, which takes no edits.",
  })
  version(@Root() { version, release }: Row): number {
    return release ? 0 : version;
  }
}

@Resolver(() => Concept)
export class ConceptPlaceResolver {
  @FieldResolver(() => Graph)
  graph(@Root() { graphId, release }: Row, @Ctx() { load }: Context): Eventually<GraphState> {
    return andThen(load.draft(graphId), (draft) => (release ? stateOf(draft, release) : draft));
  }

  @FieldResolver(() => Concept, { nullable: true })
  replacedBy(@Root() concept: Row, @Ctx() { load }: Context): Eventually<Row | null> {
    return concept.replacedById
      ? andThen(load.taxonomy(concept), (taxonomy) => taxonomy.concept(concept.replacedById))
      : null;
  }

  @FieldResolver(() => Concept, {
    nullable: true,
    description: "Itself while it is in use, or else the concept in use that has taken its place in the end.",
  })
  async successor(@Root() concept: Row, @Ctx() { load }: Context): Promise<Row | null> {
    return successorOf(await load.taxonomy(concept), concept);
  }

  @FieldResolver(() => ConceptConnection)
  parents(
    @Root() concept: Row,
    @Args(() => First10) page: PageArgs,
    @Ctx() { load }: Context,
  ): Eventually<Connection<Row>> {
    return andThen(load.taxonomy(concept), (taxonomy) => new Connection(taxonomy.parents(concept.id), page));
  }

  @FieldResolver(() => ConceptConnection, { description: "In their manual order, and then by label." })
  children(
    @Root() concept: Row,
    @Args(() => SiblingListArgs) args: SiblingListArgs,
    @Ctx() context: Context,
  ): Eventually<Connection<Row>> {
    const options = { includeDeprecated: args.includeDeprecated, languages: wantedLanguages(args.language, context) };
    return andThen(
      context.load.taxonomy(concept),
      (taxonomy) => new Connection(taxonomy.children(concept.id, options), args),
    );
  }

  @FieldResolver(() => Int, { description: "Without the deprecated ones." })
  childCount(@Root() concept: Row, @Ctx() { load }: Context): Eventually<number> {
    return andThen(load.taxonomy(concept), (taxonomy) => taxonomy.children(concept.id).count());
  }

  @FieldResolver(() => ConceptConnection, { description: "At any height, each once." })
  async ancestors(
    @Root() concept: Row,
    @Args(() => First50) page: PageArgs,
    @Ctx() { load }: Context,
  ): Promise<Connection<Row>> {
    return new Connection((await load.taxonomy(concept)).ancestors(concept.id), page);
  }

  @FieldResolver(() => ConceptConnection, { description: "At any depth, each once." })
  async descendants(
    @Root() concept: Row,
    @Args(() => ConceptListArgs) args: ConceptListArgs,
    @Ctx() { load }: Context,
  ): Promise<Connection<Row>> {
    return new Connection((await load.taxonomy(concept)).descendants(concept.id, args), args);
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
    return load.paths(concept, concept.id, checkedRange(limit, "limit", 1, MAX_PATHS), includeDeprecated);
  }

  @FieldResolver(() => String, {
    nullable: true,
    description:
      "Tells it from the concepts in use that share its label in the graph's language: its nearest ancestors, or else its key. Null if none does.",
  })
  async qualifier(@Root() concept: Row, @Ctx() { load }: Context): Promise<string | null> {
    return qualifierOf(await load.taxonomy(concept), concept);
  }

  @FieldResolver(() => EdgeConnection)
  parentEdges(
    @Root() concept: Row,
    @Args(() => First10) page: PageArgs,
    @Ctx() context: Context,
  ): Promise<Connection<EdgeRow>> {
    return sortedConnection(context, parentEdgesOfConcept, concept, page);
  }
}
