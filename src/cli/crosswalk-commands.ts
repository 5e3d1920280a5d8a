// Mapping one taxonomy to another, and growing the second from what it lacks.
import { stat } from "node:fs/promises";
import { parse } from "node:path";
import { quoted, Refusal } from "../common/refusal.js";
import { type Client, present } from "./client.js";
import { confidence, maxRequestsOption } from "./flags.js";
import { ProposeGapsDocument, SuggestMappingsDocument } from "./generated/graphql.js";
import { importFile, revisionOf } from "./import-command.js";
import type { Result } from "./output.js";
import { program, run } from "./program.js";
import { approve, followQueueing, queuedLines } from "./review-commands.js";

interface MapFlags {
  graph?: string;
  language?: string;
  encoding?: string;
  release?: string;
  above?: number;
  maxRequests?: number;
}

const MAX_KEY_LENGTH = 64;

export function declareCrosswalkCommands(): void {
  program
    .command("map <source> <target>")
    .description("queue a match in the graph <target> for each concept of <source>, which is a graph or a file")
    .option("--above <confidence>", "then approve those with at least this confidence", confidence)
    .option("--release <name>", "map to this release of the target, or `published`, instead of its draft")
    .option("--graph <key>", "the graph that a file is imported into (default: a new one, named after the file)")
    .option("--language <tag>", "of a new graph; by default, that of the file")
    .option("--encoding <name>", "of a text file, such as windows-1252")
    .addOption(maxRequestsOption())
    .action((source: string, target: string, flags: MapFlags) => run((client) => map(client, source, target, flags)));

  program
    .command("gaps <source> <target> [keys...]")
    .description("propose the concepts of <source> that have only a broader match as new concepts of <target>")
    .action((graph: string, target: string, keys: string[]) => run((client) => gaps(client, graph, target, keys)));
}

async function map(client: Client, source: string, target: string, flags: MapFlags): Promise<Result> {
  const { release, above, maxRequests } = flags;
  if ((await revisionOf(client, target)) === undefined)
    throw new Refusal("NOT_FOUND", `There is no graph with the key ${quoted(target)}.`);
  const { graph, imported } = await sourceGraph(client, source, target, flags);
  const { job } = await client.mutate(SuggestMappingsDocument, { graph, target, release, maxRequests });
  const queued = await followQueueing(client, "Mapping", present(job).id);
  const lines = [
    ...(imported ? [`Imported into ${quoted(graph)}.`, imported.text] : []),
    ...queuedLines(graph, queued, "suggestion"),
  ];
  const json = { graph, import: imported?.json, ...queued };
  if (above === undefined) return { json, text: lines.join("\n") };
  const approval = await approve(client, graph, { above, job: present(job).id });
  return { ...approval, json: { ...json, approval: approval.json }, text: [...lines, approval.text].join("\n") };
}

/** A graph comes before a file of the same name. A file goes into a graph that exists only if `--graph` names that. */
async function sourceGraph(
  client: Client,
  source: string,
  target: string,
  { graph: chosen, language, encoding }: MapFlags,
): Promise<{ graph: string; imported?: Result }> {
  const isForFile = (chosen ?? language ?? encoding) !== undefined;
  if (!isForFile && (await revisionOf(client, source)) !== undefined) return { graph: source };
  if (!(await stat(source).catch(() => undefined))?.isFile())
    throw new Refusal("NOT_FOUND", `There is no ${isForFile ? "file" : "graph or file"} called ${quoted(source)}.`);
  const graph = chosen ?? keyOfFile(source);
  if (graph === target)
    throw new Refusal("INVALID", "The file needs a graph other than the target. Name one with --graph.");
  if (chosen === undefined && (await revisionOf(client, graph)) !== undefined) {
    const advice = `To import the file into it, add --graph ${graph}. To keep it as it is, give --graph another key`;
    throw new Refusal("CONFLICT", `There is already a graph with the key ${quoted(graph)}. ${advice}.`);
  }
  const options = { kind: "taxonomy", train: false, ...(language && { language }), ...(encoding && { encoding }) };
  return { graph, imported: await importFile(client, graph, source, options) };
}

function keyOfFile(path: string): string {
  const unaccented = parse(path).name.normalize("NFKD").replaceAll(/\p{M}/gu, "");
  const words = unaccented.toLowerCase().match(/[a-z\d]+/g);
  if (!words) throw new Refusal("INVALID", "The file's name gives no key for its graph. Name one with --graph.");
  return words.join("-").slice(0, MAX_KEY_LENGTH);
}

async function gaps(client: Client, graph: string, target: string, keys: string[]): Promise<Result> {
  const { job } = await client.mutate(ProposeGapsDocument, {
    graph,
    target,
    conceptKeys: keys.length > 0 ? keys : null,
  });
  const queued = await followQueueing(client, "Proposing", present(job).id);
  return { json: queued, text: queuedLines(target, queued, "new concept").join("\n") };
}
