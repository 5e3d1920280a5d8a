import { Ctx, FieldResolver, Mutation, Query, Resolver, Root } from "type-graphql";
import { optionalRowId, rowIds } from "../../common/global-id.js";
import type { TextSpan } from "../../common/names.js";
import type { Concept as ConceptRow } from "../../graph/concepts.js";
import type { DocumentHeading } from "../../graph/documents/documents.js";
import { SuggestionJobPayload } from "../../schema/bulk.js";
import { Concept } from "../../schema/concept.js";
import { Document } from "../../schema/document.js";
import { Span } from "../../schema/entity.js";
import { SuggestTagsInput, TagDocumentInput, Tagging, TagSuggestion } from "../../schema/tagging.js";
import { requestBulk } from "../../suggestions/bulk-requests.js";
import { type SuggestedTag as Row, tagDocument, type Tagging as Answer } from "../../suggestions/tag-document.js";
import type { Context } from "../request/context.js";
import { Input, type MutationPayload, payload } from "../request/payload.js";

@Resolver(() => TagSuggestion)
export class TaggingResolver {
  @Query(() => Tagging, { nullable: true, description: "The concepts that a text is about, best first." })
  tagDocument(@Input(TagDocumentInput) input: TagDocumentInput, @Ctx() context: Context): Promise<Answer> {
    return tagDocument(context, { ...input, documentId: optionalRowId("Document", input.documentId, "documentId") });
  }

  @Mutation(() => SuggestionJobPayload, {
    description: "Queues the likely tags that documents lack. A document's tags do not compete.",
  })
  suggestTags(@Input(SuggestTagsInput) input: SuggestTagsInput, @Ctx() context: Context): Promise<MutationPayload> {
    const { graph, documentIds: ids } = input;
    return payload(() =>
      requestBulk(context, graph, {
        method: "TAG",
        documentIds: ids ? rowIds("Document", ids, "documentIds") : undefined,
      }),
    );
  }

  @FieldResolver(() => String, { description: "The document's title, or else its first words." })
  name(@Root() { proposal }: Row): string {
    return proposal.name;
  }

  @FieldResolver(() => Document, { nullable: true, description: "Null when the text is not a document of the graph." })
  document(@Root() { proposal }: Row, @Ctx() { load }: Context): Promise<DocumentHeading | null> {
    return load.document(proposal.documentId);
  }

  @FieldResolver(() => Concept, { nullable: true, description: "Null once that concept has been deleted." })
  concept(@Root() { proposal }: Row, @Ctx() { load }: Context): Promise<ConceptRow | null> {
    return load.concept(proposal.conceptId);
  }

  @FieldResolver(() => [Concept], { description: "From a root down to the concept." })
  path(@Root() { graphId, proposal }: Row, @Ctx() { load }: Context): Promise<ConceptRow[]> {
    return load.path({ graphId }, proposal.conceptId);
  }

  @FieldResolver(() => [Span], {
    description: "Where the text names the concept, if it does: the first 50 places, and in the queue the first 5.",
  })
  async spans(@Root() { spans, proposal }: Row, @Ctx() { load }: Context): Promise<TextSpan[]> {
    if (spans || !proposal.documentId || proposal.spans.length === 0) return spans ?? proposal.spans;
    // The document may have been edited since.
    const now = await load.documentText(proposal.documentId);
    return proposal.spans.filter(({ start, end, text }) => now.slice(start, end) === text);
  }
}
