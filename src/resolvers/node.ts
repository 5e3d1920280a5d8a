import type { GraphQLResolveInfo } from "graphql";
import { Arg, Ctx, FieldResolver, ID, Info, Query, Resolver, Root } from "type-graphql";
import { globalId, parseGlobalId } from "../common/global-id.js";
import { Node } from "../schema/common.js";
import type { Context } from "./context.js";

const NODE_TYPES = ["Graph", "Concept", "Edge", "Entity", "Document", "Change", "Model"] as const;

@Resolver(() => Node)
export class NodeResolver {
  @Query(() => Node, { nullable: true })
  async node(@Arg("id", () => ID) id: string, @Ctx() { load }: Context): Promise<object | null> {
    const parsed = parseGlobalId(id);
    const type = NODE_TYPES.find((name) => name === parsed?.type);
    const row = type && (await load.row(type, parsed?.id));
    return row ? { ...row, __typename: type } : null;
  }

  @FieldResolver(() => ID)
  id(@Root() row: { id: number }, @Info() { parentType }: GraphQLResolveInfo): string {
    return globalId(parentType.name, row.id);
  }
}
