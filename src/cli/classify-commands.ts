import { type Command, Option } from "commander";
import { type Client, present, requireFile } from "./client.js";
import { idOfKey } from "./concept-keys.js";
import { confidence, judgeOption, maxRequestsOption, wholeNumber } from "./flags.js";
import { ClassifyDocument, ClassifyEntitiesDocument } from "./generated/graphql.js";
import { withOpinion } from "./language-model-words.js";
import { printable, type Result, table } from "./output.js";
import { program, run } from "./program.js";
import { approve, followQueueing, queuedLines } from "./review-commands.js";
import { pathText } from "./suggestion-kinds.js";

interface ClassifyFlags {
  name?: string;
  description?: string;
  category?: string;
  limit?: number;
  under?: string;
  output?: string;
  judge?: boolean;
}

interface FilingFlags {
  above?: number;
  under?: string;
  newConcepts: boolean;
  maxRequests?: number;
}

const DEFAULT_LIMIT = 5;

export function declareClassifyCommands(): void {
  program
    .command("classify <graph> [file]")
    .description("write a sheet of items back with a concept and a confidence for each, or classify one item")
    .option("-o, --output <file>", "default: standard output")
    .addOption(new Option("--name <name>", "of one item, in place of a file").conflicts("output"))
    .option("--description <text>", "of that item")
    .option("--category <text>", "what its feed files that item under")
    .addOption(judgeOption())
    .option("--limit <count>", "of concepts for each item (default: 1 in a sheet, else 5)", wholeNumber)
    .option("--under <key>", "only this concept and those below it")
    .option("--label-column <header>", "that holds the names")
    .option("--definition-column <header>", "that holds the descriptions")
    .option("--category-column <header>", "that holds the feed's own categories")
    .option("--encoding <name>", "of a text file, such as windows-1252")
    .option("--sheet <name>", "of a workbook")
    .option("--header-row <number>", "from 1")
    .action(async (graph: string, file: string | undefined, flags: ClassifyFlags, command: Command) => {
      if ((file === undefined) === (flags.name === undefined)) command.error("error: give either a file or --name");
      if (file !== undefined && flags.judge) command.error("error: --judge is for one item, given with --name");
      if (file !== undefined && flags.category !== undefined)
        command.error("error: --category is for one item. For a file, give --category-column");
      if (file === undefined) return run((client) => classifyItem(client, graph, flags));
      await requireFile(file);
      return run((client) => classifyFile(client, graph, file, flags));
    });

  program
    .command("file <graph>")
    .description("queue concepts for the entities that have none")
    .option("--above <confidence>", "then approve those with at least this confidence", confidence)
    .option("--under <key>", "only this concept and those below it")
    .option("--no-new-concepts", "suggest no new concept for the entities that fit none")
    .addOption(maxRequestsOption())
    .action((graph: string, flags: FilingFlags) => run((client) => fileEntities(client, graph, flags)));
}

async function classifyItem(client: Client, graph: string, flags: ClassifyFlags): Promise<Result> {
  const { name, description, category, limit = DEFAULT_LIMIT, under, judge } = flags;
  const input = { graph, name, description, category, limit, judge, subtreeId: await idOfKey(client, graph, under) };
  const answer = present(await client.query(ClassifyDocument, { input }));
  const rows = answer.suggestions.map(({ confidence, path, opinion }) => [
    confidence,
    withOpinion(pathText(path), opinion),
  ]);
  const listing = rows.length > 0 ? table(["confidence", "concept"], rows) : "The graph has no concepts.";
  return { json: answer, text: [listing, ...answer.warnings].join("\n") };
}

/** The sheet may go to standard output, so the warnings go to standard error. */
async function classifyFile(
  client: Client,
  graph: string,
  path: string,
  { output, ...flags }: ClassifyFlags,
): Promise<undefined> {
  for (const warning of await client.classifySheet(graph, path, flags, output)) console.error(printable(warning));
  return undefined;
}

/** Queues concepts for the unfiled entities, and approves those that are sure enough. */
async function fileEntities(
  client: Client,
  graph: string,
  { above, under, newConcepts, maxRequests }: FilingFlags,
): Promise<Result> {
  const input = { graph, newConcepts, maxRequests, subtreeId: await idOfKey(client, graph, under) };
  const { job } = await client.mutate(ClassifyEntitiesDocument, input);
  return queueAndApprove(client, graph, { title: "Classifying", jobId: present(job).id, kind: "filing", above });
}

/** Follows a job that fills the queue, and with `above`, approves what is sure enough. */
export async function queueAndApprove(
  client: Client,
  graph: string,
  { title, jobId, kind, above }: { title: string; jobId: string; kind: string; above?: number },
): Promise<Result> {
  const queued = await followQueueing(client, title, jobId);
  const text = queuedLines(graph, queued, "suggestion").join("\n");
  if (above === undefined) return { json: queued, text };
  const approval = await approve(client, graph, { above, kind, job: jobId });
  return { ...approval, json: { ...queued, approval: approval.json }, text: `${text}\n${approval.text}` };
}
