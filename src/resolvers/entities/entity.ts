import { Args, Ctx, FieldResolver, Mutation, Resolver, Root } from "type-graphql";
import { rowId, rowIds } from "../../common/global-id.js";
import type { Entity as Row, Membership as MembershipRow } from "../../db/database.js";
import type { Concept as ConceptRow } from "../../graph/concepts.js";
import { aliasesOf, externalIdsOf } from "../../graph/entities/aliases.js";
import { createEntity, deleteEntity, setMembership, updateEntity } from "../../graph/entities/entity-edits.js";
import { conceptsOfEntity, membershipsOfEntity } from "../../graph/entities/entity-lists.js";
import { mergeEntities } from "../../graph/entities/merge-entities.js";
import type { InRelease } from "../../graph/reading/graph-state.js";
import type { Model as ModelRow } from "../../models/store.js";
import { First20, type PageArgs } from "../../schema/common.js";
import { Concept, ConceptConnection } from "../../schema/concept.js";
import * as types from "../../schema/entity.js";
import { Model } from "../../schema/model.js";
import { type Connection, sortedConnection } from "../request/connection.js";
import type { Context } from "../request/context.js";
import { Input, type MutationPayload, payload } from "../request/payload.js";

function linkOf({ entityId, conceptId }: types.LinkEntityInput): { entityId: number; conceptId: number } {
  return { entityId: rowId("Entity", entityId, "entityId"), conceptId: rowId("Concept", conceptId, "conceptId") };
}

@Resolver(() => types.Entity)
export class EntityResolver {
  @FieldResolver(() => [String], { description: "Its other names." })
  aliases(@Root() entity: Row): string[] {
    return aliasesOf(entity);
  }

  @FieldResolver(() => [String], { description: "IRIs, or CURIEs such as `wikidata:Q7085`." })
  externalIds(@Root() entity: Row): string[] {
    return externalIdsOf(entity);
  }

  @FieldResolver(() => ConceptConnection)
  concepts(
    @Root() entity: Row,
    @Args(() => First20) page: PageArgs,
    @Ctx() context: Context,
  ): Promise<Connection<ConceptRow>> {
    return sortedConnection(context, conceptsOfEntity, entity, page);
  }

  @FieldResolver(() => types.MembershipConnection, { description: "The links to its concepts, with their evidence." })
  memberships(
    @Root() entity: Row,
    @Args(() => First20) page: PageArgs,
    @Ctx() context: Context,
  ): Promise<Connection<MembershipRow>> {
    return sortedConnection(context, membershipsOfEntity, entity, page);
  }

  @Mutation(() => types.EntityPayload)
  createEntity(
    @Input(types.CreateEntityInput) input: types.CreateEntityInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() =>
      createEntity(context, { ...input, conceptIds: rowIds("Concept", input.conceptIds, "conceptIds") }),
    );
  }

  @Mutation(() => types.EntityPayload)
  updateEntity(
    @Input(types.UpdateEntityInput) input: types.UpdateEntityInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() =>
      updateEntity(context, {
        ...input,
        entityId: rowId("Entity", input.entityId, "entityId"),
        conceptIds: input.conceptIds ? rowIds("Concept", input.conceptIds, "conceptIds") : undefined,
      }),
    );
  }

  @Mutation(() => types.DeleteEntityPayload)
  deleteEntity(
    @Input(types.DeleteEntityInput) input: types.DeleteEntityInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => deleteEntity(context, { ...input, entityId: rowId("Entity", input.entityId, "entityId") }));
  }

  @Mutation(() => types.EntityPayload, {
    description: "Moves all that `entityId` has to `intoId`, which gets its name as an alias, and is returned.",
  })
  mergeEntities(
    @Input(types.MergeEntitiesInput) { entityId, intoId, seenRevision }: types.MergeEntitiesInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() =>
      mergeEntities(context, {
        entityId: rowId("Entity", entityId, "entityId"),
        intoId: rowId("Entity", intoId, "intoId"),
        seenRevision,
      }),
    );
  }

  @Mutation(() => types.EntityPayload, { description: "Makes an entity an instance of a concept." })
  linkEntity(
    @Input(types.LinkEntityInput) input: types.LinkEntityInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => setMembership(context, linkOf(input), true));
  }

  @Mutation(() => types.EntityPayload)
  unlinkEntity(
    @Input(types.UnlinkEntityInput) input: types.UnlinkEntityInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => setMembership(context, linkOf(input), false));
  }
}

@Resolver(() => types.Membership)
export class MembershipResolver {
  @FieldResolver(() => Concept)
  concept(@Root() membership: MembershipRow & InRelease, @Ctx() { load }: Context): Promise<ConceptRow | null> {
    return load.row("Concept", membership.conceptId, membership);
  }

  @FieldResolver(() => Model, { nullable: true, description: "The trained model that proposed this link, if one did." })
  model(@Root() membership: MembershipRow, @Ctx() { load }: Context): Promise<ModelRow | null> {
    return load.model(membership.modelId);
  }
}
