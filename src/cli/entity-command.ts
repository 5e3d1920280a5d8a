import type { Client } from "./client.js";
import { afterOption, limitOption } from "./flags.js";
import { EntitiesDocument } from "./generated/graphql.js";
import { type Result, table } from "./output.js";
import { program, run } from "./program.js";

interface EntityFlags {
  search?: string;
  unfiled?: boolean;
  limit: number;
  after?: string;
}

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
  const answer = await client.readGraph(EntitiesDocument, { graph, ...flags });
  const { totalCount, pageInfo, nodes } = answer.entities;
  const rows = nodes.map(({ key, name, concepts }) => [key, name, concepts.nodes.map(({ label }) => label).join("; ")]);
  const more = pageInfo.hasNextPage ? ` For more, add --after ${pageInfo.endCursor}` : "";
  const listing = `${table(["key", "name", "concepts"], rows)}\n${rows.length} of ${totalCount}.${more}`;
  return { json: answer.entities, text: totalCount > 0 ? listing : "No entity matches." };
}
