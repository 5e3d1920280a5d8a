// Reading the quality report, and mending what it finds.
import { Option } from "commander";
import type { FindingKind } from "../publishing/quality.js";
import type { Client } from "./client.js";
import { CHANGE_SELECTION, type Change, changeText } from "./commit.js";
import { afterOption, enumValueOf, limitOption } from "./flags.js";
import { countsText, type Result, table, wrapped } from "./output.js";
import { footerOf, PAGE_FIELDS, type Page, type PageFlags } from "./paging.js";
import { program, run } from "./program.js";
import { followQueueing, queuedLines } from "./review-commands.js";

interface QualityFlags extends PageFlags {
  kind?: string;
  strict?: boolean;
}

interface Report {
  counts: { kind: FindingKind; count: number }[];
  findings: Page<{ id: string; message: string; remedy: string | null; concept: { key: string } | null }>;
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

const REPORT_QUERY = `query ($graph: String!, $kind: FindingKind, $limit: Int!, $after: String) {
  graph(key: $graph) {
    quality {
      counts { kind count }
      findings(kind: $kind, first: $limit, after: $after) {
        ${PAGE_FIELDS} nodes { id kind message remedy language concept { key } other { key } }
      }
    }
  }
}`;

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
  const variables = { graph, ...page, kind: kind && enumValueOf(kind) };
  const { quality } = await client.readGraph<{ quality: Report }>(REPORT_QUERY, variables);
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
  type Mended = { change: Change; job: { id: string } | null };
  const { change, job } = await client.mutate<Mended>(
    "mendFinding",
    { graph, findingId },
    `${CHANGE_SELECTION} job { id }`,
  );
  if (!job) return { json: { change }, text: changeText(change) };
  const queued = await followQueueing(client, "Grouping", job.id);
  return { json: queued, text: queuedLines(graph, queued, "group").join("\n") };
}
