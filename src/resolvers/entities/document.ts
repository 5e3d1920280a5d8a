import { Args, Ctx, FieldResolver, Resolver, Root } from "type-graphql";
import { spanOf, type TextSpan } from "../../common/names.js";
import type { Entity as EntityRow, Mention as MentionRow } from "../../db/database.js";
import type { DocumentHeading as Row } from "../../graph/documents/documents.js";
import { mentionsInDocument, mentionsOfName } from "../../graph/entities/mentions.js";
import { First10, First50, type PageArgs } from "../../schema/common.js";
import * as types from "../../schema/document.js";
import { Entity, Span } from "../../schema/entity.js";
import { type Connection, storedConnection } from "../request/connection.js";
import type { Context } from "../request/context.js";

const CONTEXT_CHARACTERS = 120;

@Resolver(() => types.Document)
export class DocumentMentionsResolver {
  @FieldResolver(() => types.MentionConnection)
  mentions(
    @Root() document: Row,
    @Args(() => First50) page: PageArgs,
    @Ctx() context: Context,
  ): Connection<MentionRow> {
    return storedConnection(context, mentionsInDocument, document.id, page);
  }
}

/** Cutting a text may split a surrogate pair. */
function withoutLoneSurrogates(text: string): string {
  return text.replaceAll(/\p{Surrogate}/gu, "");
}

@Resolver(() => types.Mention)
export class MentionResolver {
  @FieldResolver(() => types.Document)
  document(@Root() mention: MentionRow, @Ctx() { load }: Context): Promise<Row | null> {
    return load.document(mention.documentId);
  }

  @FieldResolver(() => Span, { description: "In the document's text." })
  async span(@Root() mention: MentionRow, @Ctx() context: Context): Promise<TextSpan> {
    return spanOf(await context.load.documentText(mention.documentId), mention);
  }

  @FieldResolver(() => String, { description: `Up to ${CONTEXT_CHARACTERS} characters that lead up to the span.` })
  async before(@Root() mention: MentionRow, @Ctx() context: Context): Promise<string> {
    const text = await context.load.documentText(mention.documentId);
    return withoutLoneSurrogates(text.slice(Math.max(0, mention.start - CONTEXT_CHARACTERS), mention.start));
  }

  @FieldResolver(() => String, { description: `Up to ${CONTEXT_CHARACTERS} characters that follow the span.` })
  async after(@Root() mention: MentionRow, @Ctx() context: Context): Promise<string> {
    const text = await context.load.documentText(mention.documentId);
    return withoutLoneSurrogates(text.slice(mention.end, mention.end + CONTEXT_CHARACTERS));
  }
}

@Resolver(() => Entity)
export class EntityMentionsResolver {
  @FieldResolver(() => types.MentionConnection, { description: "Where its name stands in the documents." })
  mentions(
    @Root() entity: EntityRow,
    @Args(() => First10) page: PageArgs,
    @Ctx() context: Context,
  ): Connection<MentionRow> {
    return storedConnection(context, mentionsOfName(entity.name), entity.graphId, page);
  }
}
