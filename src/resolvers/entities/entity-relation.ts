import { Arg, Args, Ctx, FieldResolver, Mutation, Resolver, Root } from "type-graphql";
import { rowId } from "../../common/global-id.js";
import { cleanLabel } from "../../common/text.js";
import type { Entity as EntityRow } from "../../db/database.js";
import { type RelationEnd, relationsOfEntity } from "../../graph/entities/entity-relations.js";
import { type EntityLink, relateEntities, unrelateEntities } from "../../graph/entities/relation-edits.js";
import { relationTypesQuery } from "../../graph/properties/declarations.js";
import type { GraphState, InRelease } from "../../graph/reading/graph-state.js";
import { First20, type PageArgs } from "../../schema/common.js";
import { Entity, EntityPayload } from "../../schema/entity.js";
import * as types from "../../schema/entity-relation.js";
import { Graph } from "../../schema/graph.js";
import { RelationType } from "../../schema/relation.js";
import { type Connection, sortedConnection } from "../request/connection.js";
import type { Context } from "../request/context.js";
import { Input, type MutationPayload, payload } from "../request/payload.js";
import { evidenceOf } from "./evidence.js";
import type { Place } from "./passage.js";

function linkOf({ entityId, type, otherId, seenRevision }: types.UnrelateEntitiesInput): EntityLink {
  return {
    entityId: rowId("Entity", entityId, "entityId"),
    type,
    otherId: rowId("Entity", otherId, "otherId"),
    seenRevision,
  };
}

@Resolver(() => Entity)
export class EntityRelationsResolver {
  @FieldResolver(() => types.EntityRelationConnection, { description: "By name, and then by the other entity's." })
  relations(
    @Root() entity: EntityRow,
    @Arg("name", () => String, { nullable: true, description: "Default: all of them." })
    name: string | null | undefined,
    @Args(() => First20) page: PageArgs,
    @Ctx() context: Context,
  ): Promise<Connection<RelationEnd>> {
    return sortedConnection(context, relationsOfEntity(name && cleanLabel(name, "name")), entity, page);
  }

  @Mutation(() => EntityPayload, { description: "Links two entities, at both ends." })
  relateEntities(
    @Input(types.RelateEntitiesInput) { evidence, ...input }: types.RelateEntitiesInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() =>
      relateEntities(context, {
        ...linkOf(input),
        evidence: evidence && { ...evidence, documentId: rowId("Document", evidence.documentId, "evidence") },
      }),
    );
  }

  @Mutation(() => EntityPayload)
  unrelateEntities(
    @Input(types.UnrelateEntitiesInput) input: types.UnrelateEntitiesInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => unrelateEntities(context, linkOf(input)));
  }
}

@Resolver(() => types.EntityRelation)
export class EntityRelationResolver {
  @FieldResolver(() => Entity, { description: "The one at the other end." })
  entity(@Root() end: RelationEnd & InRelease, @Ctx() { load }: Context): Promise<EntityRow | null> {
    return load.row("Entity", end.otherId, end);
  }

  @FieldResolver(() => types.Passage, {
    nullable: true,
    description: "It follows edits to the document, and is null once that or its words are gone.",
  })
  evidence(@Root() end: RelationEnd, @Ctx() context: Context): Promise<Place | undefined> {
    return evidenceOf(end, context);
  }
}

@Resolver(() => Graph)
export class GraphEntityRelationsResolver {
  @FieldResolver(() => [RelationType], { description: "Those that can link its entities, by name." })
  entityRelationTypes(@Root() graph: GraphState, @Ctx() { load }: Context): Promise<RelationType[]> {
    return load.reads(graph).source.rows(relationTypesQuery(graph.id, "ENTITY"));
  }
}
