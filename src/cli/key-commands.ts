import type { Client } from "./client.js";
import { type Result, table } from "./output.js";

type Key = Record<"name" | "role" | "graph" | "createdAt" | "revokedAt", string | null>;

const KEY = "name role graph createdAt revokedAt";

export async function createKey(
  client: Client,
  name: string,
  flags: { role: string; graph?: string },
): Promise<Result> {
  const input = { name, role: flags.role.toUpperCase(), graph: flags.graph };
  const { apiKey, secret } = await client.mutate<{ apiKey: Key; secret: string }>(
    "createApiKey",
    input,
    `apiKey { ${KEY} } secret`,
  );
  console.error("Keep this key: it is not shown again. Every request to the server now needs a key.");
  return { json: { ...apiKey, secret }, text: secret };
}

export async function listKeys(client: Client): Promise<Result> {
  const keys: Key[] = [];
  for (let after: string | null = null, more = true; more;) {
    const page: { nodes: Key[]; pageInfo: { hasNextPage: boolean; endCursor: string } } = await client.query(
      `query ($after: String) { apiKeys(first: 1000, after: $after) { nodes { ${KEY} } pageInfo { hasNextPage endCursor } } }`,
      { after },
    );
    keys.push(...page.nodes);
    ({ hasNextPage: more, endCursor: after } = page.pageInfo);
  }
  const rows = keys.map((key) => [key.name, key.role?.toLowerCase(), key.graph, key.createdAt, key.revokedAt]);
  return { json: keys, text: table(["name", "role", "graph", "created", "revoked"], rows) };
}

export async function revokeKey(client: Client, name: string): Promise<Result> {
  const { apiKey } = await client.mutate<{ apiKey: Key }>("revokeApiKey", { name }, `apiKey { ${KEY} }`);
  return { json: apiKey, text: `Revoked ${apiKey.name}.` };
}
