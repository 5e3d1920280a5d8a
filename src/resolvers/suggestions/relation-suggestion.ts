import { Ctx, FieldResolver, Mutation, Resolver, Root } from "type-graphql";
import { rowIds } from "../../common/global-id.js";
import type { Entity as EntityRow } from "../../db/database.js";
import { SuggestionJobPayload } from "../../schema/bulk.js";
import { Entity } from "../../schema/entity.js";
import { Passage } from "../../schema/entity-relation.js";
import { RelationSuggestion, SuggestRelationsInput } from "../../schema/relation-suggestion.js";
import type { RelationProposal } from "../../suggestions/kinds/relation.js";
import type { Suggestion } from "../../suggestions/proposal.js";
import { requestRelations } from "../../suggestions/relations/relation-job.js";
import { evidenceOf } from "../entities/evidence.js";
import type { Place } from "../entities/passage.js";
import type { Context } from "../request/context.js";
import { Input, type MutationPayload, payload } from "../request/payload.js";

type Row = Suggestion<RelationProposal>;

@Resolver(() => RelationSuggestion)
export class RelationSuggestionResolver {
  @FieldResolver(() => Entity, { nullable: true, description: "Null once it has been deleted or merged." })
  subject(@Root() { proposal }: Row, @Ctx() { load }: Context): Promise<EntityRow | null> {
    return load.entity(proposal.subjectId);
  }

  @FieldResolver(() => String, { description: "The relation type's." })
  name(@Root() { proposal }: Row): string {
    return proposal.name;
  }

  @FieldResolver(() => Entity, { nullable: true, description: "Null once it has been deleted or merged." })
  object(@Root() { proposal }: Row, @Ctx() { load }: Context): Promise<EntityRow | null> {
    return load.entity(proposal.objectId);
  }

  @FieldResolver(() => Passage, { nullable: true, description: "The sentence. Null once that is gone." })
  evidence(@Root() { proposal }: Row, @Ctx() context: Context): Promise<Place | undefined> {
    return evidenceOf(proposal, context);
  }

  @Mutation(() => SuggestionJobPayload, {
    description:
      "Queues the relations of the declared types that the language model reads in the documents. Each has a confidence of 0.",
  })
  suggestRelations(
    @Input(SuggestRelationsInput) { graph, documentIds, maxRequests }: SuggestRelationsInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() =>
      requestRelations(context, graph, {
        documentIds: documentIds ? rowIds("Document", documentIds, "documentIds") : undefined,
        maxRequests: maxRequests ?? undefined,
      }),
    );
  }
}
