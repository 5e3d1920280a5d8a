import { Ctx, FieldResolver, Int, Mutation, Query, Resolver, Root } from "type-graphql";
import { rowIds } from "../../common/global-id.js";
import type { Entity as EntityRow } from "../../db/database.js";
import { SuggestionJobPayload } from "../../schema/bulk.js";
import { Entity } from "../../schema/entity.js";
import { Passage } from "../../schema/entity-relation.js";
import * as types from "../../schema/names.js";
import { requestBulk } from "../../suggestions/bulk-requests.js";
import { type EntityProposal, examplesOf } from "../../suggestions/kinds/entity.js";
import { findEntities, type FoundMention } from "../../suggestions/names/find-entities.js";
import type { Suggestion } from "../../suggestions/proposal.js";
import { evidenceOf } from "../entities/evidence.js";
import type { Place } from "../entities/passage.js";
import type { Context } from "../request/context.js";
import { Input, type MutationPayload, payload } from "../request/payload.js";

type Row = Suggestion<EntityProposal>;

@Resolver(() => types.FoundMention)
export class FoundMentionResolver {
  @Query(() => types.FoundEntities, { nullable: true, description: "The people, places and organisations in a text." })
  findEntities(
    @Input(types.FindEntitiesInput) input: types.FindEntitiesInput,
    @Ctx() context: Context,
  ): Promise<{ mentions: FoundMention[] }> {
    return findEntities(context, input);
  }

  @FieldResolver(() => Entity, { nullable: true, description: "The entity that it names, if the graph has it." })
  entity(@Root() { entityId }: FoundMention, @Ctx() { load }: Context): Promise<EntityRow | null> {
    return load.entity(entityId);
  }
}

@Resolver(() => types.EntitySuggestion)
export class EntitySuggestionResolver {
  @Mutation(() => SuggestionJobPayload, {
    description: "Queues the people, places and organisations that the documents name and the graph lacks, once each.",
  })
  suggestEntities(
    @Input(types.SuggestEntitiesInput) { graph, documentIds: ids }: types.SuggestEntitiesInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() =>
      requestBulk(context, graph, {
        method: "NAMES",
        documentIds: ids ? rowIds("Document", ids, "documentIds") : undefined,
      }),
    );
  }

  @FieldResolver(() => String)
  name(@Root() { proposal }: Row): string {
    return proposal.name;
  }

  @FieldResolver(() => types.NameType)
  type(@Root() { proposal }: Row): string {
    return proposal.type;
  }

  @FieldResolver(() => [String], { description: "What else the documents call it, such as a surname or an acronym." })
  aliases(@Root() { proposal }: Row): string[] {
    return proposal.aliases;
  }

  @FieldResolver(() => Int, { description: "How often the documents name it, in any form." })
  count(@Root() { proposal }: Row): number {
    return proposal.count;
  }

  @FieldResolver(() => Int, { description: "How many documents name it." })
  documentCount(@Root() { proposal }: Row): number {
    return proposal.documentCount;
  }

  @FieldResolver(() => [Passage], { description: "Up to three of its mentions, the most telling first." })
  async examples(@Root() { proposal }: Row, @Ctx() context: Context): Promise<Place[]> {
    const places = await Promise.all(examplesOf(proposal).map((example) => evidenceOf(example, context)));
    return places.filter((place) => place !== undefined);
  }
}
