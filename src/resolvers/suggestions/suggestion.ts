import { Ctx, FieldResolver, Float, ID, Mutation, Resolver, Root } from "type-graphql";
import { optionalRowId, rowIds } from "../../common/global-id.js";
import type { Model as ModelRow } from "../../models/store.js";
import { Opinion } from "../../schema/language-model.js";
import { Model } from "../../schema/model.js";
import { Review } from "../../schema/review.js";
import {
  ApproveSuggestionsInput,
  ApproveSuggestionsPayload,
  MoveProposedTermInput,
  ProposedTermPayload,
  RejectSuggestionsInput,
  RejectSuggestionsPayload,
  RenameProposedTermInput,
  Suggestion,
} from "../../schema/suggestion.js";
import { approveSuggestions } from "../../suggestions/approve.js";
import type { StoredSuggestion } from "../../suggestions/decisions.js";
import { presentConfidenceOf } from "../../suggestions/measuring/confidences.js";
import { moveProposedTerm, renameProposedTerm } from "../../suggestions/nesting/correct-term.js";
import { formsOf, identityOf, type Suggestion as Row } from "../../suggestions/proposal.js";
import { rejectSuggestions } from "../../suggestions/reject.js";
import type { Context } from "../request/context.js";
import { Input, type MutationPayload, payload } from "../request/payload.js";

@Resolver(() => Suggestion)
export class SuggestionResolver {
  @FieldResolver(() => ID)
  id(@Root() suggestion: Row, @Ctx() { suggestionIds }: Context): string {
    return suggestionIds.idOf(suggestion);
  }

  @FieldResolver(() => Float)
  confidence(@Root() suggestion: Row): number {
    return presentConfidenceOf(suggestion);
  }

  @FieldResolver(() => Model, { nullable: true, description: "Null when pretrained weights answered alone." })
  model(@Root() suggestion: Row, @Ctx() { load }: Context): Promise<ModelRow | null> {
    return load.model(suggestion.modelId);
  }

  @FieldResolver(() => Opinion, { nullable: true, description: "Null unless a language model chose or wrote it." })
  opinion(@Root() { opinion }: Row): Opinion | undefined {
    if (!opinion) return undefined;
    return { model: opinion.model, reason: opinion.reason, sureness: opinion.sureness?.toUpperCase() };
  }

  @FieldResolver(() => Review, { nullable: true, description: "Null if it was never queued or decided on." })
  async review(@Root() suggestion: Row, @Ctx() { load }: Context): Promise<StoredSuggestion | undefined> {
    for (const proposal of formsOf(suggestion.proposal)) {
      const { fingerprint } = identityOf(proposal);
      const stored = await load.storedAbout({ ...suggestion, proposal });
      const found = stored.find((one) => one.fingerprint === fingerprint);
      if (found) return found;
    }
    return undefined;
  }

  @FieldResolver(() => [Suggestion], {
    description: "The other pending answers that compete with it, of any kind, surest first.",
  })
  rivals(@Root() suggestion: Row, @Ctx() { load }: Context): Promise<StoredSuggestion[]> {
    return load.pendingRivals(suggestion);
  }

  @Mutation(() => ApproveSuggestionsPayload)
  approveSuggestions(
    @Input(ApproveSuggestionsInput) input: ApproveSuggestionsInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(
      () =>
        approveSuggestions(context, {
          ...input,
          conceptId: optionalRowId("Concept", input.conceptId, "conceptId"),
          parentId: optionalRowId("Concept", input.parentId, "parentId"),
          sameAsId: optionalRowId("Concept", input.sameAsId, "sameAsId"),
          adoptIds: input.adoptIds ? rowIds("Concept", input.adoptIds, "adoptIds") : undefined,
        }),
      { edges: [], entities: [] },
    );
  }

  @Mutation(() => ProposedTermPayload, {
    description:
      "Replaces a new term's pending answers with one in another place, and approves nothing. The terms that wait under it go along.",
  })
  moveProposedTerm(
    @Input(MoveProposedTermInput) input: MoveProposedTermInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() =>
      moveProposedTerm(context, { ...input, parentId: optionalRowId("Concept", input.parentId, "parentId") }),
    );
  }

  @Mutation(() => ProposedTermPayload, { description: "Gives a new term another label, and approves nothing." })
  renameProposedTerm(
    @Input(RenameProposedTermInput) input: RenameProposedTermInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => renameProposedTerm(context, input));
  }

  @Mutation(() => RejectSuggestionsPayload, {
    description: "A rejected suggestion does not come back, and training learns from it.",
  })
  rejectSuggestions(
    @Input(RejectSuggestionsInput) input: RejectSuggestionsInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => rejectSuggestions(context, input));
  }
}
