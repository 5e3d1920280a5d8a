import { Arg, Args, Ctx, FieldResolver, GraphQLISODateTime, Mutation, Resolver, Root } from "type-graphql";
import { unsortedList } from "../../common/paging.js";
import type { Release as Row } from "../../db/database.js";
import type { GraphState } from "../../graph/reading/graph-state.js";
import { DIFF_KINDS, DIFF_ORDER, type DiffEntry, type DiffKind } from "../../publishing/diff.js";
import { readableDiff } from "../../publishing/internal-notes.js";
import {
  createRelease,
  PUBLISHED,
  publishRelease,
  releasesOfGraph,
  setPublicAccess,
  withdrawRelease,
} from "../../publishing/releases.js";
import { First20, First50, type PageArgs } from "../../schema/common.js";
import { Difference } from "../../schema/effect.js";
import { Graph } from "../../schema/graph.js";
import * as types from "../../schema/release.js";
import { Connection, storedConnection } from "../request/connection.js";
import { type Context, limitCaching } from "../request/context.js";
import { Needs } from "../request/guard.js";
import { findRelease, requireRelease } from "../request/open-graph.js";
import { Input, type MutationPayload, payload } from "../request/payload.js";
import { ofKind, tally } from "../request/tally.js";

/** What the fields of a `Diff` are resolved from. A bare list would be taken for several values. */
interface Diff {
  all: DiffEntry[];
}

/** A taxonomy in memory keeps the row that it was loaded with, so what can change is looked up anew. */
async function asItIsNow(release: Row, context: Context): Promise<Row> {
  limitCaching(context, "publishedRelease");
  return (await findRelease(context, await context.load.draft(release.graphId), release.name)) ?? release;
}

@Resolver(() => types.Release)
export class ReleaseResolver {
  @FieldResolver(() => Boolean, { description: "Whether it is the published one now." })
  async isPublished(@Root() release: Row, @Ctx() context: Context): Promise<boolean> {
    const draft = await context.load.draft(release.graphId);
    const published = await findRelease(context, draft, PUBLISHED);
    return published?.id === release.id;
  }

  @FieldResolver(() => GraphQLISODateTime, {
    nullable: true,
    description: "When it was last published. Null if never.",
  })
  async publishedAt(@Root() release: Row, @Ctx() context: Context): Promise<Date | null> {
    return (await asItIsNow(release, context)).publishedAt;
  }

  @FieldResolver(() => Boolean, { description: "Whether it was published, and has since been taken from viewers." })
  async isWithdrawn(@Root() release: Row, @Ctx() context: Context): Promise<boolean> {
    const { publishedAt, publishedIn } = await asItIsNow(release, context);
    return publishedAt !== null && publishedIn === null;
  }

  @Mutation(() => types.CreateReleasePayload, { description: "Gives the draft, as it is now, a name." })
  createRelease(
    @Input(types.CreateReleaseInput) input: types.CreateReleaseInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => createRelease(context, input));
  }

  @Mutation(() => types.PublishReleasePayload, {
    description: "Makes a release the published one, and tells the webhooks. Publish an earlier one to go back to it.",
  })
  publishRelease(
    @Input(types.PublishReleaseInput) input: types.PublishReleaseInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => publishRelease(context, input));
  }

  @Mutation(() => types.WithdrawReleasePayload, {
    description:
      "Takes a release from viewers, until it is published again. If it is the published one, the one that was published before it takes its place.",
  })
  withdrawRelease(
    @Input(types.WithdrawReleaseInput) input: types.WithdrawReleaseInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => withdrawRelease(context, input));
  }

  @Needs("ADMIN")
  @Mutation(() => types.SetPublicAccessPayload, {
    description: "Lets callers with no key read a graph's published releases, or stops that.",
  })
  setPublicAccess(
    @Input(types.SetPublicAccessInput) input: types.SetPublicAccessInput,
    @Ctx() context: Context,
  ): Promise<MutationPayload> {
    return payload(() => setPublicAccess(context, input.graph, input.isPublic));
  }
}

@Resolver(() => Graph)
export class GraphReleasesResolver {
  @FieldResolver(() => types.Release, {
    nullable: true,
    description: "The one that is being read. Null for the draft.",
  })
  release(@Root() graph: GraphState): Row | undefined {
    return graph.release;
  }

  @FieldResolver(() => types.Release, { nullable: true })
  async publishedRelease(@Root() graph: GraphState, @Ctx() context: Context): Promise<Row | undefined> {
    return findRelease(context, await context.load.draft(graph.id), PUBLISHED);
  }

  @FieldResolver(() => types.ReleaseConnection, {
    description: "Newest first. A viewer gets those that have been published and not withdrawn.",
  })
  releases(@Root() graph: GraphState, @Args(() => First20) page: PageArgs, @Ctx() context: Context): Connection<Row> {
    const publishedOnly = context.principal?.role === "VIEWER";
    limitCaching(context, publishedOnly ? "publishedRelease" : "draft");
    return storedConnection(context, releasesOfGraph({ publishedOnly }), graph.id, page);
  }

  @FieldResolver(() => types.Diff)
  async diff(
    @Root() graph: GraphState,
    @Arg("from", () => String, { description: "The release on the old side." }) from: string,
    @Arg("to", () => String, { nullable: true, description: "Default: the draft or the release that is being read." })
    to: string | null | undefined,
    @Ctx() context: Context,
  ): Promise<Diff> {
    const draft = await context.load.draft(graph.id);
    const oldSide = await requireRelease(context, draft, from, "from");
    const newSide = to == null ? graph : await requireRelease(context, draft, to, "to");
    const entries = await context.reports.diff(graph.id, oldSide.revision, newSide.revision);
    return { all: readableDiff(context.principal, entries) };
  }
}

@Resolver(() => types.Diff)
export class DiffResolver {
  @FieldResolver(() => [types.DiffCount], { description: "Of the kinds that occur." })
  counts(@Root() { all }: Diff): types.DiffCount[] {
    return tally(all, DIFF_KINDS);
  }

  @FieldResolver(() => types.DiffEntryConnection, { description: "By kind, and then by key." })
  entries(
    @Root() { all }: Diff,
    @Arg("kind", () => types.DiffKind, { nullable: true }) kind: DiffKind | null | undefined,
    @Args(() => First50) page: PageArgs,
  ): Connection<DiffEntry> {
    return new Connection(unsortedList(ofKind(all, kind), DIFF_ORDER), page);
  }
}

@Resolver(() => types.DiffEntry)
export class DiffEntryResolver {
  @FieldResolver(() => [Difference], { description: "Other concepts are given by their keys, unless `byLabel`." })
  differences(
    @Root() { differences }: DiffEntry,
    @Arg("byLabel", () => Boolean, { defaultValue: false }) byLabel: boolean,
  ): Difference[] {
    return byLabel ? differences.map((difference) => ({ ...difference, ...difference.labelled })) : differences;
  }
}
