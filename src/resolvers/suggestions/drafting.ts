import { Ctx, FieldResolver, Mutation, Resolver, Root } from "type-graphql";
import { optionalRowId, rowIds } from "../../common/global-id.js";
import type { Concept as ConceptRow } from "../../graph/concepts.js";
import { SuggestionJobPayload } from "../../schema/bulk.js";
import { Concept, TextKind } from "../../schema/concept.js";
import { DraftSuggestionsInput, TextSuggestion } from "../../schema/drafting.js";
import { requestDrafts } from "../../suggestions/drafting/draft-request.js";
import type { Suggestion, TextProposal } from "../../suggestions/proposal.js";
import type { Context } from "../request/context.js";
import { Input, type MutationPayload, payload } from "../request/payload.js";

type Row = Suggestion<TextProposal>;

@Resolver(() => TextSuggestion)
export class DraftingResolver {
  @FieldResolver(() => Concept, { nullable: true, description: "Null once it has been deleted." })
  concept(@Root() { proposal }: Row, @Ctx() { load }: Context): Promise<ConceptRow | null> {
    return load.concept(proposal.conceptId);
  }

  @FieldResolver(() => [Concept], { description: "From a root down to the concept." })
  path(@Root() { graphId, proposal }: Row, @Ctx() { load }: Context): Promise<ConceptRow[]> {
    return load.path({ graphId }, proposal.conceptId);
  }

  @FieldResolver(() => TextKind, { description: "A translation is a `PREFERRED_LABEL`." })
  kind(@Root() { proposal }: Row): string {
    return proposal.textKind;
  }

  @FieldResolver(() => String)
  language(@Root() { proposal }: Row): string {
    return proposal.language;
  }

  @FieldResolver(() => String)
  value(@Root() { proposal }: Row): string {
    return proposal.value;
  }

  @Mutation(() => SuggestionJobPayload, {
    description: "Queues the language model's drafts of what concepts lack. Each has a confidence of 0.",
  })
  draftSuggestions(
    @Input(DraftSuggestionsInput) input: DraftSuggestionsInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() =>
      requestDrafts(context, input.graph, {
        drafts: input.drafts,
        languages: input.languages,
        subtreeId: optionalRowId("Concept", input.subtreeId, "subtreeId"),
        conceptIds: input.conceptIds ? rowIds("Concept", input.conceptIds, "conceptIds") : undefined,
        maxRequests: input.maxRequests ?? undefined,
      }),
    );
  }
}
