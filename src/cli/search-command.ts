import { quoted, Refusal } from "../common/refusal.js";
import type { Client } from "./client.js";
import { type Result, table } from "./output.js";

export interface SearchFlags {
  language?: string;
  under?: string;
  limit: number;
}

interface Matches {
  totalCount: number;
  edges: { match: { kind: string; value: string }; node: { key: string; paths: { label: string }[][] } }[];
}

const SEARCH = `query ($graph: String!, $text: String!, $language: String, $subtreeId: ID, $limit: Int!) {
  graph(key: $graph) {
    search(text: $text, language: $language, subtreeId: $subtreeId, first: $limit) {
      totalCount
      edges { match { kind value language } node { id key label paths(limit: 1) { label } } }
    }
  }
}`;

export async function search(client: Client, graph: string, text: string, flags: SearchFlags): Promise<Result> {
  const subtreeId = flags.under === undefined ? undefined : await conceptId(client, graph, flags.under);
  const { language, limit } = flags;
  const answer = await client.query<{ search: Matches } | null>(SEARCH, { graph, text, language, subtreeId, limit });
  if (!answer) throw new Refusal("NOT_FOUND", `There is no graph with the key ${quoted(graph)}.`);
  const { totalCount, edges } = answer.search;
  const rows = edges.map(({ match, node }) => [
    node.key,
    node.paths[0].map(({ label }) => label).join(" > "),
    match.value,
  ]);
  const listing = `${table(["key", "concept", "matched"], rows)}\n${rows.length} of ${totalCount}.`;
  return { json: answer.search, text: totalCount > 0 ? listing : "No concept matches." };
}

async function conceptId(client: Client, graph: string, key: string): Promise<string | undefined> {
  const query = "query ($graph: String!, $key: String!) { graph(key: $graph) { concept(key: $key) { id } } }";
  const answer = await client.query<{ concept: { id: string } | null } | null>(query, { graph, key });
  if (answer && !answer.concept) throw new Refusal("NOT_FOUND", `No concept has the key ${quoted(key)}.`);
  return answer?.concept?.id;
}
