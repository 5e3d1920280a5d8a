import { Option } from "commander";
import { Refusal } from "../common/refusal.js";
import { readConfig } from "../server/config.js";
import { type Client, present } from "./client.js";
import { ApiKeysDocument, CreateApiKeyDocument, RevokeApiKeyDocument, type Role } from "./generated/graphql.js";
import { type Result, table } from "./output.js";
import { program, run } from "./program.js";

const ROLES = { viewer: "VIEWER", reader: "READER", editor: "EDITOR", admin: "ADMIN" } satisfies Record<
  Lowercase<Role>,
  Role
>;

interface KeyFlags {
  role: keyof typeof ROLES;
  graph?: string;
}

export function declareKeyCommands(): void {
  const keys = program.command("keys").description("manage API keys");
  keys
    .command("owner")
    .description("print the owner's key, and make one if there is none")
    .option("--links", "print the links that sign the console and GraphiQL in")
    .option("--renew", "revoke it, and make another")
    .action(showOwnerKey);
  keys
    .command("create <name>")
    .description("make a key, and print it once")
    .addOption(new Option("--role <role>").choices(Object.keys(ROLES)).makeOptionMandatory())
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

async function showOwnerKey(flags: { links?: boolean; renew?: boolean }): Promise<void> {
  const { url, json } = program.opts<{ url?: string; json?: boolean }>();
  if (url) throw new Refusal("INVALID", "Run this on the server's machine, without --url or TAXOGRAFT_URL.");
  const { printOwnerKey } = await import("./sign-in.js");
  await printOwnerKey(readConfig(process.env), { ...flags, json });
}

async function createKey(client: Client, name: string, flags: KeyFlags): Promise<Result> {
  const input = { name, role: ROLES[flags.role], graph: flags.graph };
  const { apiKey, secret } = await client.mutate(CreateApiKeyDocument, input);
  console.error("Keep this key: it is not shown again.");
  return { json: { ...apiKey, secret }, text: present(secret) };
}

async function listKeys(client: Client): Promise<Result> {
  let page = await client.query(ApiKeysDocument, { after: null });
  const keys = [...page.nodes];
  while (page.pageInfo.hasNextPage) {
    page = await client.query(ApiKeysDocument, { after: page.pageInfo.endCursor });
    keys.push(...page.nodes);
  }
  const rows = keys.map((key) => [key.name, key.role.toLowerCase(), key.graph, key.createdAt, key.revokedAt]);
  return { json: keys, text: table(["name", "role", "graph", "created", "revoked"], rows) };
}

async function revokeKey(client: Client, name: string): Promise<Result> {
  const { apiKey } = await client.mutate(RevokeApiKeyDocument, { name });
  return { json: apiKey, text: `Revoked ${present(apiKey).name}.` };
}
