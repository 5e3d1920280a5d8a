import { Ctx, FieldResolver, Resolver, Root } from "type-graphql";
import { spanOf, type Stretch, type TextSpan } from "../../common/names.js";
import { Document } from "../../schema/document.js";
import { Span } from "../../schema/entity.js";
import { Passage } from "../../schema/entity-relation.js";
import type { Context } from "../request/context.js";

const CONTEXT_CHARACTERS = 120;

export type Place = Stretch & { documentId: number };

/** Cutting a text may split a surrogate pair. */
function withoutLoneSurrogates(text: string): string {
  return text.replaceAll(/\p{Surrogate}/gu, "");
}

@Resolver(() => Passage)
export class PassageResolver {
  @FieldResolver(() => Document)
  document(@Root() place: Place, @Ctx() { load }: Context): Promise<object | null> {
    return load.document(place.documentId);
  }

  @FieldResolver(() => Span, { description: "In the document's text." })
  async span(@Root() place: Place, @Ctx() { load }: Context): Promise<TextSpan> {
    return spanOf(await load.documentText(place.documentId), place);
  }

  @FieldResolver(() => String, { description: `Up to ${CONTEXT_CHARACTERS} characters that lead up to the span.` })
  async before(@Root() { documentId, start }: Place, @Ctx() { load }: Context): Promise<string> {
    const text = await load.documentText(documentId);
    return withoutLoneSurrogates(text.slice(Math.max(0, start - CONTEXT_CHARACTERS), start));
  }

  @FieldResolver(() => String, { description: `Up to ${CONTEXT_CHARACTERS} characters that follow the span.` })
  async after(@Root() { documentId, end }: Place, @Ctx() { load }: Context): Promise<string> {
    const text = await load.documentText(documentId);
    return withoutLoneSurrogates(text.slice(end, end + CONTEXT_CHARACTERS));
  }
}
