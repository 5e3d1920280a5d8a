import { Arg, Ctx, FieldResolver, Int, Mutation, Query, Resolver, Root } from "type-graphql";
import { optionalRowId } from "../../common/global-id.js";
import type { TextSpan } from "../../common/names.js";
import { checkedRange, cleanLabel } from "../../common/text.js";
import type { Entity as EntityRow, Graph as GraphRow } from "../../db/database.js";
import type { Concept as ConceptRow } from "../../graph/concepts.js";
import { exclusivePairsOf, setExclusivePair } from "../../graph/entities/exclusive-pairs.js";
import { Concept } from "../../schema/concept.js";
import { Entity, Span } from "../../schema/entity.js";
import * as types from "../../schema/extraction.js";
import { Graph } from "../../schema/graph.js";
import { ParentSuggestion } from "../../schema/placement.js";
import { type ConceptExtraction, extractConcepts } from "../../suggestions/extract-concepts.js";
import { descriptionOf } from "../../suggestions/names/namings.js";
import type { ConceptProposal, Suggestion } from "../../suggestions/proposal.js";
import { MAX_PARENTS, rankTerms } from "../../suggestions/suggest-parents.js";
import type { Context } from "../request/context.js";
import { Input, type MutationPayload, payload } from "../request/payload.js";

type Row = Suggestion<ConceptProposal>;

@Resolver(() => types.ConceptSuggestion)
export class ExtractionResolver {
  @Query(() => types.ConceptExtraction, {
    nullable: true,
    description: "The concepts of an entity, as spans of its description.",
  })
  extractConcepts(
    @Input(types.ExtractConceptsInput) input: types.ExtractConceptsInput,
    @Ctx() context: Context,
  ): Promise<ConceptExtraction> {
    return extractConcepts(context, { ...input, entityId: optionalRowId("Entity", input.entityId, "entityId") });
  }

  @FieldResolver(() => Span)
  span(@Root() { proposal }: Row): TextSpan {
    return proposal.span;
  }

  @FieldResolver(() => Entity, { nullable: true, description: "Null when the description is not stored." })
  entity(@Root() { proposal }: Row, @Ctx() { load }: Context): Promise<EntityRow | null> {
    return load.entity(proposal.entityId);
  }

  @FieldResolver(() => String, {
    nullable: true,
    description:
      "The text that the span is in: the entity's description, or else the sentences that mention it. Null when there is no `entity`.",
  })
  async description(@Root() { graphId, proposal }: Row, @Ctx() { db, load }: Context): Promise<string | undefined> {
    const [graph, entity] = await Promise.all([load.row("Graph", graphId), load.entity(proposal.entityId)]);
    return graph && entity ? descriptionOf(db, graph, entity) : undefined;
  }

  @FieldResolver(() => Concept, {
    nullable: true,
    description: "The concept that the span names, in the singular or the plural, if the graph has it already.",
  })
  async concept(@Root() { graphId, proposal }: Row, @Ctx() { load }: Context): Promise<ConceptRow | undefined> {
    return (await load.conceptsMeant(graphId, proposal.span.text)).at(0);
  }

  @FieldResolver(() => [ParentSuggestion], {
    description: "Where the span would belong in the taxonomy. Empty if it is a concept already.",
  })
  async suggestedParents(
    @Root() suggestion: Row,
    @Arg("limit", () => Int, { defaultValue: 3 }) limit: number,
    @Ctx() context: Context,
  ): Promise<Suggestion[]> {
    checkedRange(limit, "limit", 1, MAX_PARENTS);
    if (await this.concept(suggestion, context)) return [];
    const { graphId, proposal } = suggestion;
    return context.load.batched(["parents", graphId, limit], cleanLabel(proposal.span.text), async (labels) => {
      const graph = await context.db.graph.findUniqueOrThrow({ where: { id: graphId } });
      const rankings = await rankTerms(
        context,
        graph,
        labels.map((label) => ({ label })),
        limit,
      );
      return rankings.map(({ suggestions }) => suggestions);
    });
  }
}

@Resolver(() => Graph)
export class ExclusivePairResolver {
  @FieldResolver(() => [types.ExclusivePair], {
    description: "The graph's own pruning rules for `extractConcepts`. At most 1,000.",
  })
  exclusivePairs(@Root() graph: GraphRow, @Ctx() { db }: Context): Promise<types.ExclusivePair[]> {
    return exclusivePairsOf(db, graph.id);
  }

  @Mutation(() => types.ExclusivePairPayload)
  addExclusivePair(
    @Input(types.AddExclusivePairInput) input: types.AddExclusivePairInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => setExclusivePair(context, input, true));
  }

  @Mutation(() => types.ExclusivePairPayload)
  removeExclusivePair(
    @Input(types.RemoveExclusivePairInput) input: types.RemoveExclusivePairInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => setExclusivePair(context, input, false));
  }
}
