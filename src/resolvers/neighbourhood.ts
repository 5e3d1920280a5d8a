import { Args, Ctx, FieldResolver, Resolver, Root } from "type-graphql";
import { requireRole } from "../access/permissions.js";
import type { LinkKind } from "../common/concept-properties.js";
import { globalId } from "../common/global-id.js";
import { checkedRange } from "../common/text.js";
import type { Entity as EntityRow } from "../db/database.js";
import type { Concept as ConceptRow } from "../graph/concepts.js";
import type { End } from "../graph/reading/neighbour-links.js";
import { type Neighbour, neighbourhoodOf } from "../graph/reading/neighbourhood.js";
import { Concept } from "../schema/concept.js";
import { Entity } from "../schema/entity.js";
import { MAX_LINKS, MAX_STEPS, Neighbourhood, NeighbourhoodArgs } from "../schema/neighbourhood.js";
import type { Context } from "./request/context.js";

const BETWEEN_CONCEPTS: LinkKind[] = ["PARENT", "CONCEPT_RELATION"];
const WITH_ENTITIES: LinkKind[] = ["MEMBERSHIP", "ENTITY_RELATION"];

async function around(centre: Neighbour, args: NeighbourhoodArgs, context: Context): Promise<Neighbourhood> {
  const { load, principal } = context;
  const depth = checkedRange(args.depth, "depth", 1, MAX_STEPS);
  const limit = checkedRange(args.limit, "limit", 1, MAX_LINKS);
  const kinds = args.kinds ?? [...BETWEEN_CONCEPTS, ...(principal?.role === "VIEWER" ? [] : WITH_ENTITIES)];
  for (const kind of kinds) if (WITH_ENTITIES.includes(kind)) requireRole(principal, "READER", kind);

  const taxonomy = await load.taxonomy(centre.row);
  const { nodes, links, isCutShort } = await neighbourhoodOf(taxonomy, centre, { depth, limit, kinds });
  const idOf = ({ type, id }: End): string => globalId(type, id, taxonomy.graph.release?.id);
  return {
    nodes: nodes.map(({ type, row }) => ({ ...row, __typename: type })),
    links: links.map((link) => ({ ...link, fromId: idOf(link.from), toId: idOf(link.to) })),
    isCutShort,
  };
}

@Resolver(() => Concept)
export class ConceptNeighbourhoodResolver {
  @FieldResolver(() => Neighbourhood)
  neighbourhood(
    @Root() row: ConceptRow,
    @Args(() => NeighbourhoodArgs) args: NeighbourhoodArgs,
    @Ctx() context: Context,
  ): Promise<Neighbourhood> {
    return around({ type: "Concept", row }, args, context);
  }
}

@Resolver(() => Entity)
export class EntityNeighbourhoodResolver {
  @FieldResolver(() => Neighbourhood)
  neighbourhood(
    @Root() row: EntityRow,
    @Args(() => NeighbourhoodArgs) args: NeighbourhoodArgs,
    @Ctx() context: Context,
  ): Promise<Neighbourhood> {
    return around({ type: "Entity", row }, args, context);
  }
}
