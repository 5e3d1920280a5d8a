import type { Client } from "./client.js";
import { afterOption, limitOption } from "./flags.js";
import { type Result, table } from "./output.js";
import { program, run } from "./program.js";

interface EntityFlags {
  search?: string;
  unfiled?: boolean;
  limit: number;
  after?: string;
}

interface Entities {
  totalCount: number;
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
  nodes: { key: string | null; name: string; concepts: { nodes: { label: string }[] } }[];
}

const ENTITIES_QUERY = `query ($graph: String!, $search: String, $unfiled: Boolean! = false, $limit: Int!, $after: String) {
  graph(key: $graph) {
    entities(search: $search, unfiled: $unfiled, first: $limit, after: $after) {
      totalCount
      pageInfo { hasNextPage endCursor }
      nodes { id key name description concepts { nodes { key label } } }
    }
  }
}`;

export function declareEntityCommand(): void {
  program
    .command("entities <graph>")
    .description("list entities, with their keys and concepts")
    .argument("[text]", "part of a name or a key")
    .option("--unfiled", "only those that have no concept")
    .addOption(limitOption())
    .addOption(afterOption())
    .action((graph: string, search: string | undefined, flags: EntityFlags) =>
      run((client) => listEntities(client, graph, { search, ...flags })),
    );
}

async function listEntities(client: Client, graph: string, flags: EntityFlags): Promise<Result> {
  const answer = await client.readGraph<{ entities: Entities }>(ENTITIES_QUERY, { graph, ...flags });
  const { totalCount, pageInfo, nodes } = answer.entities;
  const rows = nodes.map(({ key, name, concepts }) => [key, name, concepts.nodes.map(({ label }) => label).join("; ")]);
  const more = pageInfo.hasNextPage ? ` For more, add --after ${pageInfo.endCursor}` : "";
  const listing = `${table(["key", "name", "concepts"], rows)}\n${rows.length} of ${totalCount}.${more}`;
  return { json: answer.entities, text: totalCount > 0 ? listing : "No entity matches." };
}
