import { Arg, Args, Ctx, FieldResolver, Float, Mutation, Resolver, Root } from "type-graphql";
import { isForOneGraph } from "../../access/permissions.js";
import { optionalRowId } from "../../common/global-id.js";
import {
  type Change as ChangeRow,
  type Entity as EntityRow,
  type Graph as GraphRow,
  inSnapshot,
  type Job as JobRow,
} from "../../db/database.js";
import type { Concept as ConceptRow } from "../../graph/concepts.js";
import { Change } from "../../schema/change.js";
import { First50, type PageArgs } from "../../schema/common.js";
import { Concept } from "../../schema/concept.js";
import { Entity } from "../../schema/entity.js";
import { Graph } from "../../schema/graph.js";
import { Job } from "../../schema/job.js";
import * as types from "../../schema/review.js";
import { previewApproval } from "../../suggestions/approval-preview.js";
import { approveAbove } from "../../suggestions/approve-above.js";
import type { StoredSuggestion } from "../../suggestions/decisions.js";
import { startSpotCheck } from "../../suggestions/measuring/spot-checks.js";
import { type QueueFilter, queueOfGraph, type QueueOrder } from "../../suggestions/queue.js";
import { reopenSuggestions } from "../../suggestions/reject.js";
import { type Connection, storedConnection } from "../request/connection.js";
import type { Context } from "../request/context.js";
import { Input, type MutationPayload, payload } from "../request/payload.js";

function filterOf({ principal }: Context, given: types.QueueFilter | null | undefined): QueueFilter {
  const withinGraph = isForOneGraph(principal);
  if (!given) return { status: "PENDING", withinGraph };
  return {
    ...given,
    withinGraph,
    jobId: optionalRowId("Job", given.jobId, "jobId"),
    subtreeId: optionalRowId("Concept", given.subtreeId, "subtreeId"),
  };
}

@Resolver(() => Graph)
export class QueueResolver {
  @FieldResolver(() => types.SuggestionConnection, {
    description: "By default, the suggestions that wait for a decision.",
  })
  reviewQueue(
    @Root() graph: GraphRow,
    @Arg("filter", () => types.QueueFilter, { nullable: true }) filter: types.QueueFilter | null | undefined,
    @Arg("order", () => types.QueueOrder, { defaultValue: "SUREST_FIRST" }) order: QueueOrder,
    @Args(() => First50) page: PageArgs,
    @Ctx() context: Context,
  ): Connection<StoredSuggestion> {
    return storedConnection(context, queueOfGraph(filterOf(context, filter), order), graph.id, page);
  }

  @FieldResolver(() => types.ApprovalPreview, { description: "What `approveAbove` would take." })
  approvalPreview(
    @Root() graph: GraphRow,
    @Arg("filter", () => types.QueueFilter) filter: types.QueueFilter,
    @Arg("precision", () => Float, { nullable: true, description: types.PRECISION })
    precision: number | null | undefined,
    @Ctx() context: Context,
  ): Promise<object> {
    return inSnapshot(context.db, (tx) =>
      previewApproval(tx, graph.id, { filter: filterOf(context, filter), precision }),
    );
  }

  @Mutation(() => types.StartSpotCheckPayload, {
    description:
      "Draws, at random, best answers among those that the filter selects. A person decides each with the usual mutations. The same filter again adds to the sample.",
  })
  startSpotCheck(
    @Input(types.StartSpotCheckInput) input: types.StartSpotCheckInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => startSpotCheck(context, { ...input, filter: filterOf(context, input.filter) }), {
      suggestions: [],
    });
  }

  @Mutation(() => types.ApproveAbovePayload, {
    description:
      "Approves the pending suggestions above a confidence, or as many as possible at a precision, as one change. A term gets its surest answer only.",
  })
  approveAbove(
    @Input(types.ApproveAboveInput) input: types.ApproveAboveInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => approveAbove(context, { ...input, filter: filterOf(context, input.filter) }));
  }

  @Mutation(() => types.ReopenSuggestionsPayload, {
    description: "Puts rejected or superseded suggestions, or approved dismissals, back in the queue.",
  })
  reopenSuggestions(
    @Input(types.ReopenSuggestionsInput) input: types.ReopenSuggestionsInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => reopenSuggestions(context, input.ids));
  }
}

@Resolver(() => types.Review)
export class ReviewResolver {
  @FieldResolver(() => Job, { nullable: true, description: "The job that queued the suggestion." })
  job(@Root() row: StoredSuggestion, @Ctx() { load }: Context): Promise<JobRow | null> {
    return load.job(row.jobId);
  }

  @FieldResolver(() => Change, { nullable: true, description: "The change that holds the last decision." })
  change(@Root() row: StoredSuggestion, @Ctx() { load }: Context): Promise<ChangeRow | null> {
    return load.change(row.changeId);
  }

  @FieldResolver(() => Concept, {
    nullable: true,
    description: "The concept that approval made, placed, named or gave an entity to, as it is now.",
  })
  concept(@Root() row: StoredSuggestion, @Ctx() { load }: Context): Promise<ConceptRow | null> {
    return load.concept(row.outcome?.conceptId);
  }

  @FieldResolver(() => Entity, {
    nullable: true,
    description: "The entity that approval made an instance of `concept`.",
  })
  entity(@Root() row: StoredSuggestion, @Ctx() { load }: Context): Promise<EntityRow | null> {
    return load.entity(row.outcome?.entityId);
  }

  @FieldResolver(() => String, {
    nullable: true,
    description:
      "The name that approval gave `concept`: a synonym, or a hidden label if it is a misspelling or a mere variant.",
  })
  synonym(@Root() row: StoredSuggestion): string | undefined {
    return row.outcome?.synonym;
  }

  @FieldResolver(() => String, {
    nullable: true,
    description: "The drafted text as it was approved, with any correction.",
  })
  text(@Root() row: StoredSuggestion): string | undefined {
    return row.outcome?.text;
  }
}
