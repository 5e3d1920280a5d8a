import { Arg, Ctx, FieldResolver, Int, Mutation, Resolver, Root } from "type-graphql";
import { requireOtherGraph } from "../../access/other-graphs.js";
import { requireScope } from "../../access/permissions.js";
import { creditOf } from "../../common/credit.js";
import { MAX_PAGE_SIZE } from "../../common/paging.js";
import { checkedRange } from "../../common/text.js";
import type { Concept as ConceptRow } from "../../graph/concepts.js";
import { requireGraph } from "../../graph/graphs.js";
import { SuggestionJobPayload } from "../../schema/bulk.js";
import { Concept } from "../../schema/concept.js";
import { MappingRelation } from "../../schema/mapping.js";
import { MappingSuggestion, ProposeGapsInput, SuggestMappingsInput } from "../../schema/mapping-suggestion.js";
import type { StoredSuggestion } from "../../suggestions/decisions.js";
import { proposeGaps } from "../../suggestions/mapping/gaps.js";
import { queueMappings } from "../../suggestions/mapping/mapping-job.js";
import { findTarget } from "../../suggestions/mapping/targets.js";
import type { MappingProposal, Suggestion } from "../../suggestions/proposal.js";
import type { Context } from "../request/context.js";
import { inGraph } from "../request/open-graph.js";
import { Input, type MutationPayload, payload } from "../request/payload.js";

type Row = Suggestion<MappingProposal>;

async function targetOf({ proposal }: Row, { db, load }: Context): Promise<ConceptRow | null> {
  const { targetGraph, release, targetKey } = proposal;
  if (targetKey === undefined) return null;
  const graph = await load.batched(["target", targetGraph, release], 0, async (asked) => {
    const found = await findTarget(db, targetGraph, release);
    return asked.map(() => found);
  });
  return graph ? (await load.taxonomy(inGraph(graph))).conceptByKey(targetKey) : null;
}

@Resolver(() => Concept)
export class ConceptMappingSuggestionsResolver {
  @FieldResolver(() => [MappingSuggestion], { description: "Its answers that wait in the queue, surest first." })
  async mappingSuggestions(
    @Root() { id: conceptId, graphId, label }: ConceptRow,
    @Arg("target", () => String, { description: "A graph's key." }) targetGraph: string,
    @Arg("limit", () => Int, { defaultValue: 10 }) limit: number,
    @Ctx() { load, principal }: Context,
  ): Promise<StoredSuggestion[]> {
    requireScope(principal, targetGraph);
    const most = checkedRange(limit, "limit", 1, MAX_PAGE_SIZE);
    // Any answer has the subject that they all share.
    const proposal: MappingProposal = { kind: "MAPPING", conceptId, label, targetGraph, relation: "NONE" };
    return (await load.pendingAbout({ graphId, modelId: null, proposal })).slice(0, most);
  }
}

@Resolver(() => MappingSuggestion)
export class MappingSuggestionResolver {
  @FieldResolver(() => Concept, { nullable: true, description: "Null once it has been deleted." })
  concept(@Root() { proposal }: Row, @Ctx() { load }: Context): Promise<ConceptRow | null> {
    return load.concept(proposal.conceptId);
  }

  @FieldResolver(() => [Concept], { description: "From a root down to the concept." })
  path(@Root() { graphId, proposal }: Row, @Ctx() { load }: Context): Promise<ConceptRow[]> {
    return load.path({ graphId }, proposal.conceptId);
  }

  @FieldResolver(() => MappingRelation)
  relation(@Root() { proposal }: Row): string {
    return proposal.relation;
  }

  @FieldResolver(() => String)
  targetGraph(@Root() { proposal }: Row): string {
    return proposal.targetGraph;
  }

  @FieldResolver(() => String, { nullable: true, description: "The target's release. Null for its draft." })
  release(@Root() { proposal }: Row): string | undefined {
    return proposal.release;
  }

  @FieldResolver(() => String, { nullable: true, description: "Null with `NONE`." })
  targetKey(@Root() { proposal }: Row): string | undefined {
    return proposal.targetKey;
  }

  @FieldResolver(() => Concept, { nullable: true, description: "Null with `NONE`, and once it has been deleted." })
  target(@Root() row: Row, @Ctx() context: Context): Promise<ConceptRow | null> {
    return targetOf(row, context);
  }

  @FieldResolver(() => [Concept], { description: "From a root of the target's graph down to `target`." })
  async targetPath(@Root() row: Row, @Ctx() context: Context): Promise<ConceptRow[]> {
    const target = await targetOf(row, context);
    return target ? context.load.path(target, target.id) : [];
  }

  @FieldResolver(() => Boolean, {
    description:
      "The concept is mapped, but it or its target has been renamed or moved. Approval replaces that mapping.",
  })
  replaces(@Root() { proposal }: Row): boolean {
    return proposal.replaces ?? false;
  }

  @Mutation(() => SuggestionJobPayload, {
    description:
      "Queues answers for each concept of `graph` that has no mapping to `target`, or whose mapping is broken or in doubt. One concept's answers compete. A concept that waits with the same answer is left as it is.",
  })
  suggestMappings(
    @Input(SuggestMappingsInput) input: SuggestMappingsInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    const { db, principal } = context;
    requireScope(principal, input.target);
    return payload(async () => {
      const graph = await requireGraph(db, input.graph);
      return { job: await db.$transaction((tx) => queueMappings(context, { tx, graph, ...creditOf(context) }, input)) };
    });
  }

  @Mutation(() => SuggestionJobPayload, {
    description:
      "Queues, in `target`, a new concept under the match of each concept that has only a broader one. Once that is approved, the concept is mapped to it. The job is the target's.",
  })
  proposeGaps(@Input(ProposeGapsInput) input: ProposeGapsInput, @Ctx() context: Context): Promise<MutationPayload> {
    const { db, principal } = context;
    requireScope(principal, input.target);
    return payload(async () => proposeGaps(context, await requireOtherGraph(db, principal, input.target), input));
  }
}
