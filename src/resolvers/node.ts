import type { GraphQLResolveInfo } from "graphql";
import { Arg, Ctx, FieldResolver, ID, Info, Query, Resolver, Root } from "type-graphql";
import { ANONYMOUS, readableRelease } from "../access/permissions.js";
import { globalId, parseGlobalId, type ParsedId } from "../common/global-id.js";
import type { Release } from "../db/database.js";
import { type InRelease, stateOf } from "../graph/reading/graph-state.js";
import { Node } from "../schema/common.js";
import type { Context } from "./request/context.js";

const DRAFT_TYPES = ["Graph", "Concept", "Edge", "Entity", "Document", "Change", "Model"] as const;

@Resolver(() => Node)
export class NodeResolver {
  @Query(() => Node, { nullable: true })
  async node(@Arg("id", () => ID) id: string, @Ctx() context: Context): Promise<object | null> {
    const parsed = parseGlobalId(id);
    const row = parsed && (await rowOf(context, parsed));
    return row ? { ...row, __typename: parsed.type } : null;
  }

  @FieldResolver(() => ID)
  id(@Root() row: InRelease & { id: number }, @Info() { parentType }: GraphQLResolveInfo): string {
    return globalId(parentType.name, row.id, row.release?.id);
  }
}

/** To a viewer, all but its releases and their concepts is as if it did not exist. */
async function rowOf(context: Context, { type, id, releaseId }: ParsedId): Promise<object | null | undefined> {
  const { load, principal } = context;
  const isViewer = principal?.role === "VIEWER";
  if (!releaseId) {
    if (type === "Release") return releaseWithId(context, id);
    const draftType = DRAFT_TYPES.find((name) => name === type);
    return draftType && !isViewer ? load.row(draftType, id) : null;
  }
  const release = await releaseWithId(context, releaseId);
  if (!release) return null;
  const { graphId } = release;
  if (type === "Graph") return id === graphId ? stateOf(await load.draft(graphId), release) : null;
  if (type === "Concept") return (await load.taxonomy({ graphId, release })).concept(id);
  const row = (type === "Edge" || type === "Entity") && !isViewer ? await load.row(type, id, { release }) : null;
  return row?.graphId === graphId ? row : null;
}

async function releaseWithId({ load, principal }: Context, id: number): Promise<Release | undefined> {
  const release = readableRelease(principal, await load.row("Release", id));
  // The root's guard checks a key's scope.
  if (!release || principal !== ANONYMOUS) return release;
  // A refusal would tell a caller with no key what a private graph has published.
  const { isPublic } = await load.draft(release.graphId);
  return isPublic ? release : undefined;
}
