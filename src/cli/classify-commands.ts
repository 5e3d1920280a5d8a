import { quoted, Refusal } from "../common/refusal.js";
import type { Client } from "./client.js";
import { printable, type Result, table } from "./output.js";
import { approve, followQueueing, queuedLines } from "./review-commands.js";
import { type Labelled, pathText } from "./suggestion-kinds.js";

export interface ClassifyFlags {
  name?: string;
  description?: string;
  limit?: number;
  under?: string;
  output?: string;
}

const DEFAULT_LIMIT = 5;

export async function idOfKey(client: Client, graph: string, key: string | undefined): Promise<string | undefined> {
  if (key === undefined) return undefined;
  const query = "query ($graph: String!, $key: String!) { graph(key: $graph) { concept(key: $key) { id } } }";
  const answer = await client.query<{ concept: { id: string } | null } | null>(query, { graph, key });
  if (!answer) throw new Refusal("NOT_FOUND", `There is no graph with the key ${quoted(graph)}.`);
  if (!answer.concept) throw new Refusal("NOT_FOUND", `The graph has no concept with the key ${quoted(key)}.`);
  return answer.concept.id;
}

export async function classifyItem(client: Client, graph: string, flags: ClassifyFlags): Promise<Result> {
  const { name, description, limit = DEFAULT_LIMIT, under } = flags;
  const answer = await client.ask<{ suggestions: { confidence: number; path: Labelled[] }[] }>(
    "classify",
    { graph, name, description, limit, subtreeId: await idOfKey(client, graph, under) },
    "suggestions { id confidence path { key label } }",
  );
  const rows = answer.suggestions.map(({ confidence, path }) => [confidence, pathText(path)]);
  return {
    json: answer,
    text: rows.length > 0 ? table(["confidence", "concept"], rows) : "The graph has no concepts.",
  };
}

/** The sheet may go to standard output, so the warnings go to standard error. */
export async function classifyFile(
  client: Client,
  graph: string,
  path: string,
  { output, ...flags }: ClassifyFlags,
): Promise<undefined> {
  const options = Object.fromEntries(Object.entries(flags).map(([name, value]) => [name, String(value)]));
  for (const warning of await client.classifySheet(graph, path, options, output)) console.error(printable(warning));
  return undefined;
}

/** Queues concepts for the unfiled entities, and approves those that are sure enough. */
export async function fileEntities(
  client: Client,
  graph: string,
  { above, under, newConcepts }: { above?: number; under?: string; newConcepts: boolean },
): Promise<Result> {
  const input = { graph, newConcepts, subtreeId: await idOfKey(client, graph, under) };
  const { job } = await client.mutate<{ job: { id: string } }>("classifyEntities", input, "job { id }");
  const queued = await followQueueing(client, "Classifying", job.id);
  const text = queuedLines(graph, queued, "suggestion").join("\n");
  if (above === undefined) return { json: queued, text };
  const approval = await approve(client, graph, { above, kind: "filing", job: job.id });
  return { ...approval, json: { ...queued, approval: approval.json }, text: `${text}\n${approval.text}` };
}
