// The server as a subgraph of Apollo Federation 2.
import { type GraphQLResolveInfo, type GraphQLSchema, printSchema } from "graphql";
import { Arg, Ctx, FieldResolver, Info, Query, Resolver, Root } from "type-graphql";
import { z } from "zod";
import { requireRole } from "../access/permissions.js";
import { andThen, type Eventually } from "../common/eventually.js";
import { Refusal } from "../common/refusal.js";
import { conceptOrSuccessor } from "../graph/reading/navigation.js";
import { Concept } from "../schema/concept.js";
import { Entity } from "../schema/entity.js";
import { FederatedEntity, Representation, Service } from "../schema/federation.js";
import type { Context } from "./request/context.js";
import type { InGraph } from "./request/loaders.js";
import { inGraph, openGraph } from "./request/open-graph.js";

const FEDERATION = `
extend schema @link(url: "https://specs.apollo.dev/federation/v2.3", import: ["@key", "@shareable"])
extend type Concept @key(fields: "graphKey key")
extend type Entity @key(fields: "graphKey key")
`;

const Reference = z.object({
  __typename: z.enum(["Concept", "Entity"]),
  graphKey: z.string(),
  key: z.string().nullable(),
});

/** Most subgraphs have a `PageInfo` of their own, so ours is shared. */
function subgraphSdl(schema: GraphQLSchema): string {
  return printSchema(schema).replace("type PageInfo {", "type PageInfo @shareable {") + FEDERATION;
}

async function resolveReference(representation: unknown, context: Context): Promise<object | null> {
  const { data: reference } = Reference.safeParse(representation);
  if (!reference)
    throw new Refusal("INVALID", "A representation needs a graphKey, a key, and Concept or Entity as its __typename.");
  const { __typename, graphKey, key } = reference;
  if (__typename === "Entity") requireRole(context.principal, "READER", "Reading entities");
  const graph = await openGraph(context, graphKey);
  if (!graph || key === null) return null;
  const row =
    __typename === "Concept"
      ? await conceptOrSuccessor(await context.load.taxonomy(inGraph(graph)), key)
      : await context.load.reads(graph).rowByKey("entities", graph.id, key);
  return row && { ...row, __typename };
}

function graphKeyOf({ graphId }: InGraph, { load }: Context): Eventually<string> {
  return andThen(load.draft(graphId), ({ key }) => key);
}

@Resolver(() => Concept)
export class FederationResolver {
  @Query(() => Service, { description: "For a federation's gateway." })
  _service(@Info() { schema }: GraphQLResolveInfo): Service {
    return { sdl: subgraphSdl(schema) };
  }

  @Query(() => [FederatedEntity], { nullable: "items", description: "For a federation's gateway." })
  _entities(
    @Arg("representations", () => [Representation]) representations: unknown[],
    @Ctx() context: Context,
  ): Promise<(object | null)[]> {
    // An error in a list stands for its own item alone.
    return Promise.all(
      representations.map((one) => resolveReference(one, context).catch((error: unknown) => error as Error)),
    );
  }

  @FieldResolver(() => String)
  graphKey(@Root() concept: InGraph, @Ctx() context: Context): Eventually<string> {
    return graphKeyOf(concept, context);
  }
}

@Resolver(() => Entity)
export class EntityFederationResolver {
  @FieldResolver(() => String)
  graphKey(@Root() entity: InGraph, @Ctx() context: Context): Eventually<string> {
    return graphKeyOf(entity, context);
  }
}
