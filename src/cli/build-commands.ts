// Growing the middle of a taxonomy: from a list of terms, and by grouping a concept's children.
import { groupBy } from "../common/collections.js";
import { type Client, present, requireFile } from "./client.js";
import { idOfKey } from "./concept-keys.js";
import { confidence, maxRequestsOption } from "./flags.js";
import {
  type NestedTermFragment,
  NestedTermsDocument,
  type QueueFilter,
  SuggestGroupsDocument,
} from "./generated/graphql.js";
import { importFile } from "./import-command.js";
import type { Result } from "./output.js";
import { program, run } from "./program.js";
import { approve, followQueueing, queuedLines } from "./review-commands.js";
import { pathText } from "./suggestion-kinds.js";

interface BuildFlags {
  language?: string;
  encoding?: string;
  above?: number;
  maxRequests?: number;
}

interface GroupFlags {
  under?: string;
  maxRequests?: number;
}

export function declareBuildCommands(): void {
  program
    .command("build <graph> <file>")
    .description("nest a list of terms into a tree, creating the graph if there is none")
    .option(
      "--above <confidence>",
      "then approve those with at least this confidence: 0 takes the whole tree",
      confidence,
    )
    .option("--language <tag>", "of a new graph; by default, that of the file")
    .option("--encoding <name>", "of a text file, such as windows-1252")
    .addOption(maxRequestsOption())
    .action(async (graph: string, file: string, flags: BuildFlags) => {
      await requireFile(file);
      await run((client) => build(client, graph, file, flags));
    });

  program
    .command("group <graph>")
    .description("queue a new concept for each clear group among the children of a wide parent")
    .option("--under <key>", "only this concept and those below it")
    .addOption(maxRequestsOption())
    .action((graph: string, flags: GroupFlags) => run((client) => group(client, graph, flags)));
}

/** Nests a file of terms, shows the tree, and approves what is sure enough if that is asked for. */
async function build(client: Client, graph: string, path: string, { above, ...flags }: BuildFlags): Promise<Result> {
  const imported = await importFile(client, graph, path, { ...flags, kind: "terms", nest: true });
  const { suggestionJobId: job } = imported.json as { suggestionJobId: string };
  const filter: QueueFilter = { jobId: job, kind: "PARENT", bestOnly: true };
  const { totalCount, nodes } = (await client.readGraph(NestedTermsDocument, { graph, filter })).reviewQueue;
  const terms = nodes.filter((suggestion) => "label" in suggestion);
  const lines = [
    ...treeLines(terms),
    ...(totalCount > terms.length ? [`These are the ${terms.length} surest of ${totalCount}.`] : []),
    imported.text,
  ];
  const json = { ...(imported.json as object), tree: terms };
  if (above === undefined) {
    lines.push(`To approve the whole tree: taxograft approve ${graph} --job ${job} --above 0`);
    return { json, text: lines.join("\n") };
  }
  const approval = await approve(client, graph, { above, job });
  return { ...approval, json: { ...json, approval: approval.json }, text: [...lines, approval.text].join("\n") };
}

/** Each term with its confidence, indented under its parent. The graph's own concepts have none. */
function treeLines(terms: readonly NestedTermFragment[]): string[] {
  type Row = { steps: string[]; confidence: number };
  const linesOf = (rows: readonly Row[], depth: number): string[] =>
    [...groupBy(rows, ({ steps }) => steps[depth])]
      .sort(([a], [b]) => a.localeCompare(b))
      .flatMap(([label, own]) => {
        const confidence = own.find(({ steps }) => steps.length === depth + 1)?.confidence.toFixed(2) ?? "";
        const below = own.filter(({ steps }) => steps.length > depth + 1);
        return [`${confidence.padEnd(4)}  ${"  ".repeat(depth)}${label}`, ...linesOf(below, depth + 1)];
      });
  const rows = terms.map(({ label, confidence, path, termPath }) => ({
    steps: [...(path.length > 0 ? [pathText(path)] : []), ...termPath, label],
    confidence,
  }));
  return linesOf(rows, 0);
}

async function group(client: Client, graph: string, { under, maxRequests }: GroupFlags): Promise<Result> {
  const input = { graph, maxRequests, subtreeId: await idOfKey(client, graph, under) };
  const { job } = await client.mutate(SuggestGroupsDocument, input);
  const queued = await followQueueing(client, "Grouping", present(job).id);
  return { json: queued, text: queuedLines(graph, queued, "group").join("\n") };
}
