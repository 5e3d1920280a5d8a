import { quoted, Refusal } from "../common/refusal.js";
import type { Client } from "./client.js";
import { idsOfKeys } from "./concept-keys.js";
import { entityCalled } from "./entity-facts.js";
import { releaseOption, wholeNumber } from "./flags.js";
import { AroundDocument, type AroundFragment } from "./generated/graphql.js";
import { type Result, table } from "./output.js";
import { program, run } from "./program.js";

interface AroundFlags {
  entity?: boolean;
  depth: number;
  limit: number;
  release?: string;
}

export function declareAroundCommand(): void {
  program
    .command("around <graph> <key>")
    .description("list the links around a concept or an entity")
    .option("--entity", "the key is an entity's, or its name")
    .option("--depth <steps>", "how far to go, at most 4", wholeNumber, 1)
    .option("--limit <count>", "the most links, at most 500", wholeNumber, 50)
    .addOption(releaseOption())
    .action((graph: string, key: string, flags: AroundFlags) => run((client) => around(client, graph, key, flags)));
}

async function around(client: Client, graph: string, key: string, flags: AroundFlags): Promise<Result> {
  const { depth, limit, release } = flags;
  const id = flags.entity
    ? (await entityCalled(client, graph, key, release)).id
    : (await idsOfKeys(client, graph, [key], release))[0];
  const node = await client.query(AroundDocument, { id, depth, limit });
  if (!node || !("neighbourhood" in node)) throw new Refusal("NOT_FOUND", `${quoted(key)} has just been deleted.`);
  const { nodes, links, isCutShort } = node.neighbourhood;
  const names = new Map(nodes.map((own) => [own.id, nameOf(own)]));
  const rows = links.map(({ fromId, type, toId }) => [names.get(fromId), type, names.get(toId)]);
  const listing = `${table(["from", "link", "to"], rows)}${isCutShort ? "\nThere are more. Raise --limit to see them." : ""}`;
  return { json: node.neighbourhood, text: links.length > 0 ? listing : "Nothing is linked to it." };
}

function nameOf(node: AroundFragment["nodes"][number]): string {
  if (node.__typename === "Concept") return `${node.label} (${node.key})`;
  return node.__typename === "Entity" ? `${node.name}${node.entityKey ? ` (${node.entityKey})` : ""}` : "";
}
