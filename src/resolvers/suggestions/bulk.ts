import { Ctx, FieldResolver, Int, Mutation, Resolver, Root } from "type-graphql";
import { optionalRowId, rowIds } from "../../common/global-id.js";
import type { Job as Row } from "../../db/database.js";
import * as types from "../../schema/bulk.js";
import { LanguageModelUsage } from "../../schema/language-model.js";
import type { BulkOutput } from "../../suggestions/bulk-jobs.js";
import { type BulkInput, placementInput, requestBulk } from "../../suggestions/bulk-requests.js";
import type { Context } from "../request/context.js";
import { Input, type MutationPayload, payload } from "../request/payload.js";

@Resolver(() => types.SuggestionJob)
export class BulkResolver {
  @FieldResolver(() => types.SuggestionMethod)
  method(@Root() job: Row): string {
    return (job.input as BulkInput).method;
  }

  @FieldResolver(() => Boolean, { description: "Whether it nests a list of terms under each other." })
  nests(@Root() job: Row): boolean {
    const input = job.input as BulkInput;
    return input.method === "PLACE" && Boolean(input.nest);
  }

  @FieldResolver(() => Int, { nullable: true, description: "How many suggestions it queued." })
  suggestionCount(@Root() job: Row): number | undefined {
    return (job.output as BulkOutput).suggestionCount;
  }

  @FieldResolver(() => [String], { description: "Why anything was passed over." })
  warnings(@Root() job: Row): string[] {
    return (job.output as BulkOutput).warnings ?? [];
  }

  @FieldResolver(() => LanguageModelUsage, {
    nullable: true,
    description: "Null unless the job has questions for the language model. It is kept up to date as the job runs.",
  })
  languageModel(@Root() job: Row): BulkOutput["languageModel"] {
    return (job.output as BulkOutput).languageModel;
  }

  @Mutation(() => types.SuggestionJobPayload, {
    description:
      "Queues the answers for each term. A term's parents, synonyms and dismissal compete: `bestOnly` keeps one of them, approving one supersedes the rest, and each confidence is the probability that approving it is right.",
  })
  placeTerms(
    @Input(types.PlaceTermsInput) input: types.PlaceTermsInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    const { graph, terms, alternatives, nest, maxRequests } = input;
    return payload(() => {
      const conceptIds = rowIds("Concept", input.conceptIds, "conceptIds");
      return requestBulk(context, graph, placementInput(terms, { conceptIds, alternatives, nest, maxRequests }));
    });
  }

  @Mutation(() => types.SuggestionJobPayload, { description: "Queues the concepts in entities' descriptions." })
  extractFromEntities(
    @Input(types.ExtractFromEntitiesInput) input: types.ExtractFromEntitiesInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    const { graph, entityIds: ids } = input;
    return payload(() =>
      requestBulk(context, graph, {
        method: "EXTRACT",
        entityIds: ids ? rowIds("Entity", ids, "entityIds") : undefined,
      }),
    );
  }

  @Mutation(() => types.SuggestionJobPayload, {
    description: "Queues concepts for entities. An entity's concepts compete, and `approveAbove` takes its surest.",
  })
  classifyEntities(
    @Input(types.ClassifyEntitiesInput) input: types.ClassifyEntitiesInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    const { graph, entityIds: ids, subtreeId, alternatives, newConcepts, maxRequests } = input;
    return payload(() =>
      requestBulk(context, graph, {
        method: "CLASSIFY",
        entityIds: ids ? rowIds("Entity", ids, "entityIds") : undefined,
        subtreeId: optionalRowId("Concept", subtreeId, "subtreeId"),
        alternatives,
        newConcepts,
        maxRequests,
      }),
    );
  }

  @Mutation(() => types.SuggestionJobPayload, { description: "Queues more entities for each of some concepts." })
  expandConcepts(
    @Input(types.ExpandConceptsInput) input: types.ExpandConceptsInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    const { graph, conceptIds, limit } = input;
    return payload(() =>
      requestBulk(context, graph, { method: "EXPAND", conceptIds: rowIds("Concept", conceptIds, "conceptIds"), limit }),
    );
  }

  @Mutation(() => types.SuggestionJobPayload, {
    description:
      "Queues a move where the present parent is probably a mistake. They replace the pending moves of the audited concepts.",
  })
  auditEdges(
    @Input(types.AuditEdgesInput) input: types.AuditEdgesInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() =>
      requestBulk(context, input.graph, {
        method: "AUDIT",
        subtreeId: optionalRowId("Concept", input.subtreeId, "subtreeId"),
        maxRequests: input.maxRequests,
      }),
    );
  }

  @Mutation(() => types.SuggestionJobPayload, {
    description:
      "Queues a new concept for each clear group among the children of a wide parent. The group is in its `adopts`.",
  })
  suggestGroups(
    @Input(types.SuggestGroupsInput) input: types.SuggestGroupsInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() =>
      requestBulk(context, input.graph, {
        method: "GROUP",
        subtreeId: optionalRowId("Concept", input.subtreeId, "subtreeId"),
        maxRequests: input.maxRequests,
      }),
    );
  }
}
