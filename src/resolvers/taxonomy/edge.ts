import { Ctx, FieldResolver, Mutation, Resolver, Root } from "type-graphql";
import { rowId } from "../../common/global-id.js";
import type { Edge as Row } from "../../db/database.js";
import type { Concept as ConceptRow } from "../../graph/concepts.js";
import type { Link } from "../../graph/edges.js";
import { addEdge, removeEdge } from "../../graph/editing/hierarchy.js";
import type { InRelease } from "../../graph/reading/graph-state.js";
import type { Model as ModelRow } from "../../models/store.js";
import { Concept } from "../../schema/concept.js";
import { ConceptPayload } from "../../schema/concept-edits.js";
import { AddEdgeInput, AddEdgePayload, Edge, RemoveEdgeInput } from "../../schema/edge.js";
import { Model } from "../../schema/model.js";
import type { Context } from "../request/context.js";
import { Input, type MutationPayload, payload } from "../request/payload.js";

function linkOf({ parentId, childId }: AddEdgeInput): Link {
  return { parentId: rowId("Concept", parentId, "parentId"), childId: rowId("Concept", childId, "childId") };
}

@Resolver(() => Edge)
export class EdgeResolver {
  @FieldResolver(() => Concept)
  parent(@Root() edge: Row & InRelease, @Ctx() { load }: Context): Promise<ConceptRow | null> {
    return load.row("Concept", edge.parentId, edge);
  }

  @FieldResolver(() => Concept)
  child(@Root() edge: Row & InRelease, @Ctx() { load }: Context): Promise<ConceptRow | null> {
    return load.row("Concept", edge.childId, edge);
  }

  @FieldResolver(() => Model, { nullable: true, description: "The trained model that proposed this edge, if one did." })
  model(@Root() edge: Row, @Ctx() { load }: Context): Promise<ModelRow | null> {
    return load.model(edge.modelId);
  }

  @Mutation(() => AddEdgePayload)
  addEdge(@Input(AddEdgeInput) input: AddEdgeInput, @Ctx() context: Context): Promise<MutationPayload> {
    return payload(() => addEdge(context, linkOf(input)));
  }

  @Mutation(() => ConceptPayload, { description: "Returns the child." })
  removeEdge(@Input(RemoveEdgeInput) input: RemoveEdgeInput, @Ctx() context: Context): Promise<MutationPayload> {
    return payload(() => removeEdge(context, linkOf(input)));
  }
}
