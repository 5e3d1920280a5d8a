import { Option } from "commander";
import type { Client } from "./client.js";
import { type Result, table } from "./output.js";
import { program, run } from "./program.js";

type Key = Record<"name" | "role" | "graph" | "createdAt" | "revokedAt", string | null>;

const KEY_FIELDS = "name role graph createdAt revokedAt";

const KEYS_QUERY = `query ($after: String) { apiKeys(first: 1000, after: $after) { nodes { ${KEY_FIELDS} } pageInfo { hasNextPage endCursor } } }`;

interface KeyPage {
  nodes: Key[];
  pageInfo: { hasNextPage: boolean; endCursor: string };
}

interface KeyFlags {
  role: string;
  graph?: string;
}

export function declareKeyCommands(): void {
  const keys = program.command("keys").description("manage API keys");
  keys
    .command("create <name>")
    .description("make a key, and print it once")
    .addOption(new Option("--role <role>").choices(["viewer", "reader", "editor", "admin"]).makeOptionMandatory())
    .option("--graph <graph>", "the one graph that it is for")
    .action((name: string, flags: KeyFlags) => run((client) => createKey(client, name, flags)));
  keys
    .command("list")
    .description("list the keys, without their secrets")
    .action(() => run(listKeys));
  keys
    .command("revoke <name>")
    .description("end a key at once, on every server")
    .action((name: string) => run((client) => revokeKey(client, name)));
}

async function createKey(client: Client, name: string, flags: KeyFlags): Promise<Result> {
  const input = { name, role: flags.role.toUpperCase(), graph: flags.graph };
  const { apiKey, secret } = await client.mutate<{ apiKey: Key; secret: string }>(
    "createApiKey",
    input,
    `apiKey { ${KEY_FIELDS} } secret`,
  );
  console.error("Keep this key: it is not shown again. Every request to the server now needs a key.");
  return { json: { ...apiKey, secret }, text: secret };
}

async function listKeys(client: Client): Promise<Result> {
  let page = await client.query<KeyPage>(KEYS_QUERY, { after: null });
  const keys = [...page.nodes];
  while (page.pageInfo.hasNextPage) {
    page = await client.query<KeyPage>(KEYS_QUERY, { after: page.pageInfo.endCursor });
    keys.push(...page.nodes);
  }
  const rows = keys.map((key) => [key.name, key.role?.toLowerCase(), key.graph, key.createdAt, key.revokedAt]);
  return { json: keys, text: table(["name", "role", "graph", "created", "revoked"], rows) };
}

async function revokeKey(client: Client, name: string): Promise<Result> {
  const { apiKey } = await client.mutate<{ apiKey: Key }>("revokeApiKey", { name }, `apiKey { ${KEY_FIELDS} }`);
  return { json: apiKey, text: `Revoked ${apiKey.name}.` };
}
