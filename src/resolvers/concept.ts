import { Arg, Args, Ctx, FieldResolver, Mutation, Resolver, Root } from "type-graphql";
import { bestText, type ConceptText, type TextKind } from "../common/concept-texts.js";
import { rowIds } from "../common/global-id.js";
import type { Edge as EdgeRow } from "../db/database.js";
import { childrenOfConcept, parentEdgesOfConcept, parentsOfConcept } from "../graph/concept-lists.js";
import { type Concept as Row, createConcept } from "../graph/concepts.js";
import { First10, First50, type PageArgs } from "../schema/common.js";
import { Concept, ConceptConnection, CreateConceptInput, CreateConceptPayload } from "../schema/concept.js";
import { EdgeConnection } from "../schema/edge.js";
import { type Connection, sortedConnection } from "./connection.js";
import type { Context } from "./context.js";
import { Input, type MutationPayload, payload } from "./payload.js";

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
export class ConceptResolver {
  @FieldResolver(() => String)
  label(@Root() concept: Row, @LanguageArg() language: Language, @Ctx() context: Context): string | Promise<string> {
    if (!language) return concept.label;
    return textOf(concept, "PREFERRED_LABEL", language, context).then((text) => text?.value ?? concept.label);
  }

  @FieldResolver(() => String, { nullable: true })
  async definition(
    @Root() concept: Row,
    @LanguageArg() language: Language,
    @Ctx() context: Context,
  ): Promise<string | undefined> {
    return (await textOf(concept, "DEFINITION", language, context))?.value;
  }

  @FieldResolver(() => ConceptConnection)
  parents(
    @Root() concept: Row,
    @Args(() => First10) page: PageArgs,
    @Ctx() context: Context,
  ): Promise<Connection<Row>> {
    return sortedConnection(context, parentsOfConcept, concept, page);
  }

  @FieldResolver(() => ConceptConnection)
  children(
    @Root() concept: Row,
    @Args(() => First50) page: PageArgs,
    @Ctx() context: Context,
  ): Promise<Connection<Row>> {
    return sortedConnection(context, childrenOfConcept, concept, page);
  }

  @FieldResolver(() => EdgeConnection)
  parentEdges(
    @Root() concept: Row,
    @Args(() => First10) page: PageArgs,
    @Ctx() context: Context,
  ): Promise<Connection<EdgeRow>> {
    return sortedConnection(context, parentEdgesOfConcept, concept, page);
  }

  @Mutation(() => CreateConceptPayload)
  createConcept(
    @Input(CreateConceptInput) input: CreateConceptInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() =>
      createConcept(context, { ...input, parentIds: rowIds("Concept", input.parentIds, "parentIds") }),
    );
  }
}
