import { Arg, Args, Ctx, FieldResolver, Mutation, Resolver, Root } from "type-graphql";
import { rowId, rowIds } from "../common/global-id.js";
import type { Entity as Row, Graph as GraphRow, Membership as MembershipRow } from "../db/database.js";
import type { Concept as ConceptRow } from "../graph/concepts.js";
import { createEntity, deleteEntity, setMembership, updateEntity } from "../graph/entity-edits.js";
import {
  conceptsOfEntity,
  entitiesOfConcept,
  entitiesOfGraph,
  entitiesOfSubtree,
  membershipsOfEntity,
} from "../graph/entity-lists.js";
import type { Model as ModelRow } from "../models/store.js";
import { First20, First50, type PageArgs } from "../schema/common.js";
import { Concept, ConceptConnection } from "../schema/concept.js";
import * as types from "../schema/entity.js";
import { Graph } from "../schema/graph.js";
import { Model } from "../schema/model.js";
import { Connection, type SortedConnection, sortedConnection } from "./connection.js";
import type { Context } from "./context.js";
import { Input, type MutationPayload, payload } from "./payload.js";

function linkOf({ entityId, conceptId }: types.LinkEntityInput): { entityId: number; conceptId: number } {
  return { entityId: rowId("Entity", entityId, "entityId"), conceptId: rowId("Concept", conceptId, "conceptId") };
}

@Resolver(() => types.Entity)
export class EntityResolver {
  @FieldResolver(() => ConceptConnection)
  concepts(
    @Root() entity: Row,
    @Args(() => First20) page: PageArgs,
    @Ctx() context: Context,
  ): SortedConnection<ConceptRow> {
    return sortedConnection(context, conceptsOfEntity, entity, page);
  }

  @FieldResolver(() => types.MembershipConnection, { description: "The links to its concepts, with their evidence." })
  memberships(
    @Root() entity: Row,
    @Args(() => First20) page: PageArgs,
    @Ctx() context: Context,
  ): SortedConnection<MembershipRow> {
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
    return payload(() => deleteEntity(context, rowId("Entity", input.entityId, "entityId")));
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
  concept(@Root() membership: MembershipRow, @Ctx() { load }: Context): Promise<ConceptRow | null> {
    return load.concept(membership.conceptId);
  }

  @FieldResolver(() => Model, { nullable: true, description: "The trained model that proposed this link, if one did." })
  model(@Root() membership: MembershipRow, @Ctx() { load }: Context): Promise<ModelRow | null> {
    return load.model(membership.modelId);
  }
}

@Resolver(() => Graph)
export class GraphEntitiesResolver {
  @FieldResolver(() => types.Entity, { nullable: true })
  entity(
    @Root() graph: GraphRow,
    @Arg("key", () => String) key: string,
    @Ctx() { load }: Context,
  ): Promise<Row | undefined> {
    return load.rowByKey("Entity", graph.id, key);
  }

  @FieldResolver(() => types.EntityConnection)
  entities(
    @Root() graph: GraphRow,
    @Arg("search", () => String, {
      nullable: true,
      description: "Part of the name or the key, in any case. In a name, accents do not matter.",
    })
    search: string | null | undefined,
    @Arg("unfiled", () => Boolean, { defaultValue: false, description: "Only those that have no concept." })
    unfiled: boolean,
    @Args(() => First50) page: PageArgs,
    @Ctx() context: Context,
  ): Connection<Row> {
    return new Connection(context, entitiesOfGraph(graph.language, { search, unfiled }), graph.id, page);
  }
}

@Resolver(() => Concept)
export class ConceptEntitiesResolver {
  @FieldResolver(() => types.EntityConnection)
  entities(
    @Root() concept: ConceptRow,
    @Arg("subtree", () => Boolean, { defaultValue: false, description: "Whether its descendants' entities count too." })
    subtree: boolean,
    @Args(() => First50) page: PageArgs,
    @Ctx() context: Context,
  ): SortedConnection<Row> {
    return sortedConnection(context, subtree ? entitiesOfSubtree : entitiesOfConcept, concept, page);
  }
}
