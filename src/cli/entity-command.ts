import { quoted, Refusal } from "../common/refusal.js";
import type { Client } from "./client.js";
import { commit } from "./commit.js";
import { afterOption, limitOption } from "./flags.js";
import {
  EntitiesDocument,
  EntityByKeyDocument,
  type EntityValueInput,
  UpdateEntityDocument,
} from "./generated/graphql.js";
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
  const entity = program.command("entity").description("edit one entity, found by its key");
  entity
    .command("set <graph> <key> <attribute> <value>")
    .description("give it a value")
    .action((graph: string, key: string, name: string, value: string) =>
      run((client) => setValue(client, graph, key, { name, value })),
    );
  entity
    .command("unset <graph> <key> <attribute>")
    .description("remove its value")
    .action((graph: string, key: string, name: string) =>
      run((client) => setValue(client, graph, key, { name, value: null })),
    );
}

async function setValue(client: Client, graph: string, key: string, value: EntityValueInput): Promise<Result> {
  const { entity } = await client.readGraph(EntityByKeyDocument, { graph, key });
  if (!entity) throw new Refusal("NOT_FOUND", `No entity has the key ${quoted(key)}.`);
  return commit(client, UpdateEntityDocument, { entityId: entity.id, attributes: [value] });
}

async function listEntities(client: Client, graph: string, flags: EntityFlags): Promise<Result> {
  const answer = await client.readGraph(EntitiesDocument, { graph, ...flags });
  const { totalCount, pageInfo, nodes } = answer.entities;
  const hasValues = nodes.some(({ attributes }) => attributes.length > 0);
  const rows = nodes.map(({ key, name, concepts, attributes }) => [
    key,
    name,
    concepts.nodes.map(({ label }) => label).join("; "),
    ...(hasValues ? [attributes.map((own) => `${own.name}: ${own.value}`).join("; ")] : []),
  ]);
  const more = pageInfo.hasNextPage ? ` For more, add --after ${pageInfo.endCursor}` : "";
  const listing = `${table(["key", "name", "concepts", ...(hasValues ? ["attributes"] : [])], rows)}\n${rows.length} of ${totalCount}.${more}`;
  return { json: answer.entities, text: totalCount > 0 ? listing : "No entity matches." };
}
