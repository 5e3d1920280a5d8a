// The ways from a graph or a concept to entities, and the counts for facets.
import { Arg, Args, Ctx, FieldResolver, ID, Int, Resolver, Root } from "type-graphql";
import { rowId } from "../../common/global-id.js";
import { Refusal } from "../../common/refusal.js";
import type { Entity as Row } from "../../db/database.js";
import type { Concept as ConceptRow } from "../../graph/concepts.js";
import {
  countEntitiesUnder,
  entitiesOfConcept,
  entitiesOfGraph,
  entitiesOfSubtree,
  storedSpellings,
  survivorOfKey,
} from "../../graph/entities/entity-lists.js";
import type { GraphState } from "../../graph/reading/graph-state.js";
import { requireConceptWithKey } from "../../graph/reading/navigation.js";
import { First50, type PageArgs } from "../../schema/common.js";
import { Concept } from "../../schema/concept.js";
import { Entity, EntityConnection } from "../../schema/entity.js";
import { Graph } from "../../schema/graph.js";
import { Connection, sortedConnection } from "../request/connection.js";
import type { Context } from "../request/context.js";
import type { InGraph } from "../request/loaders.js";
import { inGraph } from "../request/open-graph.js";

type Keys = string[] | null | undefined;

function UnderArg(): ReturnType<typeof Arg> {
  return Arg("under", () => [String], {
    nullable: true,
    description: "The keys of concepts. Only the entities under every one of them count, at any depth.",
  });
}

async function idsOf(keys: Keys, owner: InGraph, { load }: Context): Promise<number[]> {
  if (!keys?.length) return [];
  const taxonomy = await load.taxonomy(owner);
  return Promise.all(keys.map(async (key) => (await requireConceptWithKey(taxonomy, key, "under")).id));
}

@Resolver(() => Graph)
export class GraphEntitiesResolver {
  @FieldResolver(() => Entity, {
    nullable: true,
    description: "Give either `key` or `id`. The key of a merged entity gives its survivor.",
  })
  async entity(
    @Root() graph: GraphState,
    @Arg("key", () => String, { nullable: true }) key: string | null | undefined,
    @Arg("id", () => ID, { nullable: true }) id: string | null | undefined,
    @Ctx() { load }: Context,
  ): Promise<Row | null> {
    if (key != null && id == null) {
      const reads = load.reads(graph);
      return (await reads.rowByKey<Row>("entities", graph.id, key)) ?? survivorOfKey(reads.source, graph.id, key);
    }
    if (key != null || id == null) throw new Refusal("INVALID", "Give either the entity's key or its id.");
    const entity = await load.row("Entity", rowId("Entity", id, "id"), graph);
    return entity?.graphId === graph.id ? entity : null;
  }

  @FieldResolver(() => EntityConnection)
  async entities(
    @Root() graph: GraphState,
    @Arg("search", () => String, {
      nullable: true,
      description: "Part of the name, an alias or the key, in any case. In a name, accents do not matter.",
    })
    search: string | null | undefined,
    @Arg("name", () => String, {
      nullable: true,
      description: "The whole name or alias, in any case, and with its own accents or none.",
    })
    name: string | null | undefined,
    @Arg("externalId", () => String, { nullable: true, description: "As an IRI, or as a CURIE." })
    externalId: string | null | undefined,
    @Arg("unfiled", () => Boolean, { defaultValue: false, description: "Only those that have no concept." })
    unfiled: boolean,
    @UnderArg() under: Keys,
    @Args(() => First50) page: PageArgs,
    @Ctx() context: Context,
  ): Promise<Connection<Row>> {
    const underIds = await idsOf(under, inGraph(graph), context);
    const reads = context.load.reads(graph);
    const names = name == null ? undefined : await storedSpellings(reads.source, graph.id, name);
    const listing = entitiesOfGraph(graph.language, { search, names, externalId, unfiled, underIds });
    return new Connection(reads.list(listing, graph.id), page);
  }
}

@Resolver(() => Concept)
export class ConceptEntitiesResolver {
  @FieldResolver(() => EntityConnection)
  entities(
    @Root() concept: ConceptRow,
    @Arg("subtree", () => Boolean, { defaultValue: false, description: "Whether its descendants' entities count too." })
    subtree: boolean,
    @Args(() => First50) page: PageArgs,
    @Ctx() context: Context,
  ): Promise<Connection<Row>> {
    return sortedConnection(context, subtree ? entitiesOfSubtree : entitiesOfConcept, concept, page);
  }

  @FieldResolver(() => Int, { description: "How many entities are under it at any depth, each counted once." })
  async entityCount(@Root() concept: ConceptRow, @UnderArg() under: Keys, @Ctx() context: Context): Promise<number> {
    const underIds = await idsOf(under, concept, context);
    const reads = context.load.reads(concept);
    return reads.batched(["entity count", underIds], concept.id, (ids) =>
      countEntitiesUnder(reads.source, ids, underIds),
    );
  }
}
