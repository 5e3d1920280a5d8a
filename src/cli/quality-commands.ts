// Reading the quality report, and mending what it finds.
import { Option } from "commander";
import type { Client } from "./client.js";
import { changeText } from "./commit.js";
import { afterOption, enumValueOf, limitOption } from "./flags.js";
import { type FindingKind, MendFindingDocument, QualityDocument } from "./generated/graphql.js";
import { countsText, type Result, table, wrapped } from "./output.js";
import { footerOf, type PageFlags } from "./paging.js";
import { program, run } from "./program.js";
import { followQueueing, queuedLines } from "./review-commands.js";

interface QualityFlags extends PageFlags {
  kind?: string;
  strict?: boolean;
}

/** For `--kind`. Importing the server's own list would slow `--help` down. */
const KIND_FLAGS: Record<FindingKind, string> = {
  DUPLICATE_LABEL: "duplicate-label",
  DEPRECATED_IN_USE: "deprecated-in-use",
  REDUNDANT_EDGE: "redundant-edge",
  RELATED_ANCESTOR: "related-ancestor",
  WIDE_PARENT: "wide-parent",
  MISSING_TRANSLATION: "missing-translation",
  MISSING_DEFINITION: "missing-definition",
};

export function declareQualityCommands(): void {
  program
    .command("quality <graph>")
    .description("list what to mend before a release")
    .addOption(new Option("--kind <kind>", "only findings of this kind").choices(Object.values(KIND_FLAGS)))
    .option("--strict", "exit with 1 if there is such a finding")
    .addOption(limitOption())
    .addOption(afterOption())
    .action((graph: string, flags: QualityFlags) => run((client) => showReport(client, graph, flags)));

  program
    .command("mend <graph>")
    .description("do what a finding's remedy says")
    .argument("<finding>", "its id, as `quality` lists it")
    .action((graph: string, findingId: string) => run((client) => mend(client, graph, findingId)));
}

async function showReport(client: Client, graph: string, { kind, strict, ...page }: QualityFlags): Promise<Result> {
  const variables = { graph, ...page, kind: enumValueOf(KIND_FLAGS, kind) };
  const { quality } = await client.readGraph(QualityDocument, variables);
  const { counts, findings } = quality;
  if (counts.length === 0) return { json: quality, text: "There is nothing to mend." };
  if (findings.totalCount === 0) return { json: quality, text: "There is no finding of that kind." };
  const rows = findings.nodes.map(({ id, concept, message, remedy }) => [id, concept?.key, wrapped(message), remedy]);
  const lines = [countsText(counts), table(["id", "key", "finding", "remedy"], rows), footerOf(findings, "finding")];
  if (findings.nodes.some(({ remedy }) => remedy)) lines.push(`To apply a remedy: taxograft mend ${graph} ID`);
  return { json: quality, text: lines.join("\n"), isRefused: strict };
}

/** The remedy for a wide parent is a job, whose groups wait for a decision. */
async function mend(client: Client, graph: string, findingId: string): Promise<Result> {
  const { change, job } = await client.mutate(MendFindingDocument, { graph, findingId });
  if (!job) return { json: { change }, text: changeText(change) };
  const queued = await followQueueing(client, "Grouping", job.id);
  return { json: queued, text: queuedLines(graph, queued, "group").join("\n") };
}
