// Making releases, publishing them, and opening the published ones to everybody.
import { Argument } from "commander";
import { quoted } from "../common/refusal.js";
import type { Client } from "./client.js";
import { commit } from "./commit.js";
import { afterOption, limitOption } from "./flags.js";
import {
  CreateReleaseDocument,
  PublicAccessDocument,
  PublishReleaseDocument,
  type ReleaseFragment,
  ReleasesDocument,
  SetPublicAccessDocument,
  WithdrawReleaseDocument,
} from "./generated/graphql.js";
import { cellOf, type Result, table } from "./output.js";
import { footerOf, type PageFlags } from "./paging.js";
import { program, run } from "./program.js";

export function declareReleaseCommands(): void {
  const releases = program.command("releases").description("manage the named states of a taxonomy");
  releases
    .command("list <graph>")
    .description("list the releases, newest first")
    .addOption(limitOption())
    .addOption(afterOption())
    .action((graph: string, flags: PageFlags) => run((client) => listReleases(client, graph, flags)));
  releases
    .command("create <graph> <name>")
    .description("give the draft, as it is now, a name that is never used again")
    .option("--notes <text>", "what is new in it")
    .option("--publish", "also make it the published one")
    .action((graph: string, name: string, flags: { notes?: string; publish?: boolean }) =>
      run((client) => commit(client, CreateReleaseDocument, { graph, name, ...flags })),
    );
  releases
    .command("publish <graph> <name>")
    .description("make a release the published one, which is also how to go back to an earlier one")
    .action((graph: string, name: string) => run((client) => commit(client, PublishReleaseDocument, { graph, name })));
  releases
    .command("withdraw <graph> <name>")
    .description("take a release away from viewers and the public, until it is published again")
    .action((graph: string, name: string) => run((client) => commit(client, WithdrawReleaseDocument, { graph, name })));

  program
    .command("public <graph>")
    .description("let callers with no key read the published releases, or stop that")
    .addArgument(new Argument("[access]", "default: say which it is").choices(["on", "off"]))
    .action((graph: string, access: string | undefined) => run((client) => publicAccess(client, graph, access)));
}

async function listReleases(client: Client, graph: string, flags: PageFlags): Promise<Result> {
  const { releases } = await client.readGraph(ReleasesDocument, { graph, ...flags });
  if (releases.totalCount === 0) return { json: releases, text: "There is no release yet." };
  const rows = releases.nodes.map((release) => [
    release.name,
    statusOf(release),
    release.revision,
    release.conceptCount,
    release.createdAt,
    cellOf([release.notes ?? ""]),
  ]);
  const listing = table(["name", "status", "revision", "concepts", "created", "notes"], rows);
  return { json: releases, text: `${listing}\n${footerOf(releases, "release")}` };
}

function statusOf({ isPublished, isWithdrawn, publishedAt }: ReleaseFragment): string {
  if (isPublished) return "published";
  if (isWithdrawn) return "withdrawn";
  return publishedAt ? "published before" : "never published";
}

async function publicAccess(client: Client, graph: string, access: string | undefined): Promise<Result> {
  if (access) await client.mutate(SetPublicAccessDocument, { graph, isPublic: access === "on" });
  const { isPublic } = await client.readGraph(PublicAccessDocument, { graph });
  const text = isPublic
    ? `${quoted(graph)} is public: callers with no key can read every release that has been published and not withdrawn.`
    : `${quoted(graph)} is not public.`;
  return { json: { isPublic }, text };
}
